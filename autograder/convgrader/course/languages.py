"""The languages in which a course can speak to its students."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from convgrader.course.torch_words import skeleton_for_torch
from convgrader.errors import UsageError
from convgrader.translating.catalogues import OURS, Entry, compiled, language_code
from convgrader.wording import ENGLISH, Language, speaking

TRANSLATIONS = "solutions/translations"  # they hold the model answers too


def catalogue_file(root: Path, code: str) -> Path:
    return root / TRANSLATIONS / f"{code}.po"


def known_code(root: Path, typed: str) -> str:
    """Return the usual spelling of a language that this course has. Raises UsageError."""
    files = [*OURS.glob("*.po"), *(root / TRANSLATIONS).glob("*.po")]
    known = sorted({"en", *(each.stem for each in files)})
    try:
        code = language_code(typed)
    except UsageError:
        code = typed
    # "pt" is enough where there is only one kind of it.
    fitting = [code] if code in known else [e for e in known if e.startswith(f"{code}-")]
    if len(fitting) != 1:
        raise UsageError("language.unknown", typed, ", ".join(known))
    return fitting[0]


def language_of(root: Path, typed: str, only: Collection[Entry] | None = None) -> Language:
    """Return the language with that code: our translations, and the course's on top of them.

    With `only`, it holds no other pieces of the course's text than those.
    """
    code = known_code(root, typed)
    paths = [each for each in (OURS / f"{code}.po", catalogue_file(root, code)) if each.exists()]
    states = tuple((each, each.read_bytes()) for each in paths)
    return _compiled(code, states, None if only is None else frozenset(only))


@lru_cache(maxsize=16)
def _compiled(
    code: str, states: tuple[tuple[Path, bytes], ...], only: frozenset[Entry] | None
) -> Language:
    """Compile the catalogues. `states` has each file's content, so an edit misses the cache."""
    return compiled(code, [path for path, _ in states], _for_tensors, only)


def _for_tensors(english: str, text: str, language: Language) -> Iterator[tuple[str, str]]:
    """Yield the entry as a course in PyTorch words it, if that differs."""
    if "rray" not in english:
        return
    with speaking(ENGLISH):
        reworded = skeleton_for_torch(english)
    with speaking(language):
        yield reworded, skeleton_for_torch(text)
