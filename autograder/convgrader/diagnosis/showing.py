"""Giving an exercise's result its causes, each with its case and the student's run on it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..explained import CriterionResult, ExerciseResult, MarkedLine, ShownCause
from ..judging.agreement import TrialPart
from ..judging.credit import Judgement
from ..judging.scoring import changed_arguments
from ..records import ARGUMENTS_UNCHANGED, MUTATES_INPUT
from ..running.tracing.remarks import Focus
from .causes import symptom
from .evidence import brief, pictured
from .exhibits import effort
from .inquiry import ExaminedCause
from .listing import Traced, focus_on

RunOn = Callable[[TrialPart, Focus], Traced]


def with_causes(
    result: ExerciseResult, judgement: Judgement, examined: Sequence[ExaminedCause], run_on: RunOn
) -> ExerciseResult:
    shown = list(_shown_causes(judgement, examined, run_on))
    causes = tuple(cause for cause, _ in shown)
    sums = [each.wrong.computed for each in examined if each.wrong]
    return replace(
        result,
        causes=causes,
        trace=next((marked for _, marked in shown if marked), None),
        criteria=tuple(_with_evidence(result.criteria, judgement, causes)),
        lead=causes[0].criterion if causes else "",
        computed=next(filter(None, sums), None),
    )


def _shown_causes(
    judgement: Judgement, examined: Sequence[ExaminedCause], run_on: RunOn
) -> Iterator[tuple[ShownCause, MarkedLine | None]]:
    def with_its_run(
        cause: ShownCause, sample: TrialPart, focus: Focus
    ) -> tuple[ShownCause, MarkedLine | None]:
        traced = run_on(sample, focus)
        evidence = replace(cause.evidence, variables=traced.moment)
        return replace(cause, evidence=evidence, run=traced.run), traced.marked

    for each in examined:
        sample = each.exhibit.sample
        focus = focus_on(sample, each.wrong.index if each.wrong else None)
        if any(trait.id in ("seen.part-order", "seen.tuple") for trait in each.traits):
            focus = focus._replace(kind="results")
        cause = ShownCause(sample.trial.case.criterion, pictured(each), each.mistake)
        yield with_its_run(cause, sample, focus)
    if changing := [trial for trial in judgement.trials if trial.outcome.changed]:
        trial = min(changing, key=lambda each: (each.case.drawn, effort(each.case)))
        sample, name = TrialPart(trial, 0), MUTATES_INPUT
        evidence = brief(sample, changed_arguments(trial.suite, trial.outcome))
        cause = ShownCause(
            ARGUMENTS_UNCHANGED,
            replace(evidence, traceback=()),
            name if name in judgement.diagnosis.mistakes else "",
        )
        yield with_its_run(cause, sample, Focus("changed"))


def _with_evidence(
    criteria: Sequence[CriterionResult], judgement: Judgement, causes: Sequence[ShownCause]
) -> Iterator[CriterionResult]:
    """Give each criterion that fails a case, for outputs that list the criteria one by one."""
    first_with: dict[frozenset[object], str] = {}
    for criterion in criteria:
        own = [trial for trial in judgement.trials if trial.case.criterion == criterion.name]
        every = [TrialPart(trial, part) for trial in own for part in range(len(trial.mismatches))]
        failed = [each for each in every if each.trial.mismatches[each.part]]
        failed = [each for each in failed if each.trial.outcome.ending != "skipped"]
        if failed:
            ways = frozenset(symptom(each)[0] for each in failed)
            first = first_with.setdefault(ways, criterion.name)
            sample = min(failed, key=lambda s: (not s.trial.outcome.errors, effort(s.trial.case)))
            same_as = "" if first == criterion.name else first
            criterion = replace(criterion, evidence=brief(sample), same_as=same_as)
        elif (
            criterion.name == ARGUMENTS_UNCHANGED
            and causes
            and causes[-1].criterion == criterion.name
        ):
            criterion = replace(criterion, evidence=causes[-1].evidence)
        yield criterion
