"""A stand-in for `google.colab.files`, which a test loads into a real kernel.

As in Colab, an upload never replaces a file, and a cancelled one gives no file and no error.
"""

import os
import sys
import types
from pathlib import Path

choices = []  # what the student picks each time: a path by the browser's name for it
times_asked = 0


def upload(target_dir=""):
    global times_asked
    times_asked += 1
    saved = {}
    for name, path in choices.pop(0).items():
        wanted = os.path.join(target_dir, name)
        (stem, suffix), free, copies = os.path.splitext(wanted), wanted, 0
        while os.path.lexists(free):
            copies += 1
            free = f"{stem} ({copies}){suffix}"
        print(f"Saving {name} to {free}")
        saved[free] = Path(path).read_bytes()
        Path(free).write_bytes(saved[free])
    return saved


def install():
    """Colab's kernel has the package imported before the first cell runs."""
    colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
    colab.files = sys.modules["google.colab.files"] = sys.modules[__name__]
