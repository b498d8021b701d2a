"""The right formula against the student's: which terms face each other, and how they differ."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..records import Case, Formula, Index, Suite, Term
from ..wording import Message, message
from .axes import Axes
from .formulas import Entries, evaluate, product

Facing = list[tuple[Term | None, Term | None]]
Moves = Sequence[tuple[Index, Index]]
"""For each pair of terms, the index that should be read and the one that is."""

# These tell all that a value uses of one argument, but are found in one kind of term.
_OF_ALL_USES = ("terms.stuck", "terms.spaced", "terms.fewer-along", "terms.more-along")


class Comparison:
    def __init__(self, suite: Suite, case: Case, expected: Formula, own: Formula) -> None:
        self._suite, self._case, self._entries = suite, case, Entries(case.arguments)
        self.facing: Facing = []
        self.differences: list[Message] = []
        kinds = dict.fromkeys(map(self._kind, (*expected.terms, *own.terms)))
        for kind in kinds:
            self._compare(
                kind, *([t for t in f.terms if self._kind(t) == kind] for f in (expected, own))
            )
        uses = Counter(self._name(position) for kind in kinds for position in set(kind))
        self.differences = self._as_a_whole(expected, own) or [
            each
            for each in self.differences
            if each.id not in _OF_ALL_USES or uses[str(each.values["name"])] == 1
        ]
        if not self._gives_the_same(own, own._replace(truncated=())):
            whole = sorted({self._entries.owners[each] for each in own.truncated})
            self.differences.append(message("terms.truncated", [*map(self._name, whole)]))
        if own.ending and not self._gives_the_same(own, own._replace(ending=expected.ending)):
            self.differences.append(message(f"ending.{own.ending}"))

    def _gives_the_same(self, one: Formula, other: Formula) -> bool:
        """Return True if the case that is shown cannot tell two formulas apart."""
        if one == other:
            return True
        first, second = (evaluate(each, self._entries.values[None])[0] for each in (one, other))
        return bool(np.allclose(first, second))

    def _kind(self, term: Term) -> Index:
        """Return the positions of the arguments that the term multiplies."""
        return tuple(self._entries.owners[factor] for factor in term.factors)

    def _name(self, position: int) -> str:
        return self._suite.parameters[position]

    def _axes(self, position: int) -> Axes:
        return Axes.of(self._suite, self._name(position), self._case.arguments[position].ndim)

    def _index(self, term: Term, slot: int) -> Index:
        return self._entries.places[term.factors[slot]][1]

    def _as_a_whole(self, expected: Formula, own: Formula) -> list[Message]:
        if not own.terms:
            return [message("terms.none")]
        if own.combine != expected.combine and min(len(own.terms), len(expected.terms)) > 1:
            return [message(f"terms.takes-{own.combine}")]
        ratios = {b.coefficient / a.coefficient if a and b else None for a, b in self.facing}
        is_same = all(a and b and a[1:] == b[1:] for a, b in self.facing)
        if is_same and len(ratios) == 1 and (ratio := ratios.pop()) and ratio != 1:
            return [
                message("terms.negated")
                if ratio == -1
                else message("terms.scaled", product(ratio, []))
            ]
        longest = self._kind(expected.terms[0]) if expected.terms else ()
        used = {position for term in own.terms for position in self._kind(term)}
        unused = [position for position in longest if position not in used]
        if 0 < len(unused) < len(longest):
            return [message("terms.factor-missing", [*map(self._name, unused)])]
        return []

    def _compare(self, kind: Index, expected: list[Term], own: list[Term]) -> None:
        right, theirs = _by_factors(expected), _by_factors(own)
        names = [*map(self._name, kind)]
        pairs = [(right[key], theirs[key]) for key in right if key in theirs]
        if not own:
            found = [message("terms.left-out" if len(kind) < 2 else "terms.no-products", names)]
        elif not expected:
            key = ("terms.constant", "terms.added", "terms.products")[min(len(kind), 2)]
            found = [message(key, names or product(own[0].coefficient, []))]
        elif len(pairs) == len(own) < len(expected):
            found = [self._coverage(kind, expected, own)]
        elif len(pairs) == len(expected) < len(own):
            edge = self._at_the_edge(kind, expected, own)
            found = [edge or self._coverage(kind, expected, own)]
        elif len(pairs) == len(own):
            found = list(self._weights(names, pairs))
        else:
            found, pairs = self._moved(kind, expected, own, pairs)
        self.differences += found
        partners = dict(pairs)
        self.facing += [(term, partners.get(term)) for term in expected]
        self.facing += [(None, term) for term in own if term not in partners.values()]

    def _weights(self, names: list[str], pairs: list[tuple[Term, Term]]) -> Iterator[Message]:
        """Yield how the same terms are counted more often, or on another condition."""
        ratios = {own.coefficient / right.coefficient for right, own in pairs}
        if ratios != {1}:
            key = "terms.counted" if len(ratios) == 1 and names else "terms.uneven"
            yield message(key, names, product(ratios.pop(), []))
        contested = [(right, own) for right, own in pairs if right[2:] != own[2:]]
        if contested:
            right, own = contested[0]
            rivals = [{*term.beats, *term.ties} for term in (right, own)]
            if own.winner != right.winner:
                yield message("terms.no-contest" if own.winner is None else "terms.other-winner")
            else:
                yield self._tie(right, own) if rivals[0] == rivals[1] else message("terms.rivals")

    def _tie(self, right: Term, own: Term) -> Message:
        names, values = self._entries.names(self._suite.parameters), self._entries.values
        disputed = sorted({*right.ties} ^ {*own.ties})
        rival = min(disputed, key=lambda each: values[each] != values[own.winner or 0])
        key = "terms.tie-won" if rival in own.ties else "terms.tie-lost"
        return message(key, names[own.winner or 0], names[rival])

    def _coverage(self, kind: Index, expected: list[Term], own: list[Term]) -> Message:
        """Return an axis along which it has fewer terms, or more. Planes are looked at last."""
        key = "fewer" if len(own) < len(expected) else "more"
        slots = [(slot, self._axes(position)) for slot, position in enumerate(kind)]
        depths = [(slot, axes, axis) for slot, axes in slots for axis in axes.depth]
        planes = [(slot, axes, axis) for slot, axes in slots[::-1] for axis in axes.plane]
        for slot, axes, axis in [*depths, *planes]:
            right, read = (sorted({self._index(t, slot)[axis] for t in s}) for s in (expected, own))
            if right != read:
                listed = [", ".join(map(str, each)) for each in (read, right)]
                return message(
                    f"terms.{key}-along", self._name(kind[slot]), axes.names[axis], *listed
                )
        return message(f"terms.{key}", len(own), len(expected))

    def _at_the_edge(self, kind: Index, expected: list[Term], own: list[Term]) -> Message | None:
        """Return a finding if a factor that should meet only padding meets a pixel."""
        padded = self._suite.oracle.padding(self._case)
        for slot in [s for s, at in enumerate(kind) if self._name(at) in padded and len(kind) == 2]:
            axes, other = self._axes(kind[slot]), 1 - slot
            met = {term.factors[other] for term in expected}
            extra = [term for term in own if term.factors[other] not in met]
            for axis, along in zip(axes.plane, self._axes(kind[other]).plane):
                gaps = {self._index(t, slot)[axis] - self._index(t, other)[along] for t in expected}
                length = self._case.arguments[kind[slot]].shape[axis]
                if len(gaps) != 1:
                    continue
                for term in extra:
                    meant = self._index(term, other)[along] + min(gaps)
                    read = self._index(term, slot)
                    if not 0 <= meant < length:
                        wraps = length > 2 and read[axis] == meant + length
                        key = "terms.far-edge" if wraps else "terms.edge"
                        return message(
                            key, self._name(kind[slot]), axes.names[axis], meant, read[axis]
                        )
        return None

    def _moved(
        self, kind: Index, expected: list[Term], own: list[Term], same: list[tuple[Term, Term]]
    ) -> tuple[list[Message], list[tuple[Term, Term]]]:
        """Match the terms by all factors but one, and see how that one's index has moved."""
        readings = []
        for slot, position in enumerate(kind):
            pairs = _matched(expected, own, slot)
            moves = [(self._index(a, slot), self._index(b, slot)) for a, b in pairs]
            found = _describe(
                self._name(position), self._axes(position), moves, len(pairs) == len(own)
            )
            if len(expected) != len(own) and any(each.id == "terms.spaced" for each in found):
                continue  # it lists all that is used, so no term may be left without a partner
            # A rule that only some terms of each side follow is chance.
            if found and len(pairs) == min(len(expected), len(own)):
                is_turn = any(each.id in ("terms.reversed", "terms.swapped") for each in found)
                is_turn |= len(moves) > 1 and {a for a, _ in moves} == {b for _, b in moves}
                # A kernel is what gets turned, and an image what is read in the wrong place.
                is_padded = self._name(position) in self._suite.oracle.padding(self._case)
                size = self._case.arguments[position].size
                rank = len(pairs), is_turn, (slot, 0) if is_turn else (is_padded, size)
                readings.append((rank, found, pairs))
        if readings:
            return max(readings, key=lambda each: each[0])[1:]
        used = [
            sorted(factor for term in terms for factor in term.factors) for terms in (expected, own)
        ]
        if len(kind) > 1 and used[0] == used[1]:
            return [message("terms.mispaired", *map(self._name, kind[:2]))], _matched(
                expected, own, -1
            )
        return [message("terms.other", len(same), len(expected))], same


def _by_factors(terms: list[Term]) -> Mapping[object, Term]:
    counts = Counter(term.factors for term in terms)
    return {t.factors if counts[t.factors] == 1 else (t.factors, t.winner): t for t in terms}


def _matched(expected: list[Term], own: list[Term], slot: int) -> list[tuple[Term, Term]]:
    if len(expected[0].factors) == 1:
        return list(zip(expected, own)) if len(expected) == len(own) else []

    def by_the_rest(terms: list[Term]) -> Mapping[Index, Term]:
        rests = [tuple(f for f in term.factors if f != term.factors[slot]) for term in terms]
        counts = Counter(rests)
        return {rest: term for rest, term in zip(rests, terms) if counts[rest] == 1}

    right, theirs = by_the_rest(expected), by_the_rest(own)
    return [(term, theirs[rest]) for rest, term in right.items() if rest in theirs]


def _describe(name: str, axes: Axes, moves: Moves, is_all: bool) -> list[Message]:
    """Return a rule for each axis that moved, or nothing. `is_all` if every term is paired."""
    changed = [axis for axis in range(len(axes.names)) if any(a[axis] != b[axis] for a, b in moves)]
    if len(changed) == 2 and len(moves) > 1:
        one, other = changed
        if all((a[one], a[other]) == (b[other], b[one]) for a, b in moves):
            return [message("terms.swapped", name, axes.names[one], axes.names[other])]
    found = []
    for axis in changed:
        right, read = ([move[side][axis] for move in moves] for side in (0, 1))
        steps, about = {b - a for a, b in zip(right, read)}, (name, axes.names[axis])
        if len(steps) == 1 and len(set(right)) == 1 and axis not in axes.plane:
            found.append(message("terms.other-plane", *about, read[0], right[0]))
        elif len(steps) == 1:
            key = "terms.shifted-on" if min(steps) > 0 else "terms.shifted-back"
            found.append(message(key, *about, abs(min(steps))))
        elif len(set(read)) == 1 and is_all:
            found.append(message("terms.stuck", *about, read[0]))
        elif len({a + b for a, b in zip(right, read)}) == 1:
            found.append(message("terms.reversed", *about))
        elif len(set(zip(right, read))) == len(set(right)):
            listed = [", ".join(map(str, each)) for each in zip(*sorted(set(zip(right, read))))]
            found.append(message("terms.spaced", *about, listed[1], listed[0]))
        else:
            return []
    return found
