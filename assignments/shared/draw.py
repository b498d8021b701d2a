"""Figures for the handouts, drawn with NumPy alone.

Every function returns a `Figure`, which a notebook shows when it is a cell's last expression.
Each drawing is an `<img>`, because Jupyter strips inline SVG from a notebook that it does not
trust. An image cannot take the page's colours, so it brings its own white background.
"""

import base64
import struct
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Box = tuple[int, int, int, int]  # top row, left column, height, width
Margins = tuple[int, int]  # before, after

_CELL = 30
_INSET = 2  # room for the outline of a box that touches the edge
_HIGHLIGHT = "#e08a00"
_POSITIVE = (214, 69, 51)
_NEGATIVE = (46, 117, 214)
_LINES = (("#2e86de", "none"), ("#e0662b", "7 3"), ("#2aa573", "2 3"))


def translatable(text: str) -> str:
    """Marks a text that is translated when the assignment is released in another language."""
    return text


@dataclass(frozen=True, repr=False)
class Figure:
    html: str
    description: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return translatable(f"<figure: {self.description}>")


def grid(
    values: ArrayLike | Sequence[Sequence[object]],
    title: str = "",
    *,
    boxes: Sequence[Box] = (),
    padding: tuple[Margins, Margins] = ((0, 0), (0, 0)),
    shade: bool = False,
) -> Figure:
    """Draw a 1-D or 2-D table of numbers or short labels.

    `padding` is ((above, below), (left, right)) and surrounds the table with faint zeros.
    `boxes` are highlighted, each (top, left, height, width), counted from the padding's corner.
    `shade` tints positive numbers red and negative ones blue.
    """
    table = np.atleast_2d(np.asarray(values, dtype=object))
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"grid needs a non-empty 1-D or 2-D array, not shape {table.shape}")
    (above, below), (left, right) = padding
    rows, columns = above + table.shape[0] + below, left + table.shape[1] + right
    labels = {(r + above, c + left): _label(value) for (r, c), value in np.ndenumerate(table)}
    cell_width = max(_CELL, 8 * max(map(len, labels.values())) + 8)

    def rectangle(box: Box, style: str) -> str:
        return (
            f'<rect x="{_INSET + box[1] * cell_width}" y="{_INSET + box[0] * _CELL}" '
            f'width="{box[3] * cell_width}" height="{box[2] * _CELL}" {style}/>'
        )

    shapes = []
    if shade:
        for (r, c), strength in np.ndenumerate(_signed_strength(table.astype(float))):
            colour = _POSITIVE if strength > 0 else _NEGATIVE
            style = f'fill="rgb{colour}" fill-opacity="{0.6 * abs(strength):.2f}"'
            shapes.append(rectangle((r + above, c + left, 1, 1), style))
    highlight = f'fill="{_HIGHLIGHT}" fill-opacity=".22" stroke="{_HIGHLIGHT}" stroke-width="3"'
    shapes += [rectangle(box, highlight) for box in boxes]
    for r, c in np.ndindex(rows, columns):
        is_padding = (r, c) not in labels
        outline = 'stroke-opacity=".25" stroke-dasharray="3 3"' if is_padding else 'opacity=".4"'
        shapes.append(rectangle((r, c, 1, 1), f'fill="none" stroke="currentColor" {outline}'))
        x, y = _INSET + (c + 0.5) * cell_width, _INSET + (r + 0.5) * _CELL
        shapes.append(_text(x, y, labels.get((r, c), "0"), opacity=0.5 if is_padding else 1))
    description = title or translatable(f"{rows} by {columns} grid")
    size = columns * cell_width + 2 * _INSET, rows * _CELL + 2 * _INSET
    return Figure(_titled(title, _svg(*size, shapes, description)), description)


def image(
    pixels: ArrayLike,
    title: str = "",
    *,
    zoom: int = 2,
    limits: tuple[float, float] | None = None,
    signed: bool = False,
) -> Figure:
    """Draw a grey (H, W) or colour (3, H, W) image, each pixel `zoom` screen pixels wide.

    `limits` are the values shown as black and white: by default 0 and 255 for a colour image,
    the smallest and largest value for a grey one. With `signed`, a grey image is drawn red
    where it is positive, white at zero and blue where it is negative.
    """
    values = np.asarray(pixels, dtype=float)
    is_colour = values.ndim == 3 and len(values) == 3
    if not (is_colour or values.ndim == 2) or values.size == 0:
        raise ValueError(f"image needs shape (H, W) or (3, H, W), not {values.shape}")
    values = np.where(np.isfinite(values), values, 0.0)
    if is_colour:
        rgb = np.moveaxis(_brightness(values, limits or (0, 255)), 0, -1)
    elif signed:
        strength = _signed_strength(values)[..., None]
        rgb = 255 + abs(strength) * (np.where(strength > 0, _POSITIVE, _NEGATIVE) - 255)
    else:
        rgb = np.dstack([_brightness(values, limits or (values.min(), values.max()))] * 3)
    height, width = rgb.shape[:2]
    description = title or translatable(f"{height} by {width} image")
    style = "margin:1px;image-rendering:pixelated;outline:1px solid rgba(128,128,128,.5)"
    tag = _img("png", _png(rgb.round().astype(np.uint8)), description, width * zoom, style)
    return Figure(_titled(title, tag), description)


def curve(series: Mapping[str, ArrayLike], title: str = "", *, x_label: str = "") -> Figure:
    """Plot each named sequence against 0, 1, 2, ...; values that are not finite are left out."""
    lines = {name: np.asarray(values, dtype=float).ravel() for name, values in series.items()}
    finite = [value for line in lines.values() for value in line if np.isfinite(value)]
    low, high = min([0.0, *finite]), max([0.0, *finite])
    if low == high:
        high = 1.0
    last = max([2, *map(len, lines.values())]) - 1
    left, right, top, bottom = 60, 380, 28, 178

    def level(value: float) -> float:
        return bottom - (value - low) / (high - low) * (bottom - top)

    shapes = [
        _text(left, bottom + 16, "0"),
        _text((left + right) / 2, bottom + 16, x_label or translatable("step")),
        _text(right, bottom + 16, str(last)),
    ]
    for tick in (low, (low + high) / 2, high):
        shapes += [
            f'<path d="M{left} {level(tick):.1f}H{right}" stroke="currentColor" opacity=".25"/>',
            _text(left - 6, level(tick), _label(tick), anchor="end"),
        ]
    for index, (name, line) in enumerate(lines.items()):
        colour, dashes = _LINES[index % len(_LINES)]
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        points = " ".join(
            f"{left + step / last * (right - left):.1f},{level(value):.1f}"
            for step, value in enumerate(line)
            if np.isfinite(value)
        )
        legend = left + index * (right - left) / len(lines)
        shapes += [
            f'<polyline points="{points}" {pen}/>',
            f'<path d="M{legend:.1f} 10h20" {pen}/>',
            _text(legend + 26, 10, name, anchor="start"),
        ]
    description = title or ", ".join(lines)
    return Figure(_titled(title, _svg(right + 20, bottom + 28, shapes, description)), description)


def row(*parts: Figure | str) -> Figure:
    """Put figures, and text between them, side by side. A narrow page wraps the row."""
    return _arranged(parts, "flex-flow:row wrap;justify-content:center;gap:12px 18px")


def stack(*parts: Figure | str) -> Figure:
    """Put figures, and text between them, one below the other."""
    return _arranged(parts, "flex-direction:column;gap:14px")


def _arranged(parts: Sequence[Figure | str], layout: str) -> Figure:
    content = "".join(
        part.html if isinstance(part, Figure) else f"<div>{escape(part)}</div>" for part in parts
    )
    style = f"display:flex;{layout};align-items:center;width:fit-content;max-width:100%"
    description = "; ".join(part.description for part in parts if isinstance(part, Figure))
    return Figure(
        f'<div style="{style};font:14px sans-serif">{content}</div>',
        description if len(description) <= 60 else description[:57] + "...",
    )


def _titled(title: str, content: str) -> str:
    caption = f'<div style="white-space:pre-line">{escape(title)}</div>' if title else ""
    return (
        '<div style="display:inline-flex;flex-direction:column;align-items:center;gap:4px;'
        f'max-width:100%;text-align:center;font:13px sans-serif">{caption}{content}</div>'
    )


def _svg(width: int, height: int, shapes: Sequence[str], description: str) -> str:
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" color="#222" '
        f'width="{width}" height="{height}" font-family="sans-serif" font-size="13">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(shapes)}</svg>'
    )
    return _img("svg+xml", drawing.encode(), description, width)


def _img(kind: str, content: bytes, description: str, width: int, style: str = "") -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return (
        f'<img src="{source}" alt="{escape(description)}" width="{width}" '
        f'style="display:block;max-width:100%;{style}">'
    )


def _text(x: float, y: float, words: str, *, anchor: str = "middle", opacity: float = 1) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" dy=".35em" text-anchor="{anchor}" fill="currentColor" '
        f'opacity="{opacity}">{escape(words)}</text>'
    )


def _label(value: Any) -> str:
    if isinstance(value, str):
        return value
    # Adding zero turns the -0.0 that rounding can leave into 0.0.
    return f"{round(float(value), 2) + 0.0:g}"


def _brightness(values: NDArray[np.float64], limits: tuple[float, float]) -> NDArray[np.float64]:
    black, white = limits
    return 255 * np.clip((values - black) / (white - black or 1.0), 0, 1)


def _signed_strength(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Scale to -1..1, keeping zero at zero."""
    finite = np.where(np.isfinite(values), values, 0.0)
    return finite / (float(abs(finite).max()) or 1.0)


def _png(rgb: NDArray[np.uint8]) -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        checksum = zlib.crc32(kind + body)
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)

    height, width = rgb.shape[:2]
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # 8 bits a channel, RGB
    scanlines = b"".join(b"\0" + line.tobytes() for line in rgb)  # 0 means "not filtered"
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(scanlines))
        + chunk(b"IEND", b"")
    )
