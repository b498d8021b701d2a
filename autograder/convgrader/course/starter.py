"""The README of a student's starter repository."""

from collections.abc import Sequence

from convgrader.course.assignment import Assignment
from convgrader.wording import say, translated


def starter_readme(assignment: Assignment, packages: Sequence[str] | None = None) -> str:
    """Return it in the spoken language. `packages` are the names that pip installs them by."""
    wanted = " ".join(["numpy", "pytest", *(assignment.packages if packages is None else packages)])
    paragraphs = [
        f"# {translated(assignment.spec.title)}",
        say("starter.where", assignment.id),
        f"```\npip install {wanted}\npytest\n```",
        say("starter.push"),
    ]
    return "\n\n".join(paragraphs) + "\n"
