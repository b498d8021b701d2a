"""What a student is told where an answer is not vectorised."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..judging.credit import Judgement
from ..judging.scoring import loops_found
from ..places import where
from ..records import Case, Frame
from ..wording import Message, message


def loop_notes(judgement: Judgement) -> Iterator[tuple[Message, Frame | None]]:
    """Yield a note for each criterion that is lost to loops, with the line that it is about."""
    suite = judgement.suite
    for criterion in suite.criteria:
        if not (growth := loops_found(criterion, judgement.trials)):
            continue
        if not growth.line:
            yield message("loops.uncounted", suite.name), None
            continue
        cases = [each.case for each in judgement.trials if each.case.criterion == criterion.name]
        if not any(trial.failed for trial in judgement.trials):
            yield message("loops.values-right"), None
        yield message("loops.line", where(growth.line), growth.line.code), growth.line
        if longest := _most_lengthened(cases[0], cases[growth.case], suite.parameters):
            yield message("loops.grows", *longest), None


def _most_lengthened(small: Case, large: Case, names: Sequence[str]) -> tuple[str, str, str] | None:
    """Return the array that has grown most along one axis: its name, and both its shapes."""
    arrays = [
        (max(np.subtract(new.shape, old.shape), default=0), name, str(old.shape), str(new.shape))
        for name, old, new in zip(names, small.arguments, large.arguments)
        if isinstance(old, np.ndarray) and np.ndim(new) == old.ndim
    ]
    return max(arrays, key=lambda each: each[0])[1:] if arrays else None
