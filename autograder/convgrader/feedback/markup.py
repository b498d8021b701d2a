"""Feedback blocks as HTML that suits any page, light or dark. No scripts, no outside resources."""

import html
import re
from collections.abc import Iterable

from ..records import Grid
from ..wording import printable, say
from .blocks import Block, Checklist, Code, Folded, Grids, Heading, Paragraph

# Tints are translucent and text inherits its colour, so one sheet serves every theme.
STYLE = """
.cg{font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
.cg h2{display:flex;flex-wrap:wrap;gap:0 .7em;align-items:baseline;margin:1.1em 0 .4em;
padding-top:.7em;border-top:1px solid #8885;font:600 1.1em/1.5 system-ui,sans-serif}
.cg h2 small{font-weight:400;font-size:.85em;opacity:.8}.cg h2 span{margin-left:auto}
.cg .yes,.cg .no{font-style:normal;font-weight:700;color:#1f9254}.cg .no{color:#e0483e}
.cg p{margin:.5em 0}.cg .quiet{opacity:.75;font-size:.9em}
.cg .advice{padding:.6em .9em;border-left:4px solid #e39b1b;background:#e39b1b1f}
.cg .urgent{padding:.7em 1em;border:2px solid #3b82f6;border-radius:6px;background:#3b82f61a}
.cg pre,.cg code,.cg figure{font-family:ui-monospace,Menlo,Consolas,monospace}
.cg code{font-size:.92em;padding:0;color:inherit;background:none}
.cg pre{font-size:.87em;margin:.5em 0;padding:.6em .9em;white-space:pre-wrap;background:#8882;
color:inherit;border:0}
.cg .grids{display:flex;flex-wrap:wrap;gap:.6em 1.4em;margin:.7em 0;align-items:flex-start}
.cg figure{margin:0;max-width:100%;overflow-x:auto;font-size:.87em;break-inside:avoid}
.cg figcaption{opacity:.8;font-size:.92em}
.cg table{border-collapse:collapse;margin:.2em 0;font-size:1em;color:inherit;table-layout:auto}
.cg.cg tr{background:none}
.cg figure td{border:1px solid #8886;padding:.2em .5em;min-width:1.3em;text-align:right;
white-space:nowrap}
.cg td.u{background:#3b82f633;font-weight:700;outline:2px solid #3b82f6;outline-offset:-2px}
.cg td.w{background:#e0483e30;font-weight:700}.cg td.w:before{content:"\\2717\\a0";color:#e0483e}
.cg .list{margin:.7em 0}.cg .list td{padding:.1em .9em .1em 0;text-align:left;vertical-align:top}
.cg .list td:nth-child(3){white-space:nowrap;text-align:right}.cg .list td+td+td+td{opacity:.75}
.cg summary{cursor:pointer;display:list-item;opacity:.85}.cg details[open]{margin-bottom:1em}
@media(max-width:32em){.cg .list tr{display:grid;grid-template-columns:auto 1fr auto}
.cg .list td+td+td+td{grid-column:2/4;padding-top:0;font-size:.9em}}
@media print{.cg details::details-content{content-visibility:visible}}
"""


def escape(text: str) -> str:
    # A lone element between dollar signs keeps a notebook's MathJax from pairing them.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def inert(text: str) -> str:
    """Numeric references are text to Markdown, a browser and MathJax alike."""
    return re.sub(r"[^\w ,.-]|_", lambda found: f"&#{ord(found[0])};", printable(text))


def fragment(blocks: Iterable[Block]) -> str:
    """HTML with its own style sheet, for a notebook's output area."""
    return f"<style>{STYLE}</style>{render(blocks)}"


def render(blocks: Iterable[Block]) -> str:
    body = "\n".join(map(_block, blocks))
    return f'<div class="cg tex2jax_ignore mathjax_ignore">\n{body}\n</div>'


def _mark(good: bool) -> str:
    style, sign = ("yes", "\u2713") if good else ("no", "\u2717")
    title = escape(say("passed" if good else "failed"))
    return f'<i class="{style}" title="{title}">{sign}</i>'


def _block(block: Block) -> str:
    match block:
        case Heading(title, score, detail, good):
            name = f"<code>{escape(title)}</code> <small>{escape(detail)}</small>"
            return f"<h2>{_mark(good)} {name} <span>{score}</span></h2>"
        case Paragraph(text, lead, tone):
            body = f"<b>{escape(lead)}</b> {escape(text)}" if lead else escape(text)
            if tone == "advice":
                body = re.sub(r"`([^`<]+)`", r"<code>\1</code>", body)
            return f'<p class="{tone}">{body}</p>'
        case Code(text):
            return f"<pre>{escape(text)}</pre>"
        case Grids(grids):
            return f'<div class="grids">{"".join(map(_grid, grids))}</div>'
        case Checklist(rows):
            lines = [
                f"<tr><td>{_mark(good)}<td>{escape(title)}<td>{score}<td>{escape(detail)}"
                for good, title, score, detail in rows
            ]
            return f'<table class="list">{"".join(lines)}</table>'
        case Folded(title, blocks):
            inner = "".join(map(_block, blocks))
            return f"<details><summary>{escape(title)}</summary>{inner}</details>"


def _grid(grid: Grid) -> str:
    tags = dict.fromkeys(grid.used, "<td class=u>") | dict.fromkeys(grid.wrong, "<td class=w>")
    rows = [
        "<tr>" + "".join([tags.get((i, j), "<td>") + html.escape(v) for j, v in enumerate(row)])
        for i, row in enumerate(grid.rows)
    ]
    caption = f"<figcaption>{escape(grid.label)}</figcaption>"
    return f"<figure>{caption}<table>{''.join(rows)}</table></figure>"
