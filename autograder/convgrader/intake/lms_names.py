"""What Canvas, Moodle and Blackboard write into the names of the files that they hand out."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

_CANVAS_TAIL = r"_(?:(?P<upload>[1-9]\d{2,})_(?P<file>[^/]+)|(?P<entry>text|link)\.html)"
_CANVAS_NAME = r"(?P<name>[^\WA-Z](?:[^\WA-Z]|-)*?)(?P<late>_LATE|_late)?"
_CANVAS_FORMS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>)anon_(?P<id>[A-Za-z0-9]+)" + _CANVAS_TAIL),
    # A group's name may end in a number, as in team_2, so a longer id is tried first.
    re.compile(_CANVAS_NAME + r"_(?P<id>[1-9]\d{2,})" + _CANVAS_TAIL),
    re.compile(_CANVAS_NAME + r"_(?P<id>[1-9]\d?)" + _CANVAS_TAIL),
]
_CANVAS_UUID = re.compile(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.[^.]+$)")
_CANVAS_COUNTER = re.compile(r"(?:-\d+)+(?=\.py$)")
_YEAR_OR_DATE = re.compile(r"20\d\d(?:(?:0[1-9]|1[0-2])[0-3]\d)?")
_MOODLE = re.compile(
    r"(?P<prefix>(?:[^/]*?_)??(?P<name>[^/_]*)_(?P<id>\d+))"
    r"_assignsubmission_[a-z0-9]+(?:_?/|_)(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<owner>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>[^/]+)|\.txt)"
)
BLACKBOARD_DESCRIPTION = "attempt description.txt"


@dataclass(frozen=True)
class Upload:
    """One file of a download."""

    member: str  # its path in the download
    student: str
    file: str  # its name as the student gave it
    name: str = ""
    late: bool = False
    attempt: datetime | None = None
    prefix: str = ""


def moodle_uploads(members: Sequence[str]) -> list[Upload]:
    return [
        Upload(member, found["id"], found["file"], found["name"], prefix=found["prefix"])
        for member in members
        if (found := _MOODLE.fullmatch(member))
    ]


def blackboard_uploads(members: Sequence[str], download_name: str) -> list[Upload]:
    matches = [found for member in members if (found := _BLACKBOARD.fullmatch(member))]
    assignment = _assignment_prefix({found["owner"] for found in matches}, download_name)
    uploads = []
    for found in matches:
        try:
            attempt = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            continue
        if found["owner"].startswith(assignment):
            student = found["owner"].removeprefix(assignment)
            file = found["file"] or BLACKBOARD_DESCRIPTION
            uploads.append(Upload(found.string, student, file, attempt=attempt))
    return uploads


def _assignment_prefix(owners: set[str], download_name: str) -> str:
    """Where `{assignment}_{username}` divides, given that both may hold underscores."""
    shared = Counter(
        owner[: gap.end()] for owner in sorted(owners) for gap in re.finditer("_(?=.)", owner)
    )
    return max(
        shared,
        key=lambda prefix: (f"_{prefix}" in download_name, shared[prefix], len(prefix)),
        default="",
    )


def canvas_uploads(members: Sequence[str]) -> list[Upload]:
    matches = [found for member in members if (found := _match_canvas(member))]
    if _numbered_by_hand([found for found in matches if found["upload"]]):
        return []
    by_student = defaultdict(list)
    for found in matches:
        file = found["file"] or f"{found['entry']}.html"
        upload = Upload(found.string, found["id"], file, found["name"], bool(found["late"]))
        by_student[upload.student].append(upload)
    return [upload for uploads in by_student.values() for upload in _undo_renaming(uploads)]


def _match_canvas(member: str) -> re.Match[str] | None:
    return next((found for form in _CANVAS_FORMS if (found := form.fullmatch(member))), None)


def _numbered_by_hand(matches: Sequence[re.Match[str]]) -> bool:
    """Whether the numbers are dates or a course's number, which Canvas's ids are not."""
    if not matches:
        return False
    several_names = len({found["name"] for found in matches}) > 1
    for field in ("id", "upload"):
        numbers = {found[field] for found in matches}
        if all(map(_YEAR_OR_DATE.fullmatch, numbers)) or (several_names and len(numbers) == 1):
            return True
    return False


def _undo_renaming(uploads: Sequence[Upload]) -> list[Upload]:
    """Canvas calls a resubmitted helpers.py helpers-1.py, which nothing can import."""
    has_importer = sum(".py" in each.file or ".ipynb" in each.file.lower() for each in uploads) > 1
    originals = []
    for upload in uploads:
        file = _CANVAS_UUID.sub("", upload.file)
        module = _CANVAS_COUNTER.sub("", file)
        # The counter may be the student's own, so it goes only where an import could need that.
        importable = has_importer and module.removesuffix(".py").isidentifier()
        originals.append(module if importable else file)
    claims = Counter(original.casefold() for original in originals)
    return [
        replace(upload, file=original) if claims[original.casefold()] == 1 else upload
        for upload, original in zip(uploads, originals)
    ]
