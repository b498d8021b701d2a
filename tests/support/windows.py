"""Python for Windows, run by Wine. `.ci/install_windows_python` installs it."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass

import pytest

from support.course import ROOT, run, write_files

PYTHON = ROOT / ".tools" / "windows" / "python.exe"
needs_wine = pytest.mark.skipif(
    not (PYTHON.exists() and shutil.which("wine") and shutil.which("ld")),
    reason="needs wine, ld, and the Python from .ci/install_windows_python",
)

# Wine 8 lacks two things that every Windows 10 has. One is part of the C library, which NumPy
# needs and Python brings along. The other is a name for random bytes, which pydantic uses.
_SETTINGS = r"""REGEDIT4

[HKEY_CURRENT_USER\Software\Wine]
"Version"="win10"

[HKEY_CURRENT_USER\Software\Wine\DllOverrides]
"ucrtbase"="native,builtin"
"winedbg.exe"=""
"""
_RANDOM_BYTES = "LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def on_windows(path):
    """Return the name under which Windows programs know an absolute path."""
    return "Z:" + str(path).replace("/", "\\")


@dataclass
class Windows:
    environment: dict[str, str]

    def python(self, *arguments, cwd, expect=0, **variables):
        """Return all that Python printed. It goes through a pipe, and so is in cp1252."""
        options = {"env": self.environment | variables, "encoding": "cp1252", "timeout": 240}
        done = run("wine", PYTHON, *arguments, cwd=cwd, expect=expect, input="", **options)
        return done.stdout + done.stderr


@contextmanager
def running_windows(folder):
    """Yield a new Western Windows, whose drive C: is in `folder`."""
    write_files(folder, {"settings.reg": _SETTINGS, "random.def": _RANDOM_BYTES})
    (prefix := folder / "prefix").mkdir()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
    }

    def start(command):
        # What it leaves running would hold a pipe open.
        run("sh", "-c", f"({command}) >>wine.log 2>&1", cwd=folder, env=environment)

    try:
        start("wineserver --persistent=600 && wine regedit settings.reg")
        library = prefix / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
        run("ld", "-m", "i386pep", "--shared", "--entry=0", "random.def", "-o", library, cwd=folder)
        yield Windows(environment)
    finally:
        start("wineserver --kill; wineserver --wait")
        shutil.rmtree(prefix)  # 700 MB
