"""A student's machine: Python with its packages, but without convgrader."""

import sys
import sysconfig

from support.course import write_files

# Without the site module, the installed packages are on the path but this checkout is not.
WITHOUT_US = {"PYTHONPATH": sysconfig.get_path("purelib"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def install_bare_kernel(folder, monkeypatch):
    """Gives its name."""
    command = [sys.executable, "-S", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": command, "env": WITHOUT_US, "display_name": "bare", "language": "python"}
    write_files(folder, {"jupyter/kernels/bare/kernel.json": kernel})
    monkeypatch.setenv("JUPYTER_PATH", str(folder / "jupyter"))
    return "bare"


def code_of(book):
    """Gives the cells that Run All sends to a kernel."""
    return ["".join(cell["source"]) for cell in book["cells"] if cell["cell_type"] == "code"]
