"""`sheets.html` for the students and `key.html` for staff. Both are made to be printed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from markupsafe import Markup

from convgrader.by_hand.problem import HandProblem, Numbers
from convgrader.by_hand.statement import answer_grid, statement
from convgrader.course.assignment import Assignment
from convgrader.feedback import markup
from convgrader.feedback.blocks import Paragraph
from convgrader.quiz.code_questions import CodeQuestion
from convgrader.quiz.key import listed_mistakes, version_of
from convgrader.quiz.pages import QuizPage
from convgrader.reports.templating import filled_in, templates_of
from convgrader.wording import Message, message, say, spoken

SHEETS, KEY = "sheets.html", "key.html"


def printed(template: str, assignment: Assignment, resit: int, pages: Sequence[QuizPage]) -> str:
    """Return `SHEETS` or `KEY`."""
    environment = templates_of("convgrader.quiz")
    environment.tests["by_hand"] = lambda question: isinstance(question, HandProblem)
    environment.filters.update(
        html=lambda blocks: Markup(markup.render(blocks)),
        advice=lambda sentence: [Paragraph(sentence, tone="task")],
        statement=statement,
        words=lambda text: Markup(markup.words(text)),
        arguments=_arguments,
        asked=lambda question: [Paragraph(_asked(question))],
        rows=_rows,
        mistakes=_answers_by_mistake,
        version=version_of,
    )
    return filled_in(
        environment,
        template,
        title=say("quiz.resit-title" if resit else "quiz.title", assignment.spec.title, resit),
        language=spoken().code,
        points=assignment.spec.quiz_points,
        pages=pages,
        style=Markup(markup.STYLE),
        say=say,
        message=message,
    )


def _rows(numbers: Numbers) -> Sequence[Sequence[str]]:
    return answer_grid("", numbers).rows


def _answers_by_mistake(problem: HandProblem) -> list[tuple[str, list[Numbers]]]:
    answers = defaultdict(list)
    for each in listed_mistakes(problem):
        answers[each.sentence].append(each.numbers)
    return list(answers.items())


def _arguments(question: CodeQuestion) -> Iterator[Message]:
    for name, value in question.arguments.items():
        if not isinstance(value, np.ndarray):
            yield message("hand.setting", name, repr(value))
        elif value.dtype == float:
            yield message("quiz.array", name, str(value.shape))
        else:
            yield message("quiz.integers", name, str(value.shape), value.dtype.name)


def _asked(question: CodeQuestion) -> tuple[Message, ...]:
    if question.shape is None:
        return (message("quiz.ask.runs", question.first),)
    if not question.is_variable:
        asked = message("quiz.ask.expression", question.code, question.first)
    elif question.first == question.last:
        asked = message("quiz.ask.variable", question.code, question.first)
    else:
        asked = message("quiz.ask.variable-in-lines", question.code, question.first, question.last)
    return (asked, message("quiz.ask.each-time")) if question.times > 1 else (asked,)
