"""Which small automatic changes to a reference the cases fail to catch."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from convgrader.audit import Check, Finding
from convgrader.audit.mutants import Mutant, mutants
from convgrader.grading.grader import SubmissionGrader
from convgrader.judging.scoring import Trial, trials_of
from convgrader.reading.documents import Cell, Document
from convgrader.reading.files import Files
from convgrader.records import Case, Suite
from convgrader.running.runner import Runner
from convgrader.wording import say


def check_mutants(grader: SubmissionGrader, seeds: Sequence[int]) -> Check:
    """Return the check that the cases catch each mutant of the reference."""
    # Mutants run in the sandbox, as a changed constant can make a loop endless.
    path, tasks = grader.assignment.hidden / "reference.py", grader.assignment.tasks
    suites = [task.suite(seed) for seed in seeds for task in tasks.values()]
    source = path.read_text("utf-8-sig")
    with runner_for(grader, source) as runner:
        in_use = set(tasks).union(*(a.plans[0].names_used for a in runner.program.answers.values()))
    everyone = [mutant for name in sorted(in_use) for mutant in mutants(source, name)]
    everyone.sort(key=lambda mutant: mutant.line)
    findings = []
    for mutant in everyone:
        ordered = sorted(suites, key=lambda suite: suite.name != mutant.function)
        caught_by = _catching_case(grader, mutant, ordered)
        code = source.split("\n")[mutant.line - 1].strip()
        where = say("mutant", path.name, mutant.line, mutant.change, code)
        if caught_by is None:
            remedy = say("mend-survivor")
            findings.append(Finding(say("survivor", where), remedy))
        elif caught_by.drawn:
            remedy = say("mend-drawn", caught_by.shape, caught_by.criterion)
            findings.append(Finding(say("caught-by-chance", where), remedy))
    caught = len(everyone) - len(findings)
    return Check(say("mutants-caught", caught, len(everyone)), findings, binding=False)


@contextmanager
def runner_for(grader: SubmissionGrader, source: str) -> Iterator[Runner]:
    """Load a solution in the sandbox."""
    files = Files([Document("reference.py", False, [Cell("reference.py", source)])])
    with closing(grader.sandbox.supervisor()) as supervisor:
        yield Runner(supervisor, grader.load(files, supervisor))


def trials_by(runner: Runner, suite: Suite) -> list[Trial]:
    """Return what the loaded solution does on each of the suite's cases."""
    plan = runner.program.answers[suite.name].plans[0]
    return trials_of(suite, suite.cases, runner.run(suite.name, plan, suite.cases).outcomes)


def _catching_case(
    grader: SubmissionGrader, mutant: Mutant, suites: Sequence[Suite]
) -> Case | None:
    """Return a fixed case that catches the mutant, else a random one, else None."""
    drawn = None
    with runner_for(grader, mutant.source) as runner:
        for suite in suites:
            trials = trials_by(runner, suite)
            for case in [each.case for each in trials if each.failed or each.outcome.changed]:
                if not case.drawn:
                    return case
                drawn = drawn or case
    return drawn
