"""JUnit XML: one test case for each criterion. GitLab ignores properties, so names hold points."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, tostring

from convgrader.kit import text
from convgrader.kit.document import criterion_blocks, points, printable
from convgrader.result import Result

LIMIT = 29_000_000  # GitLab takes files under 30 MB
_HEAD = '<?xml version="1.0" encoding="utf-8"?>\n<testsuites>'


def junit_xml(results: Iterable[Result], count: int) -> str:
    """Each of the `count` results has an equal share of the limit, and loses detail to fit it."""
    suites, seen = [], dict[str, int]()
    for result in results:
        # Of two tests with one name, GitLab keeps the first.
        seen[result.student] = copy = seen.get(result.student, 0) + 1
        student = printable(result.student) + (f"~{copy}" if copy > 1 else "")
        for detail in (2, 1, 0):
            suite = tostring(_suite(result, student, detail), "unicode")
            if len(suite.encode()) <= LIMIT // count:
                break
        suites.append(suite)
    return "\n".join([_HEAD, *suites, "</testsuites>\n"])


def is_ours(content: bytes) -> bool:
    return bool(re.match(rf'{re.escape(_HEAD)}\n<testsuite name="[^"]*: \S+ / '.encode(), content))


def _suite(result: Result, student: str, detail: int) -> Element:
    """`detail` is 2 for criteria with feedback, 1 for exercises, 0 for the score alone."""
    score = points(result.score, result.max_score)
    tests = [(f"total ({score})", result.score == result.max_score, result.problem or "")]
    if detail == 1:
        tests = [
            (f"{e.name} ({points(e.score, e.max_score)})", e.status == "correct", e.status)
            for e in result.exercises
        ]
    elif detail == 2:
        tests = [
            (
                f"{exercise.name}: {each.name} ({points(each.score, each.max_score)})",
                each.status == "correct",
                result.problem or text.render(criterion_blocks(exercise, each)) or each.status,
            )
            for exercise in result.exercises
            for each in exercise.criteria
        ]
    failed = sum(not passed for _, passed, _ in tests)
    suite = Element("testsuite", name=f"{student}: {score}", tests=str(len(tests)))
    suite.set("failures", str(0 if result.fault else failed))
    suite.set("errors", str(len(tests) if result.fault else 0))
    for name, passed, feedback in tests:
        case = SubElement(suite, "testcase", classname=student, name=name)
        if result.fault:
            SubElement(case, "error", message="the grader failed").text = printable(result.fault)
        elif not passed:
            SubElement(case, "failure", message="points were lost").text = printable(feedback)
    return suite
