"""A job summary and annotations for GitHub Actions."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from convgrader.intake.submission import Submission
from convgrader.kit import text
from convgrader.kit.document import headline, points, printable
from convgrader.kit.findings import ExerciseResult
from convgrader.reports.feedback import feedback_blocks
from convgrader.reports.summary import Row
from convgrader.reports.terminal import what_stands_out, without_commands
from convgrader.result import Result

SUMMARY_LIMIT = 1_048_576  # bytes; a larger summary is dropped whole
MOST_ANNOTATIONS = 10  # of one kind in one step
_CUT = "\n\nThe rest is left out to fit the size limit. See the class report.\n"


def job_summary(rows: Sequence[Row], results: Iterable[Result], already: int = 0) -> str:
    """`already` is the size of what the summary's file holds."""
    head = f"\n## {_plain(rows[0].title)}\n\n| Student | Score | What stands out |\n|:--|--:|:--|\n"
    lines = (
        f"| {_code(row.student)} | {points(row.score, row.max_score)} "
        f"| {_code(what_stands_out(row))} |\n"
        for row in rows
    )
    details = (_details(result, opened=len(rows) == 1) for result in results)
    kept: list[str] = []
    room = SUMMARY_LIMIT - already - len(_CUT)
    for piece in itertools.chain([head], lines, details):
        room -= len(piece.encode())
        if room < 0:
            kept.append(_CUT if kept else "")
            break
        kept.append(piece)
    return "".join(kept)


def _plain(words: str) -> str:
    """Numeric references are text to both Markdown and HTML."""
    return re.sub(r"[^\w ,.-]|_", lambda found: f"&#{ord(found[0])};", printable(words))


def _code(words: str) -> str:
    # Outside <code>, GitHub would still turn addresses and @names into links.
    return f"<code>{_plain(words)}</code>" if words else ""


def _details(result: Result, opened: bool) -> str:
    report = without_commands(text.render(feedback_blocks(result, pictures=1)))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", report))])
    title = f"{_code(result.student)}: {points(result.score, result.max_score)}"
    return (
        f"\n<details{' open' * opened}><summary>{title}</summary>\n\n"
        f"{fence}text\n{report}\n{fence}\n\n</details>\n"
    )


def annotations(graded: Iterable[tuple[Submission, Result]]) -> Iterator[str]:
    """Workflow commands, one for each exercise that lost points, as many as GitHub shows."""
    lines = (line for submission, result in graded for line in _annotate(submission, result))
    return itertools.islice(lines, MOST_ANNOTATIONS)


def _annotate(submission: Submission, result: Result) -> Iterator[str]:
    if cause := result.fault or result.problem:
        yield _command({"title": f"{result.student}: not graded"}, cause)
        return
    for exercise in result.exercises:
        if exercise.status != "correct":
            title = f"{exercise.name}: {points(exercise.score, exercise.max_score)}"
            place, where = _place(submission, result, exercise)
            advice = [f"{each.explanation} {each.hint}" for each in exercise.advice[:1]]
            message = "\n".join([*where, headline(exercise), *advice])
            yield _command({**place, "title": title}, message)


def _place(
    submission: Submission, result: Result, exercise: ExerciseResult
) -> tuple[dict[str, str], list[str]]:
    """The file and line to annotate; and in words, a place that GitHub cannot point to."""
    path, frame = submission.parts[0].path, exercise.definition
    path = path / result.file if path.is_dir() else path
    for each in exercise.criteria:
        if each.name == exercise.lead and each.evidence and each.evidence.traceback:
            frame = each.evidence.traceback[-1]
    place = {"file": Path(os.path.relpath(path)).as_posix()}
    if frame and frame.place == path.name:
        return place | {"line": str(frame.line)}, []
    return place, [f"{frame.place}, line {frame.line}"] if frame else []


def _command(properties: dict[str, str], message: str) -> str:
    def escaped(value: str, special: str) -> str:
        value = without_commands(printable(value[:2000]))
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", value)

    listed = ",".join(f"{key}={escaped(value, ':,')}" for key, value in properties.items())
    return f"::error {listed}::{escaped(message, '')}"
