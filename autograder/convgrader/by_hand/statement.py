"""A problem and its numbers as blocks, for a notebook, a terminal or a sheet of paper."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from ..diagnosis.axes import Axes
from ..diagnosis.pictures import Picture
from ..explained import Grid
from ..feedback.blocks import Block, Grids, Paragraph
from ..records import Index
from ..wording import Message, Text, message, translated
from .problem import DECIMALS, HandProblem, Numbers, WorkedEntry


def statement(problem: HandProblem, worked: WorkedEntry | None = None) -> list[Block]:
    """Return what to do and the inputs. The entries that `worked` reads are framed."""
    blocks: list[Block] = [Paragraph(translated(problem.task), tone="task")]
    if facts := tuple(_facts(problem)):
        blocks.append(Paragraph(facts))
    if grids := list(_input_grids(problem, worked)):
        blocks.append(Grids(grids))
    return [*blocks, Paragraph(message(f"hand.ask.{problem.written.ndim}", problem.asked))]


def _facts(problem: HandProblem) -> Iterator[Message]:
    """Yield the arguments that are no arrays, and each shape that its grids do not show."""
    settings = []
    for name, value in problem.arguments.items():
        if not isinstance(value, np.ndarray):
            settings.append(message("hand.setting", name, repr(value)))
        elif value.ndim > 2:
            yield message("size", name, str(value.shape))
    if settings:
        yield message("hand.settings", settings)


def _input_grids(problem: HandProblem, worked: WorkedEntry | None) -> Iterator[Grid]:
    for name, axes in problem.axes.items():
        picture = Picture(name, problem.arguments[name], Axes(axes))
        if worked:
            picture.used = worked.used.get(name, ())
            picture.padding = problem.padding.get(name, picture.padding)
        for number, grid in enumerate(picture.grids()):
            yield replace(grid, is_beside=number > 0)


def answer_grid(label: Text, numbers: Numbers, wrong: Collection[Index] = ()) -> Grid:
    """Return an answer of up to two axes as a grid, with a cross in each `wrong` entry."""
    rows = np.atleast_2d(numbers.squeeze()).tolist()
    cells = [(0, 0, *index) for index in wrong]
    return Grid(
        label,
        rows=tuple(tuple(map(as_written, row)) for row in rows),
        wrong=tuple((cell[-2], cell[-1]) for cell in cells),
    )


def as_written(value: float) -> str:
    """Return a number as a person writes it, or a question mark for one that is missing."""
    return "?" if np.isnan(value) else f"{round(value, DECIMALS) + 0.0:.12g}"
