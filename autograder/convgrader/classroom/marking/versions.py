"""The sheet's `version` cell, which says what a marker had before them when they filled a row."""

import re
from typing import NamedTuple

from convgrader.files import short_digest
from convgrader.marks import Basis, Mark

_FORM = re.compile(
    r"v[12]-(\w{6})-(\w{6})-(\w{12})-(?:(\w{12})-(\w{12})-(\d+(?:\.\d+)?))?(?:-n(\d+))?"
)


def mark_digest(mark: Mark | None) -> str:
    """Return a digest of the mark's points and comment, however a spreadsheet has wrapped that."""
    return short_digest((mark.points, mark.comment.split()) if mark else (None, []))


class Version(NamedTuple):
    """The parts of a `version` cell. `assignment` and `row` are digests too."""

    assignment: str
    row: str
    shown: str  # the digest of the mark that the row held
    basis: Basis | None
    turn: str = ""  # tells a row from an earlier one that showed the same

    @classmethod
    def of(
        cls, assignment: str, folder: str, item: str, shown: Mark | None, basis: Basis | None
    ) -> "Version":
        row = short_digest((folder, item), 6)
        return cls(short_digest((assignment,), 6), row, mark_digest(shown), basis)

    @classmethod
    def read(cls, text: str) -> "Version | None":
        """Return the parts of the cell's text, or None if it is not in our form."""
        if not (found := _FORM.fullmatch(text.strip())):
            return None
        basis = Basis(files=found[4], work=found[5], out_of=float(found[6])) if found[4] else None
        return cls(
            assignment=found[1], row=found[2], shown=found[3], basis=basis, turn=found[7] or ""
        )

    def __str__(self) -> str:
        on = f"{self.basis.files}-{self.basis.work}-{self.basis.out_of:f}" if self.basis else ""
        turn = f"-n{self.turn}" if self.turn else ""
        return f"v2-{self.assignment}-{self.row}-{self.shown}-{on}{turn}"
