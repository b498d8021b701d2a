"""`selfcheck.pyz`: the code shared with the grader, and the public cases as data; no solution."""

import json
from collections.abc import Iterator
from dataclasses import asdict, astuple
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.languages import language_of
from convgrader.course.layout import PACKAGE
from convgrader.course.set_up import archive_label, finder, literal
from convgrader.course.task import PUBLIC_SEED, Task
from convgrader.course.texts import feedback_texts
from convgrader.course.worksheet import rules_of
from convgrader.files import digest_of, short_digest, zipped
from convgrader.grading.grader import grader_version
from convgrader.judging.compare import as_array, split
from convgrader.records import Case, Formula, Outcome
from convgrader.release.practice import frozen_problems
from convgrader.running.wire import encode
from convgrader.translating.code import translated_module
from convgrader.wording import spoken
from convgrader.wording.language import PACKED

_TEMPLATES = Path(__file__).with_name("templates")
SHIPPED = (
    "reading",
    "loading",
    "running",
    "judging",
    "diagnosis",
    "feedback",
    "by_hand",
    "student",
    "wording",
    "errors.py",
    "explained.py",
    "places.py",
    "records.py",
)
"""All of the engine that students receive. It needs Python 3.10 and NumPy alone."""

_MOST_FORMULAS = 100  # for one part of a case's result
_MOST_ENTRIES = 50  # of the arguments of a case that has formulas


class SelfCheck:
    """One assignment's archive, in the spoken language.

    Its frozen results take seconds to compute. `made_from` is a digest that changes whenever the
    archive may, so an earlier archive with the same one can be kept.
    """

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._files = {name: text.encode() for name, text in _code_and_rules(assignment).items()}
        if not spoken().is_plain_english:
            # The rest of the catalogue has the model answers.
            needed = language_of(assignment.course.root, spoken().code, feedback_texts(assignment))
            self._files[f"selfcheck/wording/{PACKED}"] = needed.compiled
        # The course's files count as they were when it was loaded, since that is what is frozen.
        course, engine = assignment.edition, grader_version()
        files = {name: digest_of(content) for name, content in sorted(self._files.items())}
        self.made_from = short_digest((course, engine, digest_of(spoken().compiled), files), 64)

    def archive(self) -> bytes:
        tasks, by_hand = self._assignment.tasks, self._assignment.by_hand
        data = {name: _Freezer(task).suite() for name, task in tasks.items()}
        data["-practice"] = {name: frozen_problems(each) for name, each in by_hand.items()}
        frozen = {name: text.encode() for name, text in _as_files(data).items()}
        return zipped(self._files | frozen)


def _code_and_rules(assignment: Assignment) -> dict[str, str]:
    entry_point = _filled("entry_point.py.txt", TOO_OLD=literal("old-python"))
    members = {"selfcheck/__init__.py": entry_point, archive_label(assignment): ""}
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.glob("wording/*.txt")]:
        if (inside := path.relative_to(PACKAGE)).parts[0] in SHIPPED:
            members[f"selfcheck/{inside.as_posix()}"] = path.read_text("utf-8")
    members |= {
        path.name: translated_module(path.read_text("utf-8-sig"))
        for path in assignment.public_modules
    }
    return members | _as_files({"-rules": asdict(rules_of(assignment))})


def _as_files(data: dict[str, Any]) -> dict[str, str]:
    return {
        f"selfcheck/data/{name}.json": json.dumps(content, separators=(",", ":"))
        for name, content in data.items()
    }


def selfcheck_test(assignment: Assignment) -> str:
    """Return the file through which `pytest` runs the self-check."""
    return _filled(
        "test_selfcheck.py.txt",
        DOCSTRING=literal("tests")[1:-1],
        FINDER=finder(assignment),
        MISSING=literal("missing"),
    )


def _filled(template: str, **values: str) -> str:
    """Return a template with each `@NAME@` replaced by its value."""
    text = (_TEMPLATES / template).read_text("utf-8")
    for name, value in values.items():
        text = text.replace(f"@{name}@", value)
    return text


class _Freezer:
    """Writes what `student/frozen.py` reads."""

    def __init__(self, task: Task) -> None:
        self._suite = task.suite(PUBLIC_SEED)
        self._task, self._oracle = task, task.oracle
        self._values: dict[str, int] = {}

    def suite(self) -> dict[str, Any]:
        suite = self._suite
        # The mistakes' results are most of the archive, so only the fixed shapes get them.
        cases = [self._case(case, with_mistakes=not case.drawn) for case in suite.cases]
        return {
            "parameters": suite.parameters,
            "defaults": {key: encode(value) for key, value in suite.defaults.items()},
            "parts": suite.parts,
            "criteria": [
                (
                    c.name,
                    c.title,
                    c.points,
                    c.judge and c.judge.__name__,
                    c.all_parts,
                    c.counts_lines,
                )
                for c in suite.criteria
            ],
            "variants": suite.mistake_of,
            "patterns": [astuple(pattern) for pattern in suite.patterns],
            "rules": [astuple(rule) for rule in suite.rules],
            "advice": [astuple(suite.advice[each]) for each in self._task.mistake_ids],
            "as_they_are": {
                "axes": suite.axes,
                "scenario": suite.scenario,
                "shares": suite.shares,
                "named_share": suite.named_share,
                "conditions": suite.conditions,
                "unshared_names": suite.unshared_names,
                "unshared": sorted(suite.unshared),
            },
            "cases": cases,
            "simpler": [self._case(case, with_mistakes=True) for case in self._simpler()],
            "values": [json.loads(value) for value in self._values],
        }

    def _simpler(self) -> list[Case]:
        """Return the small cases to freeze.

        Those are all that a criterion's first case shrinks to, and the smallest for each other
        case.
        """
        found: dict[str, Case] = {}
        fixed = [case for case in self._suite.cases if case.size and not case.drawn]
        for _, cases in groupby(fixed, lambda case: case.criterion):
            for number, case in enumerate(cases):
                ordered = sorted(self._suite.simpler(case), key=lambda each: each.size)
                for each in [c for c in ordered if not number or c.size == ordered[0].size]:
                    found.setdefault(repr((each.criterion, each.shape)), each)
        return list(found.values())

    def _case(self, case: Case, with_mistakes: bool) -> dict[str, Any]:
        record = {
            "criterion": case.criterion,
            "arguments": encode(case.arguments, keep_layout=True),
            "kind": (case.simple, case.example, case.drawn),
            "magnitudes": [float(f"{size:.3g}") for size in self._oracle.magnitudes(case)],
            "conditions": self._oracle.conditions(case),
            "padding": self._oracle.padding(case),
        }
        if case.criterion in self._suite.judges:
            # Here the reference's output, or a slip away from it, would be the answer itself.
            return record | {"expected": self._outcome(Outcome())}
        record["expected"] = self._outcome(case.expected)
        if with_mistakes:
            variants = [frozenset([v]) for v in range(len(self._suite.mistake_of))]
            record["mistaken"] = [self._outcome(self._oracle.mistaken(v, case)) for v in variants]
        if case.simple and 0 < case.size <= _MOST_ENTRIES:
            record["formulas"] = {key: _compact(each) for key, each in self._formulas(case)}
        return record

    def _formulas(self, case: Case) -> Iterator[tuple[str, Formula]]:
        for part, value in enumerate(split(case.expected.value, len(self._suite.parts)) or []):
            if (array := as_array(value)) is not None and array.size <= _MOST_FORMULAS:
                for entry in np.ndindex(array.shape):
                    if not (formula := self._oracle.formula(case, part, entry)):
                        return
                    yield repr((part, entry)), formula

    def _outcome(self, outcome: Outcome) -> str | list[int]:
        if outcome.ending == "raised":
            return outcome.errors[0]
        parts = split(outcome.value, len(self._suite.parts)) or [outcome.value]
        return [self._index(_rounded(part)) for part in parts]

    def _index(self, value: Any) -> int:
        return self._values.setdefault(json.dumps(encode(value)), len(self._values))


def _compact(formula: Formula) -> list[object]:
    return [[term[:2] if term.winner is None else term for term in formula.terms], *formula[1:]]


def _rounded(value: Any) -> Any:
    """Drop the digits that differ between machines. They are far below the tolerance."""
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, float):
        return float(f"{value:.8g}")
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return value
    noise = 1e-9 * np.abs(value).max(initial=0, where=np.isfinite(value))
    with np.errstate(over="ignore"):
        return np.where(np.abs(value) <= noise, 0, value).astype(np.float32)
