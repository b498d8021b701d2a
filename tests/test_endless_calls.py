"""A function that never ends is waited for once, and costs only what it spoils."""

import pytest

from convgrader.running.channel import Stopped
from convgrader.running.supervisor import Allowance
from support.course import CORRECT, exercise

SPINS, SLEEPS = "while True: pass", "import time; time.sleep(600)"
CALLS_IT = "def convolve2d(x, k):\n    return corr2d(x, k[::-1, ::-1])"


@pytest.fixture
def waits(monkeypatch):
    """For each call that ran out of time, the share of an exercise's limit that it was given."""
    given, waits = [], []
    begin, charge = Allowance.begin, Allowance.charge_or_refund

    def noting_share(self, request, share):
        given.append(share)
        return begin(self, request, share)

    def noting_stop(self, stop: Stopped, confirm=True):
        waits.append(given[-1])
        return charge(self, stop, confirm)

    monkeypatch.setattr(Allowance, "begin", noting_share)
    monkeypatch.setattr(Allowance, "charge_or_refund", noting_stop)
    return waits


@pytest.mark.parametrize("body", [SPINS, SLEEPS])
def test_it_and_its_callers_get_the_full_time_only_once(grade, impatient, waits, body):
    result = grade(f"{CORRECT}\ndef corr2d(x, k):\n    {body}\n{CALLS_IT}", impatient)
    stopped = [each.name for each in result.exercises if each.status == "out-of-time"]
    assert (stopped, result.score) == (["corr2d", "convolve2d"], 55)
    assert waits[:2] == [0.2, 0.2] and max(waits[2:]) < 0.2


@pytest.mark.slow
def test_one_that_hangs_on_one_kind_of_case_keeps_the_other_criteria(grade):
    hangs = f"""
def corr2d(x, k, right=corr2d):
    if x.shape == (4, 4) and k.shape == (2, 2) and x[0, 0] == 1:
        {SLEEPS}
    return right(x, k)
"""
    graded = exercise(grade(CORRECT + hangs), "corr2d")
    assert [each.name for each in graded.criteria if each.status != "correct"] == ["worked-example"]


def test_a_slow_answer_loses_nothing_to_another_that_never_ends(grade, impatient):
    slow = """
def corr2d(x, k, right=corr2d, pauses=[0.05]):
    import time
    time.sleep(pauses.pop() if pauses else 0)
    return right(x, k)
"""
    assert grade(f"{CORRECT}\ndef corr1d(x, k):\n    {SPINS}{slow}", impatient).score == 85


@pytest.mark.slow
def test_one_that_hangs_on_its_first_case_and_is_slow_keeps_the_other_criteria(grade):
    slow = """
def corr1d(x, k, right=corr1d, pauses=[0.2]):
    import time
    time.sleep(600 if len(k) % 2 == 0 else pauses.pop() if pauses else 0)
    return right(x, k)
"""
    criteria = {each.name: each for each in exercise(grade(CORRECT + slow), "corr1d").criteria}
    assert criteria["baseline"].status == "correct"
    assert criteria["even-kernel"].summary.endswith("1 more was not run.")
