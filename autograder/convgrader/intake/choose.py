"""Which of a submission's files is the answer."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from convgrader.intake.documents import CODE_LIMIT, Document, is_code_file, read_document
from convgrader.intake.statements import MOST_STATEMENTS, Mistyped, Statement, parse
from convgrader.intake.unpack import Unreadable

RULE = (
    "the one with most exercises attempted; then a notebook before a .py file; "
    "then the highest copy number, as in (2); then the shortest path"
)
_MOST_CODE_FILES = 100


@dataclass
class Candidate:
    document: Document
    parsed: list[Statement | Mistyped]
    attempted: set[str]
    mentioned: set[str]  # attempted, still a skeleton, or written in a text cell
    is_imported: bool = False


@dataclass
class Choice:
    answer: Candidate
    others: list[Candidate]
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def choose(
    files: Mapping[str, bytes], exercises: Collection[str], stamp: tuple[str, str]
) -> Choice:
    candidates, problems = _read_all(files, exercises)
    candidates.sort(key=lambda candidate: _rank(candidate, stamp))
    attempted = [candidate for candidate in candidates if candidate.attempted]
    if not attempted and (problems or not candidates):
        raise Unreadable(problems[0] if problems else "it holds no notebook and no .py file")
    choice = Choice(candidates[0], candidates[1:])
    name = choice.answer.document.name
    if _is_another_assignment(choice.answer, stamp, len(exercises)):
        assert choice.answer.document.stamp
        raise Unreadable(f"{name} is another assignment: {choice.answer.document.stamp[1]}")
    if not choice.answer.mentioned and not any(
        isinstance(s, Mistyped) for s in candidates[0].parsed
    ):
        raise Unreadable(
            f"{name} defines none of {', '.join(exercises)}; is it from another assignment?"
        )
    if (theirs := choice.answer.document.stamp) and theirs != stamp:
        choice.flags.append(
            f"It was released by course {theirs[0]} as {theirs[1]}, "
            f"but graded by course {stamp[0]} as {stamp[1]}."
        )
    attempted = attempted[:1] + [each for each in attempted[1:] if not each.is_imported]
    if len(attempted) > 1:
        rest = ", ".join(candidate.document.name for candidate in attempted[1:6])
        choice.notes.append(f"Several files hold answers. We graded {name}, not {rest}: {RULE}.")
        if any(other.attempted - choice.answer.attempted for other in attempted):
            choice.flags.append(f"Some answers are only in a file that was not graded: {rest}.")
    for problem in [each for each in problems if is_code_file(each.partition(" is ")[0])][:3]:
        choice.notes.append(f"Passed over: {problem}.")
        choice.flags.append(f"Passed over: {problem}.")
    return choice


def _read_all(
    files: Mapping[str, bytes], exercises: Collection[str]
) -> tuple[list[Candidate], list[str]]:
    code = [name for name in files if is_code_file(name)]
    exports = [name for name in files if name.lower().endswith((".pdf", ".html", ".htm", ".zip"))]
    if len(code) > _MOST_CODE_FILES:
        raise Unreadable(f"it holds more than the limit of {_MOST_CODE_FILES} files of code")
    candidates, problems, size = [], [], 0
    for name in [*files] if len(files) == 1 else code + exports:
        try:
            if len(files) > 1 and name.endswith(".py") and not files[name].strip():
                continue  # such as a package's __init__.py
            document = read_document(name, files[name])
        except Unreadable as problem:
            problems.append(str(problem))
            continue
        size += sum(len(cell.text) for cell in document.cells if cell.is_code)
        if size > 2 * CODE_LIMIT:
            raise Unreadable(f"it is over the size limit of {2 * CODE_LIMIT:,} characters of code")
        candidates.append(_candidate(document, set(exercises)))
        if sum(len(each.parsed) for each in candidates) > MOST_STATEMENTS:
            raise Unreadable(f"it is over the limit of {MOST_STATEMENTS:,} top-level statements")
    _credit_imports(candidates)
    return candidates, problems


def _credit_imports(candidates: Sequence[Candidate]) -> None:
    """A file that imports answers from another is the submission, and that one is its helper."""
    modules = {PurePosixPath(each.document.name).stem: each for each in candidates}
    for candidate in candidates:
        for statement in candidate.parsed:
            if isinstance(statement, Statement) and statement.imports:
                helper = modules.get(statement.text.split()[1].rpartition(".")[2], candidate)
                if helper is not candidate and not helper.document.is_notebook:
                    helper.is_imported = True
                    if statement.text.endswith("*"):
                        candidate.attempted |= helper.attempted
                        candidate.mentioned |= helper.attempted


def _candidate(document: Document, exercises: set[str]) -> Candidate:
    found = (s for cell in document.cells if cell.is_code for s in parse(cell.place, cell.text))
    parsed = list(islice(found, MOST_STATEMENTS + 1))
    attempted: set[str] = set()
    for each in parsed:
        if isinstance(each, Mistyped):
            attempted |= each.defines
        elif not each.is_skeleton:
            attempted |= each.binds
    written = {name for cell in document.cells for name in re.findall(r"def +(\w+)", cell.text)}
    return Candidate(document, parsed, attempted & exercises, (attempted | written) & exercises)


def _is_another_assignment(candidate: Candidate, stamp: tuple[str, str], exercises: int) -> bool:
    """A later notebook may hold a few of this one's functions, brought along as helpers."""
    theirs = candidate.document.stamp
    return bool(theirs and theirs[1] != stamp[1] and 2 * len(candidate.mentioned) <= exercises)


def _rank(candidate: Candidate, stamp: tuple[str, str]) -> tuple[object, ...]:
    document = candidate.document
    copy = re.search(r"(?:\(|-Copy)(\d{1,6})\)?\.", PurePosixPath(document.name).name)
    return (
        -len(candidate.attempted),
        -len(candidate.mentioned),
        candidate.is_imported,
        bool(document.stamp and document.stamp[1] != stamp[1]),
        not document.is_notebook,
        -int(copy[1]) if copy else 0,
        len(document.name),
        document.name,
    )
