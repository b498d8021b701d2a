"""What a results folder knows of the work that its earlier runs were given."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from convgrader.classroom.groups.spreading import Groups
from convgrader.classroom.manifest import Listed
from convgrader.classroom.student_folder import read_result
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import rules_of
from convgrader.files import short_digest
from convgrader.grading.work import Work
from convgrader.intake.submission import Submission


class EarlierWork:
    def __init__(self, path: Path, listed: Mapping[str, Listed], assignment: Assignment) -> None:
        self._path, self._listed, self._rules = path, listed, rules_of(assignment)
        self._folders: dict[str, list[str]] = defaultdict(list)
        for folder, entry in listed.items():
            self._folders[entry.student] += [folder] * (path / folder).exists()

    def read(self, submission: Submission) -> Work:
        return Work(submission, self._rules, None)

    def note(self, folder: str, submission: Submission, digest: str) -> None:
        entry = self._listed[folder]
        entry.note_work(self._place(submission), digest)
        entry.came_apart = not submission.platform
        entry.submitted = submission.submitted or (entry.submitted if entry.came_apart else None)

    def besides(self, submissions: Sequence[Submission]) -> list[Submission]:
        """Those of the students who are not among `submissions`, without their files."""
        others = sorted(self._folders.keys() - {each.student for each in submissions})
        results = (read_result(self._path / f) for each in others for f in self._folders[each][:1])
        return [result.submission for result in results if result]

    def with_its_time(self, work: Submission, groups: Groups) -> Submission:
        """A download has no times of its own where only the gradebook gave them."""
        for folder in self._of_owners(work, groups) if work.platform and not work.submitted else ():
            entry = self._listed[folder]
            if entry.submitted and entry.work and entry.work[1] == self.read(work).digest:
                flags = result.intake_flags if (result := read_result(self._path / folder)) else ()
                every = tuple(dict.fromkeys([*work.flags, *flags]))
                return replace(work, submitted=entry.submitted, flags=every)
        return work

    def superseded(self, submissions: Sequence[Submission], groups: Groups) -> list[Submission]:
        """Those whose place another file has taken."""
        senders: dict[str, Submission | None] = {"": None} | {s.student: s for s in submissions}

        def is_superseded(work: Submission, entry: Listed) -> bool:
            times = [each.timestamp() for each in (work.submitted, entry.submitted) if each]
            later_by = times[0] - times[1] if len(times) == 2 else 0
            if entry.sender not in senders:  # the stored work is a teammate's
                if later_by < 0 or (entry.score and not self.read(work).attempts):
                    return True
            elif (
                (rival := senders[entry.sender])
                and rival is not work
                and rival.submitted
                and work.submitted
            ):
                return False  # both are here to be compared
            # A browser gives each download another name.
            anywhere = bool(work.platform) and entry.came_apart
            digests = [d for place, d in entry.superseded if anywhere or place == self._place(work)]
            return bool(digests) and later_by <= 0 and self.read(work).digest in digests

        return [
            work
            for work in submissions
            if any(is_superseded(work, self._listed[f]) for f in self._of_owners(work, groups))
        ]

    def _of_owners(self, work: Submission, groups: Groups) -> list[str]:
        return [folder for each in groups.owners(work) for folder in self._folders.get(each, ())]

    def _place(self, submission: Submission) -> str:
        """As seen from here, so that it holds when the whole course is moved."""
        paths = [(os.path.relpath(e.path, self._path), e.member) for e in submission.locations]
        return short_digest(paths)
