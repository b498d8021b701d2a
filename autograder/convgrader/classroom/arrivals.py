"""Turning the submissions of one run into attempts. Work that was seen before adds none."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from convgrader.classroom.counting import picks_among
from convgrader.classroom.standings import ClassView
from convgrader.classroom.store.facts import Attempt, Facts
from convgrader.errors import UsageError
from convgrader.intake.submission import Submission


class Arrival(NamedTuple):
    """A submission whose work has been read and stored."""

    submission: Submission
    work: str
    digest: str
    answers: int
    has_code: bool
    is_provisional: bool


def take_arrivals(
    facts: Facts, run: int, arrivals: Sequence[Arrival], sources: Collection[str]
) -> list[int]:
    """Add what is new to the facts, and return the id of each arrival's attempt.

    `sources` are the paths that were read whole.
    """
    view = ClassView(facts, [each.submission for each in arrivals])
    taken: dict[str, list[int]] = defaultdict(list)  # in this run, by sender
    present = {(view.sender_of(each.submission), each.digest) for each in arrivals}
    ids = []
    for arrival in arrivals:
        sender = view.sender_of(arrival.submission)
        owned = view.attempts_of(view.owner_of(arrival.submission))
        numbers = [each.id for each in owned if each.submission.student == sender]
        own = [facts.attempts[number] for number in [*numbers, *taken[sender]]]
        for each in own:
            if each.is_provisional and each.work != arrival.work:
                facts.amend(each.id, is_removed=True)
        lasting = [each for each in owned if not each.is_provisional]
        counting = [pick.attempt for pick in picks_among(lasting)]
        is_replaced = bool(own) and (sender, own[-1].digest) not in present
        number = _find_or_add_attempt(
            facts, run, arrival, own=own, counting=counting, is_replaced=is_replaced
        )
        if facts.attempts[number].run == run:
            facts.amend(number, came_after=tuple(e.id for e in owned if e.id not in numbers))
        taken[sender].append(number)
        ids.append(number)
    _note_what_is_gone(facts, ids, sources)
    return ids


def _find_or_add_attempt(
    facts: Facts,
    run: int,
    arrival: Arrival,
    own: Sequence[Attempt],
    counting: Sequence[Attempt],
    is_replaced: bool,
) -> int:
    """Return the id of the arrival's attempt, which is added if it is new.

    `own` are the sender's attempts, and `is_replaced` if this run lacks the last of them.
    `counting` is what counts for the sender or their group.
    """
    work = replace(arrival.submission, locations=())
    fields: dict[str, Any] = arrival._asdict() | {"submission": work}
    matching = [each for each in own if _is_the_same(each, arrival)]
    counts = [each for each in matching if each.id in {other.id for other in counting}]
    if known := next(reversed(counts or matching), None):
        is_picked_out = work.is_named_alone and (
            known.is_removed or not known.submission.is_named_alone
        )
        is_tied = len(counting) > 1
        if counts and is_tied and work.is_named_alone:
            choose(facts, known.id, [each.id for each in counting])
        is_put_back = is_replaced and _comes_from_newer_works_path(known, work, own[-1])
        if counts or known.run == run or not (is_picked_out or is_put_back):
            _update_submission(facts, known, work)
            return known.id
        if not (work.platform or work.submitted):
            earlier = replace(known.submission, source=work.source)
            fields["submission"] = replace(earlier, is_named_alone=work.is_named_alone)
        fields |= {"given_time": known.given_time, "chosen_in": run}
        fields["is_put_back"] = not (is_picked_out or work.commit)
    for each in counting:
        facts.amend(each.id, accepted=tuple(kind for kind in each.accepted if kind != "choice"))
    return facts.add_attempt(run=run, follows=tuple(each.id for each in counting), **fields).id


def choose(facts: Facts, attempt_id: int, rivals: Collection[int]) -> None:
    """Record that staff chose this attempt from among the tied `rivals`."""
    run = max(facts.attempts[number].run for number in rivals)
    for number in rivals:
        facts.amend(number, chosen_in=run if number == attempt_id else 0)


def _is_the_same(known: Attempt, arrival: Arrival) -> bool:
    """Return True for the same work, unless its route shows that it was handed in once more."""
    if known.is_provisional and known.is_removed:
        return False
    if known.work != arrival.work and known.digest != arrival.digest:
        return False
    then, now = known.submission, arrival.submission
    if now.submitted and now.submitted != then.submitted:
        return False
    if not now.platform:
        return True
    return (then.platform, then.serial, then.marked_late) == (
        now.platform,
        now.serial,
        now.marked_late,
    )


def _comes_from_newer_works_path(known: Attempt, work: Submission, last: Attempt) -> bool:
    """Return True if old work comes from where the student's newer work was."""
    is_same_source = last.submission.source == work.source and not last.is_gone
    return is_same_source and last.run > known.run and not work.platform


def _update_submission(facts: Facts, known: Attempt, work: Submission) -> None:
    """Update a known attempt with what a new copy of its work says about it."""
    # A new download may say more about whose it is. A copy by email says nothing new.
    then = known.submission
    if work.platform != then.platform or (then.submitted and not work.submitted):
        return
    is_named_alone = then.is_named_alone or work.is_named_alone
    facts.amend(known.id, submission=replace(work, is_named_alone=is_named_alone))


def _note_what_is_gone(facts: Facts, present: Sequence[int], sources: Collection[str]) -> None:
    """Note which attempts are no longer where they came from, as far as this run has looked."""
    here = {number: facts.attempts[number] for number in present}
    looked_at = {(each.submission.source, each.submission.student) for each in here.values()}
    unread = {each.submission.student for each in here.values() if each.is_provisional}
    for attempt in list(facts.attempts.values()):
        work, is_gone = attempt.submission, attempt.id not in here
        was_looked_for = work.source in sources or (work.source, work.student) in looked_at
        if was_looked_for and work.student not in unread and attempt.is_gone != is_gone:
            facts.amend(attempt.id, is_gone=is_gone)


def give_time(
    facts: Facts, arrivals: Sequence[Arrival], ids: Sequence[int], time: datetime
) -> None:
    """Give `--submitted-at` to the files that have no time of their own."""
    pairs = zip(arrivals, ids)
    untimed = [
        n for each, n in pairs if not (each.submission.platform or each.submission.submitted)
    ]
    if len(untimed) > 1:
        # A folder for emails still holds last week's, which keep the time that they have.
        attempts = [facts.attempts[number] for number in untimed]
        untimed = [
            e.id for e in attempts if e.time == time or not (e.time or e.submission.platform)
        ]
    if not untimed:
        raise UsageError("submitted-at.unused")
    for number in untimed:
        facts.amend(number, given_time=time)
