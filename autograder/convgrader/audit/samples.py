"""Grading the skeletons, the reference and the sample solutions on many seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from convgrader.audit import Check, Finding
from convgrader.feedback.exercise import headline
from convgrader.grading.grader import SubmissionGrader
from convgrader.intake.folders import one_submission
from convgrader.result import Earned
from convgrader.wording import points, say


def check_skeletons(grader: SubmissionGrader, release: Path, seeds: Sequence[int]) -> Check:
    paths = [release / f"{grader.assignment.id}{suffix}" for suffix in (".ipynb", ".py")]
    return Check(say("skeletons-fail"), _other_scores(grader, paths, seeds, 0, "mend-skeleton"))


def check_samples(grader: SubmissionGrader, seeds: Sequence[int]) -> list[Check]:
    assignment = grader.assignment
    samples = sorted(assignment.samples.glob("*.py"))
    solutions, full = [assignment.hidden / "reference.py", *samples], assignment.spec.total_points
    too_low = _other_scores(grader, solutions, seeds, full, "mend-sample")
    return [
        Check(say("samples-pass", len(samples)), too_low),
        Check(say("flawed-steady"), list(_varying_scores(grader, seeds))),
    ]


def check_torch_samples(grader: SubmissionGrader, seeds: Sequence[int]) -> list[Check]:
    assignment = grader.assignment
    samples = sorted(assignment.samples.glob("*.py"))
    claim = say("torch-samples-pass", len(samples))
    if not samples:
        remedy = say("mend-no-torch-sample", assignment.samples)
        return [Check(claim, [Finding(say("no-torch-sample"), remedy)], binding=False)]
    too_low = _other_scores(grader, samples, seeds, assignment.spec.total_points, "mend-sample")
    return [Check(claim, [*too_low, *_varying_scores(grader, seeds)])]


def _results(grader: SubmissionGrader, path: Path, seeds: Sequence[int]) -> Iterator[Earned]:
    work = grader.read(one_submission(path))
    for seed in seeds:
        grader.settings = replace(grader.settings, seed=seed)
        yield grader.grade(work)


def _other_scores(
    grader: SubmissionGrader, paths: Sequence[Path], seeds: Sequence[int], score: float, remedy: str
) -> list[Finding]:
    """Return a finding for each file that does not get this score on every seed."""
    findings = []
    for path in paths:
        results = _results(grader, path, seeds)
        if result := next(
            (e for e in results if e.raw_score != round(score, 2) or e.problem), None
        ):
            lost = [f"{e.name}: {headline(e)}" for e in result.exercises if e.status != "correct"]
            cause = result.fault or result.problem or (lost[0] if lost else "")
            earned = points(result.raw_score, result.code_points)
            problem = say("sample-score", path, earned, result.seed, cause)
            findings.append(Finding(problem, say(remedy)))
    return findings


def _varying_scores(grader: SubmissionGrader, seeds: Sequence[int]) -> Iterator[Finding]:
    """Yield a finding for each flawed sample whose score depends on the seed."""
    for path in sorted(grader.assignment.samples.glob("flawed/*.py")):
        first_seeds: dict[float | None, int] = {}
        for result in _results(grader, path, seeds):
            first_seeds.setdefault(result.raw_score, result.seed)
        if len(first_seeds) > 1:
            scores = [say("score-on-seed", score or 0, seed) for score, seed in first_seeds.items()]
            yield Finding(say("flawed-varies", path, ", ".join(scores)), say("mend-varying"))
