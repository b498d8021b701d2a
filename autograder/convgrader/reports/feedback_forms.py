"""A student's feedback in the forms that an LMS returns: a comment, or a file of a given kind."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import textwrap
from collections.abc import Iterable, Iterator

from convgrader.feedback import markup, text
from convgrader.feedback.blocks import Block, Code, Heading, Paragraph
from convgrader.files import zipped
from convgrader.records import Advice
from convgrader.reports.marks import marked_exercise_blocks, question_and_quiz_blocks
from convgrader.reports.student_language import in_the_students_language
from convgrader.reports.student_report import feedback_blocks, identity_of, opening_blocks
from convgrader.reports.summary import outline_of_exercise
from convgrader.result import Result
from convgrader.wording import points, printable, say, translated

_LONGEST_COMMENT = 8000
_LONGEST_PARAGRAPH = 1500
_PAGE = "feedback.html"


@in_the_students_language
def feedback_paragraphs(result: Result) -> list[str]:
    """Return the feedback as plain paragraphs. If it is too long, the cases are left out."""
    score = say("page-title", points(result.score, result.max_score))
    paragraphs = [score, *_paragraphs(feedback_blocks(result, pictures=0))]
    if sum(map(len, paragraphs)) > _LONGEST_COMMENT:
        paragraphs = [score, *_paragraphs(_without_cases(result))]
    return [" ".join(printable(each).split()) for each in paragraphs]


def _without_cases(result: Result) -> Iterator[Block]:
    yield from opening_blocks(result)
    explained: dict[Advice, str] = {}
    for exercise in map(outline_of_exercise, result.exercises):
        yield from marked_exercise_blocks(result, exercise, explained)
    yield from question_and_quiz_blocks(result)


def _paragraphs(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading():
                yield text.render([block])
            case Paragraph(tone=tone) if tone != "quiet":
                yield str(block)
            case Code(code):
                yield textwrap.shorten(code, _LONGEST_PARAGRAPH)


@in_the_students_language
def feedback_file(result: Result, name: str, page: bytes) -> bytes | None:
    """Return the feedback as a file of the kind that `name` has, or None for one such as PDF."""
    match name.lower().split(".")[1:]:
        case [*_, "ipynb"] | [*_, "ipynb", "json"]:
            return _notebook(result)
        case [*_, "py"]:
            return "".join(f"# {line}".rstrip() + "\n" for line in _lines(result)).encode()
        case [*_, "txt" | "md"]:
            return "".join(f"    {line}".rstrip() + "\n" for line in _lines(result)).encode()
        case [*_, "html" | "htm"]:
            return page
        case [*_, "zip"]:
            return zipped({_PAGE: page})
        case [*_, "tar"]:
            return _tar(page)
        case [*_, "tgz"] | [*_, "tar", "gz"]:
            return gzip.compress(_tar(page), mtime=0)
        case [*_, "tbz2" | "tbz"] | [*_, "tar", "bz2"]:
            return bz2.compress(_tar(page))
        case [*_, "txz"] | [*_, "tar", "xz"]:
            return lzma.compress(_tar(page))
    return None


def _opening(result: Result) -> list[Block]:
    score = points(result.score, result.max_score)
    return [Heading(translated(result.title), score, identity_of(result), None)]


def _lines(result: Result) -> list[str]:
    # The first two are fixed, since Python would obey a `coding:` in them.
    feedback = text.render([*_opening(result), *feedback_blocks(result)])
    return [say("returned-file"), "", *map(printable, feedback.split("\n"))]


def _notebook(result: Result) -> bytes:
    """Return a notebook with the feedback as a cell's output, which is never read as Markdown."""
    blocks = [*_opening(result), *feedback_blocks(result)]
    data = {"text/html": markup.fragment(blocks), "text/plain": text.render(blocks)}
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": f"# {say('returned-file')}\n# {say('returned-notebook')}",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": data}],
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"cells": [cell]}, indent=1).encode()


def _tar(page: bytes) -> bytes:
    packed, member = io.BytesIO(), tarfile.TarInfo(_PAGE)
    member.size = len(page)
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(member, io.BytesIO(page))
    return packed.getvalue()
