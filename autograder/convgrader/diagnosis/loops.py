"""What a student is told where an answer is not vectorised."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..judging.credit import Judgement
from ..judging.scoring import has_loops
from ..records import Case
from ..running.counting import COUNTLESS
from ..wording import say, where


def loop_notes(judgement: Judgement) -> Iterator[str]:
    suite = judgement.suite
    for criterion in suite.criteria:
        if not (growth := has_loops(criterion, judgement.trials)):
            continue
        if not growth.line:
            yield say("loops.uncounted", suite.name)
            continue
        cases = [each.case for each in judgement.trials if each.case.criterion == criterion.name]
        is_right = not any(trial.failed for trial in judgement.trials)
        yield say("loops.only" if is_right else "loops.too", where(growth.line))
        larger = _shapes(cases[growth.case], cases[0], suite.parameters)
        if growth.large >= COUNTLESS:
            yield say("loops.countless", larger, growth.line.code)
        else:
            smaller = _shapes(cases[0], cases[growth.case], suite.parameters)
            yield say("loops.grows", growth.large, larger, growth.small, smaller, growth.line.code)


def _shapes(case: Case, other: Case, names: Sequence[str]) -> str:
    """Of the first array that differs in the other case, with the settings that do."""
    arrays = [
        (np.shape(value) == np.shape(others), name, value.shape)
        for name, value, others in zip(names, case.arguments, other.arguments)
        if isinstance(value, np.ndarray)
    ]
    if not arrays:
        return repr(case.arguments)[:80]
    settings = [
        f", {name}={value!r}"
        for name, value, others in zip(names, case.arguments, other.arguments)
        if isinstance(value, int | tuple) and value != others
    ]
    return say("loops.shape", *min(arrays, key=lambda each: each[0])[1:]) + "".join(settings)
