"""Reading the `.po` files of a language, checking them, and compiling them into one."""

import io
import re
import string
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from convgrader.errors import UsageError
from convgrader.wording import MESSAGES, Language, say
from convgrader.wording.masking import PLACEHOLDER

# Importing Babel takes as long as grading several submissions, and an English course needs none.
if TYPE_CHECKING:
    from babel.messages import Catalog, Message

OURS = Path(__file__).parents[1] / "wording" / "languages"
"""The catalogues of convgrader's own messages. A course has those of its own text."""

NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # so that the same text gives the same file

Entry = tuple[str, str]  # a context, and an English text
_CODE = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2}))?")


def language_code(typed: str) -> str:
    """Return a code such as "pt_br" in its usual spelling, "pt-BR". Raises UsageError."""
    if not (found := _CODE.fullmatch(typed.strip())):
        raise UsageError("language.bad-code", typed)
    return found[1].lower() + (f"-{found[2].upper()}" if found[2] else "")


def english_forms(key: str) -> str | tuple[str, str]:
    """Return a message's English, as gettext knows it: one text, or a singular and a plural."""
    one = MESSAGES.get(f"{key}.one")
    return (one[1], MESSAGES[key][1]) if one else MESSAGES[key][1]


def empty_catalogue(code: str) -> "Catalog":
    from babel.messages import Catalog

    try:
        return Catalog(code.replace("-", "_"), header_comment=f"# {code}", fuzzy=False)
    except ValueError:
        raise UsageError("language.bad-code", code) from None


def read_catalogue(path: Path) -> "Catalog":
    """Raises UsageError, with the line, for a file that is damaged or would break a sentence."""
    from babel.messages.pofile import PoFileError, read_po

    try:
        text = io.StringIO(path.read_text("utf-8-sig"))
        catalogue = read_po(text, abort_invalid=True)
    except UnicodeDecodeError:
        raise UsageError("not-text", path) from None
    except PoFileError as error:
        raise UsageError("language.damaged", path, error.lineno + 1) from None
    for entry in translations_in(catalogue):
        if fault := next(_faults_of(entry), None):
            raise UsageError("about", say("line-of", path, entry.lineno), fault)
    return catalogue


def translations_in(catalogue: "Catalog") -> Iterator["Message"]:
    """Yield the entries that are translated, and not marked as out of date."""
    return (each for each in catalogue if each.id and all(forms_of(each)) and not each.fuzzy)


def forms_of(entry: "Message") -> list[str]:
    return [entry.string or ""] if isinstance(entry.string, str | None) else list(entry.string)


def _faults_of(entry: "Message") -> Iterator[str]:
    if entry.context in MESSAGES:
        return _faults_of_a_message(entry.context, forms_of(entry))
    wanted, given = (sorted(PLACEHOLDER.findall(str(each))) for each in (entry.id, entry.string))
    listed = ", ".join(f"{{{each}}}" for each in wanted)
    return iter([say("language.placeholders", listed or "-")] if set(wanted) != set(given) else [])


def _faults_of_a_message(key: str, forms: Sequence[str]) -> Iterator[str]:
    usable = fields_in("".join(english_forms(key)))
    names = {name for name, _ in usable} | ({"count"} & set(MESSAGES[key][0]))
    for form in forms:
        try:
            fields = fields_in(form)
        except ValueError:
            fields = {("", "")}
        # A number may lose its format, but another format may not fit the value.
        if any(each not in usable and (each[0] not in names or each[1]) for each in fields):
            yield say("language.placeholders", ", ".join(f"{{{e}}}" for e in sorted(names)) or "-")


def fields_in(template: str) -> set[tuple[str, str]]:
    """Return the name and the format of each placeholder."""
    parsed = string.Formatter().parse(template)
    return {(name, f"{how or ''}{form}") for _, name, form, how in parsed if name is not None}


def compiled(
    code: str,
    paths: Sequence[Path],
    variants_of: Callable[[str, str, Language], Iterator[tuple[str, str]]],
    only: Collection[Entry] | None = None,
) -> Language:
    """Return the language of these files. A later file's entry replaces an earlier one's.

    `variants_of` gives further entries for a piece of the course's text and its translation.
    With `only`, no other text of the course's is included.
    """
    if not paths:
        return Language(code)
    catalogues = [read_catalogue(each) for each in paths]
    whole, passages = empty_catalogue(code), dict[Entry, str]()
    whole.mime_headers = [("Plural-Forms", catalogues[0].plural_forms)]
    messages = {}
    for entry in (each for catalogue in catalogues for each in translations_in(catalogue)):
        if entry.context in MESSAGES:
            messages[entry.context] = forms_of(entry)
        else:
            passages[entry.context or "", str(entry.id)] = str(entry.string)
    for key, forms in messages.items():
        # By its id, so that a course's wording outlives a change to ours.
        english = english_forms(key)
        padded = tuple((forms + forms[-1:] * whole.num_plurals)[: whole.num_plurals])
        whole.add(english, forms[-1] if isinstance(english, str) else padded, context=key)
    ours = _as_language(code, whole)
    for (context, english), text in list(passages.items()):
        for other, its_text in variants_of(english, text, ours):
            passages.setdefault((context, other), its_text)
    for (context, english), text in passages.items():
        if only is None or (context, english) in only:
            whole.add(english, text, context=context or None)
    return _as_language(code, whole)


def _as_language(code: str, catalogue: "Catalog") -> Language:
    from babel.messages.mofile import write_mo

    catalogue.creation_date = catalogue.revision_date = NO_DATE
    write_mo(file := io.BytesIO(), catalogue)
    return Language(code, file.getvalue())
