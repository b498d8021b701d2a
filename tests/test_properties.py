"""Whatever a student hands in or sends back, the readers give plain data or a stated refusal."""

import contextlib
import io
import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from convgrader.classroom.folder_names import FolderNames
from convgrader.course.worksheet import rules_of
from convgrader.files import zipped
from convgrader.intake.gather import gather
from convgrader.intake.submission import Location, Submission
from convgrader.judging.compare import compare
from convgrader.loading.program import ProgramLoader
from convgrader.reading.documents import Unreadable, without_outputs
from convgrader.reading.files import Entry, collect
from convgrader.reading.outline import outline_cell
from convgrader.release.notebook import code_cell
from convgrader.running.protocol import read_reply
from convgrader.running.wire import Opaque, WireError, decode, encode
from support.course import CORRECT, assignment, notebook

RULES = rules_of(assignment())
LOADER = ProgramLoader(RULES)
KEYS = "array tuple opaque value errors message traceback changed cells source cell_type metadata"
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
JSON = st.recursive(
    LEAVES | st.sampled_from(["<f8", "|O", "code", "AAAAAAAAAAA=", "def corr2d(x, k): pass"]),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=15,
)
ARRAY_FIELDS = st.tuples(
    st.sampled_from(["<f8", "|u1", "|O", "<U1"]),
    st.lists(st.integers(-2, 3) | st.just(10**18), max_size=4),
    st.sampled_from(["", "AA==", "AAAAAAAAAAA=", "!"]) | st.integers(-1, 16),
    st.booleans(),
).map(lambda fields: {"array": list(fields)})
REALS = st.lists(
    st.lists(st.integers(-2, 3) | st.sampled_from([10**18, "a", 1.0, True]), max_size=3) | LEAVES,
    max_size=3,
).map(lambda shapes: {"reals": shapes})
FRAGMENTS = st.lists(
    st.sampled_from(
        ["def f(", ")", ":", "\n", "    ", "'", '"""', "%%time", "!ls", "@d", "x", "\0"]
    )
    | st.text(max_size=3),
    max_size=12,
).map("".join)


def read(name, content):
    files = collect(lambda: [Entry(name, len(content), lambda: content)], RULES)
    return LOADER.load(files, lambda cells: [outline_cell(c.text, c.first_line) for c in cells])


def is_plain(value):
    if type(value) in (list, tuple):
        return all(map(is_plain, value))
    if type(value) is np.ndarray:
        return value.dtype.kind in "biuf"
    return value is None or type(value) in (bool, int, float, str, Opaque)


@given(
    arrays.arrays(
        arrays.integer_dtypes() | arrays.floating_dtypes(), arrays.array_shapes(min_side=0)
    )
)
def test_arrays_survive_the_wire(array):
    for view in (array, array.T):
        back = decode(json.loads(json.dumps(encode(view, keep_layout=True))))
        assert np.array_equal(back, view, equal_nan=True)


@given(st.lists(arrays.arrays(float, arrays.array_shapes(min_dims=0, min_side=0)), max_size=3))
def test_tuples_of_arrays_survive_the_wire(parts):
    sent = json.dumps(encode(tuple(each.T for each in parts), tail=(tail := [])))
    back = decode(json.loads(sent), io.BytesIO(b"".join(tail)))
    assert all(np.array_equal(a.T, b, equal_nan=True) for a, b in zip(parts, back, strict=True))


@given(REALS, st.binary(max_size=80))
def test_forged_shapes_give_no_more_numbers_than_were_sent(data, tail):
    with contextlib.suppress(WireError):
        value = [each for each in decode(data, io.BytesIO(tail)) if each is not None]
        assert all(each.size for each in value) and sum(each.nbytes for each in value) <= len(tail)


@given(JSON | ARRAY_FIELDS)
def test_the_decoder_gives_plain_data_that_can_be_compared(data):
    with contextlib.suppress(WireError), np.errstate(all="ignore"):
        value = decode(data)
        assert is_plain(value)
        assert compare(np.full((2, 3), 0.123), value, lambda: 1) is not None


@given(st.dictionaries(st.sampled_from(KEYS.split()), JSON | ARRAY_FIELDS), st.binary())
def test_any_reply_is_read_or_refused(message, tail):
    with contextlib.suppress(WireError):
        outcome = read_reply(message, io.BytesIO(tail), 2, lambda frame: frame).outcome
        assert is_plain(outcome.value)
        assert set(outcome.changed) <= {0, 1}


@given(
    st.sampled_from(["a.py", "a.ipynb", "a.txt"]),
    st.binary() | JSON.map(json.dumps).map(str.encode),
)
def test_any_file_is_read_or_refused_with_a_cause(name, content):
    try:
        assert read(name, content).document.name == name
    except Unreadable as problem:
        assert name in str(problem)


@given(st.lists(FRAGMENTS, max_size=3), st.randoms())
def test_no_other_cell_hides_an_answer(fragments, chance):
    book = notebook()
    for fragment in fragments:
        book["cells"].insert(chance.randrange(len(book["cells"])), code_cell(fragment))
    program = read("a.ipynb", json.dumps(book).encode())
    assert all(answer.plans[0].definition for answer in program.answers.values())


@given(st.lists(JSON), st.text('[]"\\a', max_size=300), st.sampled_from([None, 1]))
def test_dropping_outputs_changes_nothing_else(outputs, text, indent):
    cell = {"source": f'"outputs": [{text}', "outputs": [*outputs, text * 9], "metadata": [text]}
    dropped = without_outputs(json.dumps([cell, cell], indent=indent).encode())
    assert json.loads(dropped) == [cell | {"outputs": []}] * 2


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_zip_is_read_or_refused(tmp_path_factory, damage):
    content = bytearray(zipped({"hw/a.py": CORRECT[:60].encode()}))
    for position, value in damage:
        content[position % len(content)] = value
    (path := tmp_path_factory.getbasetemp() / "damaged.zip").write_bytes(content)
    work, documents = gather(Submission("s", (Location(path),)), RULES)
    assert not work.fault and all(CORRECT.startswith(each.code) for each in documents)


@given(
    st.lists(st.text(st.characters(codec="utf-8")) | st.sampled_from(["..", "A", "a", "upload"]))
)
def test_every_id_gets_a_folder_of_its_own(students):
    names = FolderNames()
    folders = [names.new(student) for student in students]
    assert len({folder.casefold() for folder in [*folders, "upload"]}) == len(students) + 1
    assert all(f[0] != "." and not {*"/\\\0"} & {*f} and len(f.encode()) < 255 for f in folders)
