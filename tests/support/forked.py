"""Commands that take seconds to import nbgrader, forked from a process that has done so."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from importlib.metadata import entry_points
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        "nbgrader.apps.nbgraderapp",
        "convgrader.platforms.nbgrader.withholding",
        "convgrader.cli.grade",
    ]
)


def _main(words, cwd, logs):
    os.chdir(cwd)
    for number, log in enumerate(logs, 1):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), number)
    sys.argv = words
    entry_points(group="console_scripts")[words[0]].load()()


def forked(*command, cwd, expect=0):
    words = [str(word) for word in command]
    with tempfile.TemporaryDirectory() as folder:
        logs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = _CONTEXT.Process(target=_main, args=(words, cwd, logs))
        process.start()
        process.join()
        done = subprocess.CompletedProcess(words, process.exitcode, *map(Path.read_text, logs))
    assert done.returncode == expect, done.stdout + done.stderr
    return done
