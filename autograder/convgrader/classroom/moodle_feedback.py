"""The zip for Moodle's "Upload multiple feedback files in a zip"."""

from collections.abc import Iterable
from pathlib import Path

from convgrader.files import zipped

MOODLE_FEEDBACK = "upload/moodle-feedback.zip"


def feedback_zip(pages: Iterable[tuple[str, Path]]) -> bytes:
    """`pages` pairs a submission's `lms_prefix` with its page; an empty prefix is left out."""
    # Moodle skips names that start with . or ~, and goes by the number alone.
    files = {
        f"{prefix.lstrip('.~')}_assignsubmission_file_feedback.html": page.read_bytes()
        for prefix, page in pages
        if prefix
    }
    return zipped(files)
