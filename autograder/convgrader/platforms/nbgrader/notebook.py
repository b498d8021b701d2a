"""The notebook that formgrader and nbgrader's feedback show.

It is built afresh from the worksheet. Of the student's file it takes only text, so no metadata,
output or HTML of theirs reaches a browser, and no missing or repeated cell can upset nbgrader.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from nbformat import NotebookNode, v4

from convgrader import marks
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import QUESTION, answer_id, worksheet
from convgrader.explained import ExerciseResult
from convgrader.feedback import markup, text
from convgrader.feedback.blocks import Block
from convgrader.intake.work import WorkFile
from convgrader.places import file_of
from convgrader.platforms.nbgrader.gradebook import OWN_SCORE
from convgrader.records import Advice
from convgrader.release.notebook import source_notebook
from convgrader.reports.marks import marked_exercise_blocks
from convgrader.reports.student_report import opening_blocks
from convgrader.reports.work_page import picture_of
from convgrader.result import Result
from convgrader.translating.markdown import translated_markdown
from convgrader.wording import listed, say, speaking

_MOST_OTHER_CELLS = 200


class GradedNotebooks:
    def __init__(self, assignment: Assignment) -> None:
        self._source = source_notebook(assignment)
        marked = [cell.metadata for cell in self._source.cells if "nbgrader" in cell.metadata]
        self._marks = {each.nbgrader.grade_id: each for each in marked}
        self._question = [cell.source for cell in worksheet(assignment) if cell.kind == "question"]

    def make(self, result: Result, writings: Sequence[WorkFile] = ()) -> NotebookNode:
        with speaking(result.student_language):
            return self._notebook(result, writings)

    def _notebook(self, result: Result, writings: Sequence[WorkFile]) -> NotebookNode:
        opening = _display(list(opening_blocks(result)))
        cells = [v4.new_code_cell("# " + say("notebook.title"), outputs=[opening])]
        rest = dict(result.code)
        explained: dict[Advice, str] = {}
        for exercise in result.exercises:
            place = exercise.definition.place if exercise.definition else ""
            key = "notebook.see-end" if place in result.code else "notebook.no-answer"
            answer = f"# {say(key, exercise.name)}"
            if place in result.code and not file_of(place):
                answer = rest.pop(place, result.code[place])
            cells.append(v4.new_code_cell(answer, metadata=self._marks[answer_id(exercise.name)]))
            cells.append(self._graded(result, exercise, explained))
        written = result.written_answer
        if written is None:
            written = f"{say('work.look-in', listed(result.answer_files))}\n\n{result.other_prose}"
        elif result.answer_files:
            written += (
                f"\n\n{say('nbgrader.more-in', listed(result.answer_files))}\n{result.other_prose}"
            )
        given_points = result.counted.get(marks.QUESTION, 0)
        for question in map(translated_markdown, self._question):
            answer = _as_text(written) if written else say("stub.text")
            cells.append(v4.new_markdown_cell(question))
            if result.doubt(marks.QUESTION) == "changed":
                mark = result.marks[marks.QUESTION]
                given = marks.points_in_words(mark.points)
                note = say("nbgrader.earlier-mark", given, mark.comment or say("marks.no-comment"))
                cells.append(v4.new_markdown_cell(f"<p><i>{markup.inert(note)}</i></p>"))
            cells.append(
                v4.new_markdown_cell(answer, metadata=self._scored(QUESTION, given_points))
            )
        cells += map(v4.new_markdown_cell, filter(None, map(picture_of, writings)))
        if marks.QUIZ in self._marks:
            metadata = self._scored(marks.QUIZ, result.counted.get(marks.QUIZ, 0))
            cells.append(v4.new_markdown_cell(f"## {say('paper-quiz')}", metadata=metadata))
        if rest:
            cells.append(v4.new_markdown_cell("## " + say("notebook.rest")))
            cells += _other_code(rest)
        notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=self._source.metadata)
        return notebook

    def _scored(self, cell: str, score: float) -> dict[str, object]:
        return {**self._marks[cell], OWN_SCORE: float(score)}

    def _graded(
        self, result: Result, exercise: ExerciseResult, explained: dict[Advice, str]
    ) -> NotebookNode:
        # nbgrader's own tools read a test cell's score from a plain float.
        data = {"text/plain": str(float(result.score_of(exercise) or 0))}
        score = v4.new_output("execute_result", data, execution_count=None)
        # nbgrader itself shows the comments, and the code is in the cell above.
        silent = {item: m.model_copy(update={"comment": ""}) for item, m in result.marks.items()}
        result, exercise = result.model_copy(update={"marks": silent}), replace(exercise, source=())
        outputs = [_display(marked_exercise_blocks(result, exercise, explained)), score]
        check = f"check({exercise.name})"
        metadata = self._scored(exercise.name, result.score_of(exercise) or 0)
        cell: NotebookNode = v4.new_code_cell(check, metadata=metadata, outputs=outputs)
        return cell


def _other_code(code: Mapping[str, str]) -> Iterator[NotebookNode]:
    """Yield the graded notebook's cells, and then each file as one cell under its name."""
    files = defaultdict(list)
    for place, source in code.items():
        files[file_of(place)].append(source)
    yield from map(v4.new_code_cell, files.pop("", [])[:_MOST_OTHER_CELLS])
    for name, sources in files.items():
        yield v4.new_markdown_cell(f"<h3>{markup.inert(name)}</h3>")
        yield v4.new_code_cell("\n\n".join(sources))


def _display(blocks: Sequence[Block]) -> NotebookNode:
    data = {"text/html": markup.fragment(blocks), "text/plain": text.render(blocks)}
    output: NotebookNode = v4.new_output("display_data", data)
    return output


def _as_text(markdown: str) -> str:
    """Return one line of HTML in which nothing has a meaning to Markdown, a browser or MathJax."""
    return f'<pre style="white-space:pre-wrap;word-break:normal">{markup.inert(markdown)}</pre>'
