"""This very grader as a wheel, for a machine that only grades.

It leaves out the shipped course, Jupyter and what only `upgrade` needs. It pins the rest to the
versions used here.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from convgrader.course.layout import PACKAGE
from convgrader.errors import UsageError
from convgrader.running.child.packages import not_installed

_NOT_FOR_GRADING = ("jupyterlab", "merge3", "nbgrader", "ruamel-yaml")


def engine_wheel(packages: Iterable[str] = ()) -> tuple[str, bytes]:
    """Build the wheel, which also asks for `packages`, and return its file name and content."""
    from hatchling.builders.wheel import WheelBuilder

    installed = metadata.distribution(PACKAGE.name)
    project = {
        "name": installed.name,
        "version": installed.version,
        "requires-python": installed.metadata["Requires-Python"],
        "dependencies": [*_pinned(installed.requires or []), *requirements_for(packages)],
        "scripts": {
            e.name: e.value for e in installed.entry_points.select(group="console_scripts")
        },
    }
    with tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
        left_out = shutil.ignore_patterns("shipped", "__pycache__")
        shutil.copytree(PACKAGE, Path(folder, PACKAGE.name), ignore=left_out)
        builder = WheelBuilder(folder, config={"project": project})
        [wheel] = map(Path, builder.build(directory=f"{folder}/dist", versions=["standard"]))
        return wheel.name, wheel.read_bytes()


def requirements_for(packages: Iterable[str]) -> list[str]:
    """Return what pip must install for these import names, at the versions that are used here."""
    requirements = set()
    for name in set(packages) - sys.stdlib_module_names:
        # An import name need not be the name to install, which may be a stranger's package.
        if not (distributions := metadata.packages_distributions().get(name)):
            raise UsageError("about", name, not_installed(name))
        requirements |= {f"{e}=={Version(metadata.version(e)).public}" for e in distributions}
    return sorted(requirements)


def _pinned(requirements: Iterable[str]) -> Iterator[str]:
    for each in map(Requirement, requirements):
        if "extra ==" not in str(each.marker) and each.name not in _NOT_FOR_GRADING:
            # One that depends on the platform is narrow already, and may differ over there.
            yield str(each) if each.marker else f"{each.name}=={metadata.version(each.name)}"
