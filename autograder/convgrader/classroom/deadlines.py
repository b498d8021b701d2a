"""Who is late and what that costs. Nothing here reads the clock or a file's date."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from convgrader.classroom.dates import parse_time, show_time
from convgrader.classroom.tables import STUDENT_HEADINGS, find_table, header_with, loose_id, plain
from convgrader.errors import UsageError
from convgrader.intake.submission import Submission
from convgrader.result import Lateness
from convgrader.wording import listed, say

_POLICY = re.compile(r"(\d+(?:[.,]\d+)?)\s*%(?:\s*(?:/|per)\s*(day|hour))?", re.IGNORECASE)
_GRANT = ("due", "due date", "new due date", "new due", "until", "days", "extra days", "extension")
_DAYS = re.compile(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)\s*(?:d|days?)?", re.IGNORECASE)

LatenessOf = Callable[[Submission, float], Lateness | None]
"""Given the work's points too, since a policy of nbgrader's may depend on them."""


@dataclass(frozen=True)
class Extension:
    student: str
    due: datetime | None  # None for extra days when the class has no due date
    grant: str = ""  # as it was typed


@dataclass(frozen=True)
class LatePolicy:
    share: float = 0  # of the work's points
    per: str = ""  # "day" or "hour"; empty where the share is lost once

    def penalty(self, due: datetime, submitted: datetime) -> float:
        # Days go by the wall clock, so that a change to summer time does not move the boundary.
        days = (submitted.replace(tzinfo=None) - due.replace(tzinfo=None)) / timedelta(days=1)
        periods = {"day": days, "hour": _elapsed(due, submitted) / timedelta(hours=1), "": 1}
        return min(1, round(self.share * max(1, math.ceil(periods[self.per])), 6))


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None = None
    policy: LatePolicy = field(default_factory=LatePolicy)
    extensions: Mapping[str, Extension] = field(default_factory=dict)

    def lateness(self, submission: Submission) -> Lateness | None:
        """None for a submission that is not known to be late."""
        due = self.due_for(submission)
        if due is None or submission.submitted is None:
            return self._lateness_by_mark(submission, due) if submission.marked_late else None
        submitted = _on_the_clock_of(due, submission.submitted)
        # Work handed in at 23:59:30 meets a deadline of 23:59.
        minute = submitted.replace(second=0, microsecond=0)
        late_by = _elapsed(due, minute)
        if late_by <= timedelta(0):
            return None
        penalty = self.policy.penalty(due, minute)
        return late_by_the_clock(due, submitted, late_by, penalty, self._has_extension(submission))

    def warnings(self, submissions: Sequence[Submission], others: Sequence[str] = ()) -> list[str]:
        """What the instructor must know. Raises the UsageError that `lateness` would.

        `others` are students who are known, though they may have no submission here.
        """
        affected, students, known = defaultdict(list), defaultdict(set), set(map(loose_id, others))
        for submission in submissions:
            self.lateness(submission)
            students[loose_id(submission.student)].add(submission.student)
            if caveat := self._caveat(submission):
                affected[caveat].append(submission.student)
        for key, extension in self.extensions.items():
            if key not in students and key not in known:
                affected["caveat.unknown-student"].append(extension.student)
            elif len(students[key]) > 1:
                affected["caveat.shared-id"].extend(sorted(students[key]))
        return [say(caveat, listed(names)) for caveat, names in affected.items()]

    def shared(self, groups: Mapping[str, str]) -> Self:
        """A group has the longest extension of any member. `groups` gives each student's."""
        granted: dict[str, list[Extension]] = defaultdict(list)
        for student, group in groups.items():
            granted[group] += filter(None, [self.extensions.get(loose_id(student))])
        extensions = dict(self.extensions)
        for student, group in groups.items():
            if own := granted[group]:
                longest = max(own, key=lambda each: each.due.timestamp() if each.due else 0)
                extensions[loose_id(student)] = replace(longest, student=student)
        return replace(self, extensions=extensions)

    def _has_extension(self, submission: Submission) -> bool:
        return loose_id(submission.student) in self.extensions

    def due_for(self, submission: Submission) -> datetime | None:
        extension = self.extensions.get(loose_id(submission.student))
        return extension.due if extension else self.due

    def _lateness_by_mark(self, submission: Submission, due: datetime | None) -> Lateness:
        """Canvas says that work is late but not by how much, so charge only what is certain."""
        is_excused = self._has_extension(submission)
        penalty = 0 if is_excused else self.policy.share
        reason = f"{say('late.excused' if is_excused else 'late.marked')} {_cost(penalty)}"
        return Lateness(due=due, submitted=None, penalty=penalty, reason=reason)

    def _caveat(self, submission: Submission) -> str | None:
        due = self.due_for(submission)
        if submission.marked_late and submission.submitted is None:
            if self.policy.share and self._has_extension(submission):
                return "caveat.mark-and-extension"
            if self.policy.per:
                return f"caveat.one-{self.policy.per}"
        elif submission.submitted is None:
            if due or self.policy.share:
                return "caveat.no-time"
        elif due is None:
            if self.policy.share or self.extensions:
                return "caveat.no-due"
        elif due.tzinfo and not submission.submitted.tzinfo:
            return "caveat.no-zone"
        return None


def late_by_the_clock(
    due: datetime, submitted: datetime, late_by: timedelta, penalty: float, is_extended: bool
) -> Lateness:
    key = "late.after-extension" if is_extended else "late.after-due-date"
    reason = f"{say(key, _duration(late_by), show_time(due))} {_cost(penalty)}"
    return Lateness(due=due, submitted=submitted, penalty=penalty, reason=reason)


def load_deadlines(due: str | None, late_penalty: str | None, extensions: Path | None) -> Deadlines:
    try:
        class_due = None if due is None else parse_time(due)
    except ValueError as error:
        raise UsageError("about", "--due", error) from None
    policy = LatePolicy() if late_penalty is None else _parse_policy(late_penalty)
    return Deadlines(
        class_due, policy, read_extensions(extensions, class_due) if extensions else {}
    )


class TypedDeadlines(BaseModel, frozen=True):
    """What a results folder was last told, so that a later run need not repeat it."""

    due: str | None = None
    penalty: str | None = None
    extensions: dict[str, str] = {}

    def updated(self, due: str | None, penalty: str | None, extensions: Path | None) -> Self:
        if due and due.strip().lower() == "none":
            return type(self)().updated(None, penalty, extensions)
        due, grants = self.due if due is None else due, self.extensions
        penalty = self.penalty if penalty is None else penalty
        given = load_deadlines(due, penalty, extensions).extensions
        grants = {each.student: each.grant for each in given.values()} if extensions else grants
        return type(self)(due=due, penalty=penalty, extensions=grants)

    def loaded(self) -> Deadlines:
        deadlines, extensions = load_deadlines(self.due, self.penalty, None), {}
        for student, grant in self.extensions.items():
            with suppress(ValueError):  # the class's due date has since moved past it
                extensions[loose_id(student)] = Extension(student, _new_due(grant, deadlines.due))
        return replace(deadlines, extensions=extensions)


def _parse_policy(text: str) -> LatePolicy:
    found = _POLICY.fullmatch(text.strip())
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        raise UsageError("bad-penalty", text)
    return LatePolicy(percent / 100, (found[2] or "").lower())


def _on_the_clock_of(due: datetime, submitted: datetime) -> datetime:
    if submitted.tzinfo is None:
        return submitted.replace(tzinfo=due.tzinfo)
    if due.tzinfo is None:
        # The machine's own zone would make a grade depend on where it was computed.
        raise UsageError("due-needs-zone", show_time(due))
    return submitted.astimezone(due.tzinfo)


def _elapsed(start: datetime, end: datetime) -> timedelta:
    return end.astimezone(UTC) - start.astimezone(UTC) if start.tzinfo else end - start


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(math.ceil(span / timedelta(minutes=1)), 60)
    amounts = {"days": hours // 24, "hours": hours % 24, "minutes": minutes}
    return " ".join(say(unit, n) for unit, n in amounts.items() if n)


def _cost(penalty: float) -> str:
    return say("late.cost", penalty * 100) if penalty else say("late.no-cost")


def read_extensions(path: Path, class_due: datetime | None) -> dict[str, Extension]:
    """The extensions by `loose_id`."""
    if not (table := find_table(path, header_with(STUDENT_HEADINGS, _GRANT))):
        raise UsageError("extension.no-header", path)
    student_column = table.column(*STUDENT_HEADINGS)
    assert student_column is not None
    grant_columns = [i for i, heading in enumerate(table.header) if plain(heading) in _GRANT]
    extensions: dict[str, Extension] = {}
    for record in table.records:
        student = record.cells[student_column].strip()
        grants = [text for i in grant_columns if (text := record.cells[i].strip())]
        if not student or len(grants) != 1:
            raise table.error(say("extension.incomplete"), record)
        try:
            extension = Extension(student, _new_due(grants[0], class_due), grants[0])
        except ValueError as error:
            raise table.error(str(error), record) from None
        if extensions.setdefault(loose_id(student), extension).due != extension.due:
            raise table.error(say("extension.twice", student), record)
    return extensions


def _new_due(grant: str, class_due: datetime | None) -> datetime | None:
    if days := _DAYS.fullmatch(grant):
        return class_due and class_due + timedelta(days=float(days[1].replace(",", ".")))
    if not re.search(r"\d{4}|\d[-/.]\w+[-/.]\d", grant):
        raise ValueError(say("extension.unreadable", grant))
    due = parse_time(grant)
    if class_due is None:
        return due
    if due.tzinfo and not class_due.tzinfo:
        raise ValueError(say("extension.has-zone", grant))
    due = due.replace(tzinfo=due.tzinfo or class_due.tzinfo)
    if due < class_due:
        raise ValueError(say("extension.early", grant, show_time(class_due)))
    return due
