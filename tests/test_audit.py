"""The audit passes on the shipped course, and finds what is planted in a copy."""

import numpy as np
import pytest

from convgrader.audit.leaks import refuse_leaks
from convgrader.audit.mistakes import check_mistakes
from convgrader.audit.mutants import mix_ups, mutants
from convgrader.audit.run import run_checks
from convgrader.audit.spare_cases import spare_cases
from convgrader.course.scaffold import add_assignment
from convgrader.errors import UsageError
from convgrader.records import Case, Outcome
from support.course import (
    CHANNELS,
    FIRST,
    IDS,
    ROOT,
    assignment,
    convgrader,
    copy_course,
    edit,
    write_files,
)


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_the_shipped_course_passes(assignment_id):
    checks = list(run_checks(assignment(assignment_id), 2))
    assert [finding for check in checks if check.binding for finding in check.findings] == []
    assert not any("random shape" in finding.problem for finding in checks[-1].findings)


@pytest.mark.slow
def test_a_course_with_points_for_the_question_passes(tmp_path):
    spec = copy_course(tmp_path, [FIRST]) / "assignments" / FIRST / "assignment.yaml"
    edit(spec, "question_points: 0", "question_points: 20")
    checks = list(run_checks(assignment(FIRST, tmp_path), 1))
    assert [finding for check in checks if check.binding for finding in check.findings] == []


@pytest.mark.slow
def test_planted_faults_are_found_with_their_remedies(course):
    add_assignment(assignment(FIRST, course).course, "new")
    hidden, spec = course / "solutions" / "new", course / "assignments" / "new" / "assignment.yaml"
    edit(spec, "example: {points: 10", "example: {points: 40")
    edit(spec, "baseline: {points: 60", "baseline: {points: 30")
    edit(spec, "exercises:", "forbidden: [np.dot]\nexercises:")
    edit(hidden / "mistakes.py", "[:-1]", "[:99]")
    edit(hidden / "reference.py", "    return", "    assert width < 50\n    return")
    write_files(hidden, {"samples/wrong.py": "def moving_sum(x, width):\n    return x"})
    write_files(course, {"release/new/notes.txt": (hidden / "reference.py").read_text()})
    report = convgrader("audit", "new", "--seeds", "1", cwd=course, expect=1).stdout
    for finding in [
        "notes.txt quotes",
        "no package called np",
        "wrong.py scores 0 / 100",
        "last-window-missing gets full marks",
        "hard-coded worked example earns 40 of 100",
        "Survives: reference.py, line 7, column 20: 50 -> 51",
    ]:
        assert finding in report
    assert report.count("To mend:") == 6


def test_a_mutant_that_only_a_random_shape_catches_is_listed(course):
    add_assignment(assignment(FIRST, course).course, "new")
    hidden = course / "solutions" / "new"
    edit(hidden / "cases.py", "rng.integers(5, 10)", "rng.integers(20, 21)")
    edit(hidden / "reference.py", "    return", "    assert len(x) <= 20\n    return")
    *_, mutation = run_checks(assignment("new", course), 1)
    assert any("Only a random shape catches" in each.problem for each in mutation.findings)


def test_a_slip_is_added_as_the_guide_says(tmp_path):
    solutions = copy_course(tmp_path, [CHANNELS]) / "solutions"
    example = (ROOT / "docs" / "authoring.md").read_text().split("```python\n")[-1].split("```")[0]
    forward = solutions / "shared" / "wrong_forward.py"
    edit(forward, "BIAS_SLIPS = (", 'BIAS_SLIPS = ("bias-subtracted", ')
    forward.write_text(f"{forward.read_text()}\n\n{example}")
    wording = "bias-subtracted: {title: T, explanation: E, hint: H}\nflipped-kernel:"
    edit(solutions / "mistakes.yaml", "flipped-kernel:", wording)
    extended = assignment(CHANNELS, tmp_path)
    assert "bias-subtracted" in extended.tasks["conv1x1"].mistake_ids
    assert [each.findings for each in check_mistakes(extended, [1])] == [[], [], []]


def test_a_handout_that_quotes_a_solution_is_not_released(course):
    with (course / "assignments" / FIRST / "handout.md").open("a") as handout:
        handout.write("\n    return height*width*channels*units\n")
    with pytest.raises(UsageError, match=r"handout.md quotes .*reference.py"):
        refuse_leaks(assignment(FIRST, course))


def test_operators_indices_and_constants_are_mutated():
    bodies = {
        each.source.split("return ")[1] for each in mutants("def f(a): return a[i, j] + 2", "f")
    }
    assert bodies == {"a[i, j] - 2", "a[j, i] + 2", "a[i, j] + 3", "a[i, j] + 1"}


def test_counters_are_mixed_up_with_counters_and_sizes_with_sizes():
    source = "def f(a, n, m): return [a[i] * n for i, j in g(m)]"
    bodies = {each.source.split("return ")[1] for each in mix_ups(source, "f")}
    assert bodies == {
        "[a[j] * n for i, j in g(m)]",
        "[a[i] * m for i, j in g(m)]",
        "[a[i] * n for i, j in g(n)]",
    }


def test_the_audit_lists_spare_cases_and_leaves_each_criterion_one(course):
    add_assignment(assignment(FIRST, course).course, "new")
    cases = """
from convgrader.authoring import Exercise, Shapes

def make(values, length, width):
    return values.reals([length]), width

def shapes(*sizes):
    return Shapes([{"length": length, "width": width} for length, width in sizes])

criteria = {
    "worked-example": shapes((30, 2)),
    "baseline": shapes((4, 1), (20, 3), (9, 3)),
    "extremes": shapes((7, 7), (8, 1)),
}
EXERCISES = {"moving_sum": Exercise(make=make, criteria=criteria)}
"""
    write_files(course, {"solutions/new/cases.py": cases})
    *_, check = run_checks(assignment("new", course), 1, finds_spare_cases=True)
    spare = [each.problem for each in check.findings]
    assert "Catches nothing more in baseline: {'length': 20, 'width': 3}" in spare
    assert not any("'length': 30" in each for each in spare)
    assert not check.binding


def test_a_case_is_spare_only_if_the_rest_of_its_criterion_catches_as_much():
    def case(criterion, size):
        return Case(criterion, (np.zeros(size),), Outcome())

    losses = {
        (small := case("a", 1)): {(0, 0)},
        (other_part := case("a", 2)): {(0, 1)},
        (large := case("a", 9)): {(0, 0), (0, 1)},
        (elsewhere := case("b", 9)): {(0, 0)},
    }
    cases = [large, small, other_part, elsewhere]
    assert spare_cases(cases, losses) == [large]
    losses[large].add((1, 0))
    assert spare_cases(cases, losses) == [small, other_part]
