"""Python as a browser has it: Pyodide under Node, with NumPy and the kernel of JupyterLite."""

import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from convgrader.files import short_digest
from support.course import ROOT, run, write_files

_PYODIDE = "pyodide@314.0.8"
_PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
_WHEELS = """
    numpy==2.6.0 jupyterlite-pyodide-kernel==0.9.0 comm==0.2.3 ipython==9.12.0 asttokens==3.0.2
    decorator==5.3.2 executing==2.3.0 ipython-pygments-lexers==1.2.0 matplotlib-inline==0.2.2
    prompt-toolkit==3.0.53 pure-eval==0.2.4 pygments==2.21.1 stack-data==0.6.3 traitlets==5.16.1
    wcwidth==0.9.7
"""


def installed_tools():
    """Return the folder that holds Pyodide, which is fetched once. Skips the test without Node."""
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("needs node and npm on PATH, to run Pyodide")
    tools = ROOT / ".tools" / f"pyodide-{short_digest([_PYODIDE, _PLATFORM, _WHEELS])}"
    if not tools.exists():
        tools.parent.mkdir(exist_ok=True)
        # It gets its name last, so that a download that broke off is never taken for a whole one.
        with tempfile.TemporaryDirectory(dir=tools.parent) as scratch:
            _install(Path(scratch, "tools")).rename(tools)
    return tools


def _install(tools):
    tools.mkdir()
    quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    run(shutil.which("npm"), "install", *quietly, "--prefix", tools, _PYODIDE, cwd=tools)
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    run(*download, *_PLATFORM, "--dest", tools / "wheels", *_WHEELS.split())
    packages = tools / "packages"
    _unpack(tools.glob("wheels/*.whl"), packages)
    # The kernel's own wheels come inside the one that builds a JupyterLite site.
    _unpack(list(packages.rglob("*kernel-*.whl")), packages)
    return tools


def _unpack(wheels, folder):
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(folder)


def run_in_pyodide(folder, cells, has_shell):
    """Run the cells in one session in `folder`. Return the text, HTML and error of each."""
    tools = installed_tools()
    write_files(folder, {"steps.json": {"cells": cells, "has_shell": has_shell}})
    run("node", Path(__file__).with_suffix(".mjs"), tools, folder, timeout=600)
    return json.loads((folder / "shown.json").read_text())
