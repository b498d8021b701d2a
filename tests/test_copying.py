"""The pairs that `grade` lists as similar, and those that it must not."""

import csv
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convgrader.copying.pairs import ClassComparison, Profile
from convgrader.copying.traces import traces_by_lines
from support.course import CORRECT, FIRST, FLIPPED, notebook, released, sample
from support.marking import Desk, answering

LOOPS, UNUSUAL = sample("loops"), sample("unusual")
ANSWER = (
    "Shuffling only relabels the inputs of the dense network, which never knew which pixels were"
    " neighbours, while every window of the other now holds <script> strangers from all over."
)


def traces(code):
    return set().union(*(each for _, each in traces_by_lines(code)))


def pairs_among(codes):
    profiles = [Profile.of({"f": code}) for code in codes]
    found = ClassComparison(profiles, "", "").pairs(range(len(codes)))
    return [(pair.one, pair.other) for pair in found]


def own(number):
    """A function that shares no constant with another."""
    lines = [f"    y = y[{number}{i}:] * x.shape[{i}{number}] + {i}.{number}\n" for i in range(9)]
    return "def f(x):\n    y = x\n" + "".join(lines)


def test_names_layout_and_docstrings_leave_no_trace():
    one = 'def f(x, k):\n    """Mine."""\n    n = len(k)\n    return [x[i:i+n] @ k for i in "ab"]'
    other = "def g(a,b):\n\n\tsum=len( b );return [\n a[j : j + sum]@b\n for j in 'ab']\n"
    assert traces(one) == traces(other) != traces(one.replace("@", "*"))


def test_a_temporary_and_swapped_operands_keep_the_deepest_traces():
    one = "def f(x, k):\n    return np.sum(x[1:] * k + 2)"
    other = "def f(x, k):\n    rest = x[1:]\n    return np.sum(2 + k * rest)"
    only_tokens = len(traces(one) - traces(other))
    assert only_tokens < len(traces(one) - traces(other.replace("1:", "2:")))


@given(st.lists(st.sampled_from([*"()[]{},:=+-*;#'\"\\\n x1", "def ", "for ", " in ", "\ud800"])))
def test_any_text_has_traces_on_its_own_lines(tokens):
    code = "".join(tokens)
    assert all(lines.stop <= code.count("\n") + 1 for lines, _ in traces_by_lines(code))


def test_deep_and_long_code_is_no_trouble():
    assert traces("x = " + "(" * 9000) and traces("x = " + "-x**" * 5000)


def test_what_many_share_is_no_sign_and_what_few_share_is():
    assert pairs_among([LOOPS] * 30 + [own(n) for n in range(10)] + [UNUSUAL] * 2) == [(40, 41)]
    assert pairs_among([CORRECT] * 2) == [(0, 1)]
    assert pairs_among([LOOPS, CORRECT, UNUSUAL]) == pairs_among(["return a * b"] * 2) == []


def test_most_of_a_class_is_listed_only_if_the_written_answer_is_the_same_too():
    for answer, count in [("", 0), (ANSWER, 7)]:
        profiles = [Profile.of({"f": UNUSUAL, "question": answer})] * 7 + [Profile.of({"f": LOOPS})]
        comparison = ClassComparison(profiles, "", "")
        listed = {each for pair in comparison.pairs(range(8)) for each in (*pair[:2], *pair.more)}
        assert len(listed) == count and comparison.crowds == [list(range(7))]


def test_a_stock_apology_in_japanese_is_no_copy():
    answers = ["すみません、この問題は分かりませんでした。"] * 2 + [ANSWER]
    profiles = [Profile.of({"question": each}) for each in answers]
    assert ClassComparison(profiles, "", "").pairs(range(3)) == []


def test_a_large_ring_in_a_large_class_is_listed_once():
    profiles = [Profile.of({"f": code}) for code in [*map(own, range(600)), *[UNUSUAL] * 25]]
    [ring] = ClassComparison(profiles, "", "").pairs(range(625))
    assert sorted([ring.one, ring.other, *ring.more]) == list(range(600, 625))


@pytest.mark.slow
def test_grade_lists_copies_for_staff_alone_and_changes_no_grade(tmp_path, course):
    shutil.rmtree(course / "solutions" / FIRST / "samples")  # which stand for students' work here
    desk = Desk(tmp_path, course)
    hardly_begun = (
        released(suffix=".py").read_text().replace("raise NotImplementedError", "return x")
    )
    renamed = re.sub(r"\b(x|k|i|j)\b(?!=)", r"my_\1", UNUSUAL)
    desk.write(
        {
            "class/=source.ipynb": notebook(UNUSUAL),
            "class/begun.py": hardly_begun,
            "class/begun-too.py": hardly_begun,
            "class/writer.py": answering(ANSWER, LOOPS),
            "class/reworder.py": answering(ANSWER.replace("only", "just"), FLIPPED),
            "late/copier.py": renamed,
        }
    )
    before = desk.grade()
    after = desk.grade(paths=["late"])

    def listed():
        with (desk.out / "similar.csv").open(newline="") as file:
            return [(row["student_a"], row["student_b"]) for row in csv.DictReader(file)]

    assert after == before | {"copier": 100}
    assert listed() == [("'=source", "copier"), ("reworder", "writer")]
    report = (desk.out / "index.html").read_text().partition('id="similar"')[2]
    assert re.search(r"<mark>[^<]*my_x", report) and "&lt;script&gt; strangers" in report
    assert "source" not in desk.page("copier") and not desk.result("copier").flags
    desk.write({"groups.csv": "student,group\nwriter,A\nreworder,A\ncopier,B\nmate,B\n"})
    desk.grade(paths=["class", "late"], groups="groups.csv")
    assert listed() == [("'=source", "copier")]
