"""What the grader is told of a recorded call: its lines, their values, and the one to mark."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...places import place_in_words
from ...records import Outcome
from ...wording import Message, Text
from .history import History
from .lines import LineReport, lines_of
from .marking import mark_endless
from .recorder import CallRecorder
from .remarks import Focus, mark_for, moment_of


class RunReport(NamedTuple):
    lines: Sequence[LineReport]
    marked: tuple[str, int] | None  # a place and a line
    remarks: Sequence[Text]
    moment: Sequence[Text]  # what the marked line worked with


def report_on(
    recorder: CallRecorder, outcome: Outcome, arguments: Sequence[Any], focus: Focus
) -> RunReport | None:
    """Return None if none of the student's functions was followed from start to end."""
    if not recorder.steps or recorder.has_threads:
        return None
    history = History(recorder)
    is_cut_off = recorder.is_cut_off
    outcome = replace(outcome, value=recorder.mirror(outcome.value))
    arguments = [*map(recorder.mirror, arguments)]
    mark = mark_endless(history) if is_cut_off else mark_for(history, outcome, arguments, focus)
    if not mark:
        return RunReport(list(lines_of(history, None, is_cut_off)), None, [], [])
    mark.name_the_other_lines()
    marked = mark.step.site.place, mark.line or mark.step.site.line
    moment = []
    if mark.gave_the_entry:
        moment = list(moment_of(history, mark.step))
    lines = list(lines_of(history, mark, is_cut_off))
    home = place_in_words(lines[0].place)
    remarks, moment = ([_plainly(each, home) for each in texts] for texts in (mark.remarks, moment))
    return RunReport(lines, marked, remarks, moment)


def _plainly(value: Any, home: Text) -> Any:
    """Return a message or its value, with a plain number for each line that is at `home`."""
    if isinstance(value, tuple):
        return tuple(_plainly(each, home) for each in value)
    if not isinstance(value, Message):
        return value
    if value.id == "trace.line" and value.values["place"] == home:
        return value.values["line"]
    return Message(value.id, {key: _plainly(each, home) for key, each in value.values.items()})
