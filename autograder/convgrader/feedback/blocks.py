"""What feedback says, as blocks. The HTML and the terminal only differ in how they draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from ..explained import Grid, ListedLine
from ..wording import Text, translated
from ..wording.width import spaced, width_of

_WIDEST_ALIGNED = 60


@dataclass
class Heading:
    title: str
    score: str
    detail: str
    good: bool | None  # None for neither


@dataclass
class Paragraph:
    text: Text | tuple[Text, ...]  # one sentence, or several
    lead: Text = ""
    # Backticks mark code in our own messages, and in the course's words for a task or for advice.
    tone: Literal["plain", "task", "urgent", "advice", "pointer", "quiet"] = "plain"
    link: str = ""  # the title of a heading to go to

    @property
    def sentences(self) -> list[Text]:
        several = self.text if isinstance(self.text, tuple) else [self.text]
        return [each for each in several if each]

    def __str__(self) -> str:
        return spaced([*map(str, [self.lead, *self.sentences])]).strip()


@dataclass
class Code:
    text: str


@dataclass
class Listing:
    caption: Text
    lines: Sequence[ListedLine]
    is_highlighted: bool = True  # which takes too long for a whole file

    def by_place(self) -> list[tuple[str, list[ListedLine]]]:
        return [(place, list(lines)) for place, lines in groupby(self.lines, lambda e: e.place)]

    @property
    def code_width(self) -> int:
        """The width after which the values start, so that most of them stand in one column."""
        widths = [width_of(each.code) for each in self.lines if each.values]
        return max([width for width in widths if width <= _WIDEST_ALIGNED], default=0)


@dataclass
class Terms:
    """One or two sums, a column each, with their totals in the last row."""

    headings: Sequence[Text]
    rows: Sequence[Sequence[Text]]


@dataclass
class Grids:
    grids: Sequence[Grid]


@dataclass
class Checklist:
    rows: Sequence[tuple[bool | None, Text, str, Text]]  # passed if known, title, points, detail


@dataclass
class Folded:
    title: Text
    blocks: Sequence["Block"]
    is_optional: bool = False  # plain text, which cannot fold it, leaves it out


Block = Heading | Paragraph | Code | Listing | Terms | Grids | Checklist | Folded


def label_of(grid: Grid) -> Text:
    """Return its caption. A single word is the name of an argument, in any language."""
    return translated(grid.label) if " " in str(grid.label) else grid.label


def padded_rows(grid: Grid) -> list[list[tuple[tuple[int, int] | None, str]]]:
    """Return each cell with its place in the array, which the padding has none of."""
    (above, below), (left, right) = grid.padding
    height, width = len(grid.rows), len(grid.rows[0]) if grid.rows else 0
    return [
        [
            ((i, j), grid.rows[i][j]) if 0 <= i < height and 0 <= j < width else (None, "0")
            for j in range(-left, width + right)
        ]
        for i in range(-above, height + below)
    ]


def marks_in(grids: Sequence[Grid]) -> list[str]:
    """Return those that need a key. In results they only point to the entry that is discussed."""
    if any(grid.wrong for grid in grids):
        return []
    found = {
        "used": any(grid.used for grid in grids),
        "read": any(grid.read for grid in grids),
        "padding": any(any(sum(grid.padding, ())) for grid in grids),
    }
    return [name for name, is_there in found.items() if is_there]
