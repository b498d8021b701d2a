"""Model-labelled solutions that were written without sight of the grader."""

import re
from dataclasses import dataclass
from pathlib import Path

_HEADING = re.compile(r"^# === exercise: (\w+); mistakes: (.*)\n", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    exercise: str
    labels: frozenset[str]  # mistake ids; "other" for an uncatalogued bug; empty if correct
    source: str


def read_corpus(path: Path) -> list[Entry]:
    pieces = _HEADING.split(path.read_text())[1:]
    return [
        Entry(exercise, frozenset(labels.split(", ")) - {"none"}, source)
        for exercise, labels, source in zip(pieces[::3], pieces[1::3], pieces[2::3])
    ]
