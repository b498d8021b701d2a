"""One run of `convgrader release`."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from convgrader.audit.leaks import refuse_leaks
from convgrader.classroom.workers import all_cores, tune_this_process, working_on
from convgrader.cli.languages import untranslated
from convgrader.course.assignment import Assignment
from convgrader.release.build import release_source, write_students_guide
from convgrader.release.source import write_source
from convgrader.wording import say


def run_release(assignments: Sequence[Assignment]) -> None:
    """Release them all, or none if one is refused. They are of one course."""
    if not assignments:
        return
    course = assignments[0].course
    root = Path.cwd() if course.is_shipped else course.root
    tune_this_process()
    workers = min(all_cores(), len(assignments))
    with working_on(assignments, partial(_preparer, root), workers) as finished:
        warnings = dict(finished)
    for assignment in assignments:
        print(say("released", release_source(assignment, root), course.id))
        for warning in warnings[assignment.id]:
            print(warning)
    if guide := write_students_guide(course, root):
        print(say("release.guide", guide))


def _preparer(root: Path) -> nullcontext[Callable[[Assignment], tuple[str, list[str]]]]:
    return nullcontext(partial(_prepare, root))


def _prepare(root: Path, assignment: Assignment) -> tuple[str, list[str]]:
    """Write the assignment's `source/`, which is the slow part. Return its id and any warnings."""
    refuse_leaks(assignment)
    write_source(assignment, root)
    return assignment.id, list(untranslated(assignment))
