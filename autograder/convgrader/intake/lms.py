"""A class's download from Canvas, Moodle or Blackboard, sorted into submissions by name alone."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from convgrader.intake.lms_names import (
    BLACKBOARD_DESCRIPTION,
    Upload,
    blackboard_uploads,
    canvas_uploads,
    moodle_uploads,
)
from convgrader.intake.submission import Part, Submission

_WORK = re.compile(r"\.(py|ipynb|zip|tar|tgz)\b", re.IGNORECASE)
_DEEPEST_WRAPPING = 2

Locate = Callable[[str, str], Part]


def read_download(path: Path, names: Sequence[str]) -> list[Submission] | None:
    """The submissions in the zip or folder `path` with the files `names`, if it is a download."""
    unpacked = path.is_dir()

    def locate(member: str, file: str) -> Part:
        return Part(path / member, file) if unpacked else Part(path, file, member)

    for platform, root, uploads in _readings(sorted(names), path.name):
        strays = _strays(names, root, uploads)
        others = sum(any(map(_WORK.search, members)) for members in strays.values())
        if _is_download(platform, uploads, others, f"{path.name}/{root}"):
            by_student = defaultdict(list)
            for upload in uploads:
                by_student[upload.student].append(upload)
            return [_submission(each, locate) for each in by_student.values()] + [
                _stray_submission(entry, members, platform, locate)
                for entry, members in strays.items()
            ]
    return None


def _readings(names: Sequence[str], download_name: str) -> Iterator[tuple[str, str, list[Upload]]]:
    """Each platform's reading of each folder that could be the top of a download."""
    folders = defaultdict(list)
    for name in names:
        steps = name.split("/")
        for depth in range(min(len(steps), _DEEPEST_WRAPPING + 1)):
            root = "".join(f"{step}/" for step in steps[:depth])
            folders[root].append(name.removeprefix(root))
    for root, members in folders.items():
        if 2 * len(members) < len(names):
            continue
        for platform, uploads in [
            ("Moodle", moodle_uploads(members)),
            ("Blackboard", blackboard_uploads(members, f"{download_name}/{root}")),
            ("Canvas", canvas_uploads(members)),
        ]:
            if uploads:
                yield platform, root, [replace(each, member=root + each.member) for each in uploads]


def _is_download(platform: str, uploads: Sequence[Upload], others: int, place: str) -> bool:
    """`others` counts the entries that look like work but are not named the platform's way."""
    if platform != "Canvas":
        return len({upload.student for upload in uploads}) >= others
    # Canvas's names hold no word of its own, and conv_128_256_test.py has the same form.
    people = {
        upload.name or upload.student
        for upload in uploads
        if _WORK.search(upload.file) or upload.file in ("text.html", "link.html")
    }
    vouched_for = "submissions" in place.lower() or any(upload.late for upload in uploads)
    return len(people) > max(others, 0 if vouched_for else 1)


def _strays(names: Sequence[str], root: str, uploads: Sequence[Upload]) -> dict[str, list[str]]:
    """The files that belong to no student, grouped by their outermost file or folder."""
    strays = defaultdict(list)
    for name in sorted(set(names) - {upload.member for upload in uploads}):
        top = root if name.startswith(root) else ""
        strays[top + name.removeprefix(top).split("/")[0]].append(name)
    return strays


def _submission(uploads: Sequence[Upload], locate: Locate) -> Submission:
    latest = max((upload.attempt for upload in uploads if upload.attempt), default=None)
    files = [upload for upload in uploads if upload.file != BLACKBOARD_DESCRIPTION]
    current = [upload for upload in files if upload.attempt == latest]
    flags: tuple[str, ...] = ()
    if not current:
        # A typed answer is only in the description.
        current = [upload for upload in uploads if upload.attempt == latest]
        if files:
            flags = ("The latest attempt has no file, but an earlier one does.",)
    return Submission(
        student=current[0].student,
        parts=tuple(locate(upload.member, upload.file) for upload in current),
        name=current[0].name,
        submitted=latest,
        marked_late=any(upload.late for upload in current),
        lms_prefix=current[0].prefix,
        flags=flags,
    )


def _stray_submission(
    entry: str, members: Sequence[str], platform: str, locate: Locate
) -> Submission:
    place = PurePosixPath(entry)
    if list(members) == [entry]:
        student, parts = place.stem, [locate(entry, place.name)]
    else:
        student = place.name
        parts = [locate(member, member.removeprefix(f"{entry}/")) for member in members]
    flag = f"{entry} is in the {platform} download, but its name does not say whose it is."
    return Submission(student, tuple(parts), flags=(flag,))
