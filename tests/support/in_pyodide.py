"""Runs inside Pyodide: it does the steps of `/job/steps.json`, and saves what each one showed."""

import io
import json
import os
import runpy
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path


def jupyterlite():
    """Return a function that runs a cell in JupyterLite's own kernel."""
    import pyodide_kernel

    shell, shown = pyodide_kernel.ipython_shell, []

    async def load_nothing(code):
        """The kernel would download the packages that a cell imports. Ours are installed."""

    pyodide_kernel.kernel._load_packages_from_imports = load_nothing
    shell.display_pub.display_data_callback = lambda data, *_: shown.append(data)
    shell.displayhook.publish_execution_result = lambda _, data, __: shown.append(data)
    for stream in (pyodide_kernel.stdout_stream, pyodide_kernel.stderr_stream):
        stream.publish_stream_callback = lambda _, text: shown.append({"text/plain": text})

    async def run_cell(code):
        shown.clear()
        reply = await shell.kernel.run(code)
        return {
            "text": "".join(each.get("text/plain", "") for each in shown),
            "html": "".join(each.get("text/html", "") for each in shown),
            "error": "\n".join(reply.get("traceback", [])),
        }

    return run_cell


def plain_python():
    """Return a function that runs a cell without IPython, as a web page of one's own would."""
    namespace = {"__name__": "__main__", "runpy": runpy}

    async def run_cell(code):
        printed, error = io.StringIO(), ""
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                exec(code, namespace)
        except Exception:
            error = traceback.format_exc()
        return {"text": printed.getvalue(), "html": "", "error": error}

    return run_cell


async def main():
    job = json.loads(Path("/job/steps.json").read_text())
    run_cell = jupyterlite() if job["has_shell"] else plain_python()
    os.chdir("/job")
    shown = [await run_cell(cell) for cell in job["cells"]]
    Path("/job/shown.json").write_text(json.dumps(shown))
