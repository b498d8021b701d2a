"""Staff's decisions on a submission: to accept it as it is, to give it a time, or to remove it."""

from collections.abc import Iterator
from datetime import datetime

from convgrader.classroom.arrivals import choose
from convgrader.classroom.marking.entries import ACCEPT, REMOVE, MarkEntry, refuse
from convgrader.classroom.standings import Standing
from convgrader.classroom.store.facts import Facts
from convgrader.holds import ACCEPTABLE, HoldKind
from convgrader.result import Result
from convgrader.wording import say


def take_decision(
    facts: Facts, entry: MarkEntry, standing: Standing, result: Result
) -> Iterator[str]:
    """Apply the entry's decision to the work that staff saw. Yield a note if it is not used."""
    decision, basis, attempt = entry.mark.comment, entry.mark.basis, standing.attempt
    about = say("marks.about", standing.student, entry.item)
    kinds: set[HoldKind] = {each.kind for each in result.held if each.kind in ACCEPTABLE}
    time = None if decision in (ACCEPT, REMOVE) else datetime.fromisoformat(decision)
    if entry.repeat and not entry.overrules:
        is_in_force = time == attempt.given_time if time else decision == ACCEPT and not kinds
        if entry.repeat == "put back" and not is_in_force:
            refuse([say("about", entry.place, say("marks.decided-before", standing.student))])
        if not is_in_force:
            yield say("marks.heard-before", about, entry.place)
        return
    if basis and basis.files != standing.digest:
        yield say("marks.other-work", about, entry.place)
        return
    if (
        standing.rivals
        and result.sender != standing.student
        and result.sender in facts.terms.groups
    ):
        refuse([say("about", entry.place, say("marks.name-the-sender", standing.student))])
    if decision == REMOVE:
        facts.amend(attempt.id, is_removed=True)
    elif time:
        facts.amend(attempt.id, given_time=time)
    else:
        if "ungraded" in {each.kind for each in result.held}:
            kinds |= {"unreadable", "grading"}  # which only grading will show
        if standing.rivals:
            choose(facts, attempt.id, standing.rivals)
        accepted = {*facts.attempts[attempt.id].accepted, *kinds} - {"tie"}
        facts.amend(attempt.id, accepted=tuple(sorted(accepted)))
