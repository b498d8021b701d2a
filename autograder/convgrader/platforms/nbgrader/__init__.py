"""nbgrader: its `submitted/` tree, its gradebook, and its own commands on top of our grader."""

from datetime import UTC, datetime
from pathlib import Path

from convgrader.course.assignment import Assignment
from convgrader.intake.folders import Download, Found, add_entry
from convgrader.intake.submission import Location, Submission
from convgrader.platforms.interface import Gradebook, Platform
from convgrader.wording import say


class Nbgrader(Platform):
    """Its feedback is the notebook that is written with each grade."""

    name, rank = "nbgrader", 3
    gradebook_name, gradebook_suffix = say("nbgrader.gradebook"), ".db"

    def recognise(self, download: Download) -> Found | None:
        tree, name, found = download.path.resolve(), download.assignment_id, Found()
        is_collected = tree.name == "submitted"
        if not tree.is_dir() or not (is_collected or any(tree.glob(f"*/{name}/timestamp.txt"))):
            return None
        for path in sorted(tree.iterdir()):
            is_folder, work = path.is_dir() and not path.is_symlink(), path / name
            if is_folder and work.is_dir() and (is_collected or (work / "timestamp.txt").is_file()):
                found.submissions.append(collected_submission(path.name, work))
            elif is_folder and is_collected and any(path.glob("*/timestamp.txt")):
                found.passed_over.append(path)  # it holds other assignments only
            else:
                add_entry(found, path)
        return found

    def open_gradebook(
        self, path: Path, assignment: Assignment, column: str | None
    ) -> Gradebook | None:
        if path.suffix.lower() != self.gradebook_suffix:
            return None
        from convgrader.platforms.nbgrader.recording import Recorder

        return Recorder.beside(path, assignment)


PLATFORM = Nbgrader()


def collected_submission(student: str, folder: Path) -> Submission:
    """A folder in nbgrader's `submitted/` tree, with the time that the exchange recorded."""
    stamp, locations = folder / "timestamp.txt", (Location(folder, is_collected=True),)
    if stamp.is_symlink() or not stamp.is_file():
        return Submission(student, locations)
    with stamp.open(errors="replace") as file:
        text = file.read(100).strip()
    try:
        time = datetime.fromisoformat(text.removesuffix("UTC").strip())
    except ValueError:
        return Submission(student, locations, flags=(say("flag.bad-timestamp"),))
    return Submission(student, locations, submitted=time.replace(tzinfo=time.tzinfo or UTC))
