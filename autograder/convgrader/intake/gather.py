"""Reading a submission from disk into a Work, which no longer needs the disk."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from convgrader.errors import fault_text
from convgrader.files import decoded, digest_of, short_digest
from convgrader.intake.pictures import pasted_pictures
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import raw_digests, walk_submission
from convgrader.intake.watchdog import reading_limits
from convgrader.intake.work import Work, WorkFile
from convgrader.reading.documents import (
    Document,
    Unreadable,
    is_code_file,
    is_notebook_file,
    without_outputs,
)
from convgrader.reading.files import Entry, Files, PassedOver, collect
from convgrader.records import Rules

_NBGRADERS = ("timestamp.txt", "submission_secret.txt")
_FOR_MACHINES = re.compile(
    r"\.(np[yz]|py[cz]|pkl|pth?|toml|cfg|ini|lock)$|\.pyz\W[^/]*$"
    r"|(^|/)(requirements[\w-]*\.txt|licen[cs]e(\.\w+)?|makefile|thumbs\.db)$",
    re.IGNORECASE,
)
_MOSTLY_DATA = re.compile(r"\.(csv|json|ya?ml)$", re.IGNORECASE)
_WORDS = re.compile(r"(?<!\w)(?:[^\W\d_]{1,20},? ){3}[^\W\d_]|[\u0e00-\u0e7f\u3040-\ud7af]{6}")
_LARGEST_NOTE = 20_000  # bytes of such a file that may be an answer
_MOST_WRITINGS, _MOST_OF_A_KIND = 200, 20
_LARGEST_WRITING_MB, _ALL_WRITINGS_MB = 25, 50


class Gathered(NamedTuple):
    work: Work
    documents: list[Document]


def gather(submission: Submission, rules: Rules) -> Gathered:
    """Read a submission. Whatever goes wrong is noted in the work, and never raised."""
    keeper = _FileKeeper(submission)
    try:
        with reading_limits():
            files = collect(keeper.walk, rules)
            return Gathered(keeper.work(files), files.documents)
    except Unreadable as problem:
        digest = short_digest((problem.message.id, problem.message.values))
        return Gathered(Work(digest, problems=(PassedOver(problem.message, True),)), [])
    except Exception as error:
        return Gathered(Work("", fault=fault_text(error)), [])


def _has_words(entry: Entry) -> bool:
    with suppress(Unreadable):
        return entry.size <= _LARGEST_NOTE and bool(_WORDS.search(decoded(entry.read())))
    return False


class _FileKeeper:
    """Walks a submission for `collect`, and keeps what that reads and what a person may read."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._read: dict[str, bytes] = {}
        self._writings: dict[str, WorkFile] = {}
        self._kinds = Counter[str]()
        self._room = _ALL_WRITINGS_MB * 2**20

    def walk(self) -> Iterator[Entry | PassedOver]:
        for entry in walk_submission(self._submission):
            if isinstance(entry, PassedOver):
                yield entry
            elif entry.name not in _NBGRADERS:
                entry = self._recorded(entry)
                self._keep_if_writing(entry)
                yield entry

    def _recorded(self, entry: Entry) -> Entry:
        """Return the entry with a `read` that keeps the content for the Work."""

        def read() -> bytes:
            if entry.name not in self._read:
                content = entry.read()
                # The sides of a merge conflict need not have whole outputs.
                if is_notebook_file(entry.name) and b"<<<<<<<" not in content:
                    content = without_outputs(content)
                self._read[entry.name] = content
            return self._read[entry.name]

        return replace(entry, read=read)

    def _keep_if_writing(self, entry: Entry) -> None:
        """Keep the file if it is a *writing*: one that may hold the written answer."""
        name = entry.name
        if name in self._writings or is_code_file(name) or _FOR_MACHINES.search(name):
            return
        kind = PurePosixPath(name).suffix.lower()
        if self._kinds[kind] >= _MOST_OF_A_KIND or len(self._writings) >= _MOST_WRITINGS:
            return
        if _MOSTLY_DATA.search(name) and not _has_words(entry):
            return
        self._kinds[kind] += 1
        content = None
        if entry.size <= min(self._room, _LARGEST_WRITING_MB * 2**20):
            self._room -= entry.size
            with suppress(Unreadable):
                content = entry.read()
        self._writings[name] = WorkFile(name, "writing", entry.size, content)

    def work(self, files: Files) -> Work:
        code = {each.name: self._read[each.name] for each in files.documents}
        writings = [each for name, each in self._writings.items() if name not in code]
        kept = [WorkFile(name, "code", len(content), content) for name, content in code.items()]
        pictures = [picture for each in kept for picture in pasted_pictures(each)]
        kept += [WorkFile(name, "data", len(data), data) for name, data in files.data.items()]
        return Work(
            self._digest(files, [*writings, *pictures]),
            (*kept, *writings, *pictures),
            tuple(files.problems),
        )

    def _digest(self, files: Files, writings: list[WorkFile]) -> str:
        """Return a digest of the work's content, which ignores a notebook's outputs."""
        texts, is_alone = [], len(files.documents) == 1
        for document in files.documents:
            # Among several files, one may import another by its name.
            name = "" if is_alone else PurePosixPath(document.name).name
            sides = filter(None, [document, document.other_side])
            cells = [(cell.is_code, cell.text) for side in sides for cell in side.cells]
            texts.append((name, cells))
        documents = {each.name for each in files.documents}
        others = {
            digest_of(content) for name, content in self._read.items() if name not in documents
        }
        others |= {digest_of(each.content or str(each.size).encode()) for each in writings}
        if any(each.may_hide_answers for each in files.problems):
            others |= set(raw_digests(self._submission))
        return short_digest((sorted(texts), sorted(others)))
