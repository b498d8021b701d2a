"""Which files student code may read: the Python installation, less every secret inside it."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from convgrader.course.layout import PACKAGE


@dataclass
class ReadablePaths:
    readable: list[str]
    unlisted: list[str]  # import folders that hold a secret, and so cannot be listed


def readable_paths(
    python: list[Path], secrets: Iterable[Path], hidden_packages: Iterable[str]
) -> ReadablePaths:
    multiarch = sysconfig.get_config_var("MULTIARCH") or ""
    libraries = [f"/usr/lib/{multiarch}", f"/lib/{multiarch}", "/usr/lib64", "/lib64"]
    roots = [*python, *map(Path, libraries), Path(sys.base_prefix, "lib"), Path("/etc/ld.so.cache")]
    # Any installed copy of this package holds a course, not only the one that is running.
    packages = [PACKAGE.name, *hidden_packages]
    hidden = {path.resolve() for path in [PACKAGE, *secrets]}
    for root in roots:
        for folder in [root, *root.glob("*-packages"), *root.glob("python*/*-packages")]:
            hidden.update((folder / n).resolve() for n in packages if (folder / n).exists())
    # Python may lie inside a secret folder, as a .venv does; only Python itself is then granted.
    hidden -= {parent for root in roots for parent in root.resolve().parents}
    holders = {parent for path in hidden for parent in path.parents}

    def is_clear(path: Path) -> bool:
        return path not in holders and hidden.isdisjoint(path.parents)

    def granted(path: Path) -> Iterator[Path]:
        if path in hidden or not path.exists():
            return
        if path not in holders:
            yield path
            return
        # Landlock cannot hide part of a granted folder, so grant its other entries one by one.
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from granted(entry)
            elif path in python and is_clear(target := entry.resolve()):
                yield from granted(target)

    readable = dict.fromkeys(str(path) for root in roots for path in granted(root.resolve()))
    return ReadablePaths(list(readable), [str(folder) for folder in python if folder in holders])
