"""What a course's `nbgrader_config.py` does."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging import Logger
from pathlib import Path

from nbgrader.apps import ExportApp
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from traitlets.config import Config

from convgrader.course.layout import Course
from convgrader.errors import GraderError, UsageError, in_full
from convgrader.platforms.nbgrader import gradebook
from convgrader.platforms.nbgrader.exchange import CollectWithoutLinks, ReleaseFeedbackByEachName
from convgrader.platforms.nbgrader.settings import require_usual_layout

_stock_generate = GenerateAssignment.start
_stock_feedback = GenerateFeedback.start
_stock_export = ExportApp.init_plugin


def configure(config: Config, config_file: str) -> None:
    course = Course(Path(config_file).resolve().parent)
    gradebook.find_alembic()
    config.CourseDirectory.root = str(course.root)
    config.CourseDirectory.course_id = course.id
    config.ExchangeFactory.collect = CollectWithoutLinks
    config.ExchangeFactory.release_feedback = ReleaseFeedbackByEachName
    # release/ exists already, and nbgrader would skip it without filling in the gradebook.
    config.GenerateAssignment.force = True
    # It would keep the feedback from before a mark or a regrade.
    config.GenerateFeedback.force = True
    config.GenerateAssignment.preprocessors = [
        gradebook.SaveCellsWithoutKernel if step.__name__ == "SaveCells" else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    config.GenerateFeedback.preprocessors = [
        gradebook.GetGradesWithoutAdjustment if step.__name__ == "GetGrades" else step
        for step in GenerateFeedback.preprocessors.default()
    ]
    # nbgrader turns a renamed notebook away, and copies what links point to, before any step
    # that can be configured. So autograde is replaced whole; its version is pinned for that.
    Autograde.start = _autograde
    GenerateAssignment.start = _generate
    GenerateFeedback.start = _generate_feedback
    ExportApp.init_plugin = _before_export
    with suppress(OSError):  # formgrader lists the folders in source/
        for name in course.assignment_ids():
            (course.root / "source" / name).mkdir(parents=True, exist_ok=True)


@contextmanager
def _errors_as_nbgraders(log: Logger) -> Iterator[None]:
    try:
        yield
    except (UsageError, GraderError) as error:
        log.error("convgrader: %s", in_full(error))
        raise NbGraderException(str(error)) from None


def _autograde(converter: Autograde) -> None:
    from convgrader.platforms.nbgrader.autograde import autograde

    with _errors_as_nbgraders(converter.log):
        autograde(converter)


def _generate(converter: GenerateAssignment) -> None:
    """Bring `source/` up to date, and then run nbgrader's `generate_assignment`."""
    # `source/` is generated, and absent from a fresh clone.
    from convgrader.audit.leaks import refuse_leaks
    from convgrader.course.assignment import Assignment
    from convgrader.release.source import refuse_edits, stubs_in, write_source

    course = Course(Path(converter.coursedir.root))
    names = []
    if not converter.no_database:
        names = course.assignment_ids(converter.coursedir.assignment_id)
    with _errors_as_nbgraders(converter.log):
        require_usual_layout(converter.coursedir)
        for name in names:
            refuse_leaks(assignment := Assignment(course, name))
            refuse_edits(assignment, course.root)
            # If nbgrader itself found the cells changed, it would delete the release.
            gradebook.enter_assignment(assignment, converter.coursedir)
            write_source(assignment, course.root)
        converter.config.merge(stubs_in(course))
    _stock_generate(converter)


def _generate_feedback(converter: GenerateFeedback) -> None:
    from convgrader.platforms.nbgrader.withholding import update_gradebook

    with _errors_as_nbgraders(converter.log):
        held = update_gradebook(converter.coursedir, converter.config, converter.log)
    find_notebooks = converter.init_notebooks

    def find_final_notebooks() -> None:
        find_notebooks()
        for folder in list(converter.assignments):
            if (Path(folder).name, Path(folder).parent.name) in held:
                del converter.assignments[folder]

    converter.init_notebooks = find_final_notebooks
    _stock_feedback(converter)


def _before_export(app: ExportApp) -> None:
    from convgrader.platforms.nbgrader.withholding import update_gradebook, withhold

    _stock_export(app)
    only = [str(each) for each in app.plugin_inst.assignment]
    try:
        withhold(app.plugin_inst, update_gradebook(app.coursedir, app.config, app.log, only))
    except UsageError as error:
        app.fail("convgrader: %s", in_full(error))
