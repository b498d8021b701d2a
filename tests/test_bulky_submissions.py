"""Limits apply to what an answer needs, not to what lies beside it."""

import io
import json
import tarfile

import pytest

from convgrader.files import zipped
from support.course import CORRECT, FLIPPED, cell_of, notebook, write_files
from support.habits import USES_K


def tarred(files, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return packed.getvalue()


BESIDE = {
    "video": lambda: {"lecture.mp4": bytes(60_000_000)},
    "data set": lambda: {f"data/{n}.csv": b"1,2" for n in range(3000)},
    "zipped data set": lambda: {"data.zip": zipped({"images.npy": bytes(60_000_000)})},
    "environment": lambda: {f"env/lib/python3.9/m{n}.py": b"x = 1\n" * 3000 for n in range(400)},
}


@pytest.mark.parametrize("beside", BESIDE)
@pytest.mark.parametrize("form", ["folder", "a.zip", "a.tar.gz"])
def test_what_lies_beside_the_answer_costs_nothing(grade, tmp_path, form, beside):
    answer = f"{FLIPPED}\nK = np.loadtxt('z/edge.txt', ndmin=2)\n{USES_K}"
    files = BESIDE[beside]() | {"hw.py": answer.encode(), "z/edge.txt": b"1.000 -1.000"}
    if form == "folder":
        folder = write_files(tmp_path / "s", files)
        (folder / "python").symlink_to(tmp_path)
        result = grade(folder)
    else:
        result = grade(zipped(files) if form == "a.zip" else tarred(files), name=form)
    assert (result.score, result.notes, result.flags) == (86, (), ())


def test_a_data_set_does_not_crowd_out_the_file_that_an_answer_reads(grade):
    files = {f"labels/{n}.txt": b"1" for n in range(300)} | {"edge_1.txt": b"1.0 -1.0"}
    answer = f"{CORRECT}\nK = np.loadtxt('edge_%d.txt' % (3 - 2), ndmin=2)\n{USES_K}"
    assert grade(zipped(files | {"a.py": answer.encode()}), name="a.zip").score == 100


@pytest.mark.slow
def test_printed_output_costs_nothing(grade):
    printed = {"output_type": "stream", "name": "stdout", "text": ['[1, "2"],\n' * 99] * 60_000}
    cell_of(book := notebook(FLIPPED), "corr2d")["outputs"] = [printed]
    assert len(content := json.dumps(book)) > 70_000_000
    assert grade(content, name="a.ipynb").score == 86


@pytest.mark.parametrize("name, mode", [("a.tgz", "w:gz"), ("a.tar", "w"), ("a.tar.gz", "w")])
def test_tar_files(grade, name, mode):
    content = tarred({"./hw/a.py": FLIPPED.encode(), "./hw/._a.py": b"\0"}, mode)
    assert grade(content, name=name).score == 86
    assert grade(zipped({name: content}), name="outer.zip").score == 86
    assert "damaged" in grade(content[:100], name=name).problem


def test_notebook_format_3_and_utf_16(grade):
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Title"], "metadata": {}},
        {"cell_type": "code", "input": FLIPPED.splitlines(True), "outputs": [], "metadata": {}},
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    assert grade(json.dumps(old), name="a.ipynb").score == 86
    assert grade(json.dumps(notebook(FLIPPED)).encode("utf-16"), name="a.ipynb").score == 86


def test_the_same_answers_in_two_files_need_no_look(grade, tmp_path):
    export = CORRECT.replace("def ", "# In[1]:\n\ndef ")
    files = {"hw.ipynb": notebook(), "hw.py": export, "try.py": "from hw import *\ncorr1d(1, 2)"}
    result = grade(write_files(tmp_path / "s", files))
    assert (result.score, result.file, result.notes, result.flags) == (100, "hw.ipynb", (), ())


def test_the_seed_covers_all_the_code(grade):
    def seed(files):
        files = {name: text.encode() for name, text in ({"a.py": CORRECT} | files).items()}
        return grade(zipped(files), name="a.zip").seed

    changes = [
        {},
        {"b.py": "x = 1"},
        {"b.py": "x = 2"},
        {"lib/a.py": "x = 1"},
        {"lib/a.py": "x = 3"},
    ]
    assert len({seed(each) for each in changes}) == 4  # a file's name is no part of it
