"""What a results folder knows of the work that its earlier runs were given."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from convgrader.classroom.groups.spreading import Groups
from convgrader.classroom.manifest import Handed, Listed
from convgrader.classroom.student_folder import read_result
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import rules_of
from convgrader.files import short_digest
from convgrader.grading.work import Work
from convgrader.intake.submission import Submission


class EarlierWork:
    def __init__(self, path: Path, listed: Mapping[str, Listed], assignment: Assignment) -> None:
        self._path, self._listed, self._rules = path, listed, rules_of(assignment)
        self._rivals: dict[str, list[Handed]] = {}  # by group
        self._folders: dict[str, list[str]] = defaultdict(list)
        for folder, entry in listed.items():
            self._folders[entry.student] += [folder] * (path / folder).exists()

    def read(self, submission: Submission) -> Work:
        return Work(submission, self._rules, None)

    def note_rivals(self, submissions: Sequence[Submission], groups: Groups) -> None:
        """All that a group handed in is replaced together, whichever of it counted."""
        by_group = defaultdict(list)
        for work in submissions:
            by_group[groups.of(work)].append(work)
        for group, works in by_group.items():
            if group and len(works) > 1:
                self._rivals[group] = [(self._place(w), self.read(w).digest) for w in works]

    def note(self, folder: str, submission: Submission, digest: str) -> None:
        entry = self._listed[folder]
        entry.note_work((self._place(submission), digest), self._rivals.get(submission.group, []))
        entry.came_apart = not submission.platform
        times = filter(None, [entry.latest, submission.submitted])
        entry.latest = max(times, key=datetime.timestamp, default=None)

    def besides(self, submissions: Sequence[Submission]) -> list[Submission]:
        """Those of the students who are not among `submissions`, without their files."""
        others = sorted(self._folders.keys() - {each.student for each in submissions})
        results = (read_result(self._path / f) for each in others for f in self._folders[each][:1])
        return [result.submission for result in results if result]

    def with_its_time(self, work: Submission, groups: Groups) -> Submission:
        """A download has no times of its own where only the gradebook gave them."""
        for folder in self._of_owners(work, groups) if work.platform and not work.submitted else ():
            entry = self._listed[folder]
            is_same = entry.latest and entry.work and entry.work[1] == self.read(work).digest
            if is_same and (result := read_result(self._path / folder)):
                flags = tuple(dict.fromkeys([*work.flags, *result.intake_flags]))
                return replace(work, submitted=result.submitted, flags=flags)
        return work

    def superseded(self, submissions: Sequence[Submission], groups: Groups) -> list[Submission]:
        """Those whose place another file has taken."""
        senders = {"", *(each.student for each in submissions)}

        def is_superseded(work: Submission, entry: Listed) -> bool:
            times = [each.timestamp() for each in (work.submitted, entry.latest) if each]
            later_by = times[0] - times[1] if len(times) == 2 else 0
            is_a_teammates = entry.sender not in senders and self._place(work) not in dict(
                entry.rivals
            )
            if is_a_teammates and (later_by < 0 or (entry.score and not self.read(work).attempts)):
                return True
            # A browser gives each download another name.
            anywhere = bool(work.platform) and entry.came_apart
            digests = [d for place, d in entry.superseded if anywhere or place == self._place(work)]
            return bool(digests) and later_by <= 0 and self.read(work).digest in digests

        def is_only_older(work: Submission) -> bool:
            """It was graded before it met a teammate's resubmission, which is not here."""
            stored = {self._listed[f].work for f in self._of_owners(work, groups)} - {None}
            return len(stored) > 1 and (self._place(work), self.read(work).digest) in stored

        old = [
            work
            for work in submissions
            if any(is_superseded(work, self._listed[f]) for f in self._of_owners(work, groups))
        ]
        resubmitted = set(map(groups.of, old)) - {""}
        others = (work for work in submissions if groups.of(work) in resubmitted)
        return list(dict.fromkeys([*old, *filter(is_only_older, others)]))

    def _of_owners(self, work: Submission, groups: Groups) -> list[str]:
        return [folder for each in groups.owners(work) for folder in self._folders.get(each, ())]

    def _place(self, submission: Submission) -> str:
        """As seen from here, so that it holds when the whole course is moved."""
        paths = [(os.path.relpath(e.path, self._path), e.member) for e in submission.locations]
        return short_digest(paths)
