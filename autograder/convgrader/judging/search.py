"""Looking for the known variants that, made together, reproduce most of the student's failures."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice

from ..records import MUTATES_INPUT, Outcome
from .agreement import NO_VARIANTS, Agreement, TrialPart, Variants, is_unmistakable

_MOST_VARIANTS = 5


@dataclass(frozen=True)
class Guess:
    made: Variants = NO_VARIANTS
    ambiguous: Variants = NO_VARIANTS  # another mistake would explain as much as these


def grow(agreement: Agreement, guess: Guess) -> Guess:
    """Add one variant at a time, while any reproduces more and fails nowhere new."""
    while len(guess.made) < _MOST_VARIANTS and (residue := agreement.residue(guess.made)):
        singles = [frozenset([v]) for v in _candidates(agreement) if v not in guess.made]
        probes = _probes(residue)
        # One sample that cannot match by chance usually decides, at a tenth of the cost.
        decisive = [sample for sample in probes if is_unmistakable(sample)][:1]
        best = partial(_best, agreement, guess, singles)
        if not (larger := best(decisive) or best(probes)):
            break
        guess = larger
    return guess


def settled(agreement: Agreement, guess: Guess) -> Guess:
    """Return the guess, with only those variants as ambiguous that still have a rival."""
    mistakes, reproduced = agreement.suite.mistake_of, agreement.reproduced(guess.made)

    def has_rival(variant: int) -> bool:
        others = [v for v in _candidates(agreement) if mistakes[v] != mistakes[variant]]
        rivals = (guess.made - {variant} | {v} for v in others if v not in guess.made)
        return any(_is_harmless(agreement, each, reproduced) for each in rivals)

    return Guess(guess.made, frozenset(filter(has_rival, guess.ambiguous)))


def best_pair(agreement: Agreement) -> Guess | None:
    """Return the best two variants that show on the same cases, and so only match together."""
    probes = _probes(agreement.residue(NO_VARIANTS))
    if not (returned := [each for each in probes if each.trial.outcome.ending == "returned"]):
        return None
    usable = _candidates(agreement)
    right = agreement.reproduced(NO_VARIANTS)
    probes = list({sample.part: sample for sample in reversed(returned)}.values())
    # Slips in a formula can cancel on some sizes, and sizes are cheap to try.
    if not any(trial.case.size for trial in agreement.trials):
        return _best(agreement, Guess(), map(frozenset, combinations(usable, 2)), probes)
    pairs = {pair: None for probe in probes for pair in _pairs_for(agreement, usable, probe, right)}
    return _best(agreement, Guess(), pairs, probes)


def _pairs_for(
    agreement: Agreement, variants: Sequence[int], probe: TrialPart, right: list[TrialPart]
) -> Iterator[Variants]:
    """Yield the pairs of which both show on `probe`, and that could give the student's shape."""

    def shape(outcome: Outcome | None) -> object:
        return getattr(probe.array_in(outcome), "shape", None)

    singles = [frozenset([variant]) for variant in variants]
    showing = [each for each in singles if agreement.would_differ(NO_VARIANTS, each, probe)]
    harmless = [each for each in showing if _is_harmless(agreement, each, right)]
    shapes = {each: shape(agreement.model(each, probe.trial)) for each in harmless}
    wanted = {shape(probe.trial.case.expected), shape(probe.trial.outcome)}
    is_resized = len(wanted) > 1
    for one, other in combinations(harmless, 2):
        found = {shapes[one], shapes[other]}
        if found == wanted or (is_resized and not found & wanted):
            yield one | other


def _candidates(agreement: Agreement) -> list[int]:
    return [v for v, name in enumerate(agreement.suite.mistake_of) if name != MUTATES_INPUT]


def _probes(residue: Sequence[TrialPart]) -> list[TrialPart]:
    """Return one sample for each failing criterion and part, to reject most variants early."""
    chosen: dict[object, TrialPart] = {}
    for sample in residue:
        case = sample.trial.case
        # Sizes are cheap, and many formulas coincide on any one of them.
        chosen.setdefault((case.criterion, sample.part) if case.size else sample, sample)
    return sorted(chosen.values(), key=lambda each: each.trial.case.example)


def _is_harmless(agreement: Agreement, made: Variants, reproduced: list[TrialPart]) -> bool:
    for position, sample in enumerate(reproduced):
        if agreement.agrees(made, sample) is False:
            # What refutes one variant tends to refute the next.
            reproduced.insert(0, reproduced.pop(position))
            return False
    return True


def _best(
    agreement: Agreement,
    guess: Guess,
    additions: Iterable[Variants],
    probes: Sequence[TrialPart],
) -> Guess | None:
    """Return `guess` with the addition that explains most further failures, or None."""
    made, mistakes = guess.made, agreement.suite.mistake_of
    residue, reproduced = agreement.residue(made), agreement.reproduced(made)
    # One baseline case that is right, if only in part, refutes most variants.
    first = [trial for trial in agreement.trials if trial.case.criterion == agreement.baseline][:1]
    controls = [sample for sample in reproduced if sample.trial in first]
    right = [sample for sample in controls if agreement.agrees(NO_VARIANTS, sample)]
    gains: dict[Variants, int] = {}
    for added in additions:
        # What spoils a right result by itself is known from the first round, and needs no call.
        if not (probes and _is_harmless(agreement, added, right)):
            continue
        if not _is_harmless(agreement, made | added, controls):
            continue
        if not any(agreement.agrees(made | added, sample) for sample in probes):
            continue
        missed = (sample for sample in residue if not agreement.agrees(made | added, sample))
        # It is out as soon as it has missed more than the best so far.
        most = len(residue) - max(gains.values(), default=0)
        if gains and len(list(islice(missed, most + 1))) > most:
            continue
        if _is_harmless(agreement, made | added, reproduced):
            gains[added] = sum(bool(agreement.agrees(made | added, each)) for each in residue)
    if not gains:
        return None
    winner = max(gains, key=gains.__getitem__)
    rivals = [{mistakes[v] for v in added} for added in gains if gains[added] == gains[winner]]
    ambiguous = {v for v in winner for names in rivals if mistakes[v] not in names}
    return Guess(made | winner, guess.ambiguous | ambiguous)
