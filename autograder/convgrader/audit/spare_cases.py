"""Finding the cases that decide nothing which smaller cases of their criterion do not."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from convgrader.audit import Check, Finding
from convgrader.audit.mistakes import trials_of_variant
from convgrader.audit.mutants import mix_ups, mutants
from convgrader.audit.mutation import runner_for, trials_by
from convgrader.authoring import Shapes
from convgrader.course.task import Task
from convgrader.grading.grader import SubmissionGrader
from convgrader.judging.scoring import Trial
from convgrader.records import Case
from convgrader.wording import say

Loss = tuple[int, int]
"""A wrong solution, by its number, and a part of its result that is wrong."""


def check_spare_cases(grader: SubmissionGrader) -> Iterator[Check]:
    """Yield for each exercise a check that lists the fixed shapes which it could do without."""
    for task in grader.assignment.tasks.values():
        if not (cases := _fixed_shapes(task)):
            continue
        losses: dict[Case, set[Loss]] = defaultdict(set)
        for number, trials in enumerate(_wrong_runs(grader, task)):
            for trial in trials:
                wrong_parts = [part for part, each in enumerate(trial.mismatches) if each]
                losses[trial.case].update((number, part) for part in wrong_parts)
        spare = spare_cases(cases, losses)
        caught = {number for each in losses.values() for number, _ in each}
        claim = say("cases-needed", task.name, len(cases) - len(spare), len(cases), len(caught))
        findings = [
            Finding(say("spare-case", each.criterion, each.shape), say("mend-spare"))
            for each in spare
        ]
        yield Check(claim, findings, binding=False)


def spare_cases(cases: Sequence[Case], losses: Mapping[Case, set[Loss]]) -> list[Case]:
    """Return cases that can all go, while each criterion still finds each of its losses."""
    kept = list(cases)
    # Of two that are equally large, the one that is listed first stays.
    for case in sorted(cases, key=lambda each: each.size)[::-1]:
        others = [each for each in kept if each.criterion == case.criterion and each is not case]
        if others and losses[case] <= set().union(*(losses[each] for each in others)):
            kept.remove(case)
    return [each for each in cases if each not in kept]


def _fixed_shapes(task: Task) -> list[Case]:
    kinds, cases = task.exercise.criteria, task.sample_suite.cases
    return [each for each in cases if isinstance(kinds[each.criterion], Shapes) and not each.drawn]


def _wrong_runs(grader: SubmissionGrader, task: Task) -> Iterator[list[Trial]]:
    """Yield what each known mistake does, and each mutant of the reference or of a sample."""
    suite, hidden = task.sample_suite, grader.assignment.hidden
    for variant in range(len(task.oracle.labels)):
        yield trials_of_variant(task, variant, suite)
    for path in [hidden / "reference.py", *sorted(grader.assignment.samples.glob("*.py"))]:
        source = path.read_text("utf-8-sig")
        for mutant in [*mutants(source, task.name), *mix_ups(source, task.name)]:
            with runner_for(grader, mutant.source) as runner:
                trials = trials_by(runner, suite)
            yield trials
