"""Showing feedback to a student: as a page in a notebook, and as text elsewhere."""

import sys
from collections.abc import Sequence
from typing import Any

from ..feedback import markup, text
from ..feedback.blocks import Block


def notebook_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def show(blocks: Sequence[Block]) -> None:
    if (shell := notebook_shell()) is None:
        print(text.render(blocks))
    else:
        shown = {"text/html": markup.fragment(blocks), "text/plain": text.render(blocks)}
        shell.display_pub.publish(shown)
