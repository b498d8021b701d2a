"""Naming mistakes from behaviour, and only on evidence that chance would not produce."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

import numpy as np

from ..records import MUTATES_INPUT, Frame, Outcome, Pattern, Suite
from .agreement import Agreement, TrialPart, Variants, is_refusal, is_unmistakable
from .compare import has_fractions
from .scoring import Trial
from .search import Guess, best_pair, grow, settled
from .shape_errors import NO_BROADCAST

_LEAST_SHARE_REPRODUCED = 0.5  # of the samples on which a variant would show
_FEWEST_UNMISTAKABLE_HITS = 2
_FEWEST_PLAIN_HITS = 3  # where other failures remain unexplained


@dataclass
class Diagnosis:
    agreement: Agreement
    made: Variants  # those that the answer is found to make
    shown_in: Mapping[str, Set[TrialPart]]  # for each mistake that is named, the costliest first
    unexplained: list[TrialPart]
    slips: int  # how many named mistakes account for all that it does; 0 if they do not

    @property
    def mistakes(self) -> list[str]:
        is_changed = any(trial.outcome.changed for trial in self.agreement.trials)
        if is_changed and MUTATES_INPUT in self.agreement.suite.advice:
            return [*self.shown_in, MUTATES_INPUT]
        return list(self.shown_in)


@np.errstate(all="ignore")
def diagnose(suite: Suite, trials: Sequence[Trial]) -> Diagnosis:
    """Search for variants, give what they leave to the patterns, and name only what is proven."""
    ran = [trial for trial in trials if trial.outcome.ending != "skipped"]
    # Cases of random shape play no part, so that the names are the same on every seed.
    agreement = Agreement(suite, [trial for trial in ran if not trial.case.drawn])
    guess = _search(agreement)
    made = guess.made
    while True:
        shown_in, leftover = match_patterns(agreement, made)
        proofs = {variant: proof(agreement, variant, made, leftover) for variant in sorted(made)}
        if all(proofs.values()):
            break
        made = frozenset(variant for variant in made if proofs[variant])
    for variant, samples in proofs.items():
        if sum(map(is_unmistakable, samples)) >= _FEWEST_UNMISTAKABLE_HITS:
            undone = [s for s in leftover if _loses_its_result(agreement, variant, made, s)]
            samples.extend(undone)
            leftover.difference_update(undone)
    named = made - guess.ambiguous
    slips = len({*shown_in, *(suite.mistake_of[variant] for variant in named)})
    for variant, samples in proofs.items():
        # Where two variants cancel out, the case passes and has nothing to show.
        failed = [each for each in samples if each.trial.mismatches[each.part]]
        if variant in guess.ambiguous:
            leftover.update(failed)
        elif failed:
            shown_in.setdefault(suite.mistake_of[variant], set()).update(failed)
    # The self-check cannot work out what some variants do together.
    is_known = all(agreement.agrees(made, sample) is not None for sample in agreement.samples)
    is_accounted_for = named and is_known and not leftover and len(ran) == len(trials)
    return Diagnosis(
        agreement=agreement,
        made=named,
        shown_in=dict(sorted(shown_in.items(), key=lambda each: -len(each[1]))),
        unexplained=[sample for sample in agreement.samples if sample in leftover],
        slips=slips if is_accounted_for else 0,
    )


def _search(agreement: Agreement) -> Guess:
    """Return the variants that together reproduce most of the failures."""

    def cost(guess: Guess) -> tuple[int, int]:
        return len(agreement.residue(guess.made)), len(guess.made)

    guess = grow(agreement, Guess())
    _, leftover = match_patterns(agreement, guess.made)
    if (leftover or len(guess.made) > 2) and (pair := best_pair(agreement)):
        guess = min(guess, grow(agreement, pair), key=cost)
    return settled(agreement, guess)


def _loses_its_result(
    agreement: Agreement, variant: int, made: Variants, sample: TrialPart
) -> bool:
    """Return True if the variant and the student both raise or give an empty array on this case."""

    def has_result(outcome: Outcome | None) -> bool:
        array = sample.array_in(outcome)
        return outcome is None or (array is not None and array.size > 0)

    within, without = (agreement.model(each, sample.trial) for each in (made, made - {variant}))
    return has_result(without) and not has_result(within) and not has_result(sample.trial.outcome)


def match_patterns(
    agreement: Agreement, made: Variants
) -> tuple[dict[str, set[TrialPart]], set[TrialPart]]:
    """Match the patterns against the failures that the variants in `made` do not explain.

    Return the samples of each mistake that fits, and the samples that are still unexplained.
    """
    suite, residue = agreement.suite, agreement.residue(made)
    known = {suite.mistake_of[variant] for variant in made}
    named: dict[str, set[TrialPart]] = {}
    for pattern in suite.patterns:
        is_usable = known.isdisjoint(pattern.unless)
        samples = _covered_by(pattern, residue) if is_usable else []
        if not pattern.error and all(_raises(agreement, made, each) for each in samples):
            samples = []  # a variant fails there anyway, so they show nothing new
        if samples and pattern.loses_fractions and not _loses_fractions(agreement, pattern):
            samples = []
        if is_usable and not samples and pattern.mistake in known:
            samples = _in_another_form(agreement, made, pattern, residue)
        if samples:
            named.setdefault(pattern.mistake, set()).update(samples)
    return named, set(residue).difference(*named.values())


def _covered_by(pattern: Pattern, residue: Sequence[TrialPart]) -> list[TrialPart]:
    if pattern.error:
        return [each for each in residue if re.search(pattern.error, each.trial.outcome.error_text)]
    unsound = {part for trial, part in residue if trial.case.criterion in pattern.passes}
    within, covered = (*pattern.fails, *pattern.spoils), []
    for part in {sample.part for sample in residue} - unsound:
        failed = [trial for trial, at in residue if at == part and trial.case.criterion in within]
        # An error fails every part, so it may come from one that is wrong in another way.
        telling = [trial for trial in failed if not unsound or trial.outcome.ending == "returned"]
        if any(t.case.criterion in pattern.fails for t in telling) and all(map(_is_a_slip, failed)):
            covered += [TrialPart(trial, part) for trial in failed]
    return covered


def _raises(agreement: Agreement, made: Variants, sample: TrialPart) -> bool:
    model = agreement.model(made, sample.trial)
    return bool(model and model.errors) and not sample.trial.case.expected.errors


def _loses_fractions(agreement: Agreement, pattern: Pattern) -> bool:
    """Return True if, on a failed case, the function raises or gives only whole numbers."""

    def loses_them(sample: TrialPart) -> bool:
        own, right = map(sample.array_in, (sample.trial.outcome, sample.trial.case.expected))
        return own is None or (has_fractions(right) and not has_fractions(own))

    tried = [s for s in agreement.samples if s.trial.case.criterion in pattern.fails]
    return any(loses_them(s) for s in tried if s.trial.mismatches[s.part])


def _in_another_form(
    agreement: Agreement, made: Variants, pattern: Pattern, residue: Sequence[TrialPart]
) -> list[TrialPart]:
    """Return all the failures left, if they are mixed cases that this mistake spoils too."""
    others = frozenset(v for v in made if agreement.suite.mistake_of[v] != pattern.mistake)
    is_all = all(
        each.trial.case.criterion in pattern.spoils and agreement.would_differ(others, made, each)
        for each in residue
    )
    return list(residue) if is_all else []


def _is_a_slip(trial: Trial) -> bool:
    """Return False where the function refused the case, or never finished it."""
    outcome = trial.outcome
    is_unwritten = "NameError" in outcome.errors or is_refusal(outcome)
    return outcome.ending in ("returned", "raised") and not is_unwritten


def proof(
    agreement: Agreement, variant: int, made: Variants, leftover: set[TrialPart]
) -> list[TrialPart]:
    """Return the samples that show `variant`, or none if the evidence for it is too thin."""
    without = made - {variant}
    shared = agreement.reproduced(made)
    if not (hits := [sample for sample in shared if agreement.agrees(without, sample) is False]):
        return []
    parts = {sample.part for sample in hits}
    if all(_is_a_placeholder(sample) for sample in agreement.samples if sample.part in parts):
        return []  # two variants can cancel out, but an unfinished function is likelier
    misses = [sample for sample in leftover if agreement.would_differ(without, made, sample)]
    if not _any_returned(hits):
        # Anything can raise, so only the exact set of cases that raise there is evidence.
        places = set(map(_place, hits))
        is_exact = not misses and places.isdisjoint(map(_place, leftover)) and len(places) == 1
        is_proven = not leftover or (is_exact and len(hits) >= _FEWEST_PLAIN_HITS)
        return hits if is_proven and _any_returned(agreement.samples) else []
    if any(_clashes_on_the_baseline(agreement, each) for each in leftover):
        return []
    # An error hides what the rest of the function would have done.
    misses = [sample for sample in misses if sample.trial.outcome.ending == "returned"]
    if _splits_the_baseline(agreement, hits, misses):
        return []
    if sum(map(is_unmistakable, hits)) >= _FEWEST_UNMISTAKABLE_HITS:
        is_proven = len(hits) / (len(hits) + len(misses)) >= _LEAST_SHARE_REPRODUCED
    else:
        is_proven = not leftover or (len(hits) >= _FEWEST_PLAIN_HITS and not misses)
    return hits if is_proven else []


def _clashes_on_the_baseline(agreement: Agreement, sample: TrialPart) -> bool:
    """Return True if shapes do not fit on a plain case. Where they do fit, that may be chance."""
    trial = sample.trial
    is_clash = bool(re.search(NO_BROADCAST, trial.outcome.error_text))
    return trial.case.criterion == agreement.baseline and is_clash


def _splits_the_baseline(
    agreement: Agreement, hits: Sequence[TrialPart], misses: Sequence[TrialPart]
) -> bool:
    """Return True if a variant fits some baseline cases and not others, which is chance."""
    hit, missed = (
        {
            s.part
            for s in samples
            if s.trial.case.criterion == agreement.baseline and is_unmistakable(s)
        }
        for samples in (hits, misses)
    )
    return bool(hit & missed)


def _is_a_placeholder(sample: TrialPart) -> bool:
    """Return True if the result is all zeros, or one of the arguments."""
    array = sample.array_in(sample.trial.outcome)
    if array is None or not array.size:
        return False
    arrays = [each for each in sample.trial.case.arguments if isinstance(each, np.ndarray)]
    return not array.any() or any(np.array_equal(array, each) for each in arrays)


def _place(sample: TrialPart) -> tuple[Frame, ...]:
    return tuple(sample.trial.outcome.traceback[-1:])


def _any_returned(samples: Iterable[TrialPart]) -> bool:
    return any(sample.trial.outcome.ending == "returned" for sample in samples)
