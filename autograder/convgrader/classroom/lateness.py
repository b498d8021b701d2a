"""How late one submission is, and what that costs. No clock or file's date is read."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from convgrader.classroom.dates import seconds_after
from convgrader.errors import UsageError
from convgrader.holds import Hold
from convgrader.intake.submission import Submission
from convgrader.result import Lateness
from convgrader.wording import Message, message, moment, show_time

OutsidePolicy = Callable[[str, float, float], float | None]
"""nbgrader's: from a student, their points and the seconds that they are late, to points lost."""

_A_YEAR = timedelta(days=365).total_seconds()


@dataclass(frozen=True)
class LatePolicy:
    share: float = 0  # of the work's points
    per: str = ""  # "day" or "hour"; empty where the share is lost once

    def penalty(self, due: datetime, submitted: datetime) -> float:
        # Days go by the wall clock, so that a change to summer time does not move the boundary.
        days = (submitted.replace(tzinfo=None) - due.replace(tzinfo=None)) / timedelta(days=1)
        periods = {"day": days, "hour": seconds_after(due, submitted) / 3600, "": 1}
        return min(1, round(self.share * max(1, math.ceil(periods[self.per])), 6))

    def __str__(self) -> str:
        return f"{100 * self.share:g}%/{self.per}".removesuffix("/")


@dataclass(frozen=True, slots=True)
class Deadline:
    """One student's, or one group's."""

    due: datetime | None = None
    policy: LatePolicy | None = None
    is_extended: bool = False  # by an extension, or by extra days on the roster
    has_extension: bool = False
    counts_seconds: bool = False
    charged: Lateness | None = None  # by a release that kept no policy
    has_lost_policy: bool = False  # that release charged someone, and no policy has been set since

    def require_comparable(self, submitted: datetime | None) -> None:
        """Raise UsageError if the submission's time has a zone and the deadline has none.

        To assume the machine's own zone would make a grade depend on where it was computed.
        """
        if submitted and submitted.tzinfo and self.due and not self.due.tzinfo:
            raise UsageError("due-needs-zone", show_time(self.due))

    def lateness(
        self, work: Submission, points: float = 0, outside: OutsidePolicy | None = None
    ) -> Lateness | None:
        """Return None for a submission that is not known to be late."""
        if self.charged:
            return self.charged
        if self.due is None or work.submitted is None:
            return self._lateness_by_mark() if work.marked_late else None
        self.require_comparable(work.submitted)
        due, zone = self.due, self.due.tzinfo
        given = work.submitted
        submitted = given.astimezone(zone) if given.tzinfo else given.replace(tzinfo=zone)
        # Work handed in at 23:59:30 meets a deadline of 23:59.
        counted = submitted if self.counts_seconds else submitted.replace(second=0, microsecond=0)
        if (seconds := seconds_after(due, counted)) <= 0:
            return None
        penalty = self.policy.penalty(due, counted) if self.policy else 0
        if outside and points and not self.policy:
            penalty = min(1, max(0, (outside(work.student, points, seconds) or 0) / points))
        key = "late.after-extension" if self.is_extended else "late.after-due-date"
        reason = _with_cost(message(key, _duration(seconds), moment(due)), penalty)
        return Lateness(due=due, submitted=submitted, penalty=penalty, reason=reason)

    def _lateness_by_mark(self) -> Lateness:
        """Canvas says that work is late but not by how much, so charge only what is certain."""
        penalty = self.policy.share if self.policy and not self.is_extended else 0
        reason = _with_cost(message("late.excused" if self.is_extended else "late.marked"), penalty)
        return Lateness(due=self.due, submitted=None, penalty=penalty, reason=reason)

    def doubts(self, work: Submission, outside: OutsidePolicy | None = None) -> Iterator[Hold]:
        """Yield each reason why the penalty may be wrong."""
        if not self._can_cost_points(work, outside):
            return
        penalty = self._penalty(work, outside)
        if penalty and not self.has_extension:
            yield from (each for each in work.doubts if each.kind == "extension")
        told = [each for each in work.doubts if each.kind == "time"]
        if work.is_time_inherited and (told or not penalty):
            # It came after the earlier work, which is enough only if that was late already.
            yield from told or [Hold("time", message("hold.no-new-time"))]
        elif work.submitted and not self.due:
            yield Hold("time", message("hold.no-due"))
        elif work.submitted:
            if (
                work.latest
                and self._penalty(replace(work, submitted=work.latest), outside) != penalty
            ):
                yield from told
        elif work.marked_late:
            if self.is_extended:
                yield Hold("time", message("hold.late-with-extension"))
            elif self.policy and self.policy.per and penalty < 1:
                yield Hold("time", message("hold.late-by-how-much"))
        elif not work.serial:  # Canvas marks what is late, so the rest is on time
            yield from told or [Hold("time", message("hold.no-time"))]

    def may_be_missed_by(self, work: Submission) -> bool:
        """Return True unless the work is known to be on time."""
        is_known = work.serial or (self.due and work.submitted and not work.is_time_inherited)
        return not is_known or replace(self, charged=None).lateness(work) is not None

    def _can_cost_points(self, work: Submission, outside: OutsidePolicy | None) -> bool:
        if self.policy or not outside:
            return bool(self.policy and self.policy.share)
        return bool(self.due and outside(work.student, 100, _A_YEAR))

    def _penalty(self, work: Submission, outside: OutsidePolicy | None) -> float:
        lateness = self.lateness(work, 100, outside)
        return lateness.penalty if lateness else 0


def _duration(seconds: float) -> list[Message]:
    hours, minutes = divmod(max(1, int(seconds // 60)), 60)
    amounts = {"days": hours // 24, "hours": hours % 24, "minutes": minutes}
    return [message(unit, count) for unit, count in amounts.items() if count]


def _with_cost(reason: Message, penalty: float) -> Message:
    cost = message("late.cost", penalty * 100) if penalty else message("late.no-cost")
    return message("two-sentences", reason, cost)
