"""`@show_figure(...)`: a handout's figure, drawn without binding a name or stopping Run All."""

import traceback
from collections.abc import Callable
from importlib import import_module

from ..feedback.blocks import Paragraph
from ..judging.compare import error_of
from ..running.calling import raised
from ..wording import Message, message
from .showing import show


def show_figure(*needs: str) -> Callable[[Callable[[], object]], None]:
    """Decorates a function that returns a figure. `needs` are the exercises that it calls."""

    def draw(figure: Callable[[], object]) -> None:
        try:
            drawn = figure()
        except Exception as error:
            if not needs:
                raise
            show([Paragraph(_why_not(error, needs), tone="quiet")])
        else:
            if drawn is not None:
                import_module("IPython.display").display(drawn)

    return draw


def _why_not(error: Exception, needs: tuple[str, ...]) -> Message:
    if isinstance(error, NotImplementedError):
        unfinished = traceback.extract_tb(error.__traceback__)[-1].name
        return message("figure.waits", [unfinished] if unfinished in needs else needs)
    return message("figure.failed", needs, error_of(raised(error, lambda file: False)))
