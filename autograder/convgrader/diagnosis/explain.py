"""One exercise's judged criteria become its result: named mistakes, evidence and notes."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from ..judging.best_run import JudgedRun
from ..judging.credit import Judgement
from ..judging.scoring import status_of, total
from ..loading.obstacles import syntax_error, version_flag
from ..reading.statements import Statement
from ..records import Case, Criterion, CriterionResult, ExerciseResult, Outcome, Status, Suite
from ..running.child.numpy_aliases import ALIASES
from ..running.run import Run
from ..running.runner import Runner
from ..wording import joined, printable, say
from .failures import explain_failures
from .findings import named_by
from .loops import loop_notes
from .no_result import failed_statements, left_out, why_no_result
from .observation import seen
from .read_back import Caller

_MOST_NOTES = 8
_MOST_LINES = 80
_LONGEST_LINE = 160
_TIME_FOR_FURTHER_CALLS = 1 / 2  # of an exercise's limit
_DOCSTRING = re.compile(r"""\A([^'"]*:\s*\n)[ \t]*r?((\"\"\"|''').*?\3)""", re.DOTALL)
_NUMPY_1_ERRORS = {
    r"only (0-dimensional|length-1) arrays can be converted": "numpy-1.no-scalar",
    r"was removed (from the ndarray class )?in (the )?NumPy 2"
    r"|'numpy.ndarray' object has no attribute '(itemset|ptp|newbyteorder|tostring)'": (
        "numpy-1.removed-name"
    ),
}


@dataclass
class Verdict:
    result: ExerciseResult
    flags: list[str] = field(default_factory=list)  # for staff
    doubts: list[str] = field(default_factory=list)  # why its score may be unfair
    shared_notes: list[str] = field(default_factory=list)  # on statements that others may need
    aliases: set[str] = field(default_factory=set)
    has_slips: bool = False  # a known mistake was recognised in its results
    is_right: bool = False  # in its results, though it may have lost points for loops

    def note(self, *notes: str) -> None:
        self.result = replace(self.result, notes=(*self.result.notes, *map(printable, notes)))


def explain(runner: Runner, judged: JudgedRun, criteria: Sequence[CriterionResult]) -> Verdict:
    run, program, name = judged.run, runner.program, judged.suite.name
    source = _numbered_lines(run.plan.definition) if run.plan.definition else ()
    if judged.has_result:
        text = "\n".join(line for _, line in source) if len(source) < _MOST_LINES else ""
        verdict = explain_trials(judged.judgement, criteria, _FurtherCalls(runner, run), text)
    else:
        status, note, flag = why_no_result(runner, judged)
        verdict = Verdict(unscored(name, judged.suite.criteria, status), [flag] if flag else [])
        verdict.note(note)
        obstacle = program.answers[name].obstacle
        if obstacle and obstacle.doubt:
            verdict.doubts.append(obstacle.doubt)
        is_unparsed = bool(obstacle) and status == "crashed"
        verdict.result = replace(verdict.result, has_syntax_error=is_unparsed)
        is_written = not (judged.is_undefined or obstacle)
        if status in ("wrong", "crashed") and is_written:
            verdict.result = _without_a_result(verdict.result, judged)
    if verdict.result.status not in ("correct", "not-attempted"):
        verdict.result = replace(verdict.result, source=source)
        if others := [each for each in runner.rules.driver(name).uses if each != name]:
            verdict.note(say("tried-together", name, joined(others)))
    written = run.plan.definition or program.answers[name].obstacle
    skeletons = (each.at for each in run.plan.needed if name in each.outline.defines)
    place = written.at if written else next(skeletons, None)
    verdict.result = replace(verdict.result, definition=place, output=str(run.output))
    verdict.aliases, verdict.is_right = run.aliases, judged.is_right
    if verdict.result.status != "correct":
        verdict.shared_notes += failed_statements(program, judged)
        for each in left_out(program, run):
            verdict.shared_notes.append(say("left-out", syntax_error(each)))
            verdict.doubts += filter(None, [version_flag(each)])
    return verdict


def _without_a_result(result: ExerciseResult, judged: JudgedRun) -> ExerciseResult:
    finding = seen("seen.unfinished" if judged.run.outcomes[0].errors else "seen.none")
    result = _naming(result, named_by(judged.suite, [finding, seen("plainest")], ()), judged.suite)
    return replace(result, instruction="".join(each.instruction for each in result.advice))


def _naming(result: ExerciseResult, names: Sequence[str], suite: Suite) -> ExerciseResult:
    return replace(result, mistakes=tuple(names), advice=tuple(suite.advice[n] for n in names))


def explain_trials(
    judgement: Judgement, criteria: Sequence[CriterionResult], call: Caller, source: str = ""
) -> Verdict:
    suite, trials = judgement.suite, judgement.trials
    verdict = Verdict(_result(suite.name, criteria, "correct"))
    if all(criterion.status == "correct" for criterion in criteria):
        return verdict
    status = status_of(trials) if any(trial.failed for trial in trials) else "wrong"
    verdict.result = replace(verdict.result, status=status)
    with _unless_it_fails(verdict):
        # The names stand even if the rest fails.
        verdict.result = _naming(verdict.result, judgement.diagnosis.mistakes, suite)
        verdict.has_slips = bool(verdict.result.mistakes)
        verdict.result = explain_failures(verdict.result, judgement.diagnosis, call, source)
    if notes := list(loop_notes(judgement)):
        verdict.note(*notes)
        if not any(trial.failed or trial.outcome.changed for trial in trials):
            verdict.result = replace(verdict.result, instruction=say("loops.fix", suite.name))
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


class _FurtherCalls:
    """Calls of the answer that never count: on smaller cases, and to read back its sum."""

    def __init__(self, runner: Runner, run: Run) -> None:
        self._runner, self._run, self._share = runner, run, _TIME_FOR_FURTHER_CALLS

    def __call__(self, arguments: Sequence[tuple[Any, ...]]) -> Sequence[Outcome]:
        run, cases = self._run, [Case("", each, Outcome()) for each in arguments]
        if not cases or not run.plan.definition or self._share <= 0:
            return [Outcome("skipped") for _ in cases]
        is_reusable = False  # after an error of ours, replies may be left waiting in the pipe
        try:
            again = self._runner.run(run.exercise, run.plan, cases, run.callees, self._share)
            is_reusable = run.plan.breadth == "needed"
        finally:
            if not is_reusable:
                self._runner.restart()
        self._share -= again.time_used
        return again.outcomes


def _numbered_lines(definition: Statement) -> tuple[tuple[int, str], ...]:
    """Without the docstring, which is the handout's, and without empty lines."""
    text = _DOCSTRING.sub(lambda found: found[1] + "\n" * found[2].count("\n"), definition.text, 1)
    lines = enumerate(text.split("\n"), definition.outline.first)
    kept = [(number, printable(line[:_LONGEST_LINE].rstrip())) for number, line in lines]
    return tuple(each for each in kept if each[1])[:_MOST_LINES]
