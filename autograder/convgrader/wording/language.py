"""The language in which text is put into words. It is English unless `speaking` says otherwise."""

import gettext
import io
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

PACKED = "language.mo"
"""The catalogue of a self-check that is not in plain English."""


@dataclass(frozen=True)
class Language:
    """A language's code, and its translations."""

    code: str = "en"
    compiled: bytes = field(default=b"", repr=False)  # a gettext catalogue

    def __reduce__(self) -> tuple[type["Language"], tuple[str, bytes]]:
        return Language, (self.code, self.compiled)

    @cached_property
    def _catalogue(self) -> gettext.NullTranslations:
        if not self.compiled:
            return gettext.NullTranslations()
        return gettext.GNUTranslations(io.BytesIO(self.compiled))

    @property
    def is_plain_english(self) -> bool:
        """True if it changes no text."""
        return not self.compiled

    def template(self, key: str, text: str) -> str:
        """Return the translation of our message `key`, or its English `text` if there is none."""
        return self._catalogue.pgettext(key, text)

    def counted_template(self, key: str, one: str, several: str, count: float) -> str:
        """Return the form of a message that fits `count`. A fraction takes the form for 2."""
        return self._catalogue.npgettext(key, one, several, int(count) if count % 1 == 0 else 2)

    def passage(self, skeleton: str, kept: list[str], context: str = "") -> str | None:
        """Return the translation of a masked piece of a course's text, or None if there is none."""
        return self._looked_up(context, skeleton) if self.has(context, skeleton) else None

    def has(self, context: str, skeleton: str) -> bool:
        return self._looked_up(context, skeleton) is not skeleton

    def _looked_up(self, context: str, skeleton: str) -> str:
        """Return the translation, or the very same string object if there is none."""
        catalogue = self._catalogue
        return catalogue.pgettext(context, skeleton) if context else catalogue.gettext(skeleton)


def _packed() -> Language:
    """Return the language that was packed into this self-check, or else English."""
    try:
        compiled = pkgutil.get_data(__package__, PACKED) or b""
    except OSError:
        return ENGLISH
    code = gettext.GNUTranslations(io.BytesIO(compiled)).info()["language"]
    return Language(code.replace("_", "-"), compiled)


ENGLISH = Language()
_spoken = [_packed()]


def spoken() -> Language:
    """Return the language in which text is put into words at this moment."""
    return _spoken[-1]


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Put all text into that language, within the block."""
    _spoken.append(language)
    try:
        yield
    finally:
        _spoken.pop()
