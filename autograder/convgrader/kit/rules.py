"""What the grader and the self-check both know of an assignment."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    course: str
    assignment: str
    exercises: Sequence[str]
    may_call: Mapping[str, Sequence[str]]  # empty for each unless a mistake is charged once
    forbidden: Sequence[str]
    packages: Sequence[str]  # that answers may import, beyond those that always work
    handout_modules: Sequence[str]
    handout_cells: Sequence[str]  # its code, without the skeletons
    cpu_seconds: float
    wall_seconds: float
    memory_mb: float
    output_kb: float
    result_mb: float
    scratch_mb: float
    submission_mb: float
