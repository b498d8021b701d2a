"""Putting a `.py` file's functions into a released notebook, as a student would type them."""

import ast
import json
from pathlib import Path
from typing import Any

from convgrader.course.worksheet import answer_id


def filled_notebook(released: Path, source: str) -> dict[str, Any]:
    """Each exercise goes into its own cell, and all else into a new cell before the first."""
    notebook: dict[str, Any] = json.loads(released.read_bytes())
    cells = {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in notebook["cells"]
    }
    first = min(notebook["cells"].index(cell) for key, cell in cells.items() if key)
    lines, rest = source.split("\n"), []
    for node in ast.parse(source).body:
        start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(lines[start - 1 : node.end_lineno])
        if isinstance(node, ast.FunctionDef) and answer_id(node.name) in cells:
            cells[answer_id(node.name)]["source"] = text
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            rest.append(text)
    notebook["cells"].insert(first, code_cell("\n".join(rest), id="added"))
    return notebook


def code_cell(source: str, **fields: Any) -> dict[str, Any]:
    empty: dict[str, Any] = {"metadata": {}, "outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, **empty, **fields}
