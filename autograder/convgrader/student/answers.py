"""Finding a student's functions on disk, for the self-check under pytest."""

from __future__ import annotations

import ast
import json
import linecache
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

from .frozen import assignment

_DEFINITION = re.compile(r"^(?=def |class |if __name__)", re.MULTILINE)


@dataclass
class Answers:
    path: Path
    statements: list[tuple[str, ast.stmt]] = field(default_factory=list)  # each with its place
    mistyped: dict[str, str] = field(default_factory=dict)  # a function's syntax error
    remarks: list[str] = field(default_factory=list)
    namespace: dict[str, Any] = field(default_factory=dict)

    def rank(self) -> tuple[int, int, bool]:
        functions = {s.name: s for _, s in self.statements if isinstance(s, ast.FunctionDef)}
        present = [name for name in assignment()["exercises"] if name in functions | self.mistyped]
        attempted = [
            name
            for name in present
            if name in self.mistyped or "raise NotImpl" not in ast.unparse(functions[name].body[-1])
        ]
        return len(attempted), len(present), self.path.suffix == ".py"


def load_answers(folder: Path) -> Answers:
    """The `.py` file; or the notebook, if only that holds any attempt."""
    paths = sorted([*folder.glob("*.py"), *folder.glob("*.ipynb")])
    files = sorted(map(_read, paths), key=Answers.rank, reverse=True)
    begun = [each for each in files if each.rank()[0]]
    answers = min(begun or files[:1], key=lambda each: each.path.suffix != ".py")
    if others := [each.path.name for each in begun if each is not answers]:
        answers.remarks.append(f"Not checked: {', '.join(others)}. Hand in one file only.")
    module = sys.modules["answers"] = ModuleType("answers")
    module.__file__, answers.namespace = str(answers.path), vars(module)
    sys.path.insert(0, str(folder))
    # A bare call draws, prints or checks. It defines nothing.
    for place, statement in [each for each in answers.statements if type(each[1]) is not ast.Expr]:
        try:
            exec(compile(ast.Module([statement], []), place, "exec"), answers.namespace)
        except (Exception, SystemExit) as error:
            # A notebook's own figure cells fail until the exercises are done.
            if answers.path.suffix == ".py":
                answers.remarks.append(f"Skipped {place}, line {statement.lineno}: {error!r}")
    return answers


def _read(path: Path) -> Answers:
    answers = Answers(path)
    for place, source in _sources(path):
        linecache.cache[place] = (len(source), None, source.splitlines(True), place)
        is_sound, line = _parse_into(Answers(path), place, source, 0), 0
        # A syntax error costs only the function that it is in.
        for piece in [source] if is_sound else _DEFINITION.split(source):
            _parse_into(answers, place, piece, line)
            line += piece.count("\n")
    return answers


def _parse_into(answers: Answers, place: str, source: str, line: int) -> bool:
    try:
        answers.statements += [(place, each) for each in ast.parse("\n" * line + source).body]
    except SyntaxError as error:
        problem = f"Syntax error in {place}, line {error.lineno}: {error.msg}"
        answers.remarks.append(problem)
        answers.mistyped |= dict.fromkeys(re.findall(r"^def +(\w+)", source), problem)
        return False
    return True


def _sources(path: Path) -> Iterator[tuple[str, str]]:
    content = path.read_text(encoding="utf-8-sig", errors="replace")
    cells = {path.name: content}
    if path.suffix == ".ipynb":
        try:
            listed = enumerate(json.loads(content)["cells"], 1)
        except ValueError:
            return
        cells = {f"cell {n}": "".join(c["source"]) for n, c in listed if c["cell_type"] == "code"}
    for place, source in cells.items():
        yield place, re.sub(r"^(?=[%!])", "#", source, flags=re.MULTILINE)
