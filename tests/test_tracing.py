"""The student's own run: which line is marked, and what is said about it."""

import json
import sys

import pytest

from convgrader.reports.student_report import feedback_page
from convgrader.running.tracing.values import equations, glimpse, in_turn
from support.course import (
    CORRECT,
    LAYERS,
    OBJECTS,
    SHAPES,
    cell_of,
    exercise,
    insert_after,
    notebook,
    released,
    run,
    sample,
    write_files,
)
from support.kernel import WITHOUT_US
from support.slips import edited, grade_edited

CORR1D = """import numpy as np
def corr1d(x, k):
    size = len(x) - len(k) + 1
    y = np.zeros(size)
    for i in range(size):
        for u in range(len(k)):
            y[i] += k[u] * x[i + u]
    return y
"""
WHILE = "        u = 0\n        while u < len(k):\n            y[i] += k[u] * x[i + u]\n"
INNER = "        for u in range(len(k)):\n            y[i] += k[u] * x[i + u]\n"


def corr1d(grade, old, new):
    assert old in CORR1D
    return exercise(grade(CORR1D.replace(old, new), as_data=True), "corr1d")


def said(graded):
    return {each.id.removeprefix("trace.") for each in graded.causes[0].run.remarks}


def lines_that_are(state, graded):
    return [each.number for each in graded.causes[0].run.lines if each.state == state]


@pytest.mark.parametrize(
    "old, new, line, remarks",
    [
        ("x[i + u]", "x[i + u + 1]", 7, "raised outside"),
        ("x[i + u]", "x[i + u / 1]", 7, "raised float-index"),
        ("x[i + u]", "x[i - u]", 7, "wrote negative-index"),
        ("len(k) + 1", "len(k)", 4, "made-named set-in"),
        ("y[i] +=", "y[i] =", 7, "wrote overwrites"),
        ("range(size)", "range(size - 1)", 7, "never-wrote still"),
        ("range(size)", "range(size, 0)", 5, "no-pass"),
        ("    return y", "        return y", 8, "return-in-loop"),
        ("    return y", "    print(y)", 8, "no-return"),
        ("    for i", "    if size > 0:\n        return y\n    for i", 4, "early-return"),
        ("    y = np.zeros(size)", "    z = x + 1\n    y = np.ones(size) * len(z)", 8, "unread"),
        ("y[i] += k[u] * x[i + u]", "try: y[i] += k[u] * x[u + 99]\n            except: pass",
         7, "caught"),
        (INNER, WHILE.replace("<", "<=") + "            u += 1\n", 8, "outside reached"),
        ("y[i] += k[u] * x[i + u]", "np.append(y, k[u] * x[i + u])", 4, "discarded"),
        ("k[u] * x[i + u]", "(k * x).sum()", 7, "raised operands"),
        ("zeros(size)", "zeros(size, int)", 7, "wrote integer-array"),
        ("    return y", "    x[0] = 99\n    return y", 8, "changed"),
        ("y[i] += k[u] * x[i + u]", "p = k[u] * x[i + u]\n        y[i] += p", 8, "last-value"),
        (f"    for i in range(size):\n{INNER}", "    u = 0\n    for i in range(size):\n"
         + WHILE.replace("        u = 0\n", "") + "            u += 1\n", 8, "spent-loop"),
    ],
)  # fmt: skip
def test_the_line_is_marked(grade, old, new, line, remarks):
    graded = corr1d(grade, old, new)
    assert lines_that_are("marked", graded) == [graded.trace.line] == [line]
    assert said(graded) >= set(remarks.split())


def test_result_json_has_the_marked_line_only_where_there_is_one(grade):
    source = CORR1D.replace("y[i] +=", "y[i] =")
    wrong, blank = json.loads(grade(source, as_data=True).as_file())["exercises"][:2]
    assert wrong["trace"].items() >= {"line": 7, "source": "y[i] = k[u] * x[i + u]"}.items()
    assert "trace" not in blank and "cut off" not in str(wrong)


def test_each_line_has_its_values(grade):
    lines = corr1d(grade, "y[i] +=", "y[i] =").causes[0].run.lines
    x, k = (int(each.strip("xk.shape= (,)")) for each in lines[0].values)
    size = x - k + 1
    assert [each.values for each in lines[1:5]] == [
        (f"size = {size}",),
        (f"y.shape = ({size},)",),
        ("i = " + ", ".join(map(str, range(size))),),
        ("u = " + ", ".join(map(str, range(k))),),
    ]


def test_lines_that_never_ran_are_told_apart(grade):
    assert lines_that_are("never-ran", corr1d(grade, "range(size)", "range(size, 0)")) == [6, 7]


@pytest.mark.slow
def test_a_loop_that_never_ends_is_marked(grade):
    endless = CORR1D.replace(INNER, WHILE.replace("k[u] *", "total(k) *"))
    helper = "def total(k):\n    for each in k:\n        pass\n    return each"
    graded = exercise(grade(endless + helper, as_data=True), "corr1d")
    assert (graded.status, graded.trace.line) == ("out-of-time", 7) and "endless" in said(graded)


@pytest.mark.parametrize(
    "body, line, remark", [("a[99]", 10, "called-in"), ("a + 1", 7, "origins")]
)
def test_a_helper_is_listed_and_an_unused_one_is_not(grade, body, line, remark):
    source = CORR1D.replace("x[i + u]", "take(x[i + u], x)")
    source += f"def take(value, a):\n    return {body.replace('a +', 'value +')}\ndef spare(): pass"
    graded = exercise(grade(source, as_data=True), "corr1d")
    assert [each.number for each in graded.causes[0].run.lines] == list(range(2, 11))
    assert graded.trace.line == line and remark in said(graded)


def test_the_line_that_computes_an_index_is_pointed_at(grade):
    source = edited("conv2d_forward", "i * stride, j * stride", "i, j")
    graded = exercise(grade(source, "03-channels", as_data=True), "conv2d_forward")
    related = [e.code.strip() for e in graded.causes[0].run.lines if e.state == "related"]
    assert "top, left = i, j" in related


def test_a_method_is_traced(grade):
    source = sample("loops", OBJECTS)
    step = next(line for line in source.split("\n") if "lr * self.dw" in line)
    wrong = step.replace("- lr", "+ lr").replace("-=", "+=")
    graded = exercise(grade(source.replace(step, wrong), OBJECTS), "Conv2D")
    assert graded.trace.source == wrong.strip()


def test_an_attribute_that_hides_a_method_is_marked(grade):
    source = sample("loops", OBJECTS).replace("self.stride", "self.step")
    assert exercise(grade(source, OBJECTS), "Conv2D").trace.source == "self.step = stride"


def test_rows_that_are_one_list_are_said_to_be(grade):
    edits = "np.zeros((len(x) - len(k) + 1, ", "[[0] * (", "len(k.T) + 1))", "len(k.T) + 1)] * rows"
    edits += "    y =", "    rows = len(x) - len(k) + 1\n    y =", "y.shape", "np.shape(y)"
    graded = exercise(grade(edited("corr2d", *edits, "y[i, j]", "y[i][j]"), as_data=True), "corr2d")
    assert "shared" in said(graded) and "overwrites" not in said(graded)


def test_an_array_that_is_used_through_a_view_is_not_called_unused(grade):
    through = "    whole = np.ones(size)\n    y = whole[:]"
    assert "unread" not in said(corr1d(grade, "    y = np.zeros(size)", through))


@pytest.mark.parametrize(
    "old, new",
    [("y[i] +=", "y.flat[i] -="), ("return y", "_ = np.negative(y, out=y)\n    return y")],
)
def test_no_claim_is_made_about_a_write_that_was_not_seen(grade, old, new):
    assert said(corr1d(grade, old, new)).isdisjoint({"wrote", "never-wrote", "never-changed"})


def test_a_kernel_that_is_filled_in_is_marked_where_it_is_written(grade):
    source = f"{CORRECT}\ndef edge_kernel(d):\n    k = np.ones((2, 2))\n    k[0] = 0\n    return k"
    assert exercise(grade(source), "edge_kernel").trace.source == "k[0] = 0"


def test_a_missing_error_points_at_the_conditions(grade):
    wrong = "def output_size(n, k, total_padding=0, stride=1):\n    if stride < 1:\n"
    wrong += "        raise ValueError\n    return (n + total_padding - k) // stride + 1"
    graded = exercise(grade(wrong, SHAPES, as_data=True), "output_size")
    assert "conditions" in said(graded) and lines_that_are("related", graded) == [2]


@pytest.mark.parametrize(
    "values, shown",
    [
        ("0 1 2 0 1 2", "0, 1, 2"),
        ("3 2 2 2", "3, 2, 2, 2"),
        ("0 0 0 0 1 1 1 1", "0, 1"),
        ("9 0 9 0 9 9 9", "9, 0, 9, 0, \N{HORIZONTAL ELLIPSIS}, 9"),
    ],
)
def test_a_run_of_values_ends_in_the_last_one(values, shown):
    assert in_turn(values.split()) == shown


def test_a_notebooks_lines_are_counted_within_the_cell(grade):
    cell = cell_of(book := notebook(), "corr1d")
    cell["source"] = CORR1D.replace("y[i] +=", "y[i] =")
    marked = exercise(grade(json.dumps(book), name="a.ipynb"), "corr1d").trace
    assert (marked.place, marked.line) == (f"cell {book['cells'].index(cell) + 1}", 7)


def test_a_line_in_another_cell_is_named_with_its_cell(grade):
    cell = cell_of(book := notebook(), "corr1d")
    cell["source"] = CORR1D.replace("x[i + u]", "take(x, i + u)")
    insert_after(book, "def corr1d", "def take(x, at):\n    return x[at + 99]")
    [cause] = exercise(grade(json.dumps(book), name="a.ipynb"), "corr1d").causes
    remarks = " ".join(cause.run.remarks)
    assert f"Line 2 of cell {book['cells'].index(cell) + 2} raised" in remarks
    assert "during the call in line 7." in remarks


LISTS = CORR1D.replace("np.zeros(size)", "[]").replace(INNER, "        y.append(x[i])\n")


@pytest.mark.parametrize(
    "old, new, line",
    [
        ("y.append(x[i])", "y.append(x[i])", 6),
        ("y.append(x[i])", "y += [x[i]]", 6),
        ("y.append(x[i])", "y.insert(0, x[i])", 6),
        ("    return y", "    y.reverse()\n    return y", 7),
        ("    return y", "    y[:] = y[::-1]\n    return y", 7),
        ("    return y", "    y.pop()\n    return y", 7),
        ("    return y", "    del y[0]\n    return y", 7),
        ("    return y", "    return np.roll(y, 1)", 7),
    ],
)
def test_the_line_that_last_changed_a_list_is_marked(grade, old, new, line):
    assert exercise(grade(LISTS.replace(old, new)), "corr1d").trace.line == line


def test_a_list_that_is_made_too_long_is_marked_where_it_is_made(grade):
    assert corr1d(grade, "np.zeros(size)", "[0] * (size + 1)").trace.line == 4


def test_a_total_that_is_kept_in_another_variable_is_not_said_to_be_replaced(grade):
    graded = corr1d(grade, "y[i] += k[u]", "old = y[i]\n            y[i] = old - k[u]")
    assert "wrote" in said(graded) and "overwrites" not in said(graded)


def test_a_recursive_function_is_marked_in_its_outermost_call(grade):
    wrong = "def receptive_field(layers):\n    if not layers:\n        return 1\n"
    wrong += "    return receptive_field(layers[1:]) * layers[0][1] + layers[0][0]"
    assert exercise(grade(wrong, SHAPES), "receptive_field").trace.line == 4


def test_an_unset_variable_is_marked_in_its_own_line_however_often_the_code_has_run(grade):
    wrong = "def same_padding(k):\n    if k % 2:\n        before = after = k // 2\n    else:\n"
    wrong += "        left = k // 2\n        right = left + 1\n    return before, after"
    graded = exercise(grade(wrong, SHAPES), "same_padding")
    assert (
        {each.evidence.traceback[-1].line for each in graded.causes} == {graded.trace.line} == {7}
    )


def test_a_helpers_write_is_counted_once(grade):
    source = CORR1D.replace("y[i] += k[u] * x[i + u]", "put(y, i, k[u] * x[i + u])")
    graded = exercise(grade(f"{source}def put(a, at, value):\n    a[at] -= value"), "corr1d")
    assert graded.trace.line == 10 and " ".join(graded.causes[0].run.remarks).count("→") == 2


def test_code_that_fails_otherwise_when_it_is_traced_shows_no_values(grade):
    wary = "    return y + 1 + ('__recorder__' in corr1d.__code__.co_names)"
    graded = corr1d(grade, "    return y", wary)
    assert graded.causes[0].run is None and graded.source


@pytest.mark.slow
def test_the_self_check_marks_the_same_line(tmp_path):
    script, pyz = released(suffix=".py"), released().with_name("selfcheck.pyz")
    answers = CORRECT + CORR1D.replace("y[i] +=", "y[i] =")
    text = script.read_text().replace("\nif __name__ ==", f"\n{answers}\nif __name__ ==")
    write_files(tmp_path, {script.name: text, pyz.name: pyz.read_bytes()})
    shown = run(sys.executable, "-S", script.name, cwd=tmp_path, env=WITHOUT_US, expect=None).stdout
    [marked] = [line for line in shown.split("\n") if line.startswith("  > ")]
    assert marked.endswith("y[i] = k[u] * x[i + u]") and "`=` replaced" in " ".join(shown.split())


def test_the_self_check_shows_the_case_when_it_has_no_source_to_list(tmp_path):
    pyz = released().with_name("selfcheck.pyz")
    start = f"import sys; sys.path.insert(0, {str(pyz)!r}); from selfcheck import check\n"
    code = start + CORR1D.replace("y[i] +=", "y[i] =") + "check(corr1d)"
    shown = run(sys.executable, "-S", "-c", code, cwd=tmp_path, env=WITHOUT_US, expect=None).stdout
    assert "We called `corr1d(x, k)`" in shown and "\n  > " not in shown


def test_the_page_colours_the_code(grade):
    page = feedback_page(grade(CORR1D.replace("y[i] +=", "y[i] ="), as_data=True))
    assert ">for</span>" in page


@pytest.mark.parametrize(
    "name, edits, mistake, marked",
    [
        ("conv2d_forward", ["return y", "return np.moveaxis(y, 1, 3)"], "axes-mixed-up", "return"),
        ("conv2d_backward", ["dx, dw, db", "dw, dx, db"], "results-swapped", "return"),
        ("conv2d_backward", ["return dx, dw, db", "return dw"], "wrong-result-count", "return"),
        ("conv2d_backward", ["return dx,", "return dbig,"], "uncropped-gradient", "dbig, dw ="),
    ],
)  # fmt: skip
def test_right_indices_draw_no_advice_about_indices(grade, name, edits, mistake, marked):
    graded = grade_edited(grade, name, *edits)
    assert graded.mistakes == (mistake,) and graded.trace.source.startswith(marked)
    assert not any(each.evidence.differences or each.evidence.terms for each in graded.causes)


def test_only_the_border_of_an_uncropped_gradient_is_crossed(grade):
    [cause] = grade_edited(grade, "conv2d_backward", "return dx,", "return dbig,").causes
    right, own = cause.evidence.outputs
    crossed = set(own.wrong)
    kept = [
        tuple(value for j, value in enumerate(row) if (i, j) not in crossed)
        for i, row in enumerate(own.rows)
    ]
    assert tuple(filter(None, kept)) == right.rows


def test_each_of_two_faults_has_a_case_that_shows_it(grade):
    graded = grade_edited(grade, "conv2d_forward", "i * stride, j * stride", "i, j", " + b", "")
    cases = {each.mistake: each.evidence for each in graded.causes}
    assert set(cases) == {"bias-missing", "stride-ignored"}
    stride = cases["stride-ignored"]
    assert "stride=1" not in stride.call and not stride.entry.endswith("0, 0]")


def test_a_step_that_changes_nothing_in_the_case_shown_is_not_mentioned(grade):
    graded = corr1d(grade, "    return y", "    return np.minimum(y + x[0], 255)")
    [found] = graded.causes[0].evidence.differences
    assert found.id == "terms.added"


def test_the_if_around_a_loop_is_among_the_lines_to_check(grade):
    source = """import numpy as np
def edge_kernel(direction):
    k = np.zeros((3, 3))
    if direction == "vertical" or "v":
        for i in range(3):
            k[i] = 1, 0, -1
    return k"""
    assert 4 in lines_that_are("related", exercise(grade(source, as_data=True), "edge_kernel"))


def test_a_row_that_is_only_measured_is_not_said_to_be_read(grade):
    graded = corr1d(grade, "k[u] * x[i + u]", "k[u] * x[i] * len(x[:1])")
    assert "x[:1]" not in "".join(map(str, graded.causes[0].evidence.variables))


def test_a_last_step_that_changes_the_values_is_said_first(grade):
    graded = corr1d(grade, "    return y", "    y = y / 2\n    return y")
    first = graded.causes[0].run.remarks[0]
    assert (first.id, first.values["line"]) == ("trace.computed-from", 8)


def test_no_line_is_said_to_return_what_an_object_keeps(grade):
    source = sample("vectorised", OBJECTS).replace("self", "this").replace(".db +=", ".db -=")
    cause, *_ = exercise(grade(source, OBJECTS, as_data=True), "Conv2D").causes
    assert cause.run.lines and not cause.run.remarks


def test_terms_show_the_numbers_as_the_code_cut_them(grade):
    graded = corr1d(grade, "x[i + u]", "int(x[i + u])")
    *rows, _ = graded.causes[0].evidence.terms
    cut = [own.partition(" = ")[2].split("*")[0] for _, own in rows]
    assert cut and not any("." in each for each in cut)


def test_floats_in_a_pair_are_shown_as_that_pair(grade):
    source = "def same_padding(k):\n    return float((k - 1) // 2), float(k // 2)"
    [cause] = exercise(grade(source, SHAPES), "same_padding").causes
    assert "with integers, but yours is `(" in cause.evidence.message


def test_no_condition_is_stated_where_an_error_hides_the_other_cases(grade):
    edits = "return dx, dw, db", "1 / padding\n    return dx, dw, dy"
    causes = grade_edited(grade, "conv2d_backward", *edits).causes
    [shape] = [each.evidence for each in causes if not each.evidence.traceback]
    assert "only when" not in "".join(map(str, shape.remarks))


def test_two_variables_of_one_line_stay_in_step():
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1)] * 2
    seen = [(name, glimpse(value)) for pair in pairs for name, value in zip("ij", pair)]
    assert equations(seen) == ["i = 0, 0, 1, 1", "j = 0, 1, 0, 1"]


def beside(graded, number):
    [line] = [each for each in graded.causes[0].run.lines if each.number == number]
    return [str(each) for each in line.values]


def test_a_condition_that_raised_is_neither_true_nor_false(grade):
    helper = "def fits(x):\n    return size > 0\n"
    source = CORR1D.replace("    return y", "    if fits(x):\n        return y\n" + helper)
    assert beside(exercise(grade(source, as_data=True), "corr1d"), 8) == []


def test_a_loop_variable_that_is_read_below_its_loop_is_not_called_unused(grade):
    graded = corr1d(grade, "y[i] += k[u] * x[i + u]", "p = k[0]\n        y[i] = p * x[i + u]")
    assert "`u` is not used inside this loop" in beside(graded, 6)


@pytest.mark.parametrize("rows, new_row", [("[]", "y.append([])"), ("[[] for _ in x[1:]]", "pass")])
def test_a_row_that_grows_too_long_is_marked_where_it_grows(grade, rows, new_row):
    source = f"""import numpy as np
def corr2d(x, k):
    y = {rows}
    for i in range(len(x) - 1):
        {new_row}
        for j in range(9):
            y[i].append(x[i, 0])
    return np.array(y)"""
    assert exercise(grade(source), "corr2d").trace.line == 7


def test_an_item_of_a_list_is_not_called_unused(grade):
    source = CORR1D.replace("y = np.zeros(size)", "maps = [np.zeros(size)]; y = maps[0]")
    source = source.replace("+=", "-=").replace("return y", "return np.concatenate(maps)")
    assert "unread" not in said(exercise(grade(source, as_data=True), "corr1d"))


def test_a_gradient_that_is_added_up_under_another_name_is_not_said_to_be_lost(grade):
    source = sample("vectorised", OBJECTS)
    [line] = [each for each in source.splitlines() if "self.db +=" in each]
    by_a_detour = line.replace("self.db +=", "total = self.db + 3 *") + "; self.db = total"
    graded = exercise(grade(source.replace(line, by_a_detour), OBJECTS, as_data=True), "Conv2D")
    assert "stored" not in said(graded)


def test_a_pixel_is_not_called_a_plain_number(grade):
    graded = grade_edited(grade, "maxpool_backward", "+= dy[n, c, i, j]", "+= window[u, v]")
    assert "plain number" not in str(graded.causes[0].evidence.differences)


def test_an_array_that_a_call_has_stored_is_not_said_to_be_lost(grade):
    stored = '    kept = {}\n    kept.setdefault("y", y * 2)\n    return kept["y"]'
    assert "discarded" not in said(corr1d(grade, "    return y", stored))


def test_an_entry_is_followed_into_a_helper_that_is_called_for_each_plane(grade):
    source = """import numpy as np
def pool(plane, kernel, stride):
    y = np.zeros([(n - k) // s + 1 for n, k, s in zip(plane.shape, kernel, stride)])
    for i, j in np.ndindex(y.shape):
        y[i, j] = plane[i * stride[0], j * stride[1]] - 1
    return y
def maxpool_forward(x, kernel, stride):
    return np.array([[pool(plane, kernel, stride) for plane in image] for image in x])"""
    assert exercise(grade(source, LAYERS), "maxpool_forward").trace.line == 5


def test_two_mistakes_that_cancel_on_some_cases_are_shown_on_cases_that_fail(grade):
    source = "def receptive_field(layers):\n    return 1 + sum((k - 1) * s for k, s in layers)"
    graded = exercise(grade(source, SHAPES), "receptive_field")
    assert graded.causes and not graded.notes
    assert all("should be" in each.evidence.message for each in graded.causes)


def test_values_that_fit_by_broadcasting_name_no_mistake(grade):
    graded = grade_edited(grade, "conv2d_forward", "window = big[", "window = x[")
    assert "nonzero-padding" not in graded.mistakes and graded.causes[0].evidence.traceback


@pytest.mark.parametrize(
    "old, new, untrue",
    [
        ("    return y", "    return np.flip(y * 1.0)", "computed-from"),
        ("    return y", "    z = y * 2\n    y[:] = 0\n    return z", "computed-from"),
        ("y[i] += k[u] * x[i + u]", "y.flat[i] = i", "never-changed"),
        ("    return y", "    np.add(y, 0, out=y[:])\n    return -y", "discarded"),
        (INNER, "        np.subtract(y, y + 1, out=y) if i == 0 else None\n", "wrote-times"),
        ("    y = np.zeros(size)", "    (size := size + 1)\n    y = np.zeros(size)", "set-in"),
    ],
)
def test_what_left_no_record_is_not_told_wrongly(grade, old, new, untrue):
    assert untrue not in said(corr1d(grade, old, new))


def test_a_search_that_returns_from_its_loop_is_not_accused(grade):
    helper = """
def first_largest(window):
    for at, value in enumerate(window.flat):
        if value < window.max():
            continue
        return at
"""
    source = edited("maxpool_backward", "window.argmax()", "first_largest(window * 0)") + helper
    graded = exercise(grade(source, LAYERS, as_data=True), "maxpool_backward")
    assert "return-in-loop" not in said(graded)


def test_a_count_of_wrong_values_allows_for_those_that_are_slightly_off(grade):
    graded = corr1d(grade, "    return y", "    y[0] += 1\n    return y * (1 + 4e-6)")
    assert graded.causes[0].evidence.message.id == "wrong.values-at-least"


def test_the_if_that_picks_the_terms_is_among_the_lines_to_check(grade):
    picked = "        for u in range(len(k)):\n            if k[u] > 0:\n                w = k[u]\n"
    graded = corr1d(grade, INNER, f"        w = 0\n{picked}            y[i] += w * x[i + u]\n")
    assert 8 in lines_that_are("related", graded)


def test_an_iterator_that_is_used_up_is_pointed_at(grade):
    loops = "    taps = enumerate(k)\n    for i in range(size):\n        for u, _ in taps:\n"
    graded = corr1d(grade, "    for i in range(size):\n        for u in range(len(k)):\n", loops)
    assert "used-up" in said(graded) and 5 in lines_that_are("related", graded)


def test_an_if_that_skips_terms_is_among_the_lines_to_check(grade):
    graded = corr1d(grade, "y[i] +=", "if k[u] < 0:\n                continue\n            y[i] +=")
    assert 7 in lines_that_are("related", graded)


def test_a_run_that_starts_again_elsewhere_is_not_shown_as_one_round():
    assert in_turn(list("012341234")) == "0, 1, 2, 3, \N{HORIZONTAL ELLIPSIS}, 4"


def test_an_array_that_holds_none_is_not_called_none(grade):
    graded = corr1d(grade, "return y", "return np.array(y.sort())")
    assert "an array of `object`" in str(graded.causes[0].evidence.message)


def test_code_that_keeps_something_between_calls_is_told_so_beside_its_helper(grade):
    helper = "def count(calls=[]):\n    calls.append(1)\n    return len(calls) - 1"
    graded = corr1d(grade, "    return y", f"    return y + count()\n{helper}")
    assert [each.id for each in graded.causes[0].evidence.variables] == ["trace.other-result"]
    assert (9, "def count(calls=[]):") in graded.source


def test_a_line_that_is_cut_shows_it(grade):
    graded = corr1d(grade, "    return y", "    return -y" + " + 0" * 200)
    assert graded.trace.source.endswith("\N{HORIZONTAL ELLIPSIS}")


def test_an_error_on_every_case_is_given_no_condition(grade):
    source = sample("vectorised", OBJECTS).replace("__init__", "__int__")
    [cause] = exercise(grade(source, OBJECTS, as_data=True), "Conv2D").causes
    assert [each.id for each in cause.evidence.remarks] == ["error.no-init"]
