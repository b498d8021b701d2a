"""Naming mistakes from behaviour.

We look for the set of known variants that, made together, reproduces most of what the student's
function did, without failing anywhere that it succeeded. Patterns then account for failures that
fall on one kind of case. A name is given only on evidence that chance would not produce.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .calling import Outcome
from .compare import as_array, faults, judge, split
from .scoring import Trial
from .suite import MUTATES_INPUT, Pattern, Suite

Variants = frozenset[int]
Cell = tuple[int, int]
"""A trial's index and a part's index."""

_MOST_VARIANTS = 5
_LEAST_SHARE_REPRODUCED = 0.6


@dataclass
class Diagnosis:
    mistakes: list[str]  # the costliest first
    telling: list[Trial]  # where the first of them shows
    unexplained: list[Trial]


@dataclass(frozen=True)
class _Guess:
    made: Variants = frozenset()
    ambiguous: Variants = frozenset()  # another mistake would explain as much as these


def diagnose(suite: Suite, trials: Sequence[Trial]) -> Diagnosis:
    ran = [trial for trial in trials if trial.outcome.ending != "skipped"]
    with np.errstate(all="ignore"):
        diagnosis = _Search(suite, ran).conclude()
    if MUTATES_INPUT in suite.advice and any(trial.outcome.changed for trial in ran):
        diagnosis.mistakes.append(MUTATES_INPUT)
    return diagnosis


def _holds_floats(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return bool(value.dtype.kind == "f")
    if isinstance(value, (list, tuple)):
        return any(_holds_floats(item) for item in value)
    return type(value) is float


def _is_empty(value: Any) -> bool:
    """Loops that never run give empty results, in shapes that depend on how they were written."""
    return bool(value.size == 0 if isinstance(value, np.ndarray) else value == [])


def _out_of_bounds(outcome: Outcome) -> bool:
    """Indexing and slicing report the same slip by different errors."""
    return not {"IndexError", "ValueError"}.isdisjoint(outcome.errors)


class _Search:
    def __init__(self, suite: Suite, trials: Sequence[Trial]) -> None:
        self.suite, self.trials = suite, trials
        self.cells = [(i, part) for i in range(len(trials)) for part in range(len(suite.parts))]
        self.models: dict[tuple[Variants, int], Outcome | None] = {}
        self.verdicts: dict[tuple[Variants, int], Sequence[bool | None]] = {
            (frozenset(), i): [fault is None or fault.kind == "changed" for fault in trial.faults]
            for i, trial in enumerate(trials)
        }
        self.candidates = [v for v, name in enumerate(suite.variants) if name != MUTATES_INPUT]

    def model(self, made: Variants, index: int) -> Outcome | None:
        case = self.trials[index].case
        if not made:
            return case.expected
        if (made, index) not in self.models:
            self.models[made, index] = self.suite.oracle.mistaken(made, case)
        return self.models[made, index]

    def alike(self, index: int, model: Outcome, outcome: Outcome) -> list[bool]:
        case = self.trials[index].case
        if case.criterion in self.suite.judges:
            pairs = zip(judge(self.suite, case, model), judge(self.suite, case, outcome))
            return [one == other for one, other in pairs]
        if case.expected.ending == "returned" and _out_of_bounds(model) and _out_of_bounds(outcome):
            return [True] * len(self.suite.parts)
        if _is_empty(model.value) and _is_empty(outcome.value):
            return [True] * len(self.suite.parts)
        same = [fault is None for fault in faults(self.suite, case, outcome, model)]
        # `compare` accepts 8 for an expected 8.0, but between sizes that is the very difference.
        if not case.size and _holds_floats(model.value) != _holds_floats(outcome.value):
            return [False] * len(same)
        return same

    def agrees(self, made: Variants, cell: Cell) -> bool | None:
        """Did the student do what these variants do here? None where that is not known."""
        index, part = cell
        if (made, index) not in self.verdicts:
            model = self.model(made, index)
            self.verdicts[made, index] = (
                [None] * len(self.suite.parts)
                if model is None
                else self.alike(index, model, self.trials[index].outcome)
            )
        return self.verdicts[made, index][part]

    def residue(self, made: Variants) -> list[Cell]:
        return [
            cell
            for cell in self.cells
            if not self.agrees(frozenset(), cell) and self.agrees(made, cell) is False
        ]

    def probes(self, residue: Sequence[Cell]) -> list[Cell]:
        """One telling cell for each failing criterion and part, to reject most variants early."""
        chosen: dict[tuple[str, int], Cell] = {}
        for cell in sorted(residue, key=lambda cell: self.trials[cell[0]].case.simple):
            case = self.trials[cell[0]].case
            # Sizes are cheap, and many formulas coincide on any one of them.
            chosen.setdefault((case.criterion if case.size else str(cell[0]), cell[1]), cell)
        return sorted(chosen.values(), key=lambda cell: self.trials[cell[0]].case.example)

    def is_harmless(self, made: Variants, settled: list[Cell]) -> bool:
        for position, cell in enumerate(settled):
            if self.agrees(made, cell) is False:
                # What refutes one variant tends to refute the next.
                settled.insert(0, settled.pop(position))
                return False
        return True

    def settled(self, made: Variants) -> list[Cell]:
        return [cell for cell in reversed(self.cells) if self.agrees(made, cell)]

    def best(
        self, guess: _Guess, additions: Iterable[Variants], probes: Sequence[Cell]
    ) -> _Guess | None:
        """`guess` with the addition that reproduces most of what it leaves unexplained."""
        made = guess.made
        residue, settled = self.residue(made), self.settled(made)
        gains = {
            added: sum(bool(self.agrees(made | added, cell)) for cell in residue)
            for added in additions
            if any(self.agrees(made | added, cell) for cell in probes)
            and self.is_harmless(made | added, settled)
        }
        if not gains:
            return None
        winner, ambiguous = max(gains, key=gains.__getitem__), set(guess.ambiguous)
        for rival in [added for added, gain in gains.items() if gain == gains[winner]]:
            names = {self.suite.variants[variant] for variant in rival}
            ambiguous |= {v for v in winner if self.suite.variants[v] not in names}
        return _Guess(made | winner, frozenset(ambiguous))

    def grown(self, guess: _Guess) -> _Guess:
        while len(guess.made) < _MOST_VARIANTS and (residue := self.residue(guess.made)):
            singles = [frozenset([v]) for v in self.candidates if v not in guess.made]
            probes = self.probes(residue)
            # One cell that cannot match by chance usually decides, at a tenth of the cost.
            decisive = [cell for cell in probes if self.is_unmistakable(cell)][:1]
            larger = self.best(guess, singles, decisive) or self.best(guess, singles, probes)
            if larger is None:
                break
            guess = larger
        return guess

    def best_pair(self) -> _Guess | None:
        """Two mistakes that both show on the same cases only match together."""
        probes = self.probes(self.residue(frozenset()))
        returned = [cell for cell in probes if self.trials[cell[0]].outcome.ending == "returned"]
        if not returned:
            return None
        usable, settled = self.candidates, self.settled(frozenset())
        # Slips in a formula can cancel on some sizes, and sizes are cheap to try.
        if any(trial.case.size for trial in self.trials):
            usable = [v for v in usable if self.is_harmless(frozenset([v]), settled)]
        first_of_each_part = list({cell[1]: cell for cell in reversed(returned)}.values())
        return self.best(_Guess(), map(frozenset, combinations(usable, 2)), first_of_each_part)

    def conclude(self) -> Diagnosis:
        guess = self.grown(_Guess())
        if self.apply_patterns(guess.made)[1] and (pair := self.best_pair()):
            guess = min(guess, self.grown(pair), key=lambda each: len(self.residue(each.made)))
        made = guess.made
        while True:
            shown_in, leftover = self.apply_patterns(made)
            proofs = {variant: self.proof(variant, made, leftover) for variant in sorted(made)}
            if all(proofs.values()):
                break
            made = frozenset(variant for variant in made if proofs[variant])
        for variant, cells in proofs.items():
            if variant in guess.ambiguous:
                leftover.update(cells)
            else:
                shown_in.setdefault(self.suite.variants[variant], set()).update(cells)
        names = sorted(shown_in, key=lambda name: -len(shown_in[name]))
        first = shown_in[names[0]] if names else leftover
        return Diagnosis(names, self.trials_of(first), self.trials_of(leftover))

    def trials_of(self, cells: Iterable[Cell]) -> list[Trial]:
        return [self.trials[index] for index in sorted({index for index, _ in cells})]

    def apply_patterns(self, made: Variants) -> tuple[dict[str, set[Cell]], set[Cell]]:
        """The patterns that fit what `made` leaves, each with its cells; and what still remains."""
        residue = self.residue(made)
        known = {self.suite.variants[variant] for variant in made}
        patterns = [each for each in self.suite.patterns if known.isdisjoint(each.unless)]
        named: dict[str, set[Cell]] = {}
        for pattern in patterns:
            if cells := self.covered_by(pattern, residue):
                named.setdefault(pattern.mistake, set()).update(cells)
        return named, set(residue).difference(*named.values())

    def covered_by(self, pattern: Pattern, residue: Sequence[Cell]) -> list[Cell]:
        trials = self.trials
        if pattern.error:
            return [
                (i, at) for i, at in residue if re.search(pattern.error, trials[i].outcome.message)
            ]
        unsound = {at for i, at in residue if trials[i].case.criterion in pattern.passes}
        covered = []
        for part in set(range(len(self.suite.parts))) - unsound:
            within = (*pattern.fails, *pattern.spoils)
            failed = [i for i, at in residue if at == part and trials[i].case.criterion in within]
            # An error fails every part, so it may come from one that is wrong in another way.
            telling = [i for i in failed if not unsound or trials[i].outcome.ending == "returned"]
            shown = any(trials[i].case.criterion in pattern.fails for i in telling)
            if shown and all(map(self.is_a_slip, failed)):
                covered += [(index, part) for index in failed]
        return covered

    def is_a_slip(self, index: int) -> bool:
        """False where the function refused the case, or never finished it."""
        outcome = self.trials[index].outcome
        refused = {"AssertionError", "NotImplementedError", "NameError"} & set(outcome.errors)
        return outcome.ending in ("returned", "raised") and not refused

    def proof(self, variant: int, made: Variants, leftover: set[Cell]) -> list[Cell]:
        """The cells that show `variant`; none if the evidence for it is too thin."""
        hits, misses = [], []
        for cell in self.cells:
            index, part = cell
            if self.agrees(made, cell):
                if self.agrees(made - {variant}, cell) is False:
                    hits.append(cell)
            elif cell in leftover:
                model, without = self.model(made, index), self.model(made - {variant}, index)
                if model and without and not self.alike(index, without, model)[part]:
                    misses.append(cell)
        if not hits:
            return []
        endings = [self.trials[index].outcome.ending for index, _ in hits]
        share = len(hits) / (len(hits) + len(misses))
        if sum(self.is_unmistakable(cell) for cell in hits) >= 2:
            proven = share >= _LEAST_SHARE_REPRODUCED
        elif "returned" in endings:
            contradicted = any(self.trials[i].outcome.ending == "returned" for i, _ in misses)
            enough = len(hits) >= 3 and share >= _LEAST_SHARE_REPRODUCED
            proven = not leftover or (enough and not contradicted)
        else:
            # Anything can raise, so only the exact set of raising cases is evidence.
            proven = not leftover and any(t.outcome.ending == "returned" for t in self.trials)
        return hits if proven else []

    def is_unmistakable(self, cell: Cell) -> bool:
        """Several real numbers do not match by chance, as a size or an empty array may."""
        trial = self.trials[cell[0]]
        parts = split(trial.outcome.value, len(self.suite.parts))
        array = as_array(parts[cell[1]]) if parts and trial.case.size else None
        return array is not None and not trial.case.simple and int(np.count_nonzero(array)) >= 2
