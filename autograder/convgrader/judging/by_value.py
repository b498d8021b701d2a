"""Recognising a variant by its numbers, where a second mistake moves or spoils some of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .agreement import Agreement, TrialPart, Variants, is_unmistakable
from .compare import has_fractions

_SAMPLES_TRIED = 8  # of each part, the plainest
_FEWEST_SAMPLES = 3
_LEAST_SHARE = 0.6  # of the samples on which the variant would show, and of its numbers there
_FEWEST_NUMBERS = 2
_SAME_NUMBER = 2e-6


def recognise(
    agreement: Agreement, made: Variants, residue: Sequence[TrialPart]
) -> tuple[int, list[TrialPart]] | None:
    """The variant to add to `made` that gives most of the student's numbers, and where."""
    suite = agreement.suite
    support: dict[int, dict[TrialPart, int]] = {}
    known = {suite.mistake_of[variant] for variant in made}
    # Whole numbers coincide too easily.
    usable = [
        s for s in residue if is_unmistakable(s) and has_fractions(s.array_in(s.trial.outcome))
    ]
    for part in range(len(suite.parts)):
        samples = [sample for sample in usable if sample.part == part][:_SAMPLES_TRIED]
        for variant in suite.by_value if len(samples) >= _FEWEST_SAMPLES else ():
            if suite.mistake_of[variant] not in known:
                found = _support(agreement, made, variant, samples)
                support |= {variant: found} if found else {}
    if not support:
        return None
    counts = {variant: sum(found.values()) for variant, found in support.items()}
    best = max(counts, key=counts.__getitem__)
    rivals = [v for v in counts if counts[v] == counts[best] and support[v] == support[best]]
    is_ambiguous = len({suite.mistake_of[variant] for variant in rivals}) > 1
    return None if is_ambiguous else (best, list(support[best]))


def _support(
    agreement: Agreement, made: Variants, variant: int, samples: Sequence[TrialPart]
) -> dict[TrialPart, int]:
    """For each sample, how many of the student's numbers only this variant gives."""
    found, misses = {}, 0
    for sample in samples:
        outcomes = [agreement.model(each, sample.trial) for each in (made, made | {variant})]
        own, without, within = (_numbers(sample, o) for o in (sample.trial.outcome, *outcomes))
        if not (fresh := np.count_nonzero(~_among(within, without))):
            continue
        is_new, is_old = _among(own, within), _among(own, without)
        count = int(np.count_nonzero(is_new & ~is_old))
        least = max(_FEWEST_NUMBERS, _LEAST_SHARE * min(fresh, np.count_nonzero(~is_old)))
        if count >= least and not np.any(is_old & ~is_new):
            found[sample] = count
        elif sample.trial.case.criterion == agreement.baseline:
            return {}
        else:
            misses += 1
    is_enough = len(found) >= max(_FEWEST_SAMPLES, _LEAST_SHARE * (len(found) + misses))
    return found if is_enough else {}


def _numbers(sample: TrialPart, outcome: Any) -> NDArray[Any]:
    """But for zeros and the arguments' own, which many mistakes leave in a result."""
    array = sample.array_in(outcome)
    given = [each.ravel() for each in sample.trial.case.arguments if isinstance(each, np.ndarray)]
    return np.setdiff1d([] if array is None else array.astype(float), np.concatenate([[0], *given]))


def _among(numbers: NDArray[Any], ordered: NDArray[Any]) -> NDArray[Any]:
    slack = _SAME_NUMBER * np.abs(numbers)
    lower, upper = np.searchsorted(ordered, [numbers - slack, numbers + slack])
    return np.asarray(upper > lower)
