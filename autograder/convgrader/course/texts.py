"""All of a course's text that a student may read, for translating it and for the self-check."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.script import script_skeleton
from convgrader.course.torch_words import skeleton_for_torch
from convgrader.course.worksheet import worksheet
from convgrader.translating.catalogues import Entry
from convgrader.translating.code import translated_module
from convgrader.translating.markdown import translated_markdown
from convgrader.wording import AXIS, Language, speaking, translated


@dataclass(frozen=True)
class _Listener(Language):
    """English, but it notes each piece of the course's text that it is asked for."""

    heard: dict[Entry, list[str]] = field(default_factory=dict, compare=False)

    @property
    def is_plain_english(self) -> bool:
        return False

    def passage(self, skeleton: str, kept: list[str], context: str = "") -> None:
        self.heard.setdefault((context, skeleton), kept)


@dataclass
class CourseText:
    kept: list[str]  # what its placeholders stand for, where it is first used
    files: list[str]


def handout_texts(assignment: Assignment) -> dict[Entry, list[str]]:
    """Return the text of the notebook and the `.py` file, with what each placeholder stands for."""
    with speaking(listener := _Listener()):
        list(worksheet(assignment))
        script_skeleton(assignment)
    return listener.heard


def own_handout_texts(assignment: Assignment) -> list[Entry]:
    """Return the prose of its `handout.md`, without the rules that all assignments share."""
    prose = [cell.source for cell in assignment.handout if not cell.is_code]
    return list(_markdown_texts("\n\n".join(prose)))


def feedback_texts(assignment: Assignment) -> dict[Entry, list[str]]:
    """Return the text that the self-check, practice and the grader put into words as they run."""
    with speaking(listener := _Listener()):
        for text in _sentences(assignment):
            translated(text)
        for task in assignment.tasks.values():
            for names in task.sample_suite.axes.values():
                for name in names:
                    translated(name, AXIS)
        for path in assignment.public_modules:
            translated_module(path.read_text("utf-8-sig"))
    return listener.heard


def _sentences(assignment: Assignment) -> Iterator[str]:
    yield assignment.spec.title
    for task in assignment.tasks.values():
        yield from (each.title for each in task.criteria)
        yield from task.conditions.values()
        for advice in (task.advice[each] for each in task.mistake_ids):
            yield from (advice.title, advice.explanation, advice.hint, advice.instruction)
    for sources in assignment.by_hand.values():
        for source in sources:
            yield from source.texts


def _markdown_texts(text: str) -> dict[Entry, list[str]]:
    with speaking(listener := _Listener()):
        translated_markdown(text)
    return listener.heard


def course_texts(course: Course) -> dict[Entry, CourseText]:
    """Return each piece of text, in the order in which a student meets it."""
    found: dict[Entry, CourseText] = {}

    def add(file: str, texts: dict[Entry, list[str]]) -> None:
        # The wording for tensors follows from that for arrays, where there is one.
        derived = {(context, skeleton_for_torch(text)) for context, text in found if "rray" in text}
        for entry, kept in texts.items():
            if entry in found or entry not in derived:
                files = found.setdefault(entry, CourseText(kept, [])).files
                if file not in files:
                    files.append(file)

    for name in course.assignment_ids():
        for arrays in ("numpy", "torch"):
            assignment = Assignment(course, name, arrays)
            add(f"assignments/{name}/handout.md", handout_texts(assignment))
            add(f"solutions/{name}", feedback_texts(assignment))
        add(f"solutions/{name}/question.md", _markdown_texts(assignment.marking_guide_text))
    add("assignments/students-guide.md", _markdown_texts(course.students_guide))
    return found
