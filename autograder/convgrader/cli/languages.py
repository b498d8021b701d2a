"""`convgrader translate`, and what `release` says of text that has no translation."""

from collections.abc import Iterator

from convgrader.course.assignment import Assignment
from convgrader.course.languages import catalogue_file
from convgrader.course.layout import Course
from convgrader.course.po_files import update_course_file
from convgrader.course.texts import course_texts, feedback_texts, handout_texts, own_handout_texts
from convgrader.translating.catalogues import language_code
from convgrader.wording import say
from convgrader.wording.masking import unmasked

_EXAMPLE_LENGTH = 40


def run_translate(course: Course, typed: str, with_messages: bool) -> None:
    course.require_own()
    code = language_code(typed)
    # The course's own text is edited where it stands, so in English only our messages are listed.
    texts = {} if code == "en" else course_texts(course)
    progress = update_course_file(path := catalogue_file(course.root, code), texts, with_messages)
    print(say("translate.wrote", path, *progress))
    print(say("translate.next"))


def untranslated(assignment: Assignment) -> Iterator[str]:
    """Yield a warning if some of its text has no translation, though most has."""
    language = assignment.course.language
    if language.code == "en":
        return
    texts = handout_texts(assignment) | feedback_texts(assignment)
    missing = [entry for entry in texts if not language.has(*entry)]
    own = own_handout_texts(assignment)
    # One that is written in the students' language has no translation, and needs none.
    if missing and 2 * sum(language.has(*entry) for entry in own) > len(own):
        example = unmasked(missing[0][1], texts[missing[0]], ",")[:_EXAMPLE_LENGTH]
        yield say("release.untranslated", assignment.id, len(missing), language.code, example)
