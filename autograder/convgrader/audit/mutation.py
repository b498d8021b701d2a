"""Which mutants of the reference the cases fail to catch."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from convgrader.audit.findings import Check, Finding
from convgrader.audit.mutants import Mutant, mutants
from convgrader.grading.sheet import Bench
from convgrader.kit.scoring import judge_all
from convgrader.kit.suite import Case, Suite
from convgrader.reading.documents import Cell, Document
from convgrader.reading.files import Files
from convgrader.running.session import Session


def check_mutants(bench: Bench, seeds: Sequence[int]) -> Check:
    """They run in the sandbox, as a changed constant can make a loop endless."""
    path, tasks = bench.assignment.hidden / "reference.py", bench.assignment.tasks
    suites = [task.suite(seed) for seed in seeds for task in tasks.values()]
    source = path.read_text("utf-8-sig")
    with _session(bench, source) as session:
        in_use = set(tasks).union(
            *(a.plans[0].names_used for a in session.program.answers.values())
        )
    everyone = [each for each in mutants(source) if each.function in in_use]
    findings = []
    for mutant in everyone:
        ordered = sorted(suites, key=lambda suite: suite.name != mutant.function)
        caught_by = _catching_case(bench, mutant, ordered)
        code = source.split("\n")[mutant.line - 1].strip()
        where = f"{path.name}, line {mutant.line}, {mutant.change}, in `{code}`"
        if caught_by is None:
            remedy = "If it can give a wrong answer, add a fixed shape that shows it to cases.py."
            findings.append(Finding(f"Survives: {where}", remedy))
        elif caught_by.drawn:
            remedy = f"Add {caught_by.shape} to the fixed shapes of {caught_by.criterion}."
            findings.append(Finding(f"Only a random shape catches: {where}", remedy))
    caught = len(everyone) - len(findings)
    return Check(f"Fixed cases catch {caught} of {len(everyone)} mutants", findings, binding=False)


@contextmanager
def _session(bench: Bench, source: str) -> Iterator[Session]:
    files = Files([Document("reference.py", False, [Cell("reference.py", source)])])
    with closing(bench.verified_sandbox().supervisor()) as supervisor:
        yield Session(supervisor, bench.reader, files)


def _catching_case(bench: Bench, mutant: Mutant, suites: Sequence[Suite]) -> Case | None:
    """A fixed case if there is one, else a random one."""
    drawn = None
    with _session(bench, mutant.source) as session:
        for suite in suites:
            plan = session.program.answers[suite.name].plans[0]
            trials = judge_all(
                suite, suite.cases, session.run(suite.name, plan, suite.cases).outcomes
            )
            for case in [each.case for each in trials if each.failed or each.outcome.changed]:
                if not case.drawn:
                    return case
                drawn = drawn or case
    return drawn
