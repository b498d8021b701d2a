"""`index.html`: the instructor's view of a whole class, in one file that works offline."""

import base64
import hashlib
import os
import statistics
from collections.abc import Sequence
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from convgrader.reports import class_statistics
from convgrader.reports.summary import Row


def class_report(rows: Sequence[Row]) -> str:
    environment = Environment(
        loader=PackageLoader("convgrader.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(points=_points, percent=_percent, feedback_url=_feedback_url)
    script = (files("convgrader.reports") / "templates" / "class_report.js").read_text("utf-8")
    scores = [row.score for row in rows if row.score is not None]
    page = environment.get_template("class_report.html").render(
        rows=rows,
        exercises=list(dict.fromkeys(each.name for row in rows for each in row.exercises)),
        median=statistics.median(scores) if scores else None,
        mean=round(statistics.fmean(scores), 1) if scores else None,
        bands=class_statistics.score_bands(rows),
        pass_rates=class_statistics.pass_rates(rows),
        mistakes=class_statistics.mistake_groups(rows),
        alike=class_statistics.alike_groups(rows),
        to_look_at=class_statistics.needing_a_look(rows),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # A file name that is not valid UTF-8 would make the whole page unwritable.
    return page.encode(errors="replace").decode()


def _points(score: float | None) -> str:
    return "\N{EN DASH}" if score is None else f"{round(score, 2):g}"


def _percent(part: int, whole: int) -> int:
    """Rounded, but 0 and 100 are kept for nobody and everybody."""
    rounded = round(100 * part / whole) if part else 0
    return rounded if part in (0, whole) else min(99, max(1, rounded))


def _feedback_url(row: Row) -> str:
    return f"./{quote(os.fsencode(row.folder))}/feedback.html"
