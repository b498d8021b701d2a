"""Showing feedback to a student: as a page in a notebook, and as text elsewhere."""

import io
import sys
from collections.abc import Sequence
from typing import Any

from ..feedback import markup, text
from ..feedback.blocks import Block


def notebook_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def escape_what_stdout_cannot_encode() -> None:
    """Keep `print` from failing where output is not in Unicode, as in a pipe on Windows."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def show(blocks: Sequence[Block]) -> None:
    escape_what_stdout_cannot_encode()
    if (shell := notebook_shell()) is None:
        print(text.render(blocks))
    else:
        shown = {"text/html": markup.fragment(blocks), "text/plain": text.render(blocks)}
        shell.display_pub.publish(shown)
