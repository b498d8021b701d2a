"""nbgrader's gradebook as earlier releases left it, as facts.

The second release kept each result and the late terms in a table there. The first kept nothing, so
its marks are read from formgrader's fields like any that staff have typed.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.deadlines import Deadlines, Extension
from convgrader.classroom.lateness import Deadline, LatePolicy, OutsidePolicy
from convgrader.classroom.migrations.digests import earlier_versions
from convgrader.classroom.migrations.results import ResultImporter, submission_of
from convgrader.errors import UsageError
from convgrader.intake.submission import Submission
from convgrader.result import Lateness, Result
from convgrader.wording import say


class _OldRecord(BaseModel):
    result: Result
    version: str = ""  # of the assignment, when the code was last graded


class _OldTerms(BaseModel):
    due: str | None = None  # as it was typed
    penalty: str | None = None
    extensions: dict[str, datetime] = {}  # each student's due date, in UTC
    charged: dict[str, float] = {}  # the shares that the first release took


def is_format_1(record: str | None) -> bool:
    """Return True unless the assignment's record in the gradebook is of this release."""
    return record is None or json.loads(record).get("format") == 1


def migrate_gradebook(
    records: ClassRecords, entry: Any, record_of: Callable[[str], str | None]
) -> None:
    """Fill a new store from the gradebook's `entry` for the assignment."""
    assignment = records.assignment
    importer = ResultImporter(records.store, assignment, earlier_versions(assignment))
    try:
        terms = _OldTerms.model_validate_json(record_of(entry.id) or "{}")
        for text in filter(None, (record_of(each.id) for each in entry.submissions)):
            old = _OldRecord.model_validate_json(text)
            attempt = importer.add_attempt(submission_of(old.result), old.result, old.version)
            origin = {"replaces": "", "source": "", "place": say("nbgrader.place", "gradebook.db")}
            for item, mark in old.result.marks.items():
                importer.add_mark(attempt, item, mark, is_a_groups=False, **origin)
    except ValidationError:
        raise UsageError("nbgrader.damaged", "gradebook.db") from None
    charged = terms.charged if terms != _OldTerms() else _charged_at_first(entry, records.outside)
    deadlines = Deadlines(charged={student: _late(share) for student, share in charged.items()})
    deadlines = deadlines.updated(terms.due if entry.duedate else None, terms.penalty, None)
    zone = (deadlines.due and deadlines.due.tzinfo) or UTC
    extensions = {
        student: Extension(due.replace(second=0, microsecond=0, tzinfo=UTC).astimezone(zone))
        for student, due in terms.extensions.items()
    }
    records.terms = replace(records.terms, deadlines=replace(deadlines, extensions=extensions))
    records.run = records.store.facts.next_run()


def _charged_at_first(entry: Any, outside: OutsidePolicy | None) -> dict[str, float]:
    """Return the shares that `grade` took, since the first release kept no late policy."""
    charged = {}
    for each in entry.submissions:
        notebook, seconds = each.notebooks[0], each.total_seconds_late
        points = sum(grade.auto_score or 0 for grade in notebook.grades)
        is_nbgraders = outside and seconds and outside(each.student_id, notebook.score, seconds)
        if (lost := notebook.late_submission_penalty) and points and not is_nbgraders:
            charged[each.student_id] = min(1, round(lost / points, 4))
    return charged


def _late(share: float) -> Lateness:
    lateness = Deadline(policy=LatePolicy(share)).lateness(Submission("", (), marked_late=True))
    assert lateness
    return lateness
