"""What staff must hear about a run's inputs, once those have been taken in."""

from collections.abc import Iterator, Sequence

from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.exports import ClassRun
from convgrader.classroom.standings import Standing
from convgrader.classroom.tables import loose_id
from convgrader.errors import UsageError
from convgrader.platforms.interface import ClassList
from convgrader.wording import listed, say


def require_known_extensions(
    records: ClassRecords, standings: Sequence[Standing], class_list: ClassList
) -> None:
    """Raise UsageError if someone is charged while an extension is for nobody in the class."""
    unknown = [each for each in _unmatched(records, standings) if not class_list.has(each)]
    lateness = (each.deadline.lateness(each.submission) for each in standings)
    if unknown and any(late and late.penalty for late in lateness):
        raise UsageError("extension.unknown", listed(unknown))


def require_no_lookalikes(standings: Sequence[Standing], class_list: ClassList) -> None:
    """Raise UsageError if work that has no row may be that of a student who has other work."""
    if found := class_list.lookalikes([each.submission for each in standings]):
        raise UsageError("gradebook.lookalike", *next(iter(found.items())))


def warnings_about(run: ClassRun) -> Iterator[str]:
    standings, facts = list(run.standings.values()), run.records.store.facts
    used = {attempt.id for each in standings for attempt in (each.attempt, *each.added)}
    senders = {each.attempt.submission.student for each in standings}
    unused = [work.student for number, work in run.given.items() if number not in used]
    alone = [each.student for each in standings if not each.submission.group]
    no_zone = [
        each.student
        for each in standings
        if each.deadline.due and each.deadline.due.tzinfo
        if each.submission.submitted and not each.submission.submitted.tzinfo
    ]
    for key, names in {
        "run.superseded": [each for each in unused if each in senders],
        "run.groupless": alone if facts.terms.groups else [],
        "caveat.no-zone": no_zone,
        "caveat.unknown-student": _unmatched(run.records, standings),
    }.items():
        if names:
            yield say(key, listed(names))


def _unmatched(records: ClassRecords, standings: Sequence[Standing]) -> list[str]:
    students = {loose_id(each.student) for each in standings} | set(
        map(loose_id, records.terms.groups)
    )
    return [each for each in records.terms.deadlines.extensions if loose_id(each) not in students]
