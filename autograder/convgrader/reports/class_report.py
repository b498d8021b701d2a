"""`index.html`: the instructor's view of a whole class, in one file that works offline."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from convgrader.explained import ExerciseResult
from convgrader.records import Advice, Status
from convgrader.reports.concerns import concerns_of, needing_a_look
from convgrader.reports.held import held_grades
from convgrader.reports.quiz_gaps import HIGH, LOW, marked_quizzes, quiz_gaps
from convgrader.reports.score_spread import score_spreads
from convgrader.reports.search import hidden_words, state_words, states_of
from convgrader.reports.similar import Likeness, SideBySide
from convgrader.reports.staff_page import staff_page
from convgrader.reports.summary import Row, one_for_each_work

Key = TypeVar("Key")


def class_report(
    rows: Sequence[Row],
    similar: Sequence[SideBySide] = (),
    listed: Sequence[Likeness] = (),
    crowds: Sequence[Sequence[Row]] = (),
    absent: Sequence[str] = (),
) -> str:
    """Return the page.

    `similar` are the first of the `listed` likenesses. Each of `crowds` has the same code.
    `absent` are the students from whom no work was found.
    """
    works = one_for_each_work(rows)
    quizzes = marked_quizzes(rows)
    return staff_page(
        "class_report.html",
        rows=rows,
        works=works,
        similar=similar,
        listed=len(listed),
        like_outside={row.folder for each in listed if each.outside for row in each.students},
        crowds=crowds,
        absent=absent,
        exercises=list(dict.fromkeys(each.name for row in rows for each in row.exercises)),
        spreads=score_spreads(rows),
        pass_rates=pass_rates(works),
        mistakes=mistake_groups(works),
        alike=alike_groups(works),
        quizzes=quizzes,
        gaps=quiz_gaps(quizzes),
        high=HIGH,
        low=LOW,
        held=held_grades(rows),
        to_look_at=needing_a_look(rows),
        shared_ids={each for each, n in Counter(row.student for row in rows).items() if n > 1},
        concerns_of=concerns_of,
        state_words=state_words(),
        states_of=states_of,
        hidden_words=hidden_words,
    )


def pass_rates(rows: Sequence[Row]) -> Iterator[tuple[str, Counter[Status], list[Any]]]:
    """Yield, for each exercise, how many have each status and how many pass each criterion."""
    # An unreadable file or a fault of the grader says nothing about what a student can do.
    judged = _grouped(rows, lambda each: [each.name] if each.score is not None else [])
    for name, pairs in judged.items():
        results, passed = [each for row, each in pairs if not row.problem], Counter[str]()
        criteria = [criterion for each in results for criterion in each.criteria]
        passed.update(each.name for each in criteria if each.status == "correct")
        titles = {each.name: each.title for each in criteria}
        if results:
            yield name, Counter(e.status for e in results), [(titles[k], passed[k]) for k in titles]


class MistakeGroup(NamedTuple):
    mistake: Advice
    exercises: set[str]
    members: list[Row]


def mistake_groups(rows: Sequence[Row]) -> list[MistakeGroup]:
    """Commonest first. A student who repeats a mistake in several exercises counts once."""
    groups = [
        MistakeGroup(
            pairs[0][1].advice[pairs[0][1].mistakes.index(mistake)],
            {each.name for _, each in pairs},
            list({id(row): row for row, _ in pairs}.values()),
        )
        for mistake, pairs in _grouped(rows, lambda each: each.mistakes).items()
    ]
    return sorted(groups, key=lambda group: (-len(group.members), group.mistake.id))


class AlikeGroup(NamedTuple):
    exercise: str
    words: str  # what the first member's function does
    formula: str
    members: list[Row]


def alike_groups(rows: Sequence[Row]) -> list[AlikeGroup]:
    """Two or more students whose wrong functions compute the same, largest group first."""
    found = _grouped(rows, lambda each: [(each.name, each.behaviour)] if each.behaviour else [])
    groups = [
        AlikeGroup(name, *pairs[0][0].behaviours[name], [row for row, _ in pairs])
        for (name, _), pairs in found.items()
        if len(pairs) > 1
    ]
    return sorted(groups, key=lambda group: -len(group.members))


def _grouped(
    rows: Sequence[Row], keys_of: Callable[[ExerciseResult], Iterable[Key]]
) -> dict[Key, list[tuple[Row, ExerciseResult]]]:
    groups = defaultdict(list)
    for row in rows:
        for exercise in row.exercises:
            for key in keys_of(exercise):
                groups[key].append((row, exercise))
    return groups
