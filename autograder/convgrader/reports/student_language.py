"""Putting what a student is sent into their language. All that staff read stays in English."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from convgrader.result import Result
from convgrader.wording import speaking

Others = ParamSpec("Others")
Made = TypeVar("Made")


def in_the_students_language(
    render: Callable[Concatenate[Result, Others], Made],
) -> Callable[Concatenate[Result, Others], Made]:
    """Make `render` run in the language of its first argument, which is a result.

    It must return finished text. A message that is worded after it returns is in English again.
    """

    @wraps(render)
    def speak(result: Result, /, *arguments: Others.args, **options: Others.kwargs) -> Made:
        with speaking(result.student_language):
            return render(result, *arguments, **options)

    return speak
