"""Pinned text in `tests/golden/`. `UPDATE_GOLDEN=1 make test` rewrites it."""

import os

from support.course import ROOT


def assert_pinned(name, text):
    path = ROOT / "tests" / "golden" / name
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(text)
    assert text.splitlines() == path.read_text().splitlines()
