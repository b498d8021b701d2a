"""`index.html`: the instructor's view of a whole class, in one file that works offline."""

import base64
import hashlib
import os
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from convgrader.records import Advice
from convgrader.reports.summary import Row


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


@dataclass(frozen=True)
class Band:
    lowest: int  # per cent of the maximum
    count: int


@dataclass
class PassRates:
    """One exercise, among the submissions in which it could be judged."""

    name: str
    judged: int = 0
    correct: int = 0
    not_attempted: int = 0
    titles: dict[str, str] = field(default_factory=dict)  # by criterion
    passed: Counter[str] = field(default_factory=Counter)


@dataclass
class MistakeGroup:
    mistake: Advice
    exercises: set[str] = field(default_factory=set)
    rows: list[Row] = field(default_factory=list)


@dataclass
class AlikeGroup:
    exercise: str
    observations: Counter[str] = field(default_factory=Counter)
    rows: list[Row] = field(default_factory=list)

    @property
    def shared_observations(self) -> list[str]:
        return [text for text, count in self.observations.items() if count >= len(self.rows)]


def score_bands(rows: Sequence[Row]) -> list[Band]:
    """Ten bands of ten per cent, and one for full marks."""
    tenths = Counter(
        int(round(10 * row.score / row.max_score, 6)) for row in rows if row.score is not None
    )
    return [Band(10 * tenth, tenths[tenth]) for tenth in range(11)]


def pass_rates(rows: Sequence[Row]) -> list[PassRates]:
    """An unreadable file or a fault of the grader says nothing about what a student can do."""
    by_name: dict[str, PassRates] = {}
    for row in rows:
        for exercise in row.exercises:
            rates = by_name.setdefault(exercise.name, PassRates(exercise.name))
            if row.problem or exercise.score is None:
                continue
            rates.judged += 1
            rates.correct += exercise.status == "correct"
            rates.not_attempted += exercise.status == "not-attempted"
            for criterion in exercise.criteria:
                rates.titles[criterion.name] = criterion.title
                rates.passed[criterion.name] += criterion.status == "correct"
    return [rates for rates in by_name.values() if rates.judged]


def mistake_groups(rows: Sequence[Row]) -> list[MistakeGroup]:
    """Commonest first. A student who repeats a mistake in several exercises counts once."""
    groups: dict[Advice, MistakeGroup] = {}
    for row in rows:
        places = defaultdict(list)
        for exercise in row.exercises:
            for mistake in exercise.advice:
                places[mistake].append(exercise.name)
        for mistake, exercises in places.items():
            group = groups.setdefault(mistake, MistakeGroup(mistake))
            group.exercises.update(exercises)
            group.rows.append(row)
    return sorted(groups.values(), key=lambda group: (-len(group.rows), group.mistake.id))


def alike_groups(rows: Sequence[Row]) -> list[AlikeGroup]:
    """Two or more students whose unnamed failures behave alike, largest group first."""
    groups: dict[tuple[str, str], AlikeGroup] = {}
    for row in rows:
        for exercise in row.exercises:
            if exercise.behaviour:
                key = exercise.name, exercise.behaviour
                group = groups.setdefault(key, AlikeGroup(exercise.name))
                group.observations.update(exercise.observations)
                group.rows.append(row)
    shared = [group for group in groups.values() if len(group.rows) > 1]
    return sorted(shared, key=lambda group: -len(group.rows))


def needing_a_look(rows: Sequence[Row]) -> list[Row]:
    """The grader's own faults first, then unreadable files, then flags."""
    marked = [row for row in rows if row.fault or row.problem or row.flags]
    return sorted(marked, key=lambda row: (not row.fault, not row.problem))
