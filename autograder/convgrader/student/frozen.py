"""The public cases and the practice problems, read back from the self-check's archive."""

import json
import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from ..by_hand.problem import HandProblem, WorkedEntry, WrongAnswer
from ..records import (
    Advice,
    Case,
    Criterion,
    Formula,
    Index,
    Margins,
    NamingRule,
    Outcome,
    Pattern,
    Rules,
    Suite,
    Term,
)
from ..running.wire import decode


def _data(name: str) -> Any:
    return json.loads(pkgutil.get_data("selfcheck", f"data/{name}.json") or b"")


@cache
def rules() -> Rules:
    return Rules(**_data("-rules"))


def practice_names() -> list[str]:
    return list(_data("-practice"))


def practice_problems(name: str) -> list[tuple[HandProblem, dict[Index, WorkedEntry]]]:
    """Return each of an exercise's problems, with the working for each number of its answer."""
    problems = []
    for record in _data("-practice")[name]:
        working = {}
        for at, (steps, used, winner) in record.pop("working"):
            indices = {key: [*map(tuple, each)] for key, each in used.items()}
            working[tuple(at)] = WorkedEntry(steps, indices, winner)
        record["arguments"] = {key: decode(value) for key, value in record["arguments"].items()}
        record["answer"] = np.array(record["answer"], float)
        record["padding"] = _margins(record["padding"])
        record["wrong"] = [
            WrongAnswer(mistake, sentence, np.array(numbers, float), is_common)
            for mistake, sentence, numbers, is_common in record["wrong"]
        ]
        problems.append((HandProblem(**record), working))
    return problems


def _margins(stored: Mapping[str, Any]) -> dict[str, Margins]:
    return {name: (tuple(rows), tuple(columns)) for name, (rows, columns) in stored.items()}


@cache
def public_suite(name: str) -> Suite:
    data = _data(name)
    oracle = _FrozenOracle(data["values"])
    smaller = [oracle.thaw(record) for record in data["simpler"]]
    judges = import_module("behaviour") if any(each[3] for each in data["criteria"]) else None
    return Suite(
        name=name,
        parameters=data["parameters"],
        defaults={key: decode(value) for key, value in data["defaults"].items()},
        parts=data["parts"],
        criteria=[
            Criterion(key, title, points, judge and getattr(judges, judge), *rest)
            for key, title, points, judge, *rest in data["criteria"]
        ],
        cases=[oracle.thaw(record) for record in data["cases"]],
        oracle=oracle,
        mistake_of=data["variants"],
        patterns=[Pattern(*fields) for fields in data["patterns"]],
        rules=[NamingRule(*fields) for fields in data["rules"]],
        advice={fields[0]: Advice(*fields) for fields in data["advice"]},
        simpler=lambda case: [
            e for e in smaller if e.criterion == case.criterion and e.size <= case.size
        ],
        **data["as_they_are"],
    )


class _FrozenOracle:
    """A stored outcome is an error's name, or for each part an index into `values`."""

    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values
        self._records: dict[Case, dict[str, Any]] = {}

    def thaw(self, record: dict[str, Any]) -> Case:
        arguments, expected = decode(record["arguments"]), self._outcome(record["expected"])
        case = Case(record["criterion"], arguments, expected, *record["kind"])
        self._records[case] = record
        return case

    def _outcome(self, stored: str | Sequence[int]) -> Outcome:
        if isinstance(stored, str):
            return Outcome("raised", errors=[stored])
        parts = [decode(self._values[index]) for index in stored]
        parts = [p.astype(float) if getattr(p, "dtype", "") == "f4" else p for p in parts]
        return Outcome(value=parts[0] if len(parts) == 1 else tuple(parts))

    def magnitudes(self, case: Case) -> Sequence[float]:
        return list(self._records[case]["magnitudes"])

    def mistaken(self, variants: frozenset[int], case: Case) -> Outcome | None:
        """Return what code with these mistakes does, or None if that is not known.

        Only single mistakes are stored. Several can be combined if each spoils its own part.
        """
        record = self._records[case]
        if "mistaken" not in record:
            return None
        right = record["expected"]
        wrong = [record["mistaken"][v] for v in variants if record["mistaken"][v] != right]
        if len(wrong) <= 1:
            return self._outcome(wrong[0]) if wrong else case.expected
        if any(isinstance(each, str) or len(each) != len(right) for each in [right, *wrong]):
            return None
        changes = [{each[part] for each in wrong} - {index} for part, index in enumerate(right)]
        if any(len(each) > 1 for each in changes):
            return None
        return self._outcome([min(each, default=index) for each, index in zip(changes, right)])

    def formula(self, case: Case, part: int, entry: Index) -> Formula | None:
        stored = self._records[case].get("formulas", {}).get(repr((part, entry)))
        if stored is None:
            return None
        fields: Any = [[tuple(f) if type(f) is list else f for f in term] for term in stored[0]]
        return Formula(
            tuple(Term(*each) for each in fields), stored[1], stored[2], tuple(stored[3])
        )

    def conditions(self, case: Case) -> Sequence[str]:
        return list(self._records[case]["conditions"])

    def padding(self, case: Case) -> Mapping[str, Margins]:
        return _margins(self._records[case]["padding"])
