"""Why scores could move, found by comparing an assignment before and after the upgrade."""

from collections import defaultdict
from collections.abc import Iterator

from convgrader.course.assignment import Assignment
from convgrader.course.task import Task
from convgrader.judging.credit import Judgement
from convgrader.judging.scoring import trials_of
from convgrader.records import SCENARIOS
from convgrader.running.wire import encode
from convgrader.upgrade.snapshots import normalised
from convgrader.wording import say

# The settings in assignment.yaml that bear on every exercise, by the message that explains them.
_SETTINGS = {
    "upgrade.all.shares": ("slip_shares", "named_share"),
    "upgrade.all.rules": ("arrays", "forbidden", "packages", "charge_once"),
    "upgrade.all.limits": ("limits",),
}


def reasons_to_move(old: Assignment, new: Assignment) -> list[str]:
    """Return a sentence for each kind of change that was found, with the exercises it affects."""
    sentences = []
    if old.max_score != new.max_score:
        sentences.append(say("upgrade.max-score", old.max_score, new.max_score))
    for key, settings in _SETTINGS.items():
        changed = [each for each in settings if _setting(old, each) != _setting(new, each)]
        if changed:
            sentences.append(say(key, changed))
    affected = defaultdict(list)
    for name in {**new.tasks, **old.tasks}:
        for key in _changes_in(name, old, new):
            affected[key].append(name)
    return sentences + [say(key, names) for key, names in affected.items()]


def _setting(assignment: Assignment, name: str) -> object:
    """Return the setting as it takes effect, where the assignment works that out."""
    return getattr(assignment if hasattr(assignment, name) else assignment.spec, name)


def _changes_in(name: str, old: Assignment, new: Assignment) -> Iterator[str]:
    """Yield the id of a message for each way in which the exercise has changed."""
    if name not in old.tasks or name not in new.tasks:
        yield "upgrade.some.added-or-removed"
        return
    before, after = old.tasks[name], new.tasks[name]
    if _points(before) != _points(after):
        yield "upgrade.some.points"
    if not _has_same_cases(before, after):
        yield "upgrade.some.cases"
    if _checking_code(old, before) != _checking_code(new, after):
        yield "upgrade.some.checking"
    if before.spec.may_call != after.spec.may_call:
        yield "upgrade.some.calls"
    # Without shares a mistake's name earns nothing, and new shares are reported for all exercises.
    has_same_shares = (before.shares, before.named_share) == (after.shares, after.named_share)
    has_shares = bool(after.shares or after.named_share)
    if has_shares and has_same_shares and _known_mistakes(before) != _known_mistakes(after):
        yield "upgrade.some.mistakes"


def _points(task: Task) -> object:
    return task.parts, {each.name: (each.points, each.all_parts) for each in task.criteria}


def _has_same_cases(before: Task, after: Task) -> bool:
    """Return True if one seed draws the same arguments, and the old answers are still right."""
    old_cases, suite = before.sample_suite.cases, after.sample_suite
    old_inputs = [(case.criterion, encode(case.arguments)) for case in old_cases]
    if old_inputs != [(case.criterion, encode(case.arguments)) for case in suite.cases]:
        return False
    trials = trials_of(suite, suite.cases, [case.expected for case in old_cases])
    return all(each.status == "correct" for each in Judgement(suite, trials).criteria)


def _checking_code(assignment: Assignment, task: Task) -> list[bytes]:
    """Return the public code that calls or judges an answer to this exercise."""
    names = []
    if task.exercise.scenario:
        names.append(SCENARIOS)
    if any(each.judge for each in task.criteria):
        names.append("behaviour.py")
    return [normalised((assignment.public / name).read_bytes()) for name in names]


def _known_mistakes(task: Task) -> object:
    return set(task.oracle.labels), set(task.mistake_ids), set(task.spec.no_share_for)
