"""One exercise's judged criteria become its result: named mistakes, cases, code and notes."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ..explained import CriterionResult, ExerciseResult, MarkedLine
from ..judging.best_run import JudgedRun
from ..judging.credit import Judgement
from ..judging.scoring import status_of, total
from ..loading.obstacles import syntax_error, unrun_magic
from ..reading.syntax import without_prose
from ..records import Criterion, Status
from ..running.child.numpy_aliases import ALIASES
from ..running.runner import Runner
from ..wording import Text, message
from ..wording.tensors import speaking_of_tensors
from .behaviour import behaviour_of
from .further_calls import FurtherCalls
from .inquiry import ExaminedCause, examine, has_a_name_that_earns, shows_right_work
from .listing import numbered_lines, traced
from .loops import loop_notes
from .no_result import failed_statements, left_out, why_no_result
from .older_numpy import older_numpy_note
from .read_back import Caller
from .showing import RunOn, with_causes

_MOST_NOTES = 8
_FEWEST_WORDS = 30  # names and numbers; the shortest solution with a loop has about as many
LOW_SCORE = 1 / 3
"""A real attempt that has shown less than this share of an exercise is listed for a marker."""


@dataclass
class Verdict:
    """One exercise's result, with what the grader needs to know beside it."""

    result: ExerciseResult
    flags: list[Text] = field(default_factory=list)  # for staff
    doubts: list[Text] = field(default_factory=list)  # why its score may be unfair
    shared_notes: list[Text] = field(default_factory=list)  # on statements that others may need
    aliases: set[str] = field(default_factory=set)
    has_slips: bool = False  # a known mistake was recognised in its results
    is_right: bool = False  # in its results, though it may have lost points for loops

    def note(self, *notes: Text) -> None:
        self.result = replace(self.result, notes=(*self.result.notes, *notes))


class Inquiry:
    """Looks into one answer's failures.

    Call `name_mistakes` before the answer is judged, since a named mistake can earn points.
    """

    def __init__(self, runner: Runner, judged: JudgedRun, right: Collection[str]) -> None:
        """`right` are the other exercises that are known to be right."""
        self._runner, self._judged, self._right = runner, judged, right
        self._calls = FurtherCalls(runner, judged.run, right)
        self._examined: list[ExaminedCause] = []
        self._failure: Exception | None = None

    def name_mistakes(self) -> None:
        """Find the causes of the failures, and grant the share that a named mistake keeps."""
        judged, suite = self._judged, self._judged.suite
        if judged.is_right or not (judged.has_result or self._is_written_and_runs):
            return
        try:
            self._examined = examine(judged.judgement, self._calls)
        except Exception as error:  # what the criteria give is known, so this must not void it
            self._failure = error
            return
        is_named = has_a_name_that_earns(suite, judged.judgement.diagnosis, self._examined)
        if not (is_named and self._is_under_the_named_share and self._is_its_own_real_work):
            return
        # An error hides all that the rest would do, so there must at least be such a rest.
        if shows_right_work(self._examined) or self._is_written_out:
            judged.judgement.grant_named_share()

    @property
    def _maximum(self) -> float:
        return sum(each.points for each in self._judged.suite.criteria)

    @property
    def _is_under_the_named_share(self) -> bool:
        judged = self._judged
        return (
            judged.score < judged.suite.named_share * self._maximum
            and not judged.judgement.slip_share
        )

    @cached_property
    def _is_attempt(self) -> bool:
        return self._runner.is_attempt(self._judged.suite)

    @property
    def _is_written_and_runs(self) -> bool:
        judged, run = self._judged, self._judged.run
        if (
            judged.is_undefined
            or run.forbidden
            or self._runner.program.answers[run.exercise].obstacle
        ):
            return False
        return run.plan.definition not in run.failures and self._is_attempt

    @property
    def _is_written_out(self) -> bool:
        """False if the exercise works on arrays and the answer is far too short to do it."""
        texts = [each.text for each in self._judged.run.plan.own_statements()]
        words = re.findall(r"\w+", without_prose("\n".join(texts)))
        return len(words) >= _FEWEST_WORDS or not any(
            case.size for case in self._judged.suite.cases
        )

    @property
    def _is_its_own_real_work(self) -> bool:
        """False for a placeholder, and where the mistake may lie in an exercise that it calls."""
        run = self._judged.run
        called = run.plan.names_used.intersection(self._runner.rules.exercises) - {run.exercise}
        return called <= {*self._right, *run.callees} and self._is_attempt

    def explain(self, criteria: Sequence[CriterionResult]) -> Verdict:
        """Return the verdict: the judged criteria, with each cause's case, code and notes."""
        judged, run, program = self._judged, self._judged.run, self._runner.program
        has_share = judged.judgement.has_named_share
        if judged.has_result or self._examined:
            run_on = partial(traced, trace=self._calls.trace, program=program)
            if not (judged.has_result or has_share):
                criteria = judged.judgement.criteria
            verdict = explain_trials(
                judged.judgement, criteria, self._examined, self._calls, run_on
            )
        else:
            verdict = self._without_a_result()
        if self._failure:
            _note_failure(verdict, self._failure)
            if self._is_under_the_named_share:
                verdict.doubts.append(message("flag.unnamed", run.exercise))
        if verdict.result.status not in ("correct", "not-attempted"):
            self._add_context(verdict)
        written = run.plan.definition or program.answers[run.exercise].obstacle
        skeletons = (each.at for each in run.plan.needed if run.exercise in each.outline.defines)
        place = written.at if written else next(skeletons, None)
        verdict.result = replace(verdict.result, definition=place, output=str(run.output))
        verdict.aliases, verdict.is_right = run.aliases, judged.is_right
        if verdict.result.status != "correct":
            verdict.shared_notes += failed_statements(program, judged)
            for each in left_out(program, run):
                verdict.shared_notes.append(message("left-out", syntax_error(each)))
        if self._runner.rules.arrays == "torch":
            verdict.result = speaking_of_tensors(verdict.result)
        return verdict

    def _without_a_result(self) -> Verdict:
        suite = self._judged.suite
        status, note, flag = why_no_result(self._runner, self._judged)
        verdict = Verdict(unscored(suite.name, suite.criteria, status), [flag] if flag else [])
        verdict.note(note)
        if self._runner.program.answers[suite.name].obstacle:
            verdict.result = replace(verdict.result, has_syntax_error=status == "crashed")
        return verdict

    def _add_context(self, verdict: Verdict) -> None:
        """Add what bears on any answer that was begun and lost points."""
        judged, result, definition = self._judged, verdict.result, self._judged.run.plan.definition
        if definition and not any(each.run for each in result.causes[:1]):
            source = numbered_lines(definition, judged.run.plan.own_statements())
            result = replace(result, source=source)
        shown = judged.score_without_share if judged.judgement.has_named_share else result.score
        is_low = (shown or 0) < LOW_SCORE * result.max_score and result.status != "forbidden"
        verdict.result = replace(result, needs_a_marker=is_low and self._is_attempt)
        if magic := unrun_magic(result.name, self._runner.program.document):
            verdict.result = replace(verdict.result, instruction=magic)
            verdict.note(magic)
            verdict.flags.append(message("flag.magic", result.name))
        if others := [n for n in self._runner.rules.driver(result.name).uses if n != result.name]:
            verdict.note(message("tried-together", result.name, others))


def explain_trials(
    judgement: Judgement,
    criteria: Sequence[CriterionResult],
    examined: Sequence[ExaminedCause],
    call: Caller,
    run_on: RunOn,
) -> Verdict:
    """Return the verdict on an answer that ran, with its mistakes and their advice."""
    suite, trials = judgement.suite, judgement.trials
    verdict = Verdict(_result(suite.name, criteria, "correct"))
    if all(criterion.status == "correct" for criterion in criteria):
        return verdict
    has_failures = any(trial.failed for trial in trials)
    verdict.result = replace(verdict.result, status=status_of(trials) if has_failures else "wrong")
    with _unless_it_fails(verdict):
        names = [each.mistake for each in examined if each.mistake]
        mistakes = tuple(dict.fromkeys([*names, *judgement.diagnosis.mistakes]))
        advice = tuple(suite.advice[each] for each in mistakes)
        verdict.has_slips = bool(judgement.diagnosis.mistakes)
        verdict.result = replace(verdict.result, mistakes=mistakes, advice=advice)
        result = with_causes(verdict.result, judgement, examined, run_on)
        if result.causes and (first := result.causes[0].mistake):
            result = replace(result, instruction=suite.advice[first].instruction)
        verdict.result = replace(result, behaviour=behaviour_of(judgement.diagnosis, call))
    for note, line in loop_notes(judgement):
        verdict.note(note)
        if line and not verdict.result.causes:
            marked, instruction = MarkedLine(line.line, line.code, line.place), message("loops.fix")
            verdict.result = replace(verdict.result, trace=marked, instruction=instruction)
    if numpy_note := older_numpy_note(examined, verdict.result.causes):
        verdict.note(numpy_note)
        verdict.flags.append(message("flag.numpy-1", suite.name))
    return verdict


@contextmanager
def _unless_it_fails(verdict: Verdict) -> Iterator[None]:
    """Turn an error in the block into a note and a flag on the verdict."""
    try:
        yield
    except Exception as error:  # the score is known, so this must not void it
        _note_failure(verdict, error)


def _note_failure(verdict: Verdict, error: Exception) -> None:
    verdict.note(message("unexplained", type(error).__name__))
    verdict.flags.append(
        message("flag.unexplained", verdict.result.name, type(error).__name__, error)
    )


def unscored(name: str, criteria: Sequence[Criterion], status: Status) -> ExerciseResult:
    return _result(name, [CriterionResult.of(each, 0, status) for each in criteria], status)


def shared_notes(verdicts: Collection[Verdict]) -> list[Text]:
    """Return the notes that concern several exercises, each once."""
    notes = list(dict.fromkeys(note for verdict in verdicts for note in verdict.shared_notes))
    if (more := len(notes) - _MOST_NOTES) > 0:
        notes[_MOST_NOTES:] = [message("more-statements", more)]
    aliases = sorted({name for verdict in verdicts for name in verdict.aliases})
    return [*notes, *(message("alias", name, ALIASES[name]) for name in aliases)]


def _result(name: str, criteria: Sequence[CriterionResult], status: Status) -> ExerciseResult:
    score = None if status == "grader-fault" else total(criteria)
    maximum = round(sum(criterion.max_score for criterion in criteria), 4)
    return ExerciseResult(name, score, maximum, status, criteria=tuple(criteria))
