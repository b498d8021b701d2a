"""What will be run for a submission: its own statements, its helper modules and its data."""

import hashlib
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import worksheet
from convgrader.intake.choose import Choice, choose
from convgrader.intake.documents import Cell, Document, is_code_file
from convgrader.intake.statements import MOST_STATEMENTS, Mistyped, Statement, parse
from convgrader.intake.unpack import Unreadable
from convgrader.kit.document import printable
from convgrader.kit.findings import Frame

_DATA_FILE = re.compile(r"\w[\w .()+-]{0,100}\.(npy|npz|txt|csv|json)", re.ASCII)
_MOST_DATA = 2**20
_MOST_HELPERS = 100


@dataclass
class Program:
    document: Document
    statements: list[Statement]
    essential: set[Statement]  # the definitions, and what they depend on
    modules: dict[str, list[Statement]]
    data: dict[str, bytes]
    mistyped: list[Mistyped]
    texts: dict[str, str]  # the code in each place
    notes: list[str]
    flags: list[str]

    def seed(self, assignment_id: str) -> int:
        code = repr((assignment_id, list(self.texts.values()), self.data))
        return int.from_bytes(hashlib.sha256(code.encode()).digest()[:4])

    def bare_modules(self) -> dict[str, list[Statement]]:
        """The helper modules without what their functions do not need."""
        bare = {}
        for name, statements in self.modules.items():
            roots = [each for each in statements if each.is_definition or each.imports]
            needed = _with_dependencies(roots, statements)
            bare[name] = [each for each in statements if each in needed]
        return bare

    def names_used_by(self, function: str) -> set[str]:
        """Every global name that `function` may reach, by any route."""
        everything = [*self.statements, *(s for module in self.modules.values() for s in module)]
        roots = [statement for statement in everything if function in statement.binds]
        return {name for each in _with_dependencies(roots, everything) for name in each.reads}

    def quoted(self, frame: Frame) -> Frame:
        lines = self.texts.get(frame.place, "").split("\n")
        line = lines[frame.line - 1].strip()[:200] if 0 < frame.line <= len(lines) else ""
        return Frame(frame.place, frame.line, frame.function, printable(line))


class ProgramReader:
    def __init__(self, assignment: Assignment) -> None:
        self._exercises = list(assignment.tasks)
        self._forbidden = set(assignment.spec.forbidden)
        self._stamp = assignment.course.id, assignment.id
        cells = [cell for cell in worksheet(assignment) if cell.is_code and cell.kind != "answer"]
        handout = _statements(each for cell in cells for each in parse("the handout", cell.source))
        self._handout_texts = {statement.text for statement in handout}
        self._imports = [statement for statement in handout if statement.imports]

    def _without_forbidden_namesakes(self, written: list[Statement]) -> list[Statement]:
        """Importing a library's function to compare with must not replace the student's own."""
        own = {name for s in written if s.is_definition and not s.is_skeleton for name in s.binds}
        own &= set(self._exercises)
        return [
            each for each in written if not (each.imports & self._forbidden and each.binds & own)
        ]

    def read(self, files: Mapping[str, bytes]) -> Program:
        choice = choose(files, self._exercises, self._stamp)
        document, written = choice.answer.document, _statements(choice.answer.parsed)
        written = self._without_forbidden_namesakes(written)
        own = [each for each in written if each.imports or each.text not in self._handout_texts]
        # The handout's imports come first, in case their cell was deleted or moved.
        offered = [*self._imports, *written]
        wanted = _with_dependencies(own, offered)
        definitions = [s for s in own if s.is_definition or not s.binds.isdisjoint(self._exercises)]
        helpers = _helpers(choice)
        parsed = {name: parse(cell.place, cell.text) for name, cell in helpers.items()}
        if sum(map(len, parsed.values())) > 2 * MOST_STATEMENTS:
            raise Unreadable(f"it is over the limit of {MOST_STATEMENTS:,} top-level statements")
        cells = [*(cell for cell in document.cells if cell.is_code), *helpers.values()]
        everything = [*choice.answer.parsed, *(each for part in parsed.values() for each in part)]
        return Program(
            document,
            [statement for statement in offered if statement in wanted],
            _with_dependencies(definitions, offered),
            {name: _statements(part) for name, part in parsed.items()},
            _data(files),
            [each for each in everything if isinstance(each, Mistyped)],
            {cell.place: cell.text for cell in cells},
            choice.notes,
            choice.flags,
        )


def _statements(parsed: Iterable[Statement | Mistyped]) -> list[Statement]:
    return [each for each in parsed if isinstance(each, Statement)]


def _with_dependencies(roots: Sequence[Statement], offered: Sequence[Statement]) -> set[Statement]:
    binders: dict[str, list[Statement]] = {}
    for statement in offered:
        for name in statement.binds:
            binders.setdefault(name, []).append(statement)
    kept, pending = set(roots), list(roots)
    while pending:
        for name in pending.pop().reads:
            found = binders.pop(name, [])
            kept.update(found)
            pending += found
    return kept


def _helpers(choice: Choice) -> dict[str, Cell]:
    """The other .py files that the answer mentions, directly or not, by their import names."""
    home = PurePosixPath(choice.answer.document.name).parent
    available = {}
    for other in choice.others:
        if not other.document.is_notebook:
            path = PurePosixPath(other.document.name)
            inside = (
                path.relative_to(home) if path.is_relative_to(home) else PurePosixPath(path.name)
            )
            available[str(inside)] = other.document.cells[0].text
    for cell in choice.answer.document.cells:
        written = re.match(r"\s*%%writefile +(\S+\.py) *\n", cell.text)
        if written and len(available) < _MOST_HELPERS:
            available[written[1]] = "\n" + cell.text[written.end() :]
    helpers: dict[str, Cell] = {}
    pending = [cell.text for cell in choice.answer.document.cells if cell.is_code and available]
    while pending:
        words = set(re.findall(r"\w+", pending.pop()))
        for file in sorted(available):
            steps = re.sub(r"(/__init__)?\.py$", "", file, flags=re.IGNORECASE).split("/")
            if steps[-1] in words:
                text = available.pop(file)
                pending.append(text)
                helpers[".".join(steps)] = Cell(printable(file), text)
                # Its folder may have been put on sys.path.
                if steps[-1] not in sys.stdlib_module_names:
                    helpers.setdefault(steps[-1], helpers[".".join(steps)])
    return helpers


def _data(files: Mapping[str, bytes]) -> dict[str, bytes]:
    data: dict[str, bytes] = {}
    room = _MOST_DATA
    for path in sorted(files, key=lambda path: len(files[path])):
        name = PurePosixPath(path).name
        room -= len(files[path])
        if room >= 0 and len(data) < 50 and _DATA_FILE.fullmatch(name) and not is_code_file(name):
            data[name] = files[path]
    return data
