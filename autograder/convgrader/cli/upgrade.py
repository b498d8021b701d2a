"""`convgrader upgrade`: plan, show, try in a copy, and only then write."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from convgrader.cli.quoting import quoted
from convgrader.cli.upgrade_report import show_changes, show_conflicts, show_scores
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course, find_course, shipped_course
from convgrader.errors import UsageError, in_full
from convgrader.reports.terminal import open_console, show
from convgrader.upgrade.applying import apply_upgrade, finish_upgrade
from convgrader.upgrade.conflicts import Choices, Side
from convgrader.upgrade.plan import UpgradePlan, plan_upgrade
from convgrader.upgrade.releases import (
    BASE,
    Release,
    base_of,
    installed_release,
    read_course,
    record_base,
)
from convgrader.upgrade.snapshots import SIDES, assignments_in
from convgrader.upgrade.trial import audit_all, trial_course
from convgrader.wording import say


def run_upgrade(
    folder: Path | None,
    keep_mine: Sequence[str],
    take_new: Sequence[str],
    seed_count: int,
    is_dry_run: bool,
) -> int:
    """Upgrade the course, and return the exit code."""
    course, console = _own_course(folder), open_console()
    if course.has_unfinished_upgrade and not is_dry_run:
        show(console, say("upgrade.finishing"))
        _show_next_steps(console, course, finish_upgrade(course))
        return 0
    course.require_whole()
    mine, new = read_course(course), installed_release()
    base = base_of(course, mine)
    choices = _choices(course, [base, new], keep_mine, take_new)
    plan = plan_upgrade(base, mine, new, choices)
    if not (plan.written or plan.removed or plan.conflicts):
        is_on_record = plan.new == base and (course.root / BASE).exists()
        if not (is_on_record or is_dry_run):
            record_base(course, plan.new)
        show(console, say("upgrade.up-to-date", new.version))
        return 0

    show(console, say("upgrade.heading", course.root, base.version, new.version), "bold")
    show_changes(console, plan)
    if plan.conflicts:
        show_conflicts(console, plan)
        show(console, "\n" + say("upgrade.choose"))
        chosen: Choices = {**choices, **dict.fromkeys(plan.conflicts, "mine")}
        show(console, f"  {_command(folder, chosen)}")
        return 1
    if not _passes_trial(console, course, plan, seed_count):
        show(console, "\n" + say("upgrade.not-passed"))
        return 1
    if is_dry_run:
        show(console, "\n" + say("upgrade.dry-run"), "bold")
    else:
        _show_next_steps(console, course, apply_upgrade(course, plan))
    return 0


def _own_course(folder: Path | None) -> Course:
    course = find_course(folder)
    course.require_own()
    is_shipped = (course.root / "solutions").samefile(shipped_course().root / "solutions")
    if is_shipped or (course.root / "autograder" / "convgrader").is_dir():
        raise UsageError("upgrade.shipped", course.root)
    return course


def _choices(
    course: Course, releases: Sequence[Release], keep_mine: Sequence[str], take_new: Sequence[str]
) -> Choices:
    known = {name for each in releases for name in [*each.files, *assignments_in(each.files)]}
    choices: dict[str, Side] = {}
    options: dict[Side, Sequence[str]] = {"mine": keep_mine, "new": take_new}
    for side, names in options.items():
        for typed in names:
            name = _name_in(course, typed)
            if name not in known:
                raise UsageError("upgrade.unknown-name", typed)
            if choices.setdefault(name, side) != side:
                raise UsageError("upgrade.both-sides", typed)
    return choices


def _name_in(course: Course, typed: str) -> str:
    """Return a file's path in the course, or the id for either folder of an assignment."""
    path = Path(typed)
    if path.exists() and path.resolve().is_relative_to(course.root):
        path = path.resolve().relative_to(course.root)
    is_folder = path.parent.name in SIDES and not path.suffix
    return path.name if is_folder else path.as_posix()


def _command(folder: Path | None, choices: Choices) -> str:
    words: list[str | Path] = ["convgrader", "upgrade"]
    if folder:
        words += ["--course", folder]
    for name, side in choices.items():
        words += ["--keep-mine" if side == "mine" else "--take-new", name]
    return " ".join(map(quoted, words))


def _passes_trial(console: Console, course: Course, plan: UpgradePlan, seed_count: int) -> bool:
    """Load and audit the upgraded course. If it passes, say which scores could move."""
    show(console, "\n" + say("upgrade.auditing"), "bold")
    with trial_course(course, plan.after) as trial:

        def complain(line: str) -> None:
            show(console, line.replace(str(trial.root), str(course.root)), "red")

        passed = True
        try:
            assignments = [Assignment(trial, each) for each in trial.assignment_ids()]
            for name, failed in audit_all(assignments, seed_count):
                show(console, f"  {say('not-ok' if failed else 'ok'):4}  {name}")
                for check in failed:
                    passed = False
                    for problem, remedy in check.findings:
                        complain(f"        {problem}")
                        complain(f"          {say('to-mend', remedy)}")
        except UsageError as error:
            complain(f"  {say('upgrade.not-loaded', in_full(error))}")
            return False
        if passed:
            show_scores(console, course, assignments)
        return passed


def _show_next_steps(console: Console, course: Course, backup: Path) -> None:
    show(console, "\n" + say("upgrade.done"), "bold")
    if backup.exists():
        show(console, say("upgrade.backup", backup.relative_to(course.root)))
    show(console, say("upgrade.release"))
    if any(course.root.glob("grader/convgrader-*.whl")):
        show(console, say("upgrade.workflows"))
