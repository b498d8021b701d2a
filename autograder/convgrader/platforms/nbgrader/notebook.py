"""The notebook that formgrader and nbgrader's feedback show.

It is built afresh from the worksheet. Of the student's file it takes only text, so no metadata,
output or HTML of theirs reaches a browser, and no missing or repeated cell can upset nbgrader.
"""

import re
from collections.abc import Sequence

from nbformat import NotebookNode, v4

from convgrader.course.assignment import Assignment
from convgrader.course.rules import rules_of
from convgrader.course.worksheet import NO_ANSWER, QUESTION, answer_id, worksheet
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import read_files
from convgrader.kit import markup, text
from convgrader.kit.document import Block, exercise_blocks, printable
from convgrader.kit.findings import ExerciseResult
from convgrader.reading.documents import Cell
from convgrader.release.notebook import source_notebook
from convgrader.release.script import WRITTEN_ANSWER
from convgrader.reports.feedback import opening_blocks
from convgrader.result import Result

_IN_A_SCRIPT = re.compile(rf"^{WRITTEN_ANSWER} *= *\w?(\"\"\"|'''|\"|')(.*?)\1", re.M | re.S)
_LONGEST_CELL = 100_000


class GradedNotebooks:
    def __init__(self, assignment: Assignment) -> None:
        self._rules = rules_of(assignment)
        self._source, sheet = source_notebook(assignment), list(worksheet(assignment))
        self._marks = {
            cell.metadata.nbgrader.grade_id: cell.metadata
            for cell in self._source.cells
            if "nbgrader" in cell.metadata
        }
        self._handout = {cell.source.strip() for cell in sheet}
        self._prose = {_gist(line) for cell in sheet for line in cell.source.split("\n")} - {""}
        self._question = [cell.source for cell in sheet if cell.kind == "question"]

    def make(self, submission: Submission, result: Result) -> tuple[NotebookNode, bool]:
        """The notebook, and whether the written question may have been answered."""
        own, is_notebook = self._own_cells(submission, result.file)
        code = {cell.place: cell.text for cell in own if cell.is_code}
        shown = set()
        cells = [_code("# Graded by convgrader", outputs=[_display(list(opening_blocks(result)))])]
        explained: dict[str, str] = {}
        for exercise in result.exercises:
            place = exercise.definition.place if exercise.definition else ""
            answer = (
                f"# {exercise.name}: see the code at the end" if place in code else "# No answer"
            )
            if is_notebook and place in code:
                answer = code[place]
                shown.add(place)
            cells.append(_code(answer, metadata=self._marks[answer_id(exercise.name)]))
            cells.append(self._graded(exercise, explained))
        written = self._new_prose(own) if is_notebook else _written_in_script(own)
        for question in self._question:
            answer = _as_text(written) if written else NO_ANSWER
            cells.append(v4.new_markdown_cell(question))
            cells.append(v4.new_markdown_cell(answer, metadata=self._marks[QUESTION]))
        if rest := [(place, source) for place, source in code.items() if place not in shown]:
            cells.append(v4.new_markdown_cell("## The rest of the code"))
            cells += [_code(source) for _, source in rest[:200]]
        return v4.new_notebook(cells=cells, metadata=self._source.metadata), bool(written)

    def _own_cells(self, submission: Submission, graded: str) -> tuple[list[Cell], bool]:
        documents = read_files(submission, self._rules).documents if graded else []
        if not (document := next((d for d in documents if printable(d.name) == graded), None)):
            return [], True
        own = [cell for cell in document.cells if cell.text.strip() not in self._handout]
        return own, document.is_notebook

    def _new_prose(self, own: Sequence[Cell]) -> str:
        """Cell ids get lost, so the written answer is all the prose that is not the handout's."""
        lines = "\n\n".join(cell.text for cell in own if not cell.is_code).split("\n")
        return "\n".join(line for line in lines if _gist(line) not in self._prose).strip()

    def _graded(self, exercise: ExerciseResult, explained: dict[str, str]) -> NotebookNode:
        # nbgrader's own tools read a test cell's score from a plain float.
        score = v4.new_output(
            "execute_result", {"text/plain": str(float(exercise.score or 0))}, execution_count=None
        )
        outputs = [_display(exercise_blocks(exercise, explained)), score]
        return _code(
            f"check({exercise.name})", metadata=self._marks[exercise.name], outputs=outputs
        )


def _gist(line: str) -> str:
    """Without its numbers, since points may have changed after the release."""
    return re.sub(r"[\d.\s]+", "", line)


def _written_in_script(own: Sequence[Cell]) -> str:
    found = _IN_A_SCRIPT.search(own[0].text) if own else None
    if found is None:
        return "(If there is an answer, it is among the code at the end.)"
    return "" if found[2].strip() == NO_ANSWER else found[2].strip()


def _code(source: str, **fields: object) -> NotebookNode:
    cell: NotebookNode = v4.new_code_cell(printable(source[:_LONGEST_CELL]), **fields)
    return cell


def _display(blocks: Sequence[Block]) -> NotebookNode:
    data = {"text/html": markup.fragment(blocks), "text/plain": text.render(blocks)}
    output: NotebookNode = v4.new_output("display_data", data)
    return output


def _as_text(markdown: str) -> str:
    """One line of HTML in which nothing has a meaning to Markdown, a browser or MathJax."""
    inert = re.sub(r"[^\w ,.]|_", lambda c: f"&#{ord(c[0])};", printable(markdown[:_LONGEST_CELL]))
    return f'<pre style="white-space:pre-wrap;word-break:normal">{inert}</pre>'
