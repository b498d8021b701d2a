"""Which of a submission's files is the answer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ..reading.documents import Document, Unreadable
from ..reading.files import Files, PassedOver, may_hold_answers
from ..records import Rules
from ..wording import Text, message
from .modules import MAIN, Modules
from .plans import plans_for

_MOST_CANDIDATES = 100


class _Candidate:
    def __init__(self, modules: Modules, exercises: Sequence[str]) -> None:
        self.modules, self.document = modules, modules.document
        outlines = [each.outline for each in modules.main.statements]
        unparsed = {name for each in outlines if each.kind == "unparsed" for name in each.binds}
        self.attempted = {n for n in exercises if n in unparsed or modules.main.definitions(n)}
        text = "\n".join(cell.text for cell in self.document.cells)
        self.written = set(re.findall(r"def +(\w+)", text)).intersection(exercises)
        self.mentioned = self.attempted | self.written
        self.is_imported = False

    def _gist(self, name: str) -> frozenset[str]:
        return plans_for(name, self.modules)[0].gist(without=self.attempted - {name})

    def differences(self, other: "_Candidate") -> list[str]:
        """Return the exercises to which `other` has an answer that this file does not have."""
        shared = self.attempted & other.attempted
        return sorted(other.attempted - {n for n in shared if other._gist(n) == self._gist(n)})


@dataclass
class Choice:
    modules: Modules
    notes: list[Text] = field(default_factory=list)
    flags: list[Text] = field(default_factory=list)
    doubts: list[Text] = field(default_factory=list)  # why better answers may have been missed
    rivals: list[Document] = field(default_factory=list)  # hold other answers, and are no helpers


def choose(files: Files, rules: Rules, as_main: Callable[[Document], Modules]) -> Choice:
    """Return the file that holds the answers, with notes on the others. Raises Unreadable."""
    if files.chosen:
        return Choice(as_main(files.chosen))
    documents = [each for each in files.documents if may_hold_answers(each, rules)]
    problems = sorted(files.problems, key=lambda each: not each.may_hide_answers)
    if len(documents) > _MOST_CANDIDATES:
        cause = message("limit.candidates", _MOST_CANDIDATES)
        problems.insert(0, PassedOver(cause, True))
    candidates = []
    for document in documents[:_MOST_CANDIDATES] or files.documents[:1]:
        try:
            candidates.append(_Candidate(as_main(document), rules.exercises))
        except Unreadable as problem:
            problems.insert(0, PassedOver(message("in-file", document.name, problem.message), True))
    if not any(each.attempted for each in candidates) and (problems or not candidates):
        if problems:
            raise Unreadable("cause", problems[0].cause)
        raise Unreadable("no-code")
    for importer in [each for each in candidates if each.written or each.document.is_notebook]:
        helpers = [d.name for name, d in importer.modules.documents.items() if name != MAIN]
        for candidate in candidates:
            candidate.is_imported |= candidate.document.name in helpers
    answer, *others = sorted(candidates, key=lambda each: _rank(each, rules))
    choice = Choice(answer.modules, flags=_stamp_flags(answer, rules))
    _tell_of_other_answers(choice, answer, others)
    passed_over = [message("passed-over", each.cause) for each in problems if each.may_hide_answers]
    choice.notes += passed_over[:3]
    choice.doubts += passed_over[:3]
    return choice


def _stamp_flags(answer: _Candidate, rules: Rules) -> list[Text]:
    """Return a flag if the file comes from another release.

    Raises Unreadable if the file is no answer to this assignment at all.
    """
    name, stamp = answer.document.name, answer.document.stamp
    # A later notebook may hold a few of this one's functions, brought along as helpers.
    if stamp and stamp[1] != rules.assignment and 2 * len(answer.mentioned) <= len(rules.exercises):
        raise Unreadable("other-assignment", name, stamp[1])
    if not answer.mentioned and not any(n in answer.document.code for n in rules.exercises):
        raise Unreadable("no-exercises", name, list(rules.exercises))
    if not stamp or stamp == (rules.course, rules.assignment):
        return []
    return [message("flag.other-release", stamp[0], stamp[1], rules.course, rules.assignment)]


def _tell_of_other_answers(choice: Choice, answer: _Candidate, others: list[_Candidate]) -> None:
    """Add a note and a doubt to `choice` if other files hold different answers."""
    # What a helper file defines under an exercise's name matters only if the answer has none.
    differing = {}
    for other in others:
        if other.is_imported:
            names = sorted(other.attempted - answer.attempted)
        else:
            names = answer.differences(other)
        if names:
            differing[other.document.name] = names
            if not other.is_imported:
                choice.rivals.append(other.document)
    if differing:
        graded, rest = answer.document.name, list(differing)[:5]
        exercises = list(dict.fromkeys(n for names in differing.values() for n in names))
        choice.notes.append(message("several-files", graded, rest))
        choice.doubts.append(message("flag.other-answers", graded, exercises, rest))


def _rank(candidate: _Candidate, rules: Rules) -> tuple[object, ...]:
    """Return a key that sorts the file most likely to hold the answers first."""
    document = candidate.document
    copy = re.search(r"(?:\(|-Copy)(\d{1,6})\)?\.", PurePosixPath(document.name).name)
    return (
        -len(candidate.attempted),
        -len(candidate.mentioned),
        candidate.is_imported,
        not (candidate.written or document.is_notebook),  # a script that only imports the answers
        bool(document.stamp and document.stamp[1] != rules.assignment),
        not document.is_notebook,
        -int(copy[1]) if copy else 0,
        len(document.name),
        document.name,
    )
