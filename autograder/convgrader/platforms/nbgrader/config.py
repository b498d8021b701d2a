"""What a course's `nbgrader_config.py` does."""

import shutil
import tempfile
from pathlib import Path

from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.exchange.default import ExchangeCollect
from traitlets.config import Config

from convgrader.course.layout import Course
from convgrader.errors import UsageError
from convgrader.platforms.nbgrader import gradebook
from convgrader.wording import say

_stock_generate = GenerateAssignment.start


def configure(config: Config, config_file: str) -> None:
    course = Course(Path(config_file).resolve().parent)
    gradebook.find_alembic()
    config.CourseDirectory.root = str(course.root)
    config.CourseDirectory.course_id = course.id
    config.ExchangeFactory.collect = CollectWithoutLinks
    # release/ exists already, and nbgrader would skip it without filling in the gradebook.
    config.GenerateAssignment.force = True
    config.GenerateAssignment.preprocessors = [
        gradebook.SaveCellsWithoutKernel if step.__name__ == "SaveCells" else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    # nbgrader turns a renamed notebook away, and copies what links point to, before any step
    # that can be configured. So autograde is replaced whole; its version is pinned for that.
    Autograde.start = _autograde
    GenerateAssignment.start = _generate


def _autograde(converter: Autograde) -> None:
    from convgrader.platforms.nbgrader.autograde import autograde

    autograde(converter)


def _generate(converter: GenerateAssignment) -> None:
    """Bring `source/` up to date first: it is generated, and absent from a fresh clone."""
    from convgrader.audit.leaks import refuse_leaks
    from convgrader.course.assignment import Assignment
    from convgrader.release.build import write_source

    course = Course(Path(converter.coursedir.root))
    if not converter.no_database:
        try:
            for name in course.assignment_ids(converter.coursedir.assignment_id):
                refuse_leaks(assignment := Assignment(course, name))
                # If nbgrader itself found the cells changed, it would delete the release.
                gradebook.enter_assignment(assignment, converter.coursedir)
                write_source(assignment, course.root)
        except UsageError as error:
            converter.log.error(error)
            raise NbGraderException(error) from None
    _stock_generate(converter)


class CollectWithoutLinks(ExchangeCollect):  # type: ignore[misc]
    """Stock `collect` follows a student's links with the instructor's rights."""

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        def dropped(folder: str, names: list[str]) -> list[str]:
            paths = [Path(folder, name) for name in names]
            found = [p for p in paths if p.is_symlink() or not (p.is_file() or p.is_dir())]
            for path in found:
                self.log.warning(say("nbgrader.link", str(path)))
            return [path.name for path in found]

        with tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
            plain = Path(folder, "submission")
            if Path(src).is_symlink():
                self.log.warning(say("nbgrader.link", str(src)))
                plain.mkdir()
            else:
                shutil.copytree(src, plain, ignore=dropped)
            super().do_copy(str(plain), dest, log)
