"""Searching what students receive for the text of the solutions."""

import ast
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from convgrader.audit import Check, Finding
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.wording import say

_SHORTEST = 24  # characters without spaces; shorter statements are common to all code


def refuse_leaks(assignment: Assignment) -> None:
    """Raise UsageError if a file that goes into the release quotes a solution."""
    paths = [assignment.public / "handout.md", *assignment.public_modules, *assignment.public_data]
    if assignment.scenarios_file.exists():
        paths.append(assignment.scenarios_file)
    findings = _search(assignment, {str(path): path.read_bytes() for path in paths})
    if finding := next(findings, None):
        raise UsageError("leak-refused", finding.problem, finding.remedy)


def check_for_leaks(assignment: Assignment, releases: list[Path]) -> Check:
    paths = [path for folder in releases for path in folder.rglob("*") if path.is_file()]
    files = {str(path): path.read_bytes() for path in paths if "__pycache__" not in path.parts}
    return Check(say("no-leak"), list(_search(assignment, files)))


def _search(assignment: Assignment, files: Mapping[str, bytes]) -> Iterator[Finding]:
    """Yield a finding for each solution that one of the files quotes."""
    # Every assignment's solutions count: one handout must not answer another.
    hidden = assignment.hidden.parent
    patterns = ("*/reference.py", "*/samples/*.py", "*/samples/torch/*.py")
    sources = [path for pattern in patterns for path in hidden.glob(pattern)]
    passages = {text: path for path in sorted(sources) for text in _passages(path)}
    given = _without_spacing(
        "".join(
            cell.source
            for cell in assignment.handout
            if cell.role == "given" or isinstance(cell.skeleton, ast.ClassDef)
        )
    )
    passages = {text: path for text, path in passages.items() if text not in given}
    own = [path for path in assignment.hidden.glob("*.py") if path not in sources]
    passages |= {
        _without_spacing(text): path for path in own if len(text := path.read_text("utf-8")) > 80
    }
    for path in hidden.glob(f"*/{assignment.marking_guide.name}"):
        paragraphs = map(_without_spacing, path.read_text("utf-8-sig", "replace").split("\n"))
        passages |= {text: path for text in paragraphs if len(text) > 80 and "?" not in text}
    for name, content in files.items():
        for place, text in _texts(name, content):
            squeezed = _without_spacing(text)
            for source in dict.fromkeys(p for each, p in passages.items() if each in squeezed):
                yield Finding(say("leak", place, source), say("mend-leak"))


def _passages(path: Path) -> Iterator[str]:
    """Yield a solution's function bodies and, of a reference, also each loop and return."""
    source = path.read_text("utf-8-sig")
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return  # grading the sample reports this
    lines = source.split("\n")
    methods = [each for node in tree.body if isinstance(node, ast.ClassDef) for each in node.body]
    for function in [node for node in [*tree.body, *methods] if isinstance(node, ast.FunctionDef)]:
        body = function.body[1:] if ast.get_docstring(function) else function.body
        spans = [body] if body else []
        if path.name == "reference.py":
            spans += [[each] for each in body if isinstance(each, ast.Return | ast.For)]
        for span in spans:
            text = _without_spacing("\n".join(lines[span[0].lineno - 1 : span[-1].end_lineno]))
            if len(text) >= _SHORTEST:
                yield text


def _without_spacing(text: str) -> str:
    return re.sub(r"[\s#]+", "", text)  # commenting a solution out does not hide it


def _texts(name: str, content: bytes) -> Iterator[tuple[str, str]]:
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from _texts(f"{name}/{member}", archive.read(member))
    elif name.endswith(".ipynb"):
        cells = json.loads(content)["cells"]
        yield name, "\n".join("".join(cell["source"]) for cell in cells)
    else:
        yield name, content.decode(errors="replace")
