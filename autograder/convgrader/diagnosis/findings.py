"""What can be said of one cause for certain. A course's rules name mistakes by these findings."""

import re
from collections.abc import Iterator, Sequence

from ..judging.agreement import TrialPart, is_refusal
from ..records import Outcome
from ..wording import MESSAGES, Message, message
from .exhibits import Exhibit
from .read_back import Caller
from .traits import traits_of, unset_or_not_finite
from .wrong_entry import WrongEntry, differing_entries, wrong_entry

_KINDS = ("failure.", "when.", "seen.", "along.", "region.", "shape.", "terms.", "ending.")
FINDINGS = {key: names for key, (names, _) in MESSAGES.items() if key.startswith(_KINDS)}
"""For the id of each finding, the names of its values."""

ORDER_EXPLAINS_IT = ("seen.axis-order", "seen.part-order")
PLACE_EXPLAINS_IT = (*ORDER_EXPLAINS_IT, "seen.reordered", "seen.shifted")
"""With these, the student's indices may well be right."""


def how_it_fails(sample: TrialPart) -> Iterator[Message]:
    """Yield what the page says in other words already, so that only rules need it."""
    outcome, mismatch = sample.trial.outcome, sample.trial.mismatches[sample.part]
    if outcome.ending == "raised" and (name := _missing_function(outcome)):
        yield message("failure.no-function", name)
    elif outcome.ending == "raised":
        key = "failure.refused" if is_refusal(outcome) else "failure.raised"
        yield message(key, outcome.errors[0], outcome.error_text)
    elif mismatch and mismatch.kind == "behaviour":
        yield message("failure.judged", mismatch.verdict, mismatch.message)
    elif mismatch:
        yield message("failure.kind", mismatch.kind)


def _missing_function(outcome: Outcome) -> str:
    """Return the function or package that a NameError is about, which may be all the work."""
    missing = re.match(r"name '(\w+)' is not defined", outcome.error_text)
    if not (missing and outcome.traceback) or missing[1] in ("np", "numpy", "math", "torch"):
        return ""
    is_called = re.search(rf"\b{missing[1]}[\w.]*\(", outcome.traceback[-1].code)
    return missing[1] if is_called else ""


def checked_traits(exhibit: Exhibit) -> list[Message]:
    """Return the traits of the case that is shown, which a second case has too."""
    if certain := unset_or_not_finite(exhibit.sample):
        return certain
    own = traits_of(exhibit.sample)
    return _in_both(own, traits_of(exhibit.witness)) if own and exhibit.witness else []


def checked_differences(exhibit: Exhibit, wrong: WrongEntry, call: Caller) -> list[Message]:
    """Return how the student's sum differs, where it also does so on a second case."""
    witness = exhibit.witness
    if not (wrong.comparison and witness):
        return []
    entries = differing_entries(witness, witness.trial.case.expected, witness.trial.outcome)
    second = wrong_entry(witness, entries, call)
    if not (second and second.comparison):
        return []
    return _in_both(wrong.comparison.differences, second.comparison.differences)


def _in_both(findings: Sequence[Message], others: Sequence[Message]) -> list[Message]:
    def gist(finding: Message) -> tuple[object, ...]:
        # Amounts and positions differ from case to case.
        return finding.id, *(finding.values.get(key) for key in ("name", "axis", "names"))

    return [each for each in findings if gist(each) in map(gist, others)]
