"""The zip for Moodle's "Upload multiple feedback files in a zip"."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from convgrader.files import write_atomically


def write_feedback_zip(target: Path, pages: Iterable[tuple[str, Path]]) -> None:
    """`pages` pairs a submission's `lms_prefix` with its page; an empty prefix is left out."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for prefix, page in sorted(dict(pages).items()):
            if prefix:
                # Moodle skips names that start with . or ~, and goes by the number alone.
                name = f"{prefix.lstrip('.~')}_assignsubmission_file_feedback.html"
                # ZipInfo's fixed date makes equal feedback an equal zip.
                archive.writestr(zipfile.ZipInfo(name), page.read_bytes(), zipfile.ZIP_DEFLATED)
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, content.getvalue())
