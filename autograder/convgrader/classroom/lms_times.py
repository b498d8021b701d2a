"""Taking the times of submission from a gradebook, where the download has none."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from convgrader.classroom.standings import ClassView
from convgrader.classroom.store.facts import Attempt, Facts
from convgrader.intake.submission import Submission


def take_lms_times(
    facts: Facts, with_times: Callable[[Sequence[Submission]], list[Submission]]
) -> None:
    """Apply what the gradebook says to the last attempt that each sender made in the LMS."""
    view, by_sender = ClassView(facts), defaultdict(list)
    for attempt in facts.attempts.values():
        if not attempt.is_removed:
            by_sender[view.sender_of(attempt.submission)].append(attempt)
    histories = [[e for e in own if e.submission.platform] or own[:1] for own in by_sender.values()]
    histories = [sorted(own, key=lambda each: each.run) for own in histories]
    blank = [
        replace(own[-1].submission, submitted=None, latest=None, doubts=()) for own in histories
    ]
    for own, asked, told in zip(histories, blank, with_times(blank)):
        if told != asked:
            _apply(facts, own, told)


def _apply(facts: Facts, history: Sequence[Attempt], told: Submission) -> None:
    *earlier, last = history
    then, time = last.submission.submitted, told.submitted
    earlier_times = [each.submission.submitted for each in earlier]
    if time and any(each and time <= each for each in earlier_times):
        return  # the gradebook was exported before this work came
    was_a_draft = any(each.kind == "choice" for each in last.lms_doubts)
    if then and time and time > then and not was_a_draft:
        # Either the same files were handed in again, or the download is out of date.
        if last.later_in_lms != time:
            accepted = tuple(kind for kind in last.accepted if kind != "choice")
            facts.amend(last.id, later_in_lms=time, accepted=accepted)
    elif not then or (time and time >= then):
        submission = replace(last.submission, submitted=time, latest=told.latest)
        facts.amend(last.id, submission=submission, lms_doubts=told.doubts)
