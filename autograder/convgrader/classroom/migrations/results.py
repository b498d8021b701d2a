"""A result of format 1, which was the only record of its attempt, as facts."""

from collections.abc import Collection

from convgrader.classroom.groups.naming import GROUP_ID
from convgrader.classroom.migrations.digests import LAST_RUN, NOT_KEPT
from convgrader.classroom.migrations.store import with_former_cases
from convgrader.classroom.store.database import PackedEarned, Store
from convgrader.classroom.store.facts import Attempt
from convgrader.course.assignment import Assignment
from convgrader.grading.written_answer import AnswerFinder
from convgrader.intake.submission import Submission
from convgrader.intake.work import Work, WorkFile
from convgrader.marks import ADJUSTMENT, GROUP_ADJUSTMENT, Basis, Mark
from convgrader.result import Earned, Result

_NAME_GROUPS = ("Moodle", "Brightspace")


def submission_of(result: Result) -> Submission:
    """Return it as it was handed in. The first release named no platform, and knew only Moodle."""
    platform = result.platform or ("Moodle" if result.lms_prefix else "")
    sender = result.sender or result.student
    is_a_groups = sender.startswith(GROUP_ID)
    return Submission(
        sender.removeprefix(GROUP_ID),
        (),
        name=result.group if is_a_groups else result.name,
        submitted=result.submitted,
        marked_late=result.marked_late,
        platform=platform,
        lms_prefix=result.lms_prefix,
        lms_files=result.lms_files,
        serial=1 if platform == "Canvas" else 0,
        may_be_a_groups=is_a_groups or (platform in _NAME_GROUPS and not result.group),
        commit=result.commit,
        flags=result.intake_flags,
    )


class ResultImporter:
    def __init__(self, store: Store, assignment: Assignment, versions: Collection[str]) -> None:
        """`versions` are those by which a result is as good as one by the present rubric."""
        self._store, self._assignment, self._versions = store, assignment, versions
        self._finder = AnswerFinder(assignment)

    def add_attempt(
        self,
        submission: Submission,
        result: Result | None,
        version: str,
        follows: tuple[int, ...] = (),
    ) -> Attempt:
        work = f"{NOT_KEPT} {self._store.path.parent.name} {len(self._store.facts.attempts)}"
        digests = result.digests if result else {}
        if result and not result.fault:
            # The first release left the written question's points out of the total.
            is_current = (
                version in self._versions and result.max_score == self._assignment.max_score
            )
            rubric = self._assignment.version if is_current else version
            self._store.add_earned(work, PackedEarned.of(self._earned(result), rubric))
        begun = (
            [each for each in result.exercises if each.status != "not-attempted"] if result else []
        )
        return self._store.facts.add_attempt(
            run=LAST_RUN,
            submission=submission,
            work=work,
            digest=digests.get("", work),
            answers=len(begun),
            follows=follows,
            earlier_digests=digests or None,
        )

    def _earned(self, result: Result) -> Earned:
        own_flags = result.flags[len(result.intake_flags) + len(result.mark_flags) :]
        fields = vars(result) | {"flags": own_flags, "fingerprint": ""}
        if result.written_answer == "" and result.question_points and self._has_prose(result):
            fields |= {"written_answer": None, "answer_files": (result.file,)}
        return with_former_cases(Earned.model_validate(fields))

    def _has_prose(self, result: Result) -> bool:
        """Format 1 took for a blank what it did not recognise as an answer in English."""
        contents = [code.encode() for code in result.code.values() if code.strip()]
        files = [WorkFile("cell.py", "code", len(each), each) for each in contents]
        return self._finder.find(Work("", tuple(files)), None).answer != ""

    def add_mark(
        self, attempt: Attempt, item: str, mark: Mark, is_a_groups: bool, **origin: str
    ) -> None:
        """Store an old mark. An adjustment that was given in a group stays the whole group's."""
        if is_a_groups and item == ADJUSTMENT:
            item = GROUP_ADJUSTMENT
        if not mark.basis:
            most = self._assignment.points_of(item)
            basis = Basis(files=attempt.digest, work=attempt.digest, out_of=most)
            mark = mark.model_copy(update={"basis": basis})
        student = attempt.submission.student if item == ADJUSTMENT else ""
        self._store.facts.add_mark(
            run=LAST_RUN, attempt=attempt.id, student=student, item=item, mark=mark, **origin
        )
