"""Bringing a `.po` file up to date with the text that it translates."""

import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import write_po

from convgrader.course.texts import CourseText
from convgrader.diagnosis.axes import USUAL_NAMES
from convgrader.files import write_atomically
from convgrader.translating.catalogues import (
    NO_DATE,
    OURS,
    Entry,
    empty_catalogue,
    english_forms,
    read_catalogue,
    translations_in,
)
from convgrader.wording import AXIS, FOR_STUDENTS, MESSAGES

# Babel makes up a name and an address for these, and notes its own version.
_UNFILLED_HEADERS = re.compile(rb'(?m)^"(.*(EMAIL@ADDRESS|LL@li\.org| VERSION)|Generated-By).*\n')


class Progress(NamedTuple):
    translated: int
    total: int


def template_of(texts: Mapping[Entry, CourseText], messages: Iterable[str]) -> Catalog:
    """Return a catalogue of these pieces of a course's text, and of our messages by their ids."""
    template = Catalog(project="convgrader", creation_date=NO_DATE)
    for (context, skeleton), text in texts.items():
        comments = [f"{{{number}}} is {each}" for number, each in enumerate(text.kept)]
        places = [(file, 0) for file in text.files]
        template.add(skeleton, None, places, auto_comments=comments, context=context or None)
    for key in messages:
        template.add(english_forms(key), context=key)
    for entry in template:
        entry.flags.clear()  # Babel takes "60% of" for a format
    return template


def our_template() -> Catalog:
    """Return a catalogue of all that convgrader itself says to students."""
    axes = {(AXIS, name): CourseText([], []) for name in USUAL_NAMES}
    return template_of(axes, FOR_STUDENTS)


def update_course_file(
    path: Path, texts: Mapping[Entry, CourseText], with_messages: bool
) -> Progress:
    """Update a course's catalogue. It gets our messages too if asked, or if we have none."""
    ours = OURS / path.name
    old = read_catalogue(path) if path.exists() else empty_catalogue(path.stem)
    reworded = [each.context for each in old if each.context in MESSAGES]
    wants_all = with_messages or not ours.exists()
    template = template_of(texts, FOR_STUDENTS if wants_all else filter(None, reworded))
    if ours.exists():
        own = read_catalogue(ours)
        old.mime_headers = [("Plural-Forms", own.plural_forms)]
        for entry in translations_in(own):
            if template.get(entry.id, entry.context) and not old.get(entry.id, entry.context):
                old.add(entry.id, entry.string, context=entry.context)
    else:
        for entry in our_template():
            if entry.context == AXIS:
                template.add(entry.id, context=AXIS)
    return _write(path, old, template)


def update_our_files() -> None:
    """Update the catalogues that come with convgrader."""
    for path in OURS.glob("*.po"):
        _write(path, read_catalogue(path), our_template())


def _write(path: Path, catalogue: Catalog, template: Catalog) -> Progress:
    """Merge as `msgmerge` does. A changed text keeps its old translation, marked as fuzzy."""
    catalogue.update(template)
    catalogue.revision_date = NO_DATE
    for entry in catalogue:
        entry.flags &= {"fuzzy"}
    write_po(file := io.BytesIO(), catalogue, width=0, include_previous=True, include_lineno=False)
    write_atomically(path, _UNFILLED_HEADERS.sub(b"", file.getvalue()))
    return Progress(len(list(translations_in(catalogue))), len(catalogue))
