"""What a class's results add up to: where the scores lie and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from convgrader.reports.summary import Mistake, Row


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
    mistake: Mistake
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
    groups: dict[Mistake, MistakeGroup] = {}
    for row in rows:
        places = defaultdict(list)
        for exercise in row.exercises:
            for mistake in exercise.mistakes:
                places[mistake].append(exercise.name)
        for mistake, exercises in places.items():
            group = groups.setdefault(mistake, MistakeGroup(mistake))
            group.exercises.update(exercises)
            group.rows.append(row)
    return sorted(groups.values(), key=lambda group: (-len(group.rows), group.mistake))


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
