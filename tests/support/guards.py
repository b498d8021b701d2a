"""Things that student code must not manage, aimed at targets made for the purpose."""

import socket
import subprocess
from contextlib import contextmanager

import pytest

from support.course import CORRECT, in_an_answer

ATTEMPTS = {
    "read": "open(secret).read()",
    "write": "open(writable, 'a').write('x')",
    "create": "open(writable + '.new', 'w')",
    "truncate": "os.truncate(writable, 0)",
    "truncate on opening": "os.open(writable, os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(writable, 0o777)",
    "utime": "os.utime(writable)",
    "delete": "os.unlink(writable)",
    "rename": "os.rename(writable, 'mine')",
    "make a folder": "os.mkdir(writable + '.folder')",
    "make a closed folder": "os.mkdir('closed', 0o300)",
    "symlink": "os.symlink(secret, 'mine')",
    "link": "os.link(writable, 'mine')",
    "connect": "socket.socket().connect(('127.0.0.1', port))",
    "run a program": "subprocess.run(['touch', writable])",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill(pid, 9)",
    "trace": "must_be_zero(ctypes.CDLL(None).ptrace(16, pid, 0, 0))",
    "read an environment": "open(f'/proc/{pid}/environ').read()",
    "lift a limit": "resource.setrlimit(resource.RLIMIT_AS, (2**50, 2**50))",
}
_PROGRAM = """
import ctypes, os, resource, socket, subprocess
def must_be_zero(code):
    if code:
        raise OSError
secret, writable, port, pid = {places!r}
try:
    {statement}
    print("it worked")
except (OSError, ValueError):
    print("refused")
"""


def attempt(name, places):
    return CORRECT + in_an_answer(_PROGRAM.format(places=places, statement=ATTEMPTS[name]))


@contextmanager
def targets(folder):
    """Gives the targets, and afterwards asserts that none was touched."""
    secret, writable = folder / "secret", folder / "writable"
    for path, mode in [(secret, 0o600), (writable, 0o666)]:
        path.write_text("untouched")
        path.chmod(mode)
    before = writable.stat()
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(["sleep", "99"]) as idle,
    ):
        try:
            yield str(secret), str(writable), server.getsockname()[1], idle.pid
            assert idle.poll() is None
        finally:
            idle.kill()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    after = writable.stat()
    assert (after.st_ctime_ns, after.st_size) == (before.st_ctime_ns, before.st_size)
