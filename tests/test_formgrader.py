"""From a fresh course to each student's feedback, by formgrader's buttons in a real browser."""

import json

import pytest

from convgrader.release.notebook import code_cell
from support.course import CORRECT, FIRST, FLIPPED, edit, needs_landlock, notebook
from support.exchange import (
    STUDENTS_SETTINGS,
    Student,
    course_with_an_exchange,
    formgrader,
    gradebook,
)
from support.marking import answering


def with_answer(text, source=FLIPPED):
    return json.dumps(notebook(source)).replace("YOUR ANSWER HERE", text)


@pytest.mark.slow
@needs_landlock
def test_the_whole_cycle(tmp_path):
    course = course_with_an_exchange(tmp_path)
    escape = notebook()
    escape["cells"].append(code_cell(f"open({str(tmp_path / 'unconfined')!r}, 'w')", id="escape"))
    with formgrader(course) as page:

        def press(button, row=FIRST, on="manage_assignments"):
            """Gives the text of the dialog that follows."""
            page.goto(on)
            page.locator("tr", has_text=row).locator(f"td.{button} a").click()
            return page.locator(".modal.in").inner_text()

        def mark(student, field, text):
            with gradebook(course) as book:
                sheet = book.find_submission_notebook(FIRST, FIRST, student).id
            page.goto(f"submissions/{sheet}/?index=0", wait_until="networkidle")
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.fill(field, text)
                page.keyboard.press("Tab")

        def autograde(student):
            assert "Success" in press("autograde", student, f"manage_submissions/{FIRST}")

        assert "Successfully created" in press("assign")
        source = course / "source" / FIRST / f"{FIRST}.ipynb"
        edit(source, "Someone shuffles", "My own words")
        refusal = press("assign")
        assert "Error" in refusal and "handout.md" in refusal and "My own" in source.read_text()
        source.unlink()
        assert "Successfully released" in press("release")

        usual, renamed = Student(tmp_path, "usual"), Student(tmp_path, "renamed")
        script = Student(tmp_path, "script", STUDENTS_SETTINGS)
        usual.hand_in({f"{FIRST}.ipynb": with_answer("It does worse.")})
        renamed.hand_in({"hw (1).ipynb": escape})
        script.hand_in({f"{FIRST}.py": answering("The same.", CORRECT)})
        assert "Successfully collected" in press("collect")
        for student in ("usual", "renamed", "script"):
            autograde(student)

        mark("usual", "#written-question", "3")
        assert "The kernel is flipped" in page.inner_text("body")
        assert "It does worse." in page.inner_text("body")
        mark("usual", "#written-question-comment", "Say why.")
        mark("usual", "#corr2d", "20")
        mark("script", "#written-question", "5")
        script.hand_in({f"{FIRST}.py": answering("No idea.", CORRECT)})
        press("collect")
        autograde("script")
        with gradebook(course) as book:
            grade = book.find_grade("written-question", FIRST, FIRST, "script")
            assert (grade.manual_score, grade.needs_manual_grade) == (None, True)
        mark("script", "#written-question", "1")
        assert "An earlier answer was given 5" in page.inner_text("body")

        assert "Success" in press("generate-feedback")
        released = press("release-feedback")
        assert "Error" in released and "handed in no notebook: script" in released
    [own], [other], [third] = usual.feedback(), renamed.feedback(), script.feedback()
    assert "Score: 93.2 / 105.0" in own and "Say why." in own
    assert "20 / 25" in own and "15.8 / 25" not in own and "replaces the 15.8" in own
    assert "Score: 100.0 / 105.0" in other and "Score: 101.0 / 105.0" in third
    assert not (tmp_path / "unconfined").exists()
