"""nbgrader's own commands, with the configuration that we ship."""

import csv
import json
import re
import shutil

import pytest

from convgrader.platforms.nbgrader.register import NbgraderRegister
from convgrader.release.notebook import code_cell, filled_notebook
from support.browser import chromium
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    assignment,
    cell_of,
    edit,
    needs_landlock,
    notebook,
    run,
    scores_in,
    write_files,
)
from support.exchange import configure, course_with_an_exchange, gradebook, nbgrader
from support.forked import forked
from support.marking import HEADER, answering

# The tests share one course, which is slow to make.
pytestmark = [needs_landlock, pytest.mark.slow, pytest.mark.xdist_group("nbgrader")]
HOSTILE = "My answer.</pre>\n\n<script>document.title='hit'</script><img src=x onerror=alert(1)>"
HOSTILE += "\n\n[link](javascript:alert(1)) $\\href{javascript:alert(1)}{x}$"
SCORES = {"honest": 86, "doubled": 100, "renamed": 86, "script": 100, "linked": 0}


def in_course(course, *arguments, **options):
    return forked("nbgrader", *arguments, cwd=course, **options)


def scores(course):
    with gradebook(course) as book:
        return {each.student_id: each.score for each in book.assignment_submissions(FIRST)}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """After the stock cycle, up to autograde."""
    top = tmp_path_factory.mktemp("nbgrader")
    course, desk = course_with_an_exchange(top), top / "desk"
    exchange = f"c.Exchange.root = {str(top / 'exchange')!r}\nc.Exchange.cache = {str(top)!r}\n"
    nbgrader(course, "generate_assignment", FIRST)
    nbgrader(course, "release_assignment", FIRST)

    write_files(
        desk, {"nbgrader_config.py": f"{exchange}c.CourseDirectory.course_id = 'convolution'"}
    )
    nbgrader(course, "fetch_assignment", FIRST, cwd=desk)
    fetched = shutil.copy(desk / FIRST / f"{FIRST}.ipynb", top / "fetched.ipynb")
    book = filled_notebook(fetched, FLIPPED)
    next(c for c in book["cells"] if "".join(c["source"]) == "YOUR ANSWER HERE")["source"] = HOSTILE
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": HOSTILE}}
    cell_of(book, "corr1d")["outputs"] = [shown]
    book["cells"].append(code_cell(f"open({str(top / 'unconfined')!r}, 'w')", id="escape"))
    write_files(desk / FIRST, {f"{FIRST}.ipynb": book})
    nbgrader(course, "submit", FIRST, cwd=desk)

    [handed_in] = (top / "exchange" / "convolution" / "inbound").iterdir()
    doubled, stripped = filled_notebook(fetched, CORRECT), notebook(FLIPPED)
    doubled["cells"] *= 2
    for cell in stripped["cells"]:
        cell["metadata"] = {}
    for student, files in {
        "honest": {f"{FIRST}.ipynb": book},
        "doubled": {f"{FIRST}.ipynb": doubled},
        "renamed": {"hw (1).ipynb": stripped},
        "script": {"answers.py": CORRECT},
        "linked": {},
    }.items():
        folder = handed_in.with_name(f"{student}+{handed_in.name.partition('+')[2]}")
        shutil.copytree(handed_in, folder, ignore=shutil.ignore_patterns("*.ipynb"))
        write_files(folder, files | {"submission_secret.txt": student})
        (folder / "stolen.py").symlink_to(course / "solutions" / FIRST / "reference.py")
    shutil.rmtree(handed_in)
    nbgrader(course, "collect", FIRST)
    (course / "submitted" / "linked" / FIRST / "a.py").symlink_to(
        course / "solutions" / FIRST / "reference.py"
    )
    nbgrader(course, "autograde", FIRST)
    return course


def test_the_cycle_gives_the_scores_of_convgrader_grade(course, tmp_path):
    assert scores(course) == SCORES
    forked("convgrader", "grade", FIRST, "submitted", "--out", tmp_path / "out", cwd=course)
    assert scores_in(tmp_path / "out") == SCORES
    assert not (course.parent / "unconfined").exists()
    assert list(course.rglob("stolen.py")) == []


def test_feedback_is_ours_and_harmless(own):
    type_in(course := own, "honest", "written-question", manual_score=0)
    configure(own, f"c.Exchange.root = {str(own.parent)!r}")
    in_course(course, "generate_feedback", FIRST)
    assert "no notebook: script" in in_course(course, "release_feedback", FIRST).stderr
    assert len(list((course.parent / "convolution" / "feedback").iterdir())) == 5
    with chromium() as browser, browser.new_page(offline=True) as page:
        page.goto((course / "feedback" / "honest" / FIRST / f"{FIRST}.html").as_uri())
        shown = page.inner_text("body")
        assert page.locator("body script, body img, a[href^=javascript]").count() == 0
    for part in ["Score: 86.0 / 105.0", "The kernel is flipped", "<script>document.title"]:
        assert part in shown
    assert "HIDDEN TESTS" not in shown


def test_manual_grades_and_comments_survive_a_regrade(course, tmp_path):
    course = shutil.copytree(course, tmp_path / "course", symlinks=True)
    names = "written-question", FIRST, FIRST, "honest"
    with gradebook(course) as book:
        grade = book.find_grade(*names)
        assert (
            grade.needs_manual_grade
            and not book.find_grade(*names[:3], "doubled").needs_manual_grade
        )
        grade.manual_score, grade.needs_manual_grade = 4, False
        book.find_comment(*names).manual_comment = "Well argued."
        book.db.commit()
    edit(course / "assignments" / FIRST / "assignment.yaml", "once: true", "once: false")
    options = ["--out", tmp_path / "out", "--gradebook", "gradebook.db"]
    forked("convgrader", "grade", FIRST, "submitted", *options, cwd=course)
    assert scores(course) == SCORES | {"honest": 66 + 4, "renamed": 66}
    in_course(course, "autograde", FIRST, "--force", "--student", "honest")
    with gradebook(course) as book:
        assert book.find_comment(*names).comment == "Well argued."
        assert (book.find_grade(*names).score, book.find_grade(*names).needs_manual_grade) == (
            4,
            False,
        )


@pytest.fixture
def own(course, tmp_path):
    return shutil.copytree(course, tmp_path / "course", symlinks=True)


def grade(course, *options):
    """Gives the scores in the results folder."""
    forked("convgrader", "grade", FIRST, "submitted", "--out", "../out", *options, cwd=course)
    return scores_in(course.parent / "out")


def final_scores(course):
    with gradebook(course) as book:
        graded = {s.student_id: s.notebooks[0] for s in book.assignment_submissions(FIRST)}
        return {s: round(n.score - (n.late_submission_penalty or 0), 2) for s, n in graded.items()}


def type_in(course, student, cell, **fields):
    """As formgrader does."""
    with gradebook(course) as book:
        for key, value in (fields | {"needs_manual_grade": False}).items():
            setattr(book.find_grade(cell, FIRST, FIRST, student), key, value)
        book.db.commit()


def test_a_penalty_that_grade_recorded_outlives_autograde_and_follows_the_marks(own):
    write_files(own, {"more.csv": "student,due\nscript,2099-01-01"})
    late = ["--due", "2020-01-01 UTC", "--late-penalty", "50%", "--extensions", "more.csv"]
    halved = {student: score / 2 for student, score in SCORES.items()} | {"script": 100}
    assert grade(own, *late, "--gradebook", "gradebook.db") == final_scores(own) == halved
    shutil.copytree(own / "submitted" / "doubled", own / "submitted" / "straggler")
    in_course(own, "autograde", FIRST, "--force")
    assert final_scores(own) == halved | {"straggler": 50}
    type_in(own, "honest", "corr1d", manual_score=5)
    type_in(own, "honest", "written-question", manual_score=4, extra_credit=1)
    in_course(own, "export", "--to", "export.csv")
    assert final_scores(own) == grade(own) == halved | {"straggler": 50, "honest": 80 / 2 + 1}


def test_nbgraders_own_policy_reaches_every_output_in_any_time_zone(own):
    zone = "c.Exchange.timezone = 'America/Chicago'"
    configure(own, "c.LateSubmissionPlugin.penalty_method = 'zero'", zone)
    for student in SCORES:
        clock = "11:00:01" if student == "honest" else "10:59:59"
        write_files(
            own, {f"submitted/{student}/{FIRST}/timestamp.txt": f"2027-01-05 {clock}.0 CST"}
        )
    for due, score in [("2027-01-05 17:00:00 UTC", 0), ("2027-01-06 17:00:00 UTC", 86)]:
        with gradebook(own) as book:
            book.update_or_create_assignment(FIRST, duedate=due)
        assert in_course(own, "autograde", FIRST).stderr.count("Skipping") == 5
        assert final_scores(own) == grade(own) == SCORES | {"honest": score}
        assert f"Late<dd>{int(not score)}<" in (own.parent / "out" / "index.html").read_text()


def test_marks_travel_both_ways_and_markers_who_disagree_are_stopped(own):
    type_in(own, "honest", "written-question", manual_score=4)
    write_files(own, {"a.csv": HEADER + "renamed,corr2d,25,Fine\nlinked,adjustment,-5,"})
    options = "--marks", "a.csv", "--gradebook", "gradebook.db"
    marked = SCORES | {"honest": 90, "renamed": 95.2}
    assert grade(own, *options) == final_scores(own) == marked
    with gradebook(own) as book:
        assert book.find_comment("corr2d-answer", FIRST, FIRST, "renamed").comment == "Fine"
    type_in(own, "renamed", "corr2d", manual_score=None)
    type_in(own, "honest", "written-question", manual_score=2)
    assert grade(own, *options) == final_scores(own) == SCORES | {"honest": 88}
    write_files(own, {"a.csv": HEADER + "honest,question,5,"})
    said = forked(
        "convgrader", "grade", FIRST, "submitted", "--out", "../out", *options, cwd=own, expect=2
    )
    assert "2 in nbgrader's gradebook" in said.stderr and final_scores(own)["honest"] == 88


def test_a_cleared_flag_stays_cleared_and_a_stale_one_goes(own):
    def flagged(**changes):
        with gradebook(own) as book:
            for student, value in changes.items():
                book.find_submission_notebook(FIRST, FIRST, student).flagged = value
            book.db.commit()
            return {
                s.student_id for s in book.assignment_submissions(FIRST) if s.notebooks[0].flagged
            }

    twice = {f"submitted/{s}/{FIRST}/other.py": FLIPPED for s in ("script", "doubled")}
    write_files(own, twice)
    in_course(own, "autograde", FIRST)
    assert flagged() == {"linked", "script", "doubled"}
    flagged(script=False, honest=True)
    type_in(own, "linked", "corr1d", manual_score=3)
    type_in(own, "doubled", "corr1d", extra_credit=1)
    (own / "submitted" / "doubled" / FIRST / "other.py").unlink()
    in_course(own, "autograde", FIRST, "--force")
    assert flagged() == {"linked", "honest", "doubled"}  # its adjustment was on other files
    flagged(doubled=False)
    (own / "submitted" / "linked" / FIRST / "a.py").unlink()
    write_files(own, {f"submitted/linked/{FIRST}/b.py": answering("Now.")})
    in_course(own, "autograde", FIRST, "--student", "linked")
    with gradebook(own) as book:
        assert book.find_grade("corr1d", FIRST, FIRST, "linked").needs_manual_grade
    type_in(own, "linked", "corr1d", manual_score=3)
    assert grade(own, "--gradebook", "gradebook.db")["linked"] == 88 and flagged() == {"honest"}
    assert (
        json.loads((own.parent / "out" / "doubled" / "result.json").read_text())["mark_flags"] == []
    )


def test_a_deduction_counts_whatever_formgrader_does_and_for_a_student_of_an_earlier_run(own):
    write_files(own, {"a.csv": HEADER + "honest,adjustment,-20,", "late.py": CORRECT})
    grade(own)
    options = "--out", "../out", "--marks", "a.csv", "--gradebook", "gradebook.db"
    forked("convgrader", "grade", FIRST, "late.py", *options, cwd=own)
    assert final_scores(own)["honest"] == 66
    with gradebook(own) as book:
        grades = book.find_submission_notebook(FIRST, FIRST, "honest").grades
        [cell] = [each.name for each in grades if each.extra_credit]
    type_in(own, "honest", cell, extra_credit=0)
    type_in(own, "honest", "written-question", manual_score=4)
    assert grade(own, "--gradebook", "gradebook.db")["honest"] == final_scores(own)["honest"] == 70
    in_course(own, "generate_feedback", FIRST, "--student", "honest")
    page = (own / "feedback" / "honest" / FIRST / f"{FIRST}.html").read_text()
    assert "Score: -" not in page
    assert all(each in page for each in ("Score: 4.0 / 5.0", "Score: 15.0 / 15.0", "70.0 / 105.0"))


def exported(course, *options):
    in_course(course, "export", "--to", "export.csv", *options)
    with (course / "export.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert all(bool(row["raw_score"]) == bool(row["score"]) for row in rows)
    return {row["student_id"]: float(row["score"]) for row in rows if row["score"]}


def test_a_held_grade_is_in_no_export_until_staff_release_it(own):
    final = {"doubled": 100, "renamed": 86, "script": 100}
    assert exported(own) == final
    type_in(own, "honest", "written-question", manual_score=4)
    type_in(own, "linked", "written-question", manual_score=0)
    with gradebook(own) as book:
        book.find_submission_notebook(FIRST, FIRST, "linked").flagged = False
        book.update_or_create_student("new")
        book.db.commit()
    final |= {"honest": 90, "linked": 0}
    write_files(own / "submitted", {f"{s}/{FIRST}/answers.py": FLIPPED for s in ("script", "new")})
    assert exported(own) == {s: score for s, score in final.items() if s != "script"}
    in_course(own, "autograde", FIRST)
    assert exported(own) == final | {"script": 86, "new": 86}
    edit(own / "assignments" / FIRST / "assignment.yaml", "once: true", "once: false")
    assert exported(own) == {}
    configure(own, "import nbgrader.plugins", "class Mine(nbgrader.plugins.CsvExportPlugin): pass")
    configure(own, "c.ExportApp.plugin_class = Mine")
    assert "would write grades that are held" in in_course(own, "export", expect=1).stderr


def test_no_feedback_is_released_until_it_is_final_and_current(own, tmp_path):
    configure(own, f"c.Exchange.root = {str(tmp_path)!r}")

    def released(*steps):
        for step in (*steps, "release_feedback"):
            in_course(own, step, FIRST, "--student", "honest")
        pages = [page.read_text() for page in tmp_path.glob("convolution/feedback/*.html")]
        return [re.search(r"Score: (\S+) / 105", page)[1] for page in pages]

    assert released("generate_feedback") == []
    type_in(own, "honest", "written-question", manual_score=4)
    assert released("generate_feedback") == ["90.0"]
    type_in(own, "honest", "written-question", manual_score=2)
    assert released() == []
    assert released("generate_feedback") == ["88.0"]


def test_the_gradebook_is_never_used_with_an_older_store(own):
    older = (store := own / "grades-nbgrader" / f"{FIRST}.db").read_bytes()
    type_in(own, "honest", "written-question", manual_score=4)
    assert exported(own)["honest"] == 90
    store.write_bytes(older)
    assert "is older than" in in_course(own, "export", expect=1).stderr


def test_a_folder_that_was_graded_apart_brings_its_marks_and_deadline(own):
    shutil.copytree(own / "submitted", own / "copy", symlinks=True)
    write_files(own, {"a.csv": HEADER + "honest,question,4,"})
    options = "--marks", "a.csv", "--due", "2020-01-01 UTC", "--late-penalty", "50%"
    forked("convgrader", "grade", FIRST, "copy", "--out", "../out", *options, cwd=own)
    halved = {student: score / 2 for student, score in SCORES.items()} | {"honest": 45}
    assert grade(own, "--gradebook", "gradebook.db") == final_scores(own) == halved


def test_a_folder_keeps_its_penalty_and_decisions_where_nbgrader_has_only_the_due_date(own):
    shutil.copytree(own / "submitted", own / "copy", symlinks=True)
    write_files(own, {"a.csv": HEADER + "script,submission,2019-12-01,"})
    write_files(own, {"more.csv": "student,due\ndoubled,2099-01-01"})
    options = "--due", "2020-01-01 12:00 UTC", "--late-penalty", "50%", "--extensions", "more.csv"
    apart = "grade", FIRST, "copy", "--out", "../out"
    forked("convgrader", *apart, "--marks", "a.csv", *options, cwd=own)
    in_course(own, "db", "assignment", "add", FIRST, "--duedate", "2020-01-02 12:00 UTC")
    said = forked("convgrader", *apart, "--gradebook", "gradebook.db", cwd=own, expect=2).stderr
    assert "Say which is right with --due" in said
    in_course(own, "db", "assignment", "add", FIRST, "--duedate", "2020-01-01 12:00 UTC")
    assert grade(own, "--gradebook", "gradebook.db") == SCORES | {"honest": 43, "renamed": 43}


def test_what_is_typed_in_formgrader_during_a_run_is_kept(own):
    register = NbgraderRegister.beside(own / "gradebook.db", assignment(FIRST, own))
    with register.opened(print) as records:
        records.take_marks(register.entries(records, records.standings()))
        type_in(own, "script", "corr2d", manual_score=5)
        in_course(own, "db", "assignment", "add", FIRST, "--duedate", "2099-01-01 12:00 UTC")
        assert list(register.record(records, records.standings())) == ["script"]
    assert exported(own)["script"] == 80
    assert "2099-01-01 12:00:00" in (own / "export.csv").read_text()


def test_a_results_folder_sees_work_that_was_collected_since(own):
    grade(own)
    write_files(own / "submitted", {f"script/{FIRST}/answers.py": FLIPPED})
    forked("convgrader", "grade", FIRST, "--out", "../out", cwd=own)
    assert scores_in(own.parent / "out")["script"] == 86


def test_work_that_was_put_in_by_hand_stops_nobodys_feedback(own, tmp_path):
    configure(own, f"c.Exchange.root = {str(tmp_path)!r}")
    write_files(own / "submitted", {f"by-hand/{FIRST}/hw.ipynb": notebook()})
    for step in ("autograde", "generate_feedback"):
        in_course(own, step, FIRST)
    assert "go back that way: by-hand" in in_course(own, "release_feedback", FIRST).stderr
    assert list(tmp_path.glob("convolution/feedback/*.html"))


def test_another_layout_is_refused_by_name(own):
    layout = "{student_id}/{nbgrader_step}/{assignment_id}"
    configure(own, f"c.CourseDirectory.directory_structure = {layout!r}")
    said = in_course(own, "autograde", FIRST, expect=1).stderr
    assert "c.CourseDirectory.directory_structure is not supported" in said


def test_a_changed_rubric_never_leaves_an_old_grade(course, tmp_path):
    course = shutil.copytree(course, tmp_path / "course", symlinks=True)
    spec = course / "assignments" / FIRST / "assignment.yaml"
    assert in_course(course, "autograde", FIRST).stderr.count("Skipping") == 5
    edit(spec, "vertical: {points: 8", "vertical: {points: 20")
    spec.write_text(spec.read_text().partition("  conv_weights:")[0])
    refusal = in_course(course, "generate_assignment", FIRST, expect=1).stderr
    assert "db assignment remove" in refusal and any((course / "release" / FIRST).iterdir())
    with gradebook(course) as book:
        book.remove_assignment(FIRST)
    in_course(course, "autograde", FIRST)
    assert scores(course) == SCORES


@pytest.mark.parametrize("released_with_it", [True, False])
def test_without_our_config_nothing_is_awarded(course, tmp_path, released_with_it):
    shutil.copytree(course / "source", tmp_path / "source")
    write_files(tmp_path, {f"submitted/s/{FIRST}/{FIRST}.ipynb": notebook()})
    if released_with_it:
        shutil.copy(course / "gradebook.db", tmp_path)
        said = run("nbgrader", "autograde", FIRST, cwd=tmp_path, expect=1).stderr
        assert "nbgrader_config.py-of-convgrader-was-not-loaded" in said
    else:
        run("nbgrader", "generate_assignment", FIRST, cwd=tmp_path)
        run("nbgrader", "autograde", FIRST, cwd=tmp_path)
        graded = json.loads((tmp_path / "autograded" / "s" / FIRST / f"{FIRST}.ipynb").read_text())
        errors = [out.get("evalue", "") for c in graded["cells"] for out in c.get("outputs", [])]
        assert sum("nbgrader_config.py was not loaded" in error for error in errors) == 6
    assert scores(tmp_path)["s"] == 0
