"""Starting a child without confinement, by means that every platform has."""

import contextlib
import os
import queue
import site
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..errors import GraderError
from ..records import Rules
from .protocol import request_packet

CHUNK = 1 << 16  # what a pipe holds
_START = "import sys; sys.path[:] = sys.argv[2:]; __import__(sys.argv[1], fromlist='_').main()"
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")


class Process(Protocol):
    pid: int
    scratch: Path

    def write(self, data: memoryview, timeout: float) -> int:
        """Write what fits, and say how much that was. Raises OSError once the child is gone."""

    def read(self, timeout: float) -> bytes | None:
        """Return the bytes that have arrived: None if none have yet, and b"" once it is gone."""

    def end(self) -> int:
        """Kill it if it still runs, remove its files, and give its exit code."""


def cpu_seconds(process: Process) -> float:
    """0 once it is gone, and where there is no way to ask."""
    if sys.platform == "linux":
        try:
            # The clock that clock_getcpuclockid gives; Python does not wrap that call.
            return time.clock_gettime((~process.pid << 3) | 2)
        except OSError:
            return 0.0
    return 0.0


def state_and_threads(process: Process) -> tuple[str, int]:
    """Return the process's state as `ps` shows it, or "" if unknown, and its number of threads."""
    try:
        fields = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return "", 1
    return (fields[0].decode(), int(fields[17])) if fields else ("", 1)


def python_folders() -> list[Path]:
    """Return the folders of the standard library and the installed packages, and no others."""
    standard = Path(os.__file__).parent
    # In a browser there is no folder for the user's own packages.
    installed = filter(None, [*site.getsitepackages(), site.getusersitepackages()])
    known = [standard, Path(sys.base_prefix, "DLLs"), *map(Path, installed)]
    folders = [Path(entry) for entry in sys.path if Path(entry) in known]
    folders += [Path(entry) for entry in sys.path if entry.endswith("lib-dynload")]
    folders.append(Path(np.__file__).parents[1])
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()))


def child_settings(rules: Rules, python: list[Path]) -> dict[str, Any]:
    return {
        "python": list(map(str, python)),
        "forbidden": rules.forbidden,
        "packages": rules.packages,
        "arrays": rules.arrays,
        "inert": ["selfcheck", *rules.handout_modules],
        "memory": int(rules.memory_mb * 2**20),
        "imitate_sandbox": False,
    }


def start_python(module: str, settings: dict[str, Any], **options: Any) -> subprocess.Popen[bytes]:
    """Run `main` of `module` in a new interpreter, and send it `settings`."""
    needed = list(_NEEDED_TO_START)
    if sys.platform == "win32":
        needed.append("PATH")  # conda's NumPy finds its libraries through it
    environment = {name: os.environ[name] for name in needed if name in os.environ}
    environment |= dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONHASHSEED": "0"}
    search = [*map(str, python_folders()), os.path.abspath(Path(__file__).parents[2])]
    command = [sys.executable, "-S", "-B", "-X", "utf8", "-c", _START, module, *search]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, **options)
    assert process.stdin
    with contextlib.suppress(BrokenPipeError):  # that it died shows when a reply is awaited
        process.stdin.write(request_packet(settings))
        process.stdin.flush()
    return process


class Spawned:
    """A new interpreter in a scratch folder of its own."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="convgrader-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        try:
            options = {"stdout": subprocess.PIPE, "cwd": self.scratch, "bufsize": 0}
            self._process = start_python(f"{__package__}.child.main", settings, **options)
        except OSError as error:
            self._folder.cleanup()
            raise GraderError("no-python", error) from None
        assert self._process.stdin and self._process.stdout
        self.pid, self._out, self._in = self._process.pid, self._process.stdin, self._process.stdout
        self._arrived: queue.Queue[bytes] = queue.Queue(maxsize=16)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        # Windows cannot wait on a pipe with a timeout, but it can on a queue.
        with contextlib.suppress(OSError, ValueError, queue.Full), self._in:
            while chunk := self._in.read(CHUNK):
                self._arrived.put(chunk, timeout=60)
            self._arrived.put(b"", timeout=60)

    def write(self, data: memoryview, timeout: float) -> int:
        return self._out.write(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self._arrived.get(timeout=timeout)
        except queue.Empty:
            return None

    def end(self) -> int:
        self._process.kill()
        self._out.close()
        code = self._process.wait()
        self._folder.cleanup()
        return code
