"""Moving a results folder's facts into the store that nbgrader's commands use too."""

from dataclasses import asdict, replace

from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.marking.entries import MarkEntry
from convgrader.classroom.migrations.digests import NOT_KEPT
from convgrader.classroom.migrations.results_folder import IN_NBGRADER_TOO
from convgrader.classroom.standings import ClassView
from convgrader.classroom.store.database import Store
from convgrader.classroom.store.facts import Attempt
from convgrader.errors import UsageError


def hand_over(folders: Store, records: ClassRecords) -> None:
    """Add the folder's facts to `records`, and empty it. Raises UsageError if marks disagree."""
    own, facts = folders.facts, records.store.facts
    if own.terms.groups:
        raise UsageError("groups.with-nbgrader")
    if not (records.terms.deadlines.due or records.terms.deadlines.policy):
        ours, granted = own.terms.deadlines, records.terms.deadlines.granted
        charged = {**ours.charged, **records.terms.deadlines.charged}
        records.terms = replace(
            records.terms, deadlines=replace(ours, granted=granted, charged=charged)
        )
    _move_attempts(folders, records)
    records.run = facts.next_run()
    for file in own.mark_files.values():
        facts.add_mark_file(**{key: value for key, value in asdict(file).items() if key != "id"})
    standings = {(each.student, each.number): each for each in records.standings()}
    records.take_marks(
        [
            MarkEntry(
                standing,
                item,
                given.mark,
                given.source,
                given.place,
                started_from=given.replaces,
                is_whole=not given.mark,
            )
            for each in ClassView(own).standings()
            if (standing := standings.get((each.student, each.number)))
            for item, given in each.marks.items()
            if given.source != IN_NBGRADER_TOO
        ]
    )
    folders.forget_facts()


def _move_attempts(folders: Store, records: ClassRecords) -> None:
    store, counting = records.store, {each.student: each.attempt for each in records.standings()}
    known = {_key(each): each.id for each in store.facts.attempts.values()}
    moved: dict[int, int] = {}
    for each in folders.facts.attempts.values():
        if work := folders.work(each.work):
            store.add_work(work)
        earned = folders.earned(each.work, records.assignment.version)
        if earned and not store.earned(each.work, earned.rubric):
            store.add_earned(each.work, earned)
        theirs = counting.get(each.submission.student)
        if theirs and each.digest.startswith(NOT_KEPT):
            known[_key(each)] = theirs.id  # nothing shows that it is other work
        if _key(each) not in known:
            follows = [moved[number] for number in each.follows if number in moved]
            if theirs:
                follows.append(theirs.id)
            run = each.run and records.run + each.run
            added = replace(each, id=len(store.facts.attempts) + 1, run=run, follows=tuple(follows))
            store.facts.attempts[added.id] = added
            known[_key(each)] = added.id
        moved[each.id] = known[_key(each)]


def _key(attempt: Attempt) -> tuple[str, str]:
    return attempt.submission.student, (attempt.earlier_digests or {}).get("") or attempt.digest
