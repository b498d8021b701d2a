"""`convgrader doctor`."""

import platform
from contextlib import closing

from convgrader.cli.options import CourseFolder, load_assignments

_GUARDS = {
    "landlock": "Landlock (ABI {abi}): reads Python, writes a private scratch folder, nothing else",
    "user": "an unprivileged user for each job: reads what any user may read, writes nothing",
}


def doctor(course: CourseFolder = None) -> None:
    """Show how student code is confined here, and prove it with the probe that grading runs."""
    from convgrader.sandbox.confinement import Sandbox, available, landlock_version

    assignments = load_assignments(course, None)
    print(f"Python:     {platform.python_version()} on {platform.system()} {platform.release()}")
    for assignment in assignments[:1]:
        print(f"Course:     {assignment.course.id} ({assignment.course.root})")
    kind = available()
    print(f"Files:      {_GUARDS[kind].format(abi=landlock_version())}")
    print("Calls:      seccomp: no sockets, processes, signals, tracing or changes to metadata")
    for assignment in assignments:
        with closing(Sandbox(assignment, kind, ())) as sandbox:
            sandbox.verify()
        limits = ", ".join(f"{key} {value:g}" for key, value in assignment.spec.limits)
        print(f"{assignment.id}: the probe found the solutions out of reach\n  {limits}")
    print("Student code is confined.")
