"""`practice("name")`: a small problem to work out by hand. It carries no points."""

import numbers
from collections.abc import Iterator, Sequence

import numpy as np

from ..by_hand.problem import HandProblem, Numbers, WorkedEntry, matching_entries
from ..by_hand.statement import answer_grid, as_written, statement
from ..by_hand.typed import NotAnAnswer, read_answer
from ..errors import UsageError
from ..feedback.blocks import Block, Code, Grids, Heading, Paragraph
from ..records import Index
from ..wording import Message, message, say, translated
from .frozen import practice_names, practice_problems
from .showing import show

_WIDEST_SUM = 84  # characters
_EXAMPLES = ("12", "[1, 2, 3]", "[[1, 2, 3], [4, 5, 6]]")  # by the number of axes


def practice(
    name: object = None,
    answer: object = None,
    *rest_of_the_answer: object,
    problem: int = 1,
    explain: object = False,
) -> None:
    """Show a problem to work out by hand, and check your answer to it.

    practice("name")                     shows the problem
    practice("name", [[1, 2], [3, 4]])   checks your answer
    practice("name", explain=True)       shows how one entry is worked out
    practice("name", explain=(0, 1))     does so for row 0, column 1
    practice("name", problem=2)          shows another problem
    """
    if rest_of_the_answer:  # its outer brackets were left out
        answer = [answer, *rest_of_the_answer]
    try:
        show(list(_page(str(getattr(name, "__name__", name)), answer, problem, explain)))
    except UsageError as error:
        show([Paragraph(error.message, tone="pointer")])


def _page(name: str, answer: object, number: int, explain: object) -> Iterator[Block]:
    if name not in (names := practice_names()):
        raise UsageError("practice.choose" if names else "practice.none", [*map(repr, names)])
    problems = practice_problems(name)
    if not isinstance(number, numbers.Integral) or not 1 <= number <= len(problems):
        raise UsageError("practice.no-such-problem", len(problems))
    problem, working = problems[number - 1]
    verdict: list[Block] = []
    wrong: list[Index] = []
    is_right = False
    if answer is not None:
        try:
            typed = read_answer(answer)
            wrong = _wrong_entries(problem, typed)
            is_right = typed.shape == problem.written.shape and not wrong
            verdict = list(_verdict(problem, typed, wrong))
        except NotAnAnswer as error:
            verdict = [Paragraph(error.message, tone="pointer")]
    at = _entry_to_explain(problem, working, explain, wrong)
    yield Heading(name, "", say("practice.heading", number, len(problems)), is_right or None)
    yield from statement(problem, None if at is None else working[at])
    yield from verdict
    if at is not None:
        yield from _explanation(problem, at, working[at])
    if not is_right:
        yield _how_to_answer(problem, number)
    if not is_right and working and at is None:
        yield Paragraph(message("practice.how.explain"), tone="quiet")
    if len(problems) > 1:
        call = f'practice("{name}", problem={number % len(problems) + 1})'
        yield Paragraph(message("practice.how.another", call), tone="quiet")


def _wrong_entries(problem: HandProblem, typed: Numbers) -> list[Index]:
    """Return where an answer of the right shape is wrong or left open."""
    if typed.shape != problem.written.shape:
        return []
    is_right = matching_entries(typed, problem.written)
    return [index for index in np.ndindex(typed.shape) if not is_right[index]]


def _verdict(problem: HandProblem, typed: Numbers, wrong: Sequence[Index]) -> Iterator[Block]:
    crossed = [index for index in wrong if not np.isnan(typed[index])]
    yield Grids([answer_grid(message("practice.yours"), typed, crossed)])
    mistakes = [translated(each.sentence) for each in problem.mistakes_giving(typed)]
    if typed.shape != problem.written.shape and mistakes:
        yield Paragraph(message("practice.other-shape"), tone="pointer")
    elif typed.shape != problem.written.shape:
        yield Paragraph(_about_the_shape(typed, problem.written), tone="pointer")
    elif not wrong:
        yield Paragraph(message("practice.right"), tone="urgent")
    elif not typed.ndim:
        yield Paragraph(message("practice.wrong"), tone="pointer")
    else:
        sentences = [message("practice.count", typed.size - len(wrong), typed.size)]
        if crossed:
            sentences.append(message("practice.marked", len(crossed)))
        if left_open := len(wrong) - len(crossed):
            sentences.append(message("practice.open", left_open))
        yield Paragraph(tuple(sentences), tone="pointer")
    if mistakes:
        lead = message("practice.mistake", len(mistakes))
        doubt = "" if typed.ndim else message("practice.by-chance")
        yield Paragraph((*mistakes, doubt), lead, "advice")


def _about_the_shape(typed: Numbers, right: Numbers) -> Message:
    if typed.ndim != right.ndim:
        return message(f"practice.form.{right.ndim}")
    if typed.ndim == 1:
        return message("practice.length", len(typed))
    return message("practice.shape", *typed.shape)


def _entry_to_explain(
    problem: HandProblem, working: dict[Index, WorkedEntry], explain: object, wrong: list[Index]
) -> Index | None:
    """Return the entry that `explain` asks for. True asks for the longest sum that is wrong."""
    if explain is False or explain is None:
        return None
    if not working:
        raise UsageError("practice.no-working")
    if explain is True:
        return max(wrong or working, key=lambda index: len(working[index].steps[0]))
    asked = tuple(explain) if isinstance(explain, (list, tuple)) else (explain,)
    for index in working:
        if index == asked:
            return index
    if not problem.written.ndim:
        return ()
    raise UsageError("practice.no-such-entry", "(0, 1)" if problem.written.ndim == 2 else "1")


def _explanation(problem: HandProblem, at: Index, worked: WorkedEntry) -> Iterator[Block]:
    sentences = [message(f"practice.worked.{len(at)}", *at)]
    if worked.winner:
        sentences.append(message("practice.worked.winner", worked.winner))
    if any(any(sum(margins, ())) for margins in problem.padding.values()):
        sentences.append(message("practice.worked.padding"))
    yield Paragraph(tuple(sentences))
    steps = dict.fromkeys([*worked.steps, as_written(problem.written[at])])
    yield Code("  " + "\n= ".join(map(_in_lines, steps)))


def _in_lines(expression: str) -> str:
    """Return a long sum with a few of its terms on each line."""
    terms = expression.split(" + ")
    count = max(1, _WIDEST_SUM // (max(map(len, terms)) + 3))
    return "\n  + ".join(" + ".join(terms[at : at + count]) for at in range(0, len(terms), count))


def _how_to_answer(problem: HandProblem, number: int) -> Paragraph:
    arguments = [f'"{problem.exercise}"', _EXAMPLES[problem.written.ndim]]
    if number > 1:
        arguments.append(f"problem={number}")
    call = f"practice({', '.join(arguments)})"
    return Paragraph(message(f"practice.how.{problem.written.ndim}", call), tone="quiet")
