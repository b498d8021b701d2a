"""`index.html`: the instructor's view of a whole class, in one file that works offline."""

import base64
import hashlib
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from typing import Any, TypeVar
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from convgrader.records import Advice, ExerciseResult, Status
from convgrader.reports.summary import Row

Key = TypeVar("Key")


def class_report(rows: Sequence[Row]) -> str:
    environment = Environment(
        loader=PackageLoader("convgrader.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(points=_points, percent=_percent, feedback_url=_feedback_url)
    script = (files("convgrader.reports") / "templates" / "class_report.js").read_text("utf-8")
    scores = [row.score for row in rows if row.score is not None]
    page = environment.get_template("class_report.html").render(
        rows=rows,
        exercises=list(dict.fromkeys(each.name for row in rows for each in row.exercises)),
        median=statistics.median(scores) if scores else None,
        mean=round(statistics.fmean(scores), 1) if scores else None,
        bands=score_bands(rows),
        pass_rates=pass_rates(rows),
        mistakes=mistake_groups(rows),
        alike=alike_groups(rows),
        to_look_at=needing_a_look(rows),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # A file name that is not valid UTF-8 would make the whole page unwritable.
    return page.encode(errors="replace").decode()


def _points(score: float | None) -> str:
    return "\N{EN DASH}" if score is None else f"{round(score, 2):g}"


def _percent(part: int, whole: int) -> int:
    """Rounded, but 0 and 100 are kept for nobody and everybody."""
    rounded = round(100 * part / whole) if part else 0
    return rounded if part in (0, whole) else min(99, max(1, rounded))


def _feedback_url(row: Row) -> str:
    return f"./{quote(os.fsencode(row.folder))}/feedback.html"


def score_bands(rows: Sequence[Row]) -> list[int]:
    """How many lie in each of ten bands of ten per cent, and at full marks."""
    shares = [row.score / row.max_score for row in rows if row.score is not None]
    tenths = Counter(int(round(10 * share, 6)) for share in shares)
    return [tenths[tenth] for tenth in range(11)]


def pass_rates(rows: Sequence[Row]) -> Iterator[tuple[str, Counter[Status], list[Any]]]:
    """For each exercise, how many have each status, and how many pass each criterion."""
    # An unreadable file or a fault of the grader says nothing about what a student can do.
    judged = _grouped(rows, lambda each: [each.name] if each.score is not None else [])
    for name, pairs in judged.items():
        results, passed = [each for row, each in pairs if not row.problem], Counter[str]()
        criteria = [criterion for each in results for criterion in each.criteria]
        passed.update(each.name for each in criteria if each.status == "correct")
        titles = {each.name: each.title for each in criteria}
        if results:
            yield name, Counter(e.status for e in results), [(titles[k], passed[k]) for k in titles]


def mistake_groups(rows: Sequence[Row]) -> list[tuple[Advice, set[str], list[Row]]]:
    """Commonest first. A student who repeats a mistake in several exercises counts once."""
    groups = [
        (mistake, {each.name for _, each in pairs}, list({id(r): r for r, _ in pairs}.values()))
        for mistake, pairs in _grouped(rows, lambda each: each.advice).items()
    ]
    return sorted(groups, key=lambda group: (-len(group[2]), group[0].id))


def alike_groups(rows: Sequence[Row]) -> list[list[tuple[Row, ExerciseResult]]]:
    """Two or more students whose unnamed failures behave alike, largest group first."""
    groups = _grouped(rows, lambda each: [(each.name, each.behaviour)] if each.behaviour else [])
    return sorted((pairs for pairs in groups.values() if len(pairs) > 1), key=len, reverse=True)


def _grouped(
    rows: Sequence[Row], keys_of: Callable[[ExerciseResult], Iterable[Key]]
) -> dict[Key, list[tuple[Row, ExerciseResult]]]:
    groups = defaultdict(list)
    for row in rows:
        for exercise in row.exercises:
            for key in keys_of(exercise):
                groups[key].append((row, exercise))
    return groups


def needing_a_look(rows: Sequence[Row]) -> list[Row]:
    """The grader's own faults first, then unreadable files, then flags."""
    marked = [row for row in rows if row.fault or row.problem or row.flags]
    return sorted(marked, key=lambda row: (not row.fault, not row.problem))
