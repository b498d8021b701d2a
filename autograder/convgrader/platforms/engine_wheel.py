"""This very grader as a wheel, for a machine that only grades.

It leaves out the shipped course and Jupyter, and pins what it needs to the versions used here.
"""

import base64
import hashlib
import re
from importlib import metadata

from convgrader.course.layout import PACKAGE
from convgrader.files import zipped

_NOT_FOR_GRADING = ("jupyterlab", "nbgrader")


def engine_wheel() -> tuple[str, bytes]:
    """Its file name and its content."""
    version = metadata.version(PACKAGE.name)
    files = {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in PACKAGE.rglob("*")
        if path.is_file() and not {"shipped", "__pycache__"} & set(path.relative_to(PACKAGE).parts)
    }
    about = ["Metadata-Version: 2.1", f"Name: {PACKAGE.name}", f"Version: {version}"]
    about += ["Requires-Python: >=3.11", *(f"Requires-Dist: {each}" for each in _requirements())]
    folder = f"{PACKAGE.name}-{version}.dist-info"
    for name, lines in {
        "METADATA": about,
        "WHEEL": ["Wheel-Version: 1.0", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", "convgrader = convgrader.cli:main"],
    }.items():
        files[f"{folder}/{name}"] = "".join(f"{line}\n" for line in lines).encode()
    record = [
        f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in sorted(files.items())
    ]
    files[f"{folder}/RECORD"] = "".join([*record, f"{folder}/RECORD,,\n"]).encode()
    return f"{PACKAGE.name}-{version}-py3-none-any.whl", zipped(files)


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _requirements() -> list[str]:
    kept = []
    for requirement in metadata.requires(PACKAGE.name) or []:
        name = re.split(r"[^\w.-]", requirement)[0]
        if "extra ==" not in requirement and name not in _NOT_FOR_GRADING:
            # One that depends on the platform is narrow already, and may differ over there.
            kept.append(requirement if ";" in requirement else f"{name}=={metadata.version(name)}")
    return kept
