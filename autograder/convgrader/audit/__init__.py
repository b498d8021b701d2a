"""Grading the grader."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Finding(NamedTuple):
    problem: str
    remedy: str


@dataclass
class Check:
    """One claim about the grader, and what speaks against it."""

    claim: str
    findings: list[Finding] = field(default_factory=list)
    binding: bool = True  # False where a finding needs a person's judgement
