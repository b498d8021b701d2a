"""Naming mistakes from behaviour, and only on evidence that chance would not produce."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..judging.scoring import Trial
from ..records import MUTATES_INPUT, Pattern, Suite
from .agreement import Agreement, TrialPart, Variants, is_unmistakable
from .search import Guess, best_pair, grow

_LEAST_SHARE_REPRODUCED = 0.6  # of the samples on which a variant would show
_FEWEST_UNMISTAKABLE_HITS = 2
_FEWEST_PLAIN_HITS = 3  # where other failures remain unexplained
_REFUSALS = frozenset(["AssertionError", "NotImplementedError", "NameError"])


@dataclass
class Diagnosis:
    mistakes: list[str]  # the costliest first
    telling: list[Trial]  # where the first of them shows
    unexplained: list[Trial]


@np.errstate(all="ignore")
def diagnose(suite: Suite, trials: Sequence[Trial]) -> Diagnosis:
    """Search for variants, give what they leave to the patterns, and name only what is proven."""
    ran = [trial for trial in trials if trial.outcome.ending != "skipped"]
    agreement = Agreement(suite, ran)
    guess = grow(agreement, Guess())
    if match_patterns(agreement, guess.made)[1] and (pair := best_pair(agreement)):
        guess = min(guess, grow(agreement, pair), key=lambda g: len(agreement.residue(g.made)))
    made = guess.made
    while True:
        shown_in, leftover = match_patterns(agreement, made)
        proofs = {variant: proof(agreement, variant, made, leftover) for variant in sorted(made)}
        if all(proofs.values()):
            break
        made = frozenset(variant for variant in made if proofs[variant])
    for variant, samples in proofs.items():
        if variant in guess.ambiguous:
            leftover.update(samples)
        else:
            shown_in.setdefault(suite.mistake_of[variant], set()).update(samples)
    names = sorted(shown_in, key=lambda name: -len(shown_in[name]))
    telling = _trials_among(ran, shown_in[names[0]] if names else leftover)
    if MUTATES_INPUT in suite.advice and any(trial.outcome.changed for trial in ran):
        names.append(MUTATES_INPUT)
    return Diagnosis(names, telling, _trials_among(ran, leftover))


def _trials_among(trials: Sequence[Trial], samples: Iterable[TrialPart]) -> list[Trial]:
    return list(filter({sample.trial for sample in samples}.__contains__, trials))


def match_patterns(
    agreement: Agreement, made: Variants
) -> tuple[dict[str, set[TrialPart]], set[TrialPart]]:
    """The patterns that fit what `made` leaves, each with its samples; and what still remains."""
    suite, residue = agreement.suite, agreement.residue(made)
    known = {suite.mistake_of[variant] for variant in made}
    named: dict[str, set[TrialPart]] = {}
    for pattern in suite.patterns:
        if known.isdisjoint(pattern.unless) and (samples := _covered_by(pattern, residue)):
            named.setdefault(pattern.mistake, set()).update(samples)
    return named, set(residue).difference(*named.values())


def _covered_by(pattern: Pattern, residue: Sequence[TrialPart]) -> list[TrialPart]:
    if pattern.error:
        return [each for each in residue if re.search(pattern.error, each.trial.outcome.message)]
    unsound = {part for trial, part in residue if trial.case.criterion in pattern.passes}
    within, covered = (*pattern.fails, *pattern.spoils), []
    for part in {sample.part for sample in residue} - unsound:
        failed = [trial for trial, at in residue if at == part and trial.case.criterion in within]
        # An error fails every part, so it may come from one that is wrong in another way.
        telling = [trial for trial in failed if not unsound or trial.outcome.ending == "returned"]
        if any(t.case.criterion in pattern.fails for t in telling) and all(map(_is_a_slip, failed)):
            covered += [TrialPart(trial, part) for trial in failed]
    return covered


def _is_a_slip(trial: Trial) -> bool:
    """False where the function refused the case, or never finished it."""
    outcome = trial.outcome
    return outcome.ending in ("returned", "raised") and _REFUSALS.isdisjoint(outcome.errors)


def proof(
    agreement: Agreement, variant: int, made: Variants, leftover: set[TrialPart]
) -> list[TrialPart]:
    """The samples that show `variant`; none if the evidence for it is too thin."""
    without = made - {variant}
    shared = agreement.reproduced(made)
    if not (hits := [sample for sample in shared if agreement.agrees(without, sample) is False]):
        return []
    misses = [sample for sample in leftover if agreement.would_differ(without, made, sample)]
    is_mostly_reproduced = len(hits) / (len(hits) + len(misses)) >= _LEAST_SHARE_REPRODUCED
    if sum(map(is_unmistakable, hits)) >= _FEWEST_UNMISTAKABLE_HITS:
        is_proven = is_mostly_reproduced
    elif _any_returned(hits):
        is_enough = len(hits) >= _FEWEST_PLAIN_HITS and is_mostly_reproduced
        is_proven = not leftover or (is_enough and not _any_returned(misses))
    else:
        # Anything can raise, so only the exact set of raising cases is evidence.
        is_proven = not leftover and _any_returned(agreement.samples)
    return hits if is_proven else []


def _any_returned(samples: Iterable[TrialPart]) -> bool:
    return any(sample.trial.outcome.ending == "returned" for sample in samples)
