"""One student's folder of results: `result.json`, and the pages that are made from it."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.reports.student_report import feedback_page
from convgrader.reports.work_page import WORK_PAGE, work_page
from convgrader.result import Result, raw_total

RESULT, FEEDBACK = "result.json", "feedback.html"


def read_result(folder: Path) -> Result | None:
    """None where there is none that can be read."""
    try:
        return Result.model_validate_json((folder / RESULT).read_bytes())
    except (OSError, ValidationError):
        return None


def rendered(result: Result) -> dict[str, bytes]:
    page = feedback_page(result).encode()
    record = result.model_copy(update={"page_hash": digest_of(page)}).model_dump_json(indent=1)
    return {FEEDBACK: page, WORK_PAGE: work_page(result).encode(), RESULT: f"{record}\n".encode()}


class StudentFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.earlier = path, read_result(path)
        self.is_edited = self.earlier is not None and _is_edited(self.earlier, path / RESULT)
        self.kept: list[Path] = []  # earlier files that someone had edited, and were moved aside

    def holds(self, files: dict[str, bytes]) -> bool:
        is_whole = all((self.path / name).exists() for name in files)
        return is_whole and (self.path / RESULT).read_bytes() == files[RESULT]

    def _keep_edits(self) -> None:
        page, earlier = self.path / FEEDBACK, self.earlier
        self.kept += [move_aside(self.path / RESULT)] if self.is_edited else []
        if earlier and page.is_file():
            written = earlier.page_hash or digest_of(feedback_page(earlier).encode())
            self.kept += [] if digest_of(page.read_bytes()) == written else [move_aside(page)]

    def save(self, files: dict[str, bytes]) -> None:
        self._keep_edits()
        # result.json vouches for the page, so it goes first and comes back last.
        (self.path / RESULT).unlink(missing_ok=True)
        for name, content in files.items():
            write_atomically(self.path / name, content)

    def withdraw(self) -> None:
        """Remove what we wrote, and the folder if that was all."""
        self._keep_edits()
        for name in (RESULT, FEEDBACK, WORK_PAGE):
            (self.path / name).unlink(missing_ok=True)
        with suppress(OSError):
            self.path.rmdir()

    def restate(self, result: Result) -> None:
        """Store `result`, which is the earlier one but for its marks or its lateness."""
        assert self.earlier
        if (result.marks, result.late) != (self.earlier.marks, self.earlier.late):
            self.save(rendered(result))
        elif not (self.path / WORK_PAGE).exists():
            write_atomically(self.path / WORK_PAGE, work_page(result))


def _is_edited(result: Result, file: Path) -> bool:
    score = json.loads(file.read_bytes()).get("score")
    return result.raw_score not in (None, raw_total(result.exercises)) or score != result.score
