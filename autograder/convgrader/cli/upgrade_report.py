"""What `convgrader upgrade` says about the changes, the conflicts and the scores."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

from rich.console import Console

from convgrader.classroom.graded_places import GradedPlace, graded_places
from convgrader.cli.quoting import quoted
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.errors import UsageError
from convgrader.reports.terminal import show
from convgrader.upgrade.plan import UpgradePlan
from convgrader.upgrade.scores import reasons_to_move
from convgrader.upgrade.snapshots import assignments_in, folder_of, normalised
from convgrader.wording import say

_LONGEST_QUOTE = 160


def show_changes(console: Console, plan: UpgradePlan) -> None:
    present, shipped = assignments_in(plan.before), assignments_in(plan.new.files)
    gained = assignments_in(plan.after) - present
    own = (present - shipped - assignments_in(plan.base.files)) | (present & plan.new.own)
    for key, ids in [
        ("upgrade.gained", gained),
        ("upgrade.own", own),
        ("upgrade.still-deleted", shipped - present - gained - plan.conflicts.keys()),
    ]:
        if ids:
            show(console, say(key, sorted(ids)))
    by_heading = defaultdict(list)
    for name in plan.written:
        if folder_of(name) not in gained and name not in plan.conflicts:
            by_heading[_heading(plan, name)].append(name)
    by_heading["upgrade.files.removed"] = plan.removed
    for key, names in sorted(by_heading.items()):
        if names:
            show(console, "\n" + say(key), "bold")
            _show_files(console, names)


def _heading(plan: UpgradePlan, name: str) -> str:
    """Return the id of the heading that a written file is listed under."""
    if name in plan.for_own_code:
        return "upgrade.files.own-imports" if name in plan.before else "upgrade.files.own-copy"
    if name not in plan.before:
        return "upgrade.files.added"
    if normalised(plan.before[name]) == plan.base.files.get(name):
        return "upgrade.files.changed"
    if normalised(plan.after[name]) == plan.new.files.get(name):
        return "upgrade.files.overwritten"
    return "upgrade.files.merged"


def _show_files(console: Console, names: Iterable[str]) -> None:
    by_folder = defaultdict(list)
    for path in map(PurePosixPath, names):
        by_folder[path.parent].append(path.name)
    for folder, files in by_folder.items():
        show(console, f"  {folder / ', '.join(files)}")


def show_conflicts(console: Console, plan: UpgradePlan) -> None:
    show(console, "\n" + say("upgrade.conflicts"), "bold red")
    for name, conflicts in plan.conflicts.items():
        for conflict in conflicts:
            show(console, f"  {name}: {conflict.place}")
            if conflict.mine or conflict.new:
                show(console, f"    {say('upgrade.yours', _quoted(conflict.mine))}")
                show(console, f"    {say('upgrade.theirs', _quoted(conflict.new))}")


def _quoted(text: str) -> str:
    return textwrap.shorten(text, _LONGEST_QUOTE, placeholder=" ...") or say("upgrade.deleted")


def show_scores(console: Console, course: Course, upgraded: Sequence[Assignment]) -> None:
    """Say which scores could move. `course` must not have been changed yet."""
    show(console, "\n" + say("upgrade.scores"), "bold")
    places = [e._replace(path=e.path.relative_to(course.root)) for e in graded_places(course)]
    existing = course.assignment_ids()
    is_graded = False
    for assignment in upgraded:
        own_places = [each for each in places if each.assignment == assignment.id]
        if not own_places or assignment.id not in existing:
            continue
        is_graded = True
        show(console, say("upgrade.has-results", assignment.id, [each.path for each in own_places]))
        for sentence in [*_reasons(course, assignment), *map(_how_to_regrade, own_places)]:
            show(console, f"  {sentence}")
    show(console, say("upgrade.elsewhere" if is_graded else "upgrade.no-results"))


def _reasons(course: Course, upgraded: Assignment) -> list[str]:
    try:
        old = Assignment(course, upgraded.id)
    except UsageError:
        return [say("upgrade.not-compared")]
    return reasons_to_move(old, upgraded) or [say("upgrade.same-rubric")]


def _how_to_regrade(place: GradedPlace) -> str:
    if place.kind == "nbgrader":
        return say("upgrade.regrade.nbgrader", place.assignment)
    is_usual = place.path == Path("grades", place.assignment)
    option = "" if is_usual else f" --out {quoted(place.path)}"
    return say(f"upgrade.regrade.{place.kind}", place.assignment, option)
