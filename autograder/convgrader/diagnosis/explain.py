"""One exercise's judged criteria become its result: named mistakes, evidence and notes."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from ..judging.best_run import JudgedRun
from ..judging.scoring import Trial, status_of, total, trials_of
from ..loading.obstacles import syntax_error, version_flag
from ..records import Case, Criterion, CriterionResult, ExerciseResult, Status, Suite
from ..running.child.numpy_aliases import ALIASES
from ..running.runner import Runner
from ..wording import printable, say
from .evidence import easiest, evidence_for
from .naming import diagnose
from .no_result import failed_statements, left_out, why_no_result
from .observations import Observation, observe

SimplerCases = Callable[[Case], Sequence[Case]]

_MOST_NOTES = 8
_SHRINKING_TIME = 1 / 5  # of an exercise's limit
_MUCH_SMALLER = 0.6
_NUMPY_1_ERRORS = {
    r"only (0-dimensional|length-1) arrays can be converted": "numpy-1.no-scalar",
    r"`np\.\w+` was removed": "numpy-1.removed-name",
}


@dataclass
class Verdict:
    result: ExerciseResult
    flags: list[str] = field(default_factory=list)  # for staff
    shared_notes: list[str] = field(default_factory=list)  # on statements that others may need
    aliases: set[str] = field(default_factory=set)

    def note(self, *notes: str) -> None:
        self.result = replace(self.result, notes=(*self.result.notes, *map(printable, notes)))


def explain(
    runner: Runner,
    judged: JudgedRun,
    criteria: Sequence[CriterionResult],
    simpler_cases: SimplerCases = lambda case: (),
) -> Verdict:
    run, program, name = judged.run, runner.program, judged.suite.name
    if judged.has_result:
        shrink = partial(_shrink, runner, judged, simpler_cases)
        verdict = explain_trials(judged.suite, judged.trials, criteria, shrink)
    else:
        status, note, flag = why_no_result(runner, judged)
        verdict = Verdict(unscored(name, judged.suite.criteria, status), [flag] if flag else [])
        verdict.note(note)
    written = run.plan.definition or program.answers[name].obstacle
    skeletons = (each.at for each in run.plan.needed if name in each.outline.defines)
    place = written.at if written else next(skeletons, None)
    verdict.result = replace(verdict.result, definition=place, output=str(run.output))
    verdict.aliases = run.aliases
    if verdict.result.status != "correct":
        verdict.shared_notes += failed_statements(program, judged)
        for each in left_out(program, run):
            verdict.shared_notes.append(say("left-out", syntax_error(each)))
            verdict.flags += filter(None, [version_flag(each)])
    return verdict


def explain_trials(
    suite: Suite,
    trials: Sequence[Trial],
    criteria: Sequence[CriterionResult],
    shrink: Callable[[], Sequence[Trial]] = list,
) -> Verdict:
    """`shrink` gives further trials, which may serve as evidence but never count."""
    verdict = Verdict(_result(suite.name, criteria, "correct"))
    if all(criterion.status == "correct" for criterion in criteria):
        return verdict
    status = status_of(trials) if any(trial.failed for trial in trials) else "wrong"
    verdict.result = replace(verdict.result, status=status)
    shrunk: Sequence[Trial] = ()
    with _unless_it_fails(verdict):
        shrunk = shrink()
    with _unless_it_fails(verdict):
        verdict.result = _diagnosed(verdict.result, suite, trials, shrunk)
    errors = "\n".join(trial.outcome.message for trial in trials if trial.failed)
    for key in [key for error, key in _NUMPY_1_ERRORS.items() if re.search(error, errors)][:1]:
        verdict.note(say(key))
        verdict.flags.append(say("flag.numpy-1", suite.name))
    return verdict


@contextmanager
def _unless_it_fails(verdict: Verdict) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the score is known, so this must not void it
        verdict.note(say("unexplained", kind := type(error).__name__))
        verdict.flags.append(say("flag.unexplained", verdict.result.name, kind, error))


def unscored(name: str, criteria: Sequence[Criterion], status: Status) -> ExerciseResult:
    return _result(name, [criterion.result(0, status) for criterion in criteria], status)


def shared_notes(verdicts: Collection[Verdict]) -> list[str]:
    """Each is said once."""
    notes = list(dict.fromkeys(note for verdict in verdicts for note in verdict.shared_notes))
    if (more := len(notes) - _MOST_NOTES) > 0:
        notes[_MOST_NOTES:] = [say("more-statements", more)]
    if aliases := sorted({name for verdict in verdicts for name in verdict.aliases}):
        advice = [say("alias", name, ALIASES[name]) for name in aliases]
        notes.append(" ".join([*advice, say("alias-accepted")]))
    return notes


def _result(name: str, criteria: Sequence[CriterionResult], status: Status) -> ExerciseResult:
    score = None if status == "grader-fault" else total(criteria)
    maximum = round(sum(criterion.max_score for criterion in criteria), 4)
    return ExerciseResult(name, score, maximum, status, criteria=tuple(criteria))


def _shrink(runner: Runner, judged: JudgedRun, simpler_cases: SimplerCases) -> list[Trial]:
    """For each criterion that only fails on awkward numbers, try cases with simple ones."""
    failures: dict[str, list[Trial]] = {}
    for trial in judged.trials:
        if trial.failed and trial.outcome.ending in ("returned", "raised") and trial.case.size:
            failures.setdefault(trial.case.criterion, []).append(trial)
    awkward = [case for group in failures.values() if not (case := easiest(group).case).simple]
    plan, cases = judged.run.plan, [each for case in awkward for each in simpler_cases(case)]
    if not cases or not plan.definition:
        return []
    is_reusable = False  # after an error of ours, replies may be left waiting in the pipe
    try:
        run = runner.run(judged.suite.name, plan, cases, judged.run.callees, _SHRINKING_TIME)
        is_reusable = plan.breadth == "needed"
    finally:
        if not is_reusable:
            runner.restart()
    trials = trials_of(judged.suite, cases, run.outcomes)
    return [trial for trial in trials if trial.outcome.ending != "skipped"]


def _diagnosed(
    result: ExerciseResult, suite: Suite, trials: Sequence[Trial], shrunk: Sequence[Trial]
) -> ExerciseResult:
    diagnosis, every = diagnose(suite, trials), [*trials, *shrunk]
    lost = [each.name for each in result.criteria if each.status != "correct"]
    seen = observe(suite, trials, diagnosis.unexplained) if diagnosis.unexplained else []
    return replace(
        result,
        criteria=tuple(
            replace(each, evidence=evidence_for(each.name, every)) if each.name in lost else each
            for each in result.criteria
        ),
        lead=_lead(diagnosis.telling) if diagnosis.telling else lost[0],
        mistakes=tuple(diagnosis.mistakes),
        advice=tuple(suite.advice[mistake] for mistake in diagnosis.mistakes),
        observations=tuple(map(str, seen)),
        behaviour=_behaviour(diagnosis.unexplained, seen) if diagnosis.unexplained else "",
    )


def _behaviour(unexplained: Sequence[Trial], seen: Sequence[Observation]) -> str:
    kinds = {
        (trial.case.criterion, part, mismatch.kind, *trial.outcome.errors[:1])
        for trial in unexplained
        for part, mismatch in enumerate(trial.mismatches)
        if mismatch and not trial.case.drawn and not trial.case.simple
    }
    return hashlib.sha256(repr((sorted(kinds), seen)).encode()).hexdigest()[:10]


def _lead(telling: Sequence[Trial]) -> str:
    """Criteria are listed plainest first, so leave the first only for a much smaller case."""
    random = [trial for trial in telling if not trial.case.example] or telling
    plainest = easiest([t for t in random if t.case.criterion == random[0].case.criterion]).case
    smallest = easiest(random).case
    return (smallest if smallest.size < _MUCH_SMALLER * plainest.size else plainest).criterion
