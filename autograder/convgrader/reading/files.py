"""Taking a submission's code, and the data that it may read. All else stays unopened."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from ..records import Rules
from ..wording import Text, message
from .documents import Document, Unreadable, is_code_file, is_notebook_file, read_document

MOST_FILES = 200_000
MOST_DATA_FILES = 200
_LARGEST_FILE_MB = 256  # a notebook with its outputs
_MOST_READ_MB = 1024
_MOST_CODE = 5_000_000  # characters; once for the files that name an exercise, once for the rest
_NAMED_DATA_MB, _OTHER_DATA_MB = 8, 1
_DATA_SUFFIXES = (".npy", ".npz", ".txt", ".csv", ".json")
_EXPORT_SUFFIXES = (".pdf", ".html", ".htm")
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}
_LONGEST_PATH = 500


@dataclass(frozen=True)
class Entry:
    name: str  # its path within the submission
    size: int
    read: Callable[[], bytes]  # works until the walk moves on; may raise Unreadable


@dataclass(frozen=True)
class PassedOver:
    cause: Text
    may_hide_answers: bool


Walk = Callable[[], Iterable[Entry | PassedOver]]


@dataclass
class Files:
    documents: list[Document] = field(default_factory=list)
    data: dict[str, bytes] = field(default_factory=dict)
    problems: list[PassedOver] = field(default_factory=list)
    chosen: Document | None = None  # where there is no choosing among the documents


def is_clutter(name: str) -> bool:
    """Return True for what editors and operating systems leave around, such as hidden files."""
    steps = name.replace("\\", "/").split("/")
    return any(s in _CLUTTER or (s.startswith(".") and s not in (".", "..")) for s in steps)


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))


def may_hold_answers(document: Document, rules: Rules) -> bool:
    signs = [*rules.exercises, "import *", "%run"]
    sides = [document, document.other_side or document]
    return any(sign in cell.text for side in sides for cell in side.cells for sign in signs)


def outside_link(name: str) -> PassedOver:
    return PassedOver(message("link", name), is_code_file(name))


def walk_folder(
    root: Path, enters: Callable[[str], bool] = lambda name: True
) -> Iterator[tuple[str, Path] | PassedOver]:
    """Yield the files, the shallowest first, so that a limit is met in what lies deeper."""
    pending, real_root = deque([root]), root.resolve()
    while pending:
        for path in sorted(pending.popleft().iterdir()):
            name = path.relative_to(root).as_posix()
            if is_clutter(path.name) or len(name) > _LONGEST_PATH:
                continue
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(real_root):
                yield outside_link(name)
            elif path.is_file():
                yield name, path
            elif path.is_dir() and not path.is_symlink() and enters(path.name):
                pending.append(path)


def entry_on_disk(name: str, path: Path) -> Entry:
    return Entry(name, path.stat().st_size, path.read_bytes)


def collect(walk: Walk, rules: Rules, chosen: Document | None = None) -> Files:
    """Read the code that `walk` yields, then walk again for the data that the code may need.

    `chosen` is the answer's document, if that is known. The walk must not yield it.
    """
    files, sizes, reader = Files([chosen] if chosen else [], chosen=chosen), {}, _CodeReader(rules)
    for entry in islice(walk(), MOST_FILES):
        if isinstance(entry, PassedOver):
            files.problems.append(entry)
            continue
        sizes[entry.name] = entry.size
        if is_code_file(entry.name) or entry.name.lower().endswith(_EXPORT_SUFFIXES):
            reader.add(entry, files)
    if len(sizes) + len(files.problems) >= MOST_FILES:
        files.problems.append(PassedOver(message("limit.files", MOST_FILES), True))
    if len(sizes) == 1 and not files.documents and not files.problems:
        # A lone file of any name may be a notebook; if it is not, the student hears what it is.
        for entry in walk():
            if isinstance(entry, Entry):
                reader.add(entry, files)
    elif wanted := _data_among(sizes, files.documents, rules):
        entries = (each for each in islice(walk(), MOST_FILES) if isinstance(each, Entry))
        for entry in islice((each for each in entries if each.name in wanted), len(wanted)):
            try:
                files.data[entry.name] = entry.read()
            except Unreadable as problem:
                files.problems.append(PassedOver(problem.message, False))
    return files


class _CodeReader:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._bytes, self._code = rules, 0, {True: 0, False: 0}

    def add(self, entry: Entry, files: Files) -> None:
        matters, name = is_code_file(entry.name), PurePosixPath(entry.name).name
        try:
            if entry.size > _LARGEST_FILE_MB * 2**20:
                raise Unreadable("over-size-limit", name, _LARGEST_FILE_MB)
            if self._bytes + entry.size > _MOST_READ_MB * 2**20:
                raise Unreadable("limit.bytes", name, _MOST_READ_MB)
            self._bytes += entry.size
            data = entry.read()
            if matters and not is_notebook_file(entry.name):
                matters = any(each.encode() in data for each in self._rules.exercises)
            document = read_document(entry.name, data, self._rules.submission_mb)
            matters = may_hold_answers(document, self._rules)
            code = self._code[matters] + sum(len(cell.text) for cell in document.cells)
            if code > _MOST_CODE:
                raise Unreadable("limit.code", name, _MOST_CODE)
            self._code[matters] = code
            files.documents.append(document)
        except Unreadable as problem:
            files.problems.append(PassedOver(problem.message, matters))


def _data_among(sizes: dict[str, int], documents: list[Document], rules: Rules) -> set[str]:
    """Return the data files to keep: those that the code names, then others while there is room."""
    answers = [each for each in documents if may_hold_answers(each, rules)]
    if all(map(is_notebook_file, sizes)):
        return set()
    known = words_in("\n".join(each.code for each in answers))
    helpers = [each for each in documents if words_in(PurePosixPath(each.name).stem) <= known]
    known |= words_in("\n".join(each.code for each in helpers))
    paths = {name: PurePosixPath(name) for name in sorted(sizes, key=sizes.__getitem__)}
    unread = [n for n, path in paths.items() if ".pyz" not in path.name and not is_notebook_file(n)]
    named = [name for name in unread if words_in(paths[name].name) <= known]
    others = [n for n, p in paths.items() if p.suffix in _DATA_SUFFIXES and not is_code_file(n)]
    others.sort(key=lambda name: (paths[name].suffix[1:] not in known, name.count("/")))
    wanted: set[str] = set()
    for names, room in [(named, _NAMED_DATA_MB * 2**20), (others, _OTHER_DATA_MB * 2**20)]:
        for name in [each for each in names if each not in wanted]:
            room -= sizes[name]
            if room >= 0 and len(wanted) < MOST_DATA_FILES:
                wanted.add(name)
    return wanted
