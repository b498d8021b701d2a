"""What `grade` prints once a class is graded."""

from collections.abc import Sequence

from rich.console import Console

from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun
from convgrader.reports.summary import one_for_each_work
from convgrader.reports.terminal import show, show_class, show_result
from convgrader.wording import listed, say

_MOST_FLAGGED = 20


def report(console: Console, run: ClassRun) -> None:
    if len(run.rows) == 1:
        show_result(console, next(run.results()))
    else:
        show_class(console, run.rows)
    works, new = one_for_each_work(run.class_rows), one_for_each_work(run.rows)
    flagged = [(r.group or r.student, flag) for r in works for flag in r.mark_flags]
    flagged += [(r.group or r.student, f) for r in new for f in r.flags if f not in r.mark_flags]
    for student, flag in flagged[:_MOST_FLAGGED]:
        show(console, say("run.flag", student, flag), "yellow")
    if len(flagged) > _MOST_FLAGGED:
        show(console, say("run.more-flags", len(flagged) - _MOST_FLAGGED))
    report_changes(console, run.output)
    for each in run.moved:
        after = say("no-score") if each.after is None else f"{each.after:g}"
        show(console, say("run.moved", each.student, each.before, after))
    kept = [*run.output.files.kept, *(path for each in run.done for path in each.kept)]
    for key, names in {
        "run.outdated": run.output.outdated,
        "run.replaced": [each.row.student for each in run.done if each.was_unreadable],
        "run.lost": run.output.unreadable,
        "run.removed": run.output.removed,
        "run.unsettled": run.output.history.unsettled,
        "run.kept": [str(path.relative_to(run.output.path)) for path in kept],
    }.items():
        if names:
            show(console, say(key, listed(names)), "red" if key == "run.lost" else "yellow")
    skipped = sum(each.was_skipped for each in run.done)
    show(console, say("run.skipped" if skipped else "run.graded", len(run.done) - skipped, skipped))
    if len(run.rows) == 1:
        show(console, say("run.feedback", run.output.path / run.rows[0].folder / "feedback.html"))
    show(console, say("run.report", run.output.path / "index.html"))
    count, more = run.output.similar_pairs
    if count:
        key = "run.similar-and-more" if more else "run.similar"
        show(console, say(key, count, run.output.path / "similar.csv", more))
    _report_marking(console, run.output, sum(bool(row.unmarked) for row in run.class_rows))


def report_changes(console: Console, output: OutputFolder) -> None:
    """Those that are stored before anyone is graded, and which a second run would not repeat."""
    for change in output.ledger.changes:
        show(console, change)
    if output.history.withdrawn:
        show(console, say("run.withdrawn", listed(output.history.withdrawn)), "yellow")


def _report_marking(console: Console, output: OutputFolder, waiting: int) -> None:
    if output.ledger.taken:
        show(console, say("run.marks-taken", output.ledger.taken))
    for path in output.sheets_in_use:
        is_taken = not path.is_file() or output.ledger.has_taken(path)
        show(console, say("run.sheet-kept" if is_taken else "run.sheet-untaken", path), "yellow")
    show(console, say("run.sheet", output.sheet))
    if waiting:
        show(console, say("run.waiting", waiting), "yellow")


def report_uploads(console: Console, lines: Sequence[str]) -> None:
    if lines:
        show(console, say("upload.heading", len(lines)), "bold")
    for number, line in enumerate(lines, 1):
        show(console, f"  {number}. {line}")
