"""Whole files through the real grader: skeletons score nothing, and solutions everything."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from convgrader.audit.findings import Check, Finding
from convgrader.grading.batch import grade_all
from convgrader.grading.sheet import Bench
from convgrader.intake.discover import one_submission
from convgrader.kit.document import headline, points
from convgrader.result import Result


def check_files(bench: Bench, release: Path, seeds: Sequence[int]) -> list[Check]:
    assignment = bench.assignment
    skeletons = [release / f"{assignment.id}{suffix}" for suffix in (".ipynb", ".py")]
    solutions = [
        assignment.hidden / "reference.py",
        *sorted(assignment.hidden.glob("samples/*.py")),
    ]
    too_high: dict[Path, Result] = {}
    too_low: dict[Path, Result] = {}
    for seed in seeds:
        bench.settings = replace(bench.settings, seed=seed)
        paths = [*skeletons, *solutions]
        for path, result in zip(paths, grade_all(bench, [one_submission(p) for p in paths])):
            if path in skeletons and (result.score != 0 or result.problem):
                too_high.setdefault(path, result)
            elif path in solutions and result.score != result.max_score:
                too_low.setdefault(path, result)
    return [
        Check("Skeletons score 0", _findings(too_high, "Take the answer out of the handout.")),
        Check(
            f"The reference and {len(solutions) - 1} sample solutions get full marks",
            _findings(
                too_low,
                "It must stand alone, like a submission. If it is right, mend the cases or the "
                "tolerance; `convgrader grade` on that file with that --seed shows the failure.",
            ),
        ),
    ]


def _findings(results: Mapping[Path, Result], remedy: str) -> list[Finding]:
    findings = []
    for path, result in results.items():
        lost = [f"{e.name}: {headline(e)}" for e in result.exercises if e.status != "correct"]
        cause = result.fault or result.problem or " ".join(lost[:1])
        score = points(result.score, result.max_score)
        findings.append(Finding(f"{path} scores {score} on seed {result.seed}. {cause}", remedy))
    return findings
