"""The student's own folder, read and run as grading would."""

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from ..diagnosis.explain import Inquiry, Verdict
from ..judging.best_run import best_run
from ..loading.program import ProgramLoader, trusted_outlines
from ..reading.documents import Document, Unreadable, is_notebook_file
from ..reading.files import Entry, Files, PassedOver, collect, entry_on_disk, walk_folder, words_in
from ..running.processes import Spawned, child_settings, python_folders
from ..running.runner import Runner
from ..running.stages import Parsing
from ..running.supervisor import Supervisor
from ..wording import message
from .frozen import public_suite, rules
from .live import LiveAnswers
from .session import SessionRunner


@cache
def _loader() -> ProgramLoader:
    # Elsewhere a child's processor time cannot be asked for, so the clock stands in for it.
    wall = rules().wall_seconds if sys.platform == "linux" else rules().cpu_seconds
    return ProgramLoader(replace(rules(), wall_seconds=wall))


def _walk(
    folder: Path, wants: Callable[[str], bool], enters: Callable[[str], bool]
) -> Iterator[Entry | PassedOver]:
    for found in walk_folder(folder, enters):
        if not isinstance(found, PassedOver) and wants(found[0]):
            yield entry_on_disk(*found)


def files_in(folder: Path) -> Files:
    """Return the files that grading would read if the whole folder were handed in."""
    return collect(partial(_walk, folder, lambda name: True, lambda name: True), rules())


def files_with(document: Document, folder: Path) -> Files:
    """Return `document`, and only the files that it names, since `folder` may be a whole drive."""
    words = words_in(document.code)

    def wants(name: str) -> bool:
        if is_notebook_file(name):
            return words_in(Path(name).stem) <= words and "%run" in document.code
        return name != document.name

    walk = partial(_walk, folder, wants, lambda name: words_in(name) <= words)
    return collect(walk, rules(), document)


@contextmanager
def runner_on(files: Files, only_last_check: bool = False) -> Iterator[Runner]:
    """Raises Unreadable, or GraderError where no child process can be had."""
    loader = _loader()
    if loader.rules.arrays == "torch" and not find_spec("torch"):
        raise Unreadable("check.no-torch")
    settings = child_settings(loader.rules, python_folders()) | {"imitate_sandbox": True}
    with closing(Supervisor(partial(Spawned, settings), loader.rules)) as supervisor:
        yield Runner(supervisor, loader.load(files, Parsing(supervisor).outlines, only_last_check))


def session_runner_on(files: Files, live: LiveAnswers, only_last_check: bool) -> Runner:
    """Return a runner that starts no child, and calls the `live` answers. Raises Unreadable."""
    # The code is the user's own and has been run here, so parsing it here risks nothing more.
    program = _loader().load(files, trusted_outlines, only_last_check)
    return SessionRunner(rules(), program, live)


def try_exercise(runner: Runner, name: str) -> Verdict:
    suite = public_suite(name)
    judged = best_run(runner, suite)
    called = []
    if not judged.is_right:
        used = judged.run.plan.names_used - {name}
        called = [each for each in runner.rules.exercises if each in used]
    right = [each for each in called if best_run(runner, public_suite(each)).is_right]
    inquiry = Inquiry(runner, judged, right)
    inquiry.name_mistakes()
    verdict = inquiry.explain([judged.judge(criterion) for criterion in suite.criteria])
    wrong = [each for each in called if each not in right and each in runner.rules.may_call[name]]
    if wrong and verdict.result.status in ("wrong", "crashed", "out-of-time"):
        verdict.note(message("check.callee", name, wrong))
    return verdict
