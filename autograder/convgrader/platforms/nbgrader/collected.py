"""The folders in nbgrader's `submitted/` that a command is about."""

import glob
from pathlib import Path

from nbgrader.coursedir import CourseDirectory


def collected_folders(folders: CourseDirectory, assignment_id: str) -> list[Path]:
    submitted = Path(folders.root, folders.submitted_directory).resolve()
    student = "*" if folders.student_id in ("*", "") else glob.escape(folders.student_id)
    paths = sorted(submitted.glob(f"{student}/{assignment_id}"))
    return [each for each in paths if is_selected(folders, each.parent.name)]


def is_selected(folders: CourseDirectory, student: str) -> bool:
    is_excluded = student in folders.student_id_exclude.split(",")
    return folders.student_id in ("*", "", student) and not is_excluded
