"""Which of a course's files an assignment's grades depend on, and a hash of those."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

CONDITIONS = "conditions.yaml"
# What editors, operating systems and Python leave around.
_LITTER = re.compile(
    r"[.~#].*|.*(~|\.(bak|orig|swp|tmp|pyc))|__pycache__|thumbs\.db|desktop\.ini", re.IGNORECASE
)


def files_behind(root: Path, assignment_id: str) -> list[Path]:
    """Return the assignment's own files, the shared ones, and any others that their code names."""
    public, hidden = root / "assignments", root / "solutions"
    own = [side / name for side in (public, hidden) for name in (assignment_id, "shared")]
    found = {path for folder in own for path in _files_in(folder)}
    found.discard(hidden / assignment_id / "question.md")
    found.update(_files_in(hidden / "mistakes.yaml"), _files_in(hidden / CONDITIONS))
    others = [path for path in hidden.glob("*") if path not in own and path not in found]
    unread = set(found)
    while unread:
        code = b"\n".join(path.read_bytes() for path in unread if path.suffix == ".py")
        words = set(re.findall(r"[\w-]+", code.decode(errors="replace")))
        named = [path for path in others if path.name.partition(".")[0] in words]
        unread = {path for each in named for path in _files_in(each)} - found
        found |= unread
    return sorted(found, key=lambda path: path.parts)  # Windows would sort paths without case


def _files_in(path: Path) -> list[Path]:
    if _LITTER.fullmatch(path.name) or path.name == "samples":
        return []
    if path.is_dir():
        return [file for each in path.iterdir() for file in _files_in(each)]
    return [path] if path.is_file() else []


def hash_of(root: Path, files: Iterable[Path], *others: object) -> str:
    digest = hashlib.sha256(ascii(others).encode())
    for path in files:
        digest.update(ascii(path.relative_to(root).parts).encode())
        # git on Windows changes the line ends of a course that is otherwise the same.
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
