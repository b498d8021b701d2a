"""A person's judgement of one item of a submission, and the work that it was given on."""

from typing import Literal

from pydantic import BaseModel

from convgrader.wording import say

QUESTION, ADJUSTMENT = "question", "adjustment"
"""Items that are no exercise."""

QUIZ = "quiz"
"""The item for the paper quiz, which each student sits alone."""

PERSONAL = (ADJUSTMENT, QUIZ)
"""The items whose marks go with a student, and not with the work."""

GROUP_ADJUSTMENT = "group-adjustment"
"""An adjustment that was given under a group's name, and goes with its work."""

ADJUSTMENTS = (GROUP_ADJUSTMENT, ADJUSTMENT)

SUBMISSION = "submission"
"""The item by which staff accept a submission, give it a time or remove it."""

_ON_PAPER = "paperquiz000"  # in place of a digest

Doubt = Literal["changed", "rescaled", "overtaken"]


class Basis(BaseModel, frozen=True):
    """The work that a mark was given on, and what the item was worth then."""

    files: str  # a digest of all that was handed in
    work: str  # a digest of the item alone
    out_of: float
    automatic: float | None = None  # what the grader gave for an exercise

    def is_same_work(self, other: "Basis") -> bool:
        """Return True if all the files are the same, or the item's work and its score are.

        The files are enough by themselves, since a later grader may divide them differently.
        """
        if self.files == other.files:
            return True
        # What the code reads, such as a data file, can change its score too.
        scores = {self.automatic, other.automatic} - {None}
        return self.work == other.work and len(scores) < 2


def quiz_basis(out_of: float) -> Basis:
    """Return what a mark for the quiz is given on. No change to the student's files affects it."""
    return Basis(files=_ON_PAPER, work=_ON_PAPER, out_of=out_of)


class Mark(BaseModel, frozen=True):
    points: float | None  # None for a comment alone
    comment: str = ""
    basis: Basis | None = None  # None where its file does not say what the marker saw

    def __bool__(self) -> bool:
        return self.points is not None or bool(self.comment)

    def doubt(self, now: Basis | None) -> Doubt | None:
        """Return why the mark needs another look, or None. `now` is the item's present basis.

        It is "changed" if the work differs, "rescaled" if the item is worth other points, and
        "overtaken" if the automatic score has since risen above the mark.
        """
        then = self.basis
        if not (self and then and now):
            return None
        if not then.is_same_work(now):
            return "changed"
        if self.points is None:
            return None
        if then.out_of != now.out_of:
            return "rescaled"
        is_overtaken = (then.automatic or 0) <= self.points < (now.automatic or 0)
        return "overtaken" if is_overtaken and then.automatic is not None else None


def points_in_words(points: float | None) -> str:
    return say("marks.none") if points is None else f"{points:g}"
