"""What a submission's code earned, the grade that follows from it, and `result.json`."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, PrivateAttr, TypeAdapter, computed_field, model_serializer
from pydantic_core import to_json

from convgrader.explained import ExerciseResult
from convgrader.holds import Hold
from convgrader.intake.submission import Submission
from convgrader.marks import (
    ADJUSTMENT,
    ADJUSTMENTS,
    GROUP_ADJUSTMENT,
    PERSONAL,
    QUESTION,
    QUIZ,
    Basis,
    Doubt,
    Mark,
    quiz_basis,
)
from convgrader.wording import ENGLISH, MESSAGES, Language, Message, Text, message, student_label

Confinement = Literal["landlock", "user", "none"]
_HANDING_IN = (
    "student",
    "name",
    "submitted",
    "marked_late",
    "commit",
    "platform",
    "lms_prefix",
    "lms_files",
    "may_be_a_groups",
    "group",
    "sender",
)


class Lateness(BaseModel, frozen=True):
    """How late a submission was, and what that costs."""

    due: datetime | None  # this student's own, with any extension
    submitted: datetime | None
    penalty: float  # the share of the work's points that is lost, from 0 to 1
    reason: Text  # for the student


class PastAttempt(BaseModel, frozen=True):
    """One of the times that a student handed in."""

    submitted: datetime | None
    platform: str
    file: str
    score: float | None  # after any late penalty, and without the quiz and adjustments
    late_penalty: float
    is_final: bool
    counts: bool


class Earned(BaseModel, frozen=True):
    """What follows from the handed-in files alone, whoever sent them and whenever."""

    course: str
    assignment: str
    title: str
    seed: int
    raw_score: float | None  # None after a fault of the grader's own
    max_score: float  # with the points of the written question and of the quiz
    question_points: float = 0
    quiz_points: float = 0
    problem: Text | None = None  # why the submission could not be read
    fault: str | None = None  # what went wrong in the grader
    flags: tuple[Text, ...] = ()  # why an instructor should look at it
    doubts: tuple[Text, ...] = ()  # those of `flags` by which the score may be wrong
    notes: tuple[Text, ...] = ()  # for the student, about the file as a whole
    waits_for: Mapping[str, str] = {}  # exercises that fail while calling one that is not attempted
    file: str = ""  # the graded file, by its path within the submission
    is_notebook: bool = False
    sandbox: Confinement
    fingerprint: str = ""  # of the grader and its settings
    output: str = ""  # what the top-level statements printed
    exercises: tuple[ExerciseResult, ...]
    code: Mapping[str, str] = {}  # the student's own cells of that file and its helpers, by place
    answer_code: Mapping[str, str] = {}  # by exercise, with the helpers that it is the first to use
    written_answer: str | None = None  # None where only a person can tell whether there is one
    answer_files: tuple[str, ...] = ()  # the files that may hold it, or more of it
    other_prose: str = ""  # the student's own, beside that answer
    digests: Mapping[str, str] = {}  # of the work behind each item, and under "" of all the files

    @property
    def code_points(self) -> float:
        return round(self.max_score - self.question_points - self.quiz_points, 6)

    @property
    def staff_points(self) -> dict[str, float]:
        """What each item that only staff can mark is worth."""
        return {QUESTION: self.question_points, QUIZ: self.quiz_points}

    @property
    def compared(self) -> dict[str, str]:
        return compared_texts(self.answer_code, self.written_answer)

    def basis(self, item: str) -> Basis | None:
        """Return the basis of a mark that is given on the item now, or None for an unknown item."""
        if item == QUIZ:
            return quiz_basis(self.quiz_points)
        item = ADJUSTMENT if item == GROUP_ADJUSTMENT else item
        if item not in self.digests:
            return None
        own = next((each for each in self.exercises if each.name == item), None)
        out_of = own.max_score if own else self.staff_points.get(item, 0)
        files, work = self.digests[""], self.digests[item]
        return Basis(files=files, work=work, out_of=out_of, automatic=own.score if own else None)


def compared_texts(answer_code: Mapping[str, str], written_answer: str | None) -> dict[str, str]:
    """Return, by item, what is compared with other students' work."""
    return {**answer_code, QUESTION: written_answer} if written_answer else dict(answer_code)


def raw_total(exercises: Iterable[ExerciseResult]) -> float:
    return round(sum(each.score or 0 for each in exercises), 2)


class Grade(NamedTuple):
    score: float | None
    late_penalty: float = 0
    work: float = 0  # the points before lateness and any adjustment
    quiz: float = 0  # those of them that are for the quiz

    @property
    def without_quiz(self) -> float:
        """The points for the work that was handed in, which are all that lateness can cost."""
        return self.work - self.quiz


def final_grade(earned: Earned, late: Lateness | None, marks: Mapping[str, float]) -> Grade:
    """Return the grade from the automatic scores, the marks' points by item, and the lateness.

    A mark on an exercise replaces its score. The late penalty does not apply to the quiz or to an
    adjustment.
    """
    if earned.raw_score is None:
        return Grade(None)
    automatic = {each.name: each.score or 0 for each in earned.exercises}
    changes = (marks.get(name, own) - own for name, own in automatic.items())
    work = round(earned.raw_score + sum(changes) + marks.get(QUESTION, 0), 2)
    kept = round(work * (1 - (late.penalty if late else 0)), 2)
    quiz = marks.get(QUIZ, 0)
    adjusted = round(kept + quiz + sum(marks.get(item, 0) for item in ADJUSTMENTS), 2)
    return Grade(
        score=max(0.0, adjusted),
        late_penalty=round(work - kept, 2),
        work=round(work + quiz, 2),
        quiz=quiz,
    )


def _doubt_in_words(item: str, mark: Mark, now: Basis | None) -> Message:
    assert now and mark.basis
    values = item, mark.points, mark.basis.out_of, now.out_of, now.automatic
    return message(f"flag.mark-{mark.doubt(now)}", *values)


class Result(Earned, frozen=True):
    """What was earned, with who handed it in, when, and staff's marks. Its score is computed."""

    format: Literal[1] = 1
    student: str
    name: str = ""  # from the roster, or else the gradebook, or else the download
    lms_name: str | None = None  # the download's, if that differs
    roster_id: str = ""
    attempts: tuple[PastAttempt, ...] = ()  # the first one first, if there are several
    submitted: datetime | None = None
    marked_late: bool = False  # by an LMS that gives no time
    late: Lateness | None = None
    marks: Mapping[str, Mark] = {}  # by item
    held: tuple[Hold, ...] = ()  # why the score is in no upload
    platform: str = ""  # this and the next five are as in a Submission
    lms_prefix: str = ""
    lms_files: tuple[str, ...] = ()
    may_be_a_groups: bool = False
    group: str = ""
    sender: str = ""
    commit: str = ""  # where the submission is a git checkout
    intake_flags: tuple[Text, ...] = ()  # those of `flags` that are about the handing in
    mark_flags: tuple[Text, ...] = ()  # and those about `marks`, which follow them
    page_hash: str = ""  # of the feedback page as it was written
    language: str = "en"  # of that page, and of all else that the student is sent
    _student_language: Language = PrivateAttr(ENGLISH)

    @classmethod
    def of(cls, earned: Earned, submission: Submission, **changes: object) -> "Result":
        told = [*submission.flags, *(each.reason for each in submission.doubts)]
        flags = tuple(dict.fromkeys(told))
        fields = vars(earned) | {"flags": flags + earned.flags, "intake_flags": flags} | changes
        return cls.model_validate(fields | {key: getattr(submission, key) for key in _HANDING_IN})

    def in_language(self, language: Language) -> Self:
        """Return a copy whose pages are written in that language."""
        copy = self.model_copy(update={"language": language.code})
        copy._student_language = language  # type: ignore[misc]  # only fields are frozen
        return copy

    @property
    def student_language(self) -> Language:
        """The translations for `language`. A result that was read from a file has none."""
        return self._student_language

    @property
    def submission(self) -> Submission:
        """The submission that this is the result of, without its files."""
        work = Submission(locations=(), **{key: getattr(self, key) for key in _HANDING_IN})
        return work if self.lms_name is None else replace(work, name=self.lms_name)

    @property
    def label(self) -> str:
        return student_label(self.student, self.name)

    def with_marks(self, marks: Mapping[str, Mark]) -> Self:
        """Return a copy with these marks in place of its own, and a flag for each one in doubt.

        A mark that is in no doubt takes the present work as its basis.
        """
        kept, flags = dict(marks), list[Text]()
        for item, mark in marks.items():
            now = self.basis(item)
            if mark.doubt(now):
                flags.append(_doubt_in_words(item, mark, now))
            elif now:
                kept[item] = mark.model_copy(update={"basis": now})
            elif self.raw_score is not None and self.digests:
                flags.append(message("flag.mark-dropped", item))
        every = (*self.intake_flags, *flags, *self._own_flags)
        return self.model_copy(update={"marks": kept, "mark_flags": tuple(flags), "flags": every})

    @property
    def _own_flags(self) -> tuple[Text, ...]:
        return self.flags[len(self.intake_flags) + len(self.mark_flags) :]

    @property
    def remarks(self) -> list[Text]:
        """The flags that are not also a reason why it is held."""
        reasons = {each.reason for each in self.held}
        return [flag for flag in self.flags if flag not in reasons]

    @property
    def earned(self) -> Earned:
        return Earned.model_validate(vars(self) | {"flags": self._own_flags})

    def doubt(self, item: str) -> Doubt | None:
        """Return why the item's mark needs another look, or None."""
        return self.marks[item].doubt(self.basis(item)) if item in self.marks else None

    def doubt_in_words(self, item: str) -> Message:
        return _doubt_in_words(item, self.marks[item], self.basis(item))

    @property
    def counted(self) -> dict[str, float]:
        """The points of the marks that count. One on an earlier written answer does not."""
        if not self.marks:
            return {}
        most = {each.name: each.max_score for each in self.exercises}
        most |= self.staff_points | dict.fromkeys(ADJUSTMENTS, math.inf)
        return {
            item: min(mark.points, most[item])
            for item, mark in self.marks.items()
            if mark.points is not None and item in most
            if (item, self.doubt(item)) != (QUESTION, "changed")
        }

    @property
    def unmarked(self) -> list[str]:
        """The items that wait for a person. Until there are none, the grade is not final."""
        marked = [item for item, mark in self.marks.items() if mark.points is not None]
        worth = self.staff_points
        items = [item for item in marked if self.doubt(item) and worth.get(item) != 0]
        if self.raw_score is None:
            return items
        to_read = [QUIZ] if self.written_answer == "" else [QUESTION, QUIZ]
        return items + [item for item in to_read if worth[item] and item not in marked]

    def for_the_whole_group(self) -> Self:
        """Return a copy without the quiz, and without the marks that are one member's own."""
        shared = self.with_marks({i: mark for i, mark in self.marks.items() if i not in PERSONAL})
        max_score = round(self.max_score - self.quiz_points, 6)
        return shared.model_copy(update={"max_score": max_score, "quiz_points": 0})

    def score_of(self, exercise: ExerciseResult) -> float | None:
        """Return the exercise's mark if it has one, or else its automatic score."""
        return exercise.score if self.fault else self.counted.get(exercise.name, exercise.score)

    @property
    def code_score(self) -> float:
        """The exercises' points, with staff's marks on them and before any late penalty."""
        return sum(self.score_of(each) or 0 for each in self.exercises)

    @property
    def grade(self) -> Grade:
        return final_grade(self, self.late, self.counted)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def score(self) -> float | None:
        return self.grade.score

    @model_serializer(mode="wrap")
    def _headline_first(self, as_dict: Callable[["Result"], dict[str, Any]]) -> dict[str, Any]:
        fields = dict.fromkeys(["format", "student", "score", "held"]) | as_dict(self)
        for exercise in fields.get("exercises") or ():
            for key in ("computed", "trace"):  # each is there only where it has a value
                if not exercise.get(key, True):
                    del exercise[key]
        return fields

    def as_file(self) -> str:
        """Return `result.json`. It has each message as a sentence, and again under `messages`."""
        said: dict[str, Any] = {}
        record = _in_sentences(self.model_dump(mode="json"), said)
        messages = [{"text": text, **data} for text, data in said.items()]
        return to_json(record | {"messages": messages}, indent=1).decode() + "\n"


_MESSAGE = TypeAdapter(Message)


def _in_sentences(data: Any, said: dict[str, Any]) -> Any:
    """Return plain data with each message in it worded. `said` gets the message of each text."""
    if type(data) is list:
        return [_in_sentences(each, said) for each in data]
    if type(data) is not dict:
        return data
    if data.keys() == {"id", "values"} and type(data["values"]) is dict and data["id"] in MESSAGES:
        text = str(_MESSAGE.validate_python(data))
        said[text] = data
        return text
    return {key: _in_sentences(each, said) for key, each in data.items()}
