"""A submission, loaded: for each exercise, the ways to load its answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePosixPath

from ..places import HANDOUT, given_place
from ..reading.documents import Cell, Document
from ..reading.files import MOST_DATA_FILES, Files
from ..reading.outline import Outline, outline_cell
from ..reading.statements import Outliner, Statement, StatementReader, lines_of
from ..records import SCENARIOS, Frame, Rules
from ..wording import Message, Text, message, quoted_line
from .choose import choose
from .dependencies import LinkCounter
from .modules import Modules, written_files
from .obstacles import Obstacle, obstacle_to
from .plans import Plan, plans_for


@dataclass
class Answer:
    plans: list[Plan]  # the likeliest first
    obstacle: Obstacle | None  # where it was written, but cannot be run


@dataclass
class Program:
    document: Document
    answers: dict[str, Answer]
    unparsed: list[tuple[Statement, set[str]]]  # each with the names that only it would have bound
    data: dict[str, bytes]  # by their paths from the answer's folder
    texts: dict[str, str]  # the code in each place
    notes: list[Text]
    flags: list[Text]
    doubts: list[Text]
    rivals: list[Document]  # that hold other answers
    helper_cells: list[Cell]  # of the student's files that it imports, directly or not

    def quoted(self, frame: Frame) -> Frame:
        code = self.line(frame.place, frame.line).strip()
        return Frame(frame.place, frame.line, frame.function, code)

    def line(self, place: str, number: int) -> str:
        """Return one line of the code, with its indentation."""
        lines = lines_of(self.texts.get(place, ""))
        return quoted_line(lines[number - 1]) if 0 < number <= len(lines) else ""


def trusted_outlines(cells: Sequence[Cell]) -> list[list[Outline] | Message]:
    """Parse cells in this process, which is safe only for the course's own code."""
    return [outline_cell(cell.text, cell.first_line) for cell in cells]


class ProgramLoader:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._statements = rules, StatementReader()
        cells = [Cell(HANDOUT, text) for text in rules.handout_cells]
        self._handout = self._statements.read(cells, trusted_outlines)
        self._given = [Cell(given_place(n), text) for n, text in enumerate(rules.given_cells, 1)]

    def load(self, files: Files, outliner: Outliner, only_last_check: bool = False) -> Program:
        """Choose the file with the answers, and plan how to load each. Raises Unreadable.

        `only_last_check` is for a kernel's history, which holds old tries.
        """
        rules, links = self.rules, LinkCounter()
        read = cache(lambda cells: self._statements.read(cells, outliner))

        given = self._statements.read(self._given, trusted_outlines)

        def as_main(document: Document, others: Sequence[Document] = files.documents) -> Modules:
            return Modules(
                document,
                others,
                lambda c: read(tuple(c)),
                rules.exercises,
                self._handout,
                links,
                given,
            )

        choice = choose(files, rules, as_main)
        modules, answers = choice.modules, {}
        for name in rules.exercises:
            plans = plans_for(name, modules, only_last_check, rules.driver(name).uses)
            answers[name] = Answer(plans, obstacle_to(name, modules))
        if any(each.other_side for each in modules.documents.values()):
            sides = [each.other_side or each for each in files.documents]
            theirs = as_main(modules.document.other_side or modules.document, sides)
            for name, answer in answers.items():
                plans = plans_for(name, theirs, only_last_check, rules.driver(name).uses)
                _keep_what_both_sides_have(name, answer, plans)
        given_texts = {cell.place: cell.text for cell in self._given}
        return Program(
            document=modules.document,
            answers=answers,
            unparsed=[
                each for name in modules.documents for each in _unparsed(modules[name].statements)
            ],
            data=_data(files, modules.document),
            texts=modules.texts | given_texts | {SCENARIOS: rules.scenarios},
            notes=choice.notes,
            flags=choice.flags,
            doubts=choice.doubts,
            rivals=choice.rivals,
            helper_cells=[cell for cells in modules.helper_cells.values() for cell in cells],
        )


def _unparsed(statements: Sequence[Statement]) -> list[tuple[Statement, set[str]]]:
    """Return each statement that does not parse, with its names that no later one binds."""
    found, bound_later = [], set[str]()
    for each in reversed(statements):
        # A kernel's history still holds each cell as it was before its syntax was mended.
        if each.outline.kind == "unparsed":
            found.append((each, set(each.outline.binds - bound_later)))
        if each.outline.kind != "skeleton":
            bound_later |= each.outline.binds
    return found[::-1]


def _keep_what_both_sides_have(name: str, answer: Answer, theirs: list[Plan]) -> None:
    """Keep the answer's plans that both sides of a merge conflict share.

    If they share none, give the answer an obstacle. The other answers lose nothing.
    """
    gists = {plan.gist() for plan in theirs if plan.breadth == "needed"}
    if agreed := [
        plan for plan in answer.plans if plan.breadth == "needed" and plan.gist() in gists
    ]:
        answer.plans = agreed + [plan for plan in answer.plans if plan.breadth != "needed"]
    elif written := answer.plans[0].definition or theirs[0].definition:
        note = message("conflict", name)
        flag = message("flag.conflict", name)
        answer.obstacle = Obstacle(written.at, written.text, "crashed", note, flag)
        answer.plans = [replace(answer.plans[0], steps=(), definition=None)]


def _data(files: Files, document: Document) -> dict[str, bytes]:
    """Return the data files, by their paths from the document's folder.

    Each also goes by its name alone, in case its folder was not kept.
    """
    home, data = PurePosixPath(document.name).parent, {}
    paths = {PurePosixPath(name): content for name, content in files.data.items()}
    for path, content in paths.items():
        data[str(path.relative_to(home) if path.is_relative_to(home) else path.name)] = content
    for path, content in paths.items():
        data.setdefault(path.name, content)
    written = list(written_files(document).items())[:MOST_DATA_FILES]
    return data | {name: text.encode() for name, text in written}
