"""Who is late and what that costs. Nothing here reads the clock or a file's date."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from convgrader.classroom.dates import parse_time, show_time
from convgrader.classroom.extensions import Extension, read_extensions
from convgrader.classroom.tables import loose_id
from convgrader.classroom.wording import listed
from convgrader.errors import UsageError
from convgrader.intake.submission import Submission
from convgrader.result import Lateness

_POLICY = re.compile(r"(\d+(?:[.,]\d+)?)\s*%(?:\s*(?:/|per)\s*(day|hour))?", re.IGNORECASE)


@dataclass(frozen=True)
class LatePolicy:
    share: float = 0  # of the raw score
    per: str = ""  # "day" or "hour"; empty where the share is lost once

    def penalty(self, due: datetime, submitted: datetime) -> float:
        if self.per == "day":
            # By the wall clock, so that a change to summer time does not move the boundary.
            late_by = submitted.replace(tzinfo=None) - due.replace(tzinfo=None)
            periods = math.ceil(late_by / timedelta(days=1))
        elif self.per == "hour":
            periods = math.ceil(_elapsed(due, submitted) / timedelta(hours=1))
        else:
            periods = 1
        return min(1, round(self.share * max(1, periods), 6))


@dataclass(frozen=True)
class Deadlines:
    due: datetime | None = None
    policy: LatePolicy = field(default_factory=LatePolicy)
    extensions: Mapping[str, Extension] = field(default_factory=dict)

    def lateness(self, submission: Submission) -> Lateness | None:
        """None for a submission that is not known to be late."""
        due = self._due_for(submission)
        if due is None or submission.submitted is None:
            return self._lateness_by_mark(submission, due) if submission.marked_late else None
        submitted = _on_the_clock_of(due, submission.submitted)
        # Work handed in at 23:59:30 meets a deadline of 23:59.
        minute = submitted.replace(second=0, microsecond=0)
        late_by = _elapsed(due, minute)
        if late_by <= timedelta(0):
            return None
        penalty = self.policy.penalty(due, minute)
        deadline = "your extended due date" if self._has_extension(submission) else "the due date"
        reason = (
            f"Handed in {_duration(late_by)} after {deadline}, {show_time(due)}; {_cost(penalty)}."
        )
        return Lateness(due=due, submitted=submitted, penalty=penalty, reason=reason)

    def warnings(self, submissions: Sequence[Submission]) -> list[str]:
        """What the instructor must know. Raises the UsageError that `lateness` would."""
        affected = defaultdict(list)
        for submission in submissions:
            self.lateness(submission)
            if caveat := self._caveat(submission):
                affected[caveat].append(submission.student)
        students = defaultdict(set)
        for submission in submissions:
            students[loose_id(submission.student)].add(submission.student)
        for key, extension in self.extensions.items():
            if key not in students:
                affected["An extension matches no submission"].append(extension.student)
            elif len(students[key]) > 1:
                affected["One extension applies to several ids"].extend(sorted(students[key]))
        return [f"{caveat}: {listed(names)}" for caveat, names in affected.items()]

    def _has_extension(self, submission: Submission) -> bool:
        return loose_id(submission.student) in self.extensions

    def _due_for(self, submission: Submission) -> datetime | None:
        extension = self.extensions.get(loose_id(submission.student))
        return extension.due if extension else self.due

    def _lateness_by_mark(self, submission: Submission, due: datetime | None) -> Lateness:
        """Canvas says that work is late but not by how much, so charge only what is certain."""
        if self._has_extension(submission):
            penalty, reason = 0.0, "Marked late, but you have an extension"
        else:
            penalty, reason = self.policy.share, "Marked late when it was handed in"
        return Lateness(
            due=due, submitted=None, penalty=penalty, reason=f"{reason}; {_cost(penalty)}."
        )

    def _caveat(self, submission: Submission) -> str | None:
        due = self._due_for(submission)
        if submission.marked_late and submission.submitted is None:
            if self.policy.share and self._has_extension(submission):
                return "Marked late with no time to compare with the extension, so not charged"
            if self.policy.per:
                return f"Marked late with no time, so charged for one {self.policy.per} only"
        elif submission.submitted is None:
            if due or self.policy.share:
                return "No submission time and no late mark, so counted as on time"
        elif due is None:
            if self.policy.share or self.extensions:
                return "No --due was given, so counted as on time"
        elif due.tzinfo and not submission.submitted.tzinfo:
            return f"The submission time names no time zone, so it is read as {due.tzinfo}"
        return None


def load_deadlines(due: str | None, late_penalty: str | None, extensions: Path | None) -> Deadlines:
    try:
        class_due = None if due is None else parse_time(due)
    except ValueError as error:
        raise UsageError(f"--due: {error}") from None
    return Deadlines(
        class_due,
        LatePolicy() if late_penalty is None else _parse_policy(late_penalty),
        {} if extensions is None else read_extensions(extensions, class_due),
    )


def _parse_policy(text: str) -> LatePolicy:
    found = _POLICY.fullmatch(text.strip())
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        raise UsageError(
            f"--late-penalty: {text!r} is not a share of up to 100%, "
            "such as 10%/day, 2%/hour or 50%"
        )
    return LatePolicy(percent / 100, (found[2] or "").lower())


def _on_the_clock_of(due: datetime, submitted: datetime) -> datetime:
    if submitted.tzinfo is None:
        return submitted.replace(tzinfo=due.tzinfo)
    if due.tzinfo is None:
        # The machine's own zone would make a grade depend on where it was computed.
        raise UsageError(
            "--due: the submission times have a time zone, so the due date needs one, "
            f'as in "{show_time(due)} UTC" or "{show_time(due)} America/New_York"'
        )
    return submitted.astimezone(due.tzinfo)


def _elapsed(start: datetime, end: datetime) -> timedelta:
    return end.astimezone(UTC) - start.astimezone(UTC) if start.tzinfo else end - start


def _duration(span: timedelta) -> str:
    hours, minutes = divmod(math.ceil(span / timedelta(minutes=1)), 60)
    amounts = {"day": hours // 24, "hour": hours % 24, "minute": minutes}
    return " ".join(f"{n} {unit}{'' if n == 1 else 's'}" for unit, n in amounts.items() if n)


def _cost(penalty: float) -> str:
    return f"{penalty * 100:g}% of the score is deducted" if penalty else "nothing is deducted"
