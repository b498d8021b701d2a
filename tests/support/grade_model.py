"""What each grade should be, by the rules in docs/marking.md. It imports nothing of the engine."""

import math
from dataclasses import dataclass, field

EXERCISE = "moving_sum"


@dataclass(eq=False)
class HandIn:
    sender: str
    is_right: bool  # wrong code loses the points of one criterion
    answer: str
    hour: int | None  # None for a file that came without a time
    follows: "HandIn | None"
    marks: dict = field(default_factory=dict)  # by item: the points, the work, and a serial number
    is_accepted_without_a_time: bool = False


@dataclass
class Model:
    hand_ins: list = field(default_factory=list)
    groups: dict = field(default_factory=dict)
    adjustments: dict = field(default_factory=dict)  # by student, as the marks of a hand-in
    due_hour: int | None = None
    extra_days: dict = field(default_factory=dict)
    cost_of_being_wrong: int = 10
    marks_given: int = 0

    def team(self, student):
        group = self.groups.get(student)
        return [each for each, own in self.groups.items() if own == group] or [student]

    def work(self, student):
        own = [each for each in self.hand_ins if each.sender in self.team(student)]
        return own[-1] if own else None

    def hand_in(self, student, is_right, answer, hour):
        earlier = self.work(student)
        marks = dict(earlier.marks) if earlier else {}
        self.hand_ins.append(HandIn(student, is_right, answer, hour, earlier, marks))

    def _marks_and_key(self, student, item):
        if item == "adjustment":
            return self.adjustments, student
        return self.work(student).marks, item

    def mark_of(self, student, item):
        marks, key = self._marks_and_key(student, item)
        if item == "group adjustment" and key not in marks and student in self.groups:
            own = [each for each in self.hand_ins if each.sender in self.team(student)]
            given = [each.marks[key] for each in own if key in each.marks]
            return max(given, key=lambda mark: mark[2], default=None)
        return marks.get(key)

    def accept(self, student):
        if self._share_lost(student) is None:
            self.work(student).is_accepted_without_a_time = True

    def mark(self, student, item, points):
        """None takes the mark away."""
        marks, key = self._marks_and_key(student, item)
        self.marks_given += 1
        marks[key] = None if points is None else (points, self.work(student), self.marks_given)

    def is_stale(self, student, item):
        now, (_, then, _) = self.work(student), self.mark_of(student, item)
        if item == EXERCISE:
            return then.is_right != now.is_right
        if item == "question" and now.answer:
            return then.answer != now.answer
        return then is not now

    def _share_lost(self, student):
        """None if there is no telling."""
        if self.due_hour is None:
            return 0
        timed = work = self.work(student)
        while timed and timed.hour is None:
            timed = timed.follows
        extra_days = max(self.extra_days.get(each, 0) for each in self.team(student))
        hours_late = timed.hour - self.due_hour - 24 * extra_days if timed else 0
        if hours_late <= 0:
            return 0 if timed is work or work.is_accepted_without_a_time else None
        return min(1, 0.1 * math.ceil(hours_late / 24))

    def grade(self, student):
        """None if nothing may be uploaded."""
        if not (work := self.work(student)):
            return None
        points = {EXERCISE: 100 if work.is_right else 100 - self.cost_of_being_wrong}
        for item in (EXERCISE, "question", "adjustment", "group adjustment"):
            if mark := self.mark_of(student, item):
                if self.is_stale(student, item):
                    return None
                points[item] = mark[0]
        if (work.answer and "question" not in points) or self._share_lost(student) is None:
            return None
        earned = (points[EXERCISE] + points.get("question", 0)) * (1 - self._share_lost(student))
        adjusted = earned + points.get("adjustment", 0) + points.get("group adjustment", 0)
        return round(max(0, adjusted), 2)
