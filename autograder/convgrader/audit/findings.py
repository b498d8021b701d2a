"""What an audit reports."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    problem: str
    remedy: str


@dataclass
class Check:
    """One claim about the grader, and what speaks against it."""

    claim: str
    findings: list[Finding] = field(default_factory=list)
    binding: bool = True  # False where a finding needs a person's judgement
