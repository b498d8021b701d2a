"""Feedback blocks as HTML that suits any page, light or dark. No scripts, no outside resources."""

import html
import re
from collections.abc import Iterable, Sequence

from ..explained import Grid, ListedLine
from ..places import place_in_words
from ..wording import Message, Text, message, printable, say, spoken, worded
from ..wording.width import spaced, width_of
from .blocks import (
    Block,
    Checklist,
    Code,
    Folded,
    Grids,
    Heading,
    Listing,
    Paragraph,
    Terms,
    label_of,
    marks_in,
    padded_rows,
)
from .highlighting import highlighted

# Tints are translucent and text inherits its colour, so one sheet serves every theme.
STYLE = """
.cg{font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
.cg h2{display:flex;flex-wrap:wrap;gap:0 .7em;align-items:baseline;margin:1.1em 0 .4em;
padding-top:.7em;border-top:1px solid #8885;font:600 1.1em/1.5 system-ui,sans-serif}
.cg h2 small{font-weight:400;font-size:.85em;opacity:.8}.cg h2 small+span{margin-left:auto}
.cg .yes,.cg .no{font-style:normal;font-weight:700;color:#1f9254}.cg .no{color:#e0483e}
.cg p{margin:.5em 0}.cg .quiet{opacity:.75;font-size:.9em}
.cg .advice{padding:.6em .9em;border-left:4px solid #e39b1b;background:#e39b1b1f}
.cg .urgent{padding:.7em 1em;border:2px solid #3b82f6;border-radius:6px;background:#3b82f61a}
.cg pre,.cg code,.cg figure{font-family:ui-monospace,Menlo,Consolas,monospace}
.cg code{font-size:.92em;padding:0;color:inherit;background:none}
.cg pre{font-size:.87em;margin:.5em 0;padding:.6em .9em;white-space:pre-wrap;background:#8882;
color:inherit;border:0}
.cg .grids{gap:.6em 1.4em;margin:.7em 0}
.cg figure{margin:0;max-width:100%;overflow-x:auto;font-size:.87em;break-inside:avoid}
.cg figcaption{opacity:.8;font-size:.92em}
.cg table{border-collapse:collapse;margin:.2em 0;font-size:1em;color:inherit;table-layout:auto}
.cg.cg tr{background:none}
.cg figure td{min-width:1.3em;white-space:nowrap}
.cg .pair{gap:.6em 1em;max-width:100%}
.cg .key{font-size:.85em;opacity:.85}.cg .key span{display:inline-block;padding:0 .4em;margin:2px}
.cg .terms{font:.85em/1.5 ui-monospace,Menlo,Consolas,monospace;margin:.6em 0}
.cg .terms th,.cg .terms td{padding:.15em .8em;text-align:left;vertical-align:top}
.cg .terms td+td{border-left:1px solid #8886}
.cg .terms span{display:inline-block;white-space:pre-wrap}
.cg .terms th{font-family:system-ui,sans-serif;border-bottom:1px solid #8886}
.cg .terms tr:last-child td{border-top:1px solid #8886;font-weight:700}
.cg pre.listing{padding:.5em 0;overflow-x:auto}.cg pre.listing code{font-size:1em;white-space:pre}
.cg pre.listing>span{padding:0 .6em;column-gap:1.5em}.cg pre.listing i{font-style:normal}
.cg pre.listing i code{white-space:pre-wrap}.cg p code,.cg summary code{font-weight:600}
.cg .pointer{padding-left:.9em;border-left:4px solid #e0483e}
.cg a{color:inherit;font-weight:700}
.cg .list{margin:.7em 0}.cg .list td{padding:.1em .9em .1em 0;text-align:left;vertical-align:top}
.cg .list td:nth-child(3){white-space:nowrap;text-align:right}.cg .list td+td+td+td{opacity:.75}
.cg summary{cursor:pointer;display:list-item;opacity:.85}.cg details[open]{margin-bottom:1em}
@media(max-width:32em){.cg .list tr{display:grid;grid-template-columns:auto 1fr auto}
.cg .list td+td+td+td{grid-column:2/4;padding-top:0;font-size:.9em}
.cg .terms{font-size:.75em}.cg .terms th,.cg .terms td{padding:.15em .5em}}
@media print{.cg details::details-content{content-visibility:visible}}
"""

# A notebook that is not trusted loses its style sheets, so what a grid needs is inline.
_SHELF = 'style="display:flex;flex-wrap:wrap;align-items:flex-start"'
_CELL = "padding:.2em .5em;text-align:right;border:"
_PLAIN, _PADDING = "1px solid #999", "1px dashed #999;color:#999"
_USED = "3px solid #3b82f6;font-weight:bold"
_READ = "background-color:rgba(227,155,27,.45)"
_DIFFERS = "background-color:rgba(224,72,62,.15)"
_LINE_STYLES = {
    "plain": "",
    "marked": ";background-color:rgba(224,72,62,.25)",
    "related": ";background-color:rgba(227,155,27,.2)",
    "never-ran": ";opacity:.55",
}
# Mixed with the text's own colour, it is legible on light and on dark.
_VALUES = "color:color-mix(in srgb,#2f7fd1 65%,currentColor);padding-left:2em"
_COURSES_TONES = ("task", "advice", "urgent")
_CROSS = '<b style="color:#e0483e">\u2717</b>&nbsp;'


def escape(text: str) -> str:
    # A lone element between dollar signs keeps a notebook's MathJax from pairing them.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def words(text: Text) -> str:
    """Return a sentence as HTML. Only the backticks in our own words mark code."""
    return worded(text, _with_code, escape)


def _with_code(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def inert(text: str) -> str:
    """Numeric references are text to Markdown, a browser and MathJax alike."""
    return re.sub(r"[^\w ,.-]|_", lambda found: f"&#{ord(found[0])};", printable(text))


def fragment(blocks: Iterable[Block]) -> str:
    """HTML with its own style sheet, for a notebook's output area."""
    return f"<style>{STYLE}</style>{render(blocks)}"


def render(blocks: Iterable[Block]) -> str:
    body = "\n".join(map(_block, blocks))
    return f'<div class="cg tex2jax_ignore mathjax_ignore" lang="{spoken().code}">\n{body}\n</div>'


def _mark(good: bool | None) -> str:
    if good is None:
        return ""
    style, sign = ("yes", "\u2713") if good else ("no", "\u2717")
    title = escape(say("passed" if good else "failed"))
    return f'<i class="{style}" title="{title}">{sign}</i>'


def _block(block: Block) -> str:
    match block:
        case Heading(title, score, detail, good):
            name = f"<code>{escape(title)}</code> <small>{escape(detail)}</small>"
            return f'<h2 id="{html.escape(title)}">{_mark(good)} {name} <span>{score}</span></h2>'
        case Paragraph():
            return _paragraph(block)
        case Code(text):
            return f"<pre>{escape(text)}</pre>"
        case Listing():
            return _listing(block)
        case Terms():
            return _terms(block)
        case Grids(grids):
            return _grids(grids)
        case Checklist(rows):
            lines = [
                f"<tr><td>{_mark(good)}<td>{words(title)}<td>{score}<td>{words(detail)}"
                for good, title, score, detail in rows
            ]
            return f'<table class="list">{"".join(lines)}</table>'
        case Folded(title, blocks):
            inner = "".join(map(_block, blocks))
            return f"<details><summary>{words(title)}</summary>{inner}</details>"


def _paragraph(paragraph: Paragraph) -> str:
    def sentence(text: Text) -> str:
        is_the_courses = paragraph.tone in _COURSES_TONES and not isinstance(text, Message)
        return _with_code(str(text)) if is_the_courses else words(text)

    pieces = [sentence(each) for each in paragraph.sentences]
    if paragraph.lead:
        pieces.insert(0, f"<b>{words(paragraph.lead)}</b>")
    if link := paragraph.link:
        pieces.append(f'<a href="#{html.escape(link)}">{escape(say("go-to", link))}</a>')
    return f'<p class="{paragraph.tone}">{spaced(pieces)}</p>'


def _listing(listing: Listing) -> str:
    pieces, width = [], listing.code_width
    for number, (place, lines) in enumerate(listing.by_place()):
        caption = "" if number else f"{words(listing.caption)} "
        origin = words(message("listing.place", place_in_words(place)))
        codes = [each.code for each in lines]
        codes = highlighted(codes, escape) if listing.is_highlighted else [*map(escape, codes)]
        rows = "".join(_listed_line(each, code, width) for each, code in zip(lines, codes))
        pieces.append(f'<p class="quiet">{caption}{origin}</p><pre class="listing">{rows}</pre>')
    return "".join(pieces)


def _listed_line(line: ListedLine, code: str, width: int) -> str:
    pointer = "\N{BLACK RIGHT-POINTING SMALL TRIANGLE}" if line.state == "marked" else " "
    filling = " " * (width - width_of(line.code)) if line.values else ""
    content = f'<code style="background:none">{pointer}{line.number:3}  {code}{filling}</code>'
    if line.values:
        values = "; ".join(map(words, line.values))
        content += f'<i style="{_VALUES}">{values}</i>'
    style = f"display:flex;flex-wrap:wrap{_LINE_STYLES[line.state]}"
    return f'<span class="{line.state}" style="{style}">{content}</span>'


def _terms(terms: Terms) -> str:
    rows = ["".join(f"<th>{words(each)}" for each in terms.headings)]
    for row in terms.rows:
        tag = f'<td style="{_DIFFERS}">' if len(set(row)) > 1 else "<td>"
        rows.append("".join(tag + _term(str(each)) for each in row))
    return f'<table class="terms"><tr>{"<tr>".join(rows)}</table>'


def _term(text: str) -> str:
    """Return a term as HTML that breaks between its factors, and never inside an index."""
    pieces = re.split(r"(?<=\]\*)|(?<= )(?== )", text) if "]" in text and " = " in text else [text]
    return "".join(f"<span>{escape(each)}</span>" for each in pieces) if text else "\N{EN DASH}"


def _grids(grids: Sequence[Grid]) -> str:
    pairs: list[str] = []
    for grid in grids:
        pairs.append((pairs.pop() if grid.is_beside else "") + _grid(grid))
    shelf = "".join(f'<div class="pair" {_SHELF}>{each}</div>' for each in pairs)
    styles = {"used": f"border:{_USED}", "read": _READ, "padding": f"border:{_PADDING}"}
    key = [
        f'<span style="{styles[each]}">{escape(say(f"key.{each}"))}</span>'
        for each in marks_in(grids)
    ]
    drawn = f'<div class="grids" {_SHELF}>{shelf}</div>'
    return f'{drawn}<p class="key">{" ".join(key)}</p>' if key else drawn


def _grid(grid: Grid) -> str:
    def cell(at: tuple[int, int] | None, value: str) -> str:
        border = _PADDING if at is None else _USED if at in grid.used else _PLAIN
        style = f"{_CELL}{border};{_READ}" if at in grid.read else f"{_CELL}{border}"
        cross = _CROSS if at in grid.wrong else ""
        return f'<td style="{style}">{cross}{html.escape(value)}'

    rows = ["<tr>" + "".join([cell(*each) for each in row]) for row in padded_rows(grid)]
    caption = f"<figcaption>{words(label_of(grid))}</figcaption>"
    return f"<figure>{caption}<table>{''.join(rows)}</table></figure>"
