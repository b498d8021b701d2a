"""What every LMS shares: its download is sorted into submissions by the files' names alone."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from convgrader.classroom.tables import Table, find_table
from convgrader.course.assignment import Assignment
from convgrader.intake.folders import Download, Found
from convgrader.intake.submission import Submission
from convgrader.platforms.common.gradebooks import ExportedGradebook, GradebookLayout
from convgrader.platforms.interface import Gradebook, Platform
from convgrader.wording import say

LOOKS_LIKE_WORK = re.compile(r"\.(py|ipynb|zip|tar|tgz)\b", re.IGNORECASE)
_DEEPEST_WRAPPING = 2


@dataclass(frozen=True)
class DownloadedFile:
    member: str  # its path in the download
    student: str
    file: str  # its name as the student gave it
    name: str = ""
    late: bool = False
    attempt: datetime | None = None
    prefix: str = ""
    is_description: bool = False  # the LMS wrote it, about an attempt


class Lms(Platform):
    """A platform that names the files of a download, and exports its gradebook as a table."""

    rank = 1

    def read_names(self, members: Sequence[str], place: str) -> list[DownloadedFile]:
        """Those of `members` that are named in this platform's way. They lie in `place`."""
        raise NotImplementedError

    def is_download(self, files: Sequence[DownloadedFile], others: int, place: str) -> bool:
        """`others` counts the entries that look like work but are named in another way."""
        return len({each.student for each in files}) >= others

    def is_header(self, cells: Sequence[str]) -> bool:
        raise NotImplementedError

    def layout(self, table: Table, titles: Sequence[str], column: str | None) -> GradebookLayout:
        raise NotImplementedError

    def open_gradebook(
        self, path: Path, assignment: Assignment, column: str | None
    ) -> Gradebook | None:
        table, titles = find_table(path, self.is_header), (assignment.id, assignment.spec.title)
        return ExportedGradebook(self.layout(table, titles, column)) if table else None

    def recognise(self, download: Download) -> Found | None:
        for root, members in _roots(sorted(download.names)):
            place = f"{download.path.name}/{root}"
            files = [replace(f, member=root + f.member) for f in self.read_names(members, place)]
            strays = _strays(download.names, root, files) if files else {}
            others = sum(any(map(LOOKS_LIKE_WORK.search, each)) for each in strays.values())
            if files and self.is_download(files, others, place):
                by_student = defaultdict(list)
                for each in files:
                    by_student[each.student].append(each)
                found = [_submission(download, each, self.name) for each in by_student.values()]
                return Found(
                    found + [_stray(download, *each, self.name) for each in strays.items()]
                )
        return None


def _roots(names: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Each folder that could be the top of a download, with what it holds."""
    folders = defaultdict(list)
    for name in names:
        steps = name.split("/")
        for depth in range(min(len(steps), _DEEPEST_WRAPPING + 1)):
            root = "".join(f"{step}/" for step in steps[:depth])
            folders[root].append(name.removeprefix(root))
    return [(root, members) for root, members in folders.items() if 2 * len(members) >= len(names)]


def _strays(names: Sequence[str], root: str, files: list[DownloadedFile]) -> dict[str, list[str]]:
    """The files that belong to no student, grouped by their outermost file or folder."""
    strays = defaultdict(list)
    for name in sorted(set(names) - {each.member for each in files}):
        top = root if name.startswith(root) else ""
        strays[top + name.removeprefix(top).split("/")[0]].append(name)
    return strays


def _submission(download: Download, files: Sequence[DownloadedFile], platform: str) -> Submission:
    latest = max((each.attempt for each in files if each.attempt), default=None)
    attempt = [each for each in files if each.attempt == latest]
    # A typed answer is only in the description.
    own = [each for each in attempt if not each.is_description] or attempt
    has_lost_files = own[0].is_description and not all(each.is_description for each in files)
    return Submission(
        student=own[0].student,
        locations=tuple(download.locate(each.member, each.file) for each in own),
        name=own[0].name,
        submitted=latest,
        marked_late=any(each.late for each in own),
        platform=platform,
        lms_prefix=own[0].prefix,
        flags=(say("flag.empty-attempt"),) if has_lost_files else (),
    )


def _stray(download: Download, entry: str, members: Sequence[str], platform: str) -> Submission:
    place, is_file = PurePosixPath(entry), list(members) == [entry]
    names = [place.name] if is_file else [each.removeprefix(f"{entry}/") for each in members]
    locations, flag = (
        tuple(map(download.locate, members, names)),
        say("flag.stray", entry, platform),
    )
    return Submission(place.stem if is_file else place.name, locations, flags=(flag,))
