"""The zip for Moodle's "Upload multiple feedback files in a zip"."""

from collections.abc import Iterable
from pathlib import Path

from convgrader.files import write_atomically, zipped


def write_feedback_zip(target: Path, pages: Iterable[tuple[str, Path]]) -> None:
    """`pages` pairs a submission's `lms_prefix` with its page; an empty prefix is left out."""
    # Moodle skips names that start with . or ~, and goes by the number alone.
    files = {
        f"{prefix.lstrip('.~')}_assignsubmission_file_feedback.html": page.read_bytes()
        for prefix, page in pages
        if prefix
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(target, zipped(files))
