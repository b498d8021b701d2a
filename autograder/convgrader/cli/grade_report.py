"""What `grade` prints when a run has finished."""

from rich.console import Console

from convgrader.classroom.run import ClassRun
from convgrader.classroom.wording import listed
from convgrader.reports.terminal import say, show_class, show_result

_MOST_FLAGGED = 20


def report(console: Console, run: ClassRun) -> None:
    if len(run.rows) == 1:
        show_result(console, next(run.results()))
    else:
        show_class(console, run.rows)
    flagged = [(row.student, flag) for row in run.rows for flag in row.flags]
    for student, flag in flagged[:_MOST_FLAGGED]:
        say(console, f"Flagged, {student}: {flag}", "yellow")
    if len(flagged) > _MOST_FLAGGED:
        say(console, f"{len(flagged) - _MOST_FLAGGED} more flags are in the class report.")
    for each in run.moved:
        after = "no score" if each.after is None else f"{each.after:g}"
        say(console, f"Score moved, {each.student}: {each.before:g} -> {after}")
    if run.output.outdated:
        names = listed(run.output.outdated)
        say(console, f"Still graded by an earlier version of the assignment: {names}", "yellow")
    if replaced := [each.row.student for each in run.done if each.was_unreadable]:
        say(
            console,
            f"Graded anew, as the stored result was unreadable: {listed(replaced)}",
            "yellow",
        )
    if lost := listed(run.output.unreadable):
        say(console, f"No score, as the stored result is missing or unreadable: {lost}", "red")
    if removed := listed(run.output.removed):
        say(console, f"No longer listed, as their results folder was deleted: {removed}", "yellow")
    kept = [*run.output.files.kept, *(each.kept for each in run.done if each.kept)]
    if names := listed([str(path.relative_to(run.output.path)) for path in kept]):
        say(console, f"Earlier files that may hold your edits were kept as: {names}", "yellow")
    skipped = sum(each.was_skipped for each in run.done)
    unchanged = f", {skipped} unchanged and skipped" if skipped else ""
    say(console, f"{len(run.done) - skipped} graded{unchanged}.")
    if len(run.rows) == 1:
        say(console, f"Feedback: {run.output.path / run.rows[0].folder / 'feedback.html'}")
    say(console, f"Class report: {run.output.path / 'index.html'}")
