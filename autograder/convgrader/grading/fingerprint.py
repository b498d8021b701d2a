"""Knowing whether a submission needs grading again."""

import hashlib
import sys
from dataclasses import replace
from functools import cache

import numpy as np

from convgrader.course.layout import PACKAGE
from convgrader.grading.sheet import Bench
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import read_files
from convgrader.intake.watchdog import reading_limits
from convgrader.result import Lateness


@cache
def _grader_version() -> str:
    digest = hashlib.sha256(f"{sys.version_info[:2]} {np.__version__}".encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def fingerprint_of(bench: Bench, submission: Submission, late: Lateness | None = None) -> str:
    """Of everything that the result depends on. Where the files lie is not part of that."""
    assignment, settings = bench.assignment, bench.settings
    facts = (
        *(_grader_version(), assignment.version, settings.confinement, settings.seed),
        *(replace(submission, parts=()), late),
    )
    digest = hashlib.sha256(ascii(facts).encode())
    try:
        with reading_limits():
            files = read_files(submission, bench.reader.rules)
        digest.update(ascii((files.documents, files.problems)).encode())
        for name, data in files.data.items():
            digest.update(ascii((name, len(data))).encode() + data)
    except Exception as problem:
        digest.update(ascii(problem).encode())  # grading meets it again, and reports it
    return digest.hexdigest()
