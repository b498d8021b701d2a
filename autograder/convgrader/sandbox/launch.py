"""Starting and ending the processes that run student code."""

import contextlib
import json
import os
import queue
import select
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from convgrader.course.layout import PACKAGE
from convgrader.errors import GraderError
from convgrader.sandbox.frames import frame

_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from convgrader.sandbox.zygote import main; main()"
)
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX")
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")
_CHUNK = 1 << 18


class Process(Protocol):
    scratch: Path

    def write(self, data: memoryview, timeout: float) -> int:
        """Write what fits, and say how much that was. Raises OSError once the child is gone."""

    def read(self, timeout: float) -> bytes | None:
        """What has arrived; None if nothing has yet, and no bytes once the child is gone."""

    def cpu_seconds(self) -> float: ...

    def threads(self) -> int: ...

    def end(self) -> int:
        """Kill it if it still runs, remove its files, and give its exit code."""


class Launcher(Protocol):
    def start(self) -> Process: ...

    def close(self) -> None: ...


def _start_python(settings: dict[str, Any], **options: Any) -> subprocess.Popen[bytes]:
    environment = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    environment |= dict.fromkeys(_ONE_THREAD, "1") | {"PYTHONHASHSEED": "0"}
    search: Sequence[str] = [*filter(None, sys.path), str(PACKAGE.parent)]
    command = [sys.executable, "-S", "-P", "-B", "-X", "utf8", "-c", _START, *search]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, **options)
    assert process.stdin
    process.stdin.write(frame(settings))
    process.stdin.flush()
    return process


class Zygote:
    """Confined children, forked from one warm process."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # In a session of its own it outlives a Ctrl-C, and clears up when the socket closes.
            self._process = _start_python(
                {**settings, "control": theirs.fileno(), "temporary": tempfile.gettempdir()},
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        self._scratch: Path | None = None

    def _reply(self) -> Any:
        with contextlib.suppress(ConnectionError):
            if reply := self._control.recv(8192):
                return json.loads(reply)
        reason = self._process.communicate()[1].decode(errors="replace").strip()
        raise GraderError(
            f"the sandbox stopped: {reason.rpartition(chr(10))[2] or 'it was killed'}"
        )

    def start(self) -> Process:
        self._scratch = self._scratch or Path(self._reply())
        (their_in, our_out), (our_in, their_out) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [b"+"], [their_in, their_out])
        os.close(their_in)
        os.close(their_out)
        return _Forked(self, self._reply(), our_out, our_in, self._scratch)

    def reap(self) -> int:
        self._control.send(b"-")
        return int(self._reply())

    def close(self) -> None:
        self._control.close()
        if self._process.returncode is None:
            self._process.communicate()


class _Forked:
    def __init__(self, zygote: Zygote, pid: int, out: int, into: int, scratch: Path) -> None:
        self._zygote, self._pid, self._out, self._in, self.scratch = zygote, pid, out, into, scratch
        os.set_blocking(out, False)
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(out, select.POLLOUT)
        self._readable.register(into, select.POLLIN)

    def write(self, data: memoryview, timeout: float) -> int:
        try:
            return os.write(self._out, data)
        except BlockingIOError:
            self._writable.poll(timeout * 1000)
            return 0

    def read(self, timeout: float) -> bytes | None:
        return os.read(self._in, _CHUNK) if self._readable.poll(timeout * 1000) else None

    def cpu_seconds(self) -> float:
        # The clock that clock_getcpuclockid gives; Python does not wrap that call.
        return time.clock_gettime((~self._pid << 3) | 2)

    def threads(self) -> int:
        return os.stat(f"/proc/{self._pid}/task").st_nlink - 2

    def end(self) -> int:
        try:
            return self._zygote.reap()
        finally:
            os.close(self._out)
            os.close(self._in)


class Unconfined:
    """A new interpreter for each job, by means that every platform has."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = {**settings, "control": None}

    def start(self) -> Process:
        return _Spawned(self._settings)

    def close(self) -> None:
        pass


class _Spawned:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="convgrader-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name)
        self._process = _start_python(settings, stdout=subprocess.PIPE, cwd=self.scratch, bufsize=0)
        assert self._process.stdin and self._process.stdout
        self._out, self._in = self._process.stdin, self._process.stdout
        if not self._in.read(1):
            self.end()
            raise GraderError("Python could not be started for student code")
        self._arrived: queue.Queue[bytes] = queue.Queue(maxsize=16)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        # Windows cannot wait on a pipe with a timeout, but it can on a queue.
        with contextlib.suppress(OSError, ValueError, queue.Full), self._in:
            while chunk := self._in.read(_CHUNK):
                self._arrived.put(chunk, timeout=60)
            self._arrived.put(b"", timeout=60)

    def write(self, data: memoryview, timeout: float) -> int:
        return self._out.write(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self._arrived.get(timeout=timeout)
        except queue.Empty:
            return None

    def cpu_seconds(self) -> float:
        return 0.0  # no portable way to ask, so the wall limit alone applies

    def threads(self) -> int:
        return 1

    def end(self) -> int:
        self._process.kill()
        self._out.close()
        code = self._process.wait()
        self._folder.cleanup()
        return code
