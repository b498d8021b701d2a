"""The last line that `grade` prints: what to do next."""

from pathlib import Path

from convgrader.classroom.exports import ClassRun
from convgrader.cli.quoting import quoted
from convgrader.platforms.interface import Platform
from convgrader.platforms.registry import all_platforms
from convgrader.wording import say


def as_typed(path: Path) -> str:
    """Return the path as it can be typed in the working directory."""
    here, path = Path.cwd().resolve(), path.resolve()
    return quoted(path.relative_to(here) if path.is_relative_to(here) else path)


def command_to_grade(assignment_id: str, out: Path | None, course: Path | None) -> str:
    """Return the command for a later run, with the options that it cannot do without."""
    options = {"--course": course, "--out": out}
    given = [f"{name} {as_typed(path)}" for name, path in options.items() if path]
    return " ".join(["convgrader grade", quoted(assignment_id), *given])


def next_step(run: ClassRun, again: str, export: Path | None, is_nbgraders: bool) -> str:
    """Return the advice, if there is any. `again` is the command for a later run.

    `export` is the LMS's gradebook that this run was given.
    """
    holds = {hold.kind for row in run.class_rows for hold in row.held}
    if holds == {"ungraded"}:
        return ""  # the list of held grades has just said what to do
    sources = {row.platform for row in run.class_rows}
    lms = next((each for each in all_platforms() if each.name in sources), None)
    lacks_times = lms and lms.has_times_in_its_gradebook and "time" in holds
    if lms and not export and (not holds or (lacks_times and not run.records.terms.class_list)):
        return say("next.export", lms.name, lms.gradebook_name, f"{again} --gradebook FILE")
    if holds:
        step = _marking_step(run, again, export, lms)
        is_any_ready = export and not all(row.held for row in run.class_rows)
        return say("two-sentences", say("next.upload-now"), step) if is_any_ready else step
    if export:
        step = say("next.upload")
    elif is_nbgraders:
        step = say("next.nbgrader", run.records.assignment.id)
    else:
        step = say("next.send")
    if not run.records.assignment.course.has_a_class:
        return step
    return say("two-sentences", step, say("next.term"))


def _marking_step(run: ClassRun, again: str, export: Path | None, lms: Platform | None) -> str:
    sheet, file = as_typed(run.sheet), as_typed(export) if export else "FILE"
    command = f"{again} --marks {sheet}"
    if lms or export:
        command += f" --gradebook {file}"
    if lms:
        return say("next.mark-and-export", sheet, lms.name, lms.gradebook_name, file, command)
    return say("next.mark", sheet, command)
