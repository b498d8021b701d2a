"""Writing files so that an interruption never leaves half of one."""

import os
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    # A fixed name lets the next run replace what a killed one left behind.
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
