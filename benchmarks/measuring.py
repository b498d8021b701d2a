"""Timing commands on a given number of cores. Linux only."""

import os
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float  # of the whole tree of processes, with shared pages counted once


def measure(commands: Sequence[Sequence[str]], folder: Path, cores: int) -> Cost:
    allowed, peak, started = sorted(os.sched_getaffinity(0))[:cores], 0.0, time.perf_counter()
    for command in commands:
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdout=log,
                stderr=log,
                preexec_fn=lambda: os.sched_setaffinity(0, allowed),
            )
        while process.returncode is None:
            peak = max(peak, _megabytes(process.pid))
            try:
                process.wait(_SAMPLE_SECONDS)
            except subprocess.TimeoutExpired:
                continue
        if process.returncode:
            raise SystemExit((folder / "log").read_text()[-3000:])
    return Cost(time.perf_counter() - started, peak)


def _megabytes(pid: int) -> float:
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # it has just ended
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    return own + sum(_megabytes(int(child)) for child in children)
