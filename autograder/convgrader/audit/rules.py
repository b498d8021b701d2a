"""Whether the handout's promises hold: its forbidden names, and the code that it gives."""

import ast
from collections.abc import Iterator

from convgrader.audit import Check, Finding
from convgrader.course.assignment import Assignment
from convgrader.sandbox.confinement import Sandbox
from convgrader.wording import say


def check_rules(sandbox: Sandbox, in_numpy: Assignment) -> Check:
    broken = [Finding(str(each), say("mend-rules")) for each in sandbox.broken_rules()]
    return Check(say("rules-hold"), [*broken, *_differing(in_numpy)])


def _differing(assignment: Assignment) -> Iterator[Finding]:
    given = _bodies(
        "\n".join(c.source for c in assignment.handout if c.role == "given" and c.is_code)
    )
    own = _bodies((assignment.hidden / "reference.py").read_text("utf-8-sig"))
    for name in sorted(given.keys() & own.keys()):
        if given[name] != own[name]:
            yield Finding(say("given-differs", name), say("mend-given"))


def _bodies(source: str) -> dict[str, list[str]]:
    bodies = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            bodies[node.name] = list(map(ast.dump, body))
    return bodies
