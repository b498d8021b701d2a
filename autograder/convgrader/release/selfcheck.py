"""`selfcheck.pyz`: the code shared with the grader, and the public cases as data; no solution."""

import json
from dataclasses import asdict, astuple
from typing import Any

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.course.task import PUBLIC_SEED, Task
from convgrader.course.worksheet import rules_of
from convgrader.files import zipped
from convgrader.judging.compare import split
from convgrader.records import Case, Outcome
from convgrader.running.wire import encode

_ENTRY_POINT = '''\
"""Check your answers: `check(function)`."""

__all__ = ["check"]


def __getattr__(name):
    # Late, because each child process imports this package too.
    if name != "check":
        raise AttributeError(name)
    from .student.checking import check

    return check
'''
SHIPPED = (
    *("reading", "loading", "running", "judging", "diagnosis", "feedback"),
    *("student", "wording", "errors.py", "records.py"),
)
"""All of the engine that students receive. It needs Python 3.10 and NumPy alone."""

_CASES_WITH_MISTAKES = 4  # of each criterion: the mistakes' outputs are most of the archive
_LARGEST_TABLE = 20_000


def selfcheck_archive(assignment: Assignment) -> bytes:
    members = {"selfcheck/__init__.py": _ENTRY_POINT}
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.glob("wording/*.txt")]:
        if (inside := path.relative_to(PACKAGE)).parts[0] in SHIPPED:
            members[f"selfcheck/{inside.as_posix()}"] = path.read_text("utf-8")
    members |= {path.name: path.read_text("utf-8-sig") for path in assignment.public_modules}
    data = {name: _Freezer(task).suite() for name, task in assignment.tasks.items()}
    data["-rules"] = asdict(rules_of(assignment))
    used = [task.advice[key] for task in assignment.tasks.values() for key in task.mistake_ids]
    data["-advice"] = {each.id: astuple(each)[1:] for each in used}
    for name, content in data.items():
        members[f"selfcheck/data/{name}.json"] = json.dumps(content, separators=(",", ":"))
    return zipped({name: source.encode() for name, source in members.items()})


class _Freezer:
    """Writes what `student/frozen.py` reads."""

    def __init__(self, task: Task) -> None:
        self._suite = task.suite(PUBLIC_SEED)
        self._oracle = task.oracle
        self._values: dict[str, int] = {}

    def suite(self) -> dict[str, Any]:
        suite, cases = self._suite, []
        for criterion in suite.criteria:
            group = [case for case in suite.cases if case.criterion == criterion.name]
            cases += [self._case(case, i < _CASES_WITH_MISTAKES) for i, case in enumerate(group)]
        return {
            "parameters": suite.parameters,
            "defaults": {key: encode(value) for key, value in suite.defaults.items()},
            "parts": suite.parts,
            "criteria": [
                (each.name, each.title, each.points, each.judge and each.judge.__name__)
                for each in suite.criteria
            ],
            "variants": suite.mistake_of,
            "patterns": [astuple(pattern) for pattern in suite.patterns],
            "cases": cases,
            "values": [json.loads(value) for value in self._values],
        }

    def _case(self, case: Case, with_mistakes: bool) -> dict[str, Any]:
        record = {
            "criterion": case.criterion,
            "arguments": encode(case.arguments, keep_layout=True),
            "simple": case.simple,
            "example": case.example,
            "magnitudes": [float(f"{size:.3g}") for size in self._oracle.magnitudes(case)],
        }
        if case.criterion in self._suite.judges:
            # Here the reference's output, or a slip away from it, would be the answer itself.
            return record | {"expected": self._outcome(Outcome())}
        record["expected"] = self._outcome(case.expected)
        if with_mistakes or not case.size:
            variants = [frozenset([v]) for v in range(len(self._suite.mistake_of))]
            record["mistaken"] = [self._outcome(self._oracle.mistaken(v, case)) for v in variants]
        if case.simple and case.expected.ending == "returned":
            parts = [self._oracle.terms(case, part) for part in range(len(self._suite.parts))]
            if all(term.table.size <= _LARGEST_TABLE for terms in parts for term in terms):
                record["terms"] = [
                    [(t.first, t.last, self._index(t.table)) for t in p] for p in parts
                ]
        return record

    def _outcome(self, outcome: Outcome) -> str | list[int]:
        if outcome.ending == "raised":
            return outcome.errors[0]
        parts = split(outcome.value, len(self._suite.parts)) or [outcome.value]
        return [self._index(_rounded(part)) for part in parts]

    def _index(self, value: Any) -> int:
        return self._values.setdefault(json.dumps(encode(value)), len(self._values))


def _rounded(value: Any) -> Any:
    """Drop the digits that differ between machines. They are far below the tolerance."""
    if isinstance(value, float):
        return float(f"{value:.8g}")
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return value
    noise = 1e-9 * np.abs(value).max(initial=0, where=np.isfinite(value))
    with np.errstate(over="ignore"):
        return np.where(np.abs(value) <= noise, 0, value).astype(np.float32)
