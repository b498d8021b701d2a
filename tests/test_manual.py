"""The manual's links lead somewhere, its commands exist, and its two guides can be followed."""

import os
import re
import shlex
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from nbformat import v4

from support.command_reference import PARSER, command_reference, options_of, pytest_options
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    UNCONFINED,
    convgrader,
    edit,
    exercise,
    write_files,
)
from support.lms import canvas_import, records, zip_members
from support.manual import PAGES, ROOT, Reader, blocks_of
from support.marking import HEADER, answering, fill_in

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
needs_the_sandbox = pytest.mark.skipif(bool(UNCONFINED), reason="the guides grade in the sandbox")

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
GENERATED = re.compile(r"(<!-- Generated .*?-->\n).*(<!-- End of the generated)", re.DOTALL)


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def spans_of(page):
    """The pieces of its prose, headings and tables: text, code, links and pictures."""
    return [span for token in tokens_of(page) for span in token.children or ()]


def links_of(page):
    targets = [span.attrs.get("href") or span.attrs.get("src") for span in spans_of(page)]
    return [unquote(each) for each in targets if each and not re.match(r"\w+:", each)]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens, seen = tokens_of(page), Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(span.content for span in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@each_page
def test_every_link_and_picture_is_there(page):
    broken = [link for link in links_of(page) if not leads_somewhere(page, link)]
    assert not broken, " ".join(broken)


def test_every_picture_is_shown():
    shown = {(page.parent / link).resolve() for page in PAGES for link in links_of(page)}
    assert set((ROOT / "docs" / "images").iterdir()) <= shown


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.+?\]\(docs/(.+?)\)", (ROOT / "README.md").read_text("utf-8"), re.M)
    assert sorted(listed) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))


def calls_in(script):
    """The arguments of each call of convgrader, also of one in a container."""
    for line in script.replace("\\\n", " ").splitlines():
        if not re.search(r"\bconvgrader ", line):
            continue
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        commands = [[]]
        for word in lexer:
            if set(word) <= set(lexer.punctuation_chars):
                commands.append([])
            else:
                commands[-1].append(word)
        for words in commands:
            if "convgrader" in words and words[:2] != ["docker", "build"]:
                program = words[words[0] == "sudo"].rpartition("/")[2]
                if program in ("convgrader", "docker", "podman") or "=" in words[0]:
                    yield words[words.index("convgrader") + 1 :]


def parse(arguments):
    """Raise what the real parser raises for these arguments. No command is run."""
    if arguments not in (["--version"], ["--help"]):
        name, *rest = arguments
        PARSER.commands[name].make_context(name, [each for each in rest if each != "--help"])


def test_calls_are_found_and_wrong_ones_refused():
    script = """
        cd x && convgrader grade 01 \\\n --due "2027-03-31 17:00" > log  # convgrader's comment
        docker build -t convgrader .
        docker run --rm convgrader term
    """
    assert [*calls_in(script)] == [["grade", "01", "--due", "2027-03-31 17:00"], ["term"]]
    for wrong in ("mark 01", "grade", "grade 01 --late", "grade 01 --jobs all", "doctor 01"):
        with pytest.raises(Exception, match=r"(?i)'mark'|missing|no such|valid|unexpected"):
            parse(wrong.split())


@each_page
def test_the_parser_accepts_every_command(page):
    for block in blocks_of(page):
        if block.language == "sh":
            for arguments in calls_in(block.text):
                parse(arguments)


def option_names(*commands):
    return {"--help"} | {name for c in commands for each in options_of(c) for name in each.opts}


def allowed_in(code, page):
    """The options that this piece of code may name, or None if it calls another program."""
    words = code.removeprefix("convgrader ").split()
    if words[0] in PARSER.commands:
        return option_names(PARSER.commands[words[0]])
    if code.startswith("convgrader "):
        return option_names(PARSER)
    if words[0].startswith("--"):
        ours = option_names(PARSER, *PARSER.commands.values()) | set(pytest_options())
        return ours | options_of_other_programs(page)
    return None


def options_of_other_programs(page):
    """Those of the benchmarks, and those that the page gives to a program such as pip."""
    calls = re.findall(r"(?:^|`)(?:pip|docker|nbgrader|git) [^`\n]*", page.read_text("utf-8"), re.M)
    benchmarks = [path.read_text("utf-8") for path in (ROOT / "benchmarks").glob("*.py")]
    return set(OPTION.findall(" ".join(calls + benchmarks)))


@each_page
def test_every_command_and_option_in_the_prose_exists(page):
    codes = [span.content.strip() for span in spans_of(page) if span.type == "code_inline"]
    for code in filter(None, codes):
        if named := re.match(r"convgrader ([a-z]+)\b", code):
            assert named[1] in PARSER.commands, code
        if allowed := allowed_in(code, page):
            assert set(OPTION.findall(code)) <= allowed, code


def test_the_reference_says_what_help_says():
    """`UPDATE_GOLDEN=1` rewrites it."""
    page = ROOT / "docs" / "commands.md"
    fresh, count = GENERATED.subn(
        lambda found: f"{found[1]}\n{command_reference()}\n\n{found[2]}", page.read_text("utf-8")
    )
    if os.environ.get("UPDATE_GOLDEN"):
        page.write_text(fresh, "utf-8")
    assert count == 1
    assert page.read_text("utf-8").splitlines() == fresh.splitlines()


def test_help_cuts_no_summary_short(tmp_path):
    reader = Reader(tmp_path)
    reader.run("COLUMNS=80 convgrader --help")
    assert "..." not in reader.printed.partition("Commands:")[2]


def uploaded(course):
    """The grades that Canvas would take from the file to upload, by student."""
    content = (course / "grades" / FIRST / "upload" / "export.csv").read_bytes()
    return {student: float(grade) for (student, _), grade in canvas_import(content, {}).items()}


def totals(course):
    rows = records((course / "grades" / "term.csv").read_bytes())
    return {row["student"]: float(row["total"]) for row in rows}


@pytest.mark.slow
@needs_the_sandbox
def test_the_first_assignment_ends_in_an_upload_and_totals(tmp_path):
    (clone := tmp_path / "clone").mkdir()
    Reader(clone).follow("first-assignment.md")

    course = tmp_path / "my-course"
    grades = uploaded(course)
    flawed = grades.pop("1002")
    assert 4 < flawed < 94
    assert grades == {"1001": 94, "1003": 110, "1004": 109, "1005": 99, "1006": 0}
    shares = {student: round(grade / 1.1, 2) for student, grade in uploaded(course).items()}
    assert totals(course) == shares | {"1007": 0}
    feedback = (course / "grades" / FIRST / "1001" / "feedback.html").read_text("utf-8")
    assert "The kernel is flipped" in feedback and "Say why the dense network" in feedback


@pytest.mark.slow
def test_samples_never_join_a_folder_of_real_work(tmp_path):
    write_files(tmp_path, {"submissions/1001.py": CORRECT})
    done = convgrader("samples", FIRST, "submissions", cwd=tmp_path, expect=2)
    assert "is not empty" in done.stderr
    assert os.listdir(tmp_path / "submissions") == ["1001.py"]


def test_the_first_assignments_wrong_answer_has_the_mistake_that_it_says(grade):
    page = ROOT / "docs" / "first-assignment.md"
    [answer] = [block.text for block in blocks_of(page) if block.language == "python"]
    wrong = exercise(grade(f"import numpy as np\n{answer}"), "corr1d")
    assert f'"{wrong.advice[0].title}"' in page.read_text("utf-8")
    mended = answer.replace("len(x) - len(k)", "len(x) - len(k) + 1")
    assert exercise(grade(f"import numpy as np\n{mended}"), "corr1d").score == 15


@pytest.mark.slow
@needs_the_sandbox
def test_the_instructors_guide_takes_a_canvas_class_to_its_totals(tmp_path):
    reader = Reader(tmp_path)
    reader.follow("instructors.md", "Install", "Make your course")
    course, page = reader.folder, "instructors.md"
    spec = course / "assignments" / FIRST / "assignment.yaml"
    edit(spec, "question_points: 0", "question_points: 10")
    terms = f"assignments:\n  {FIRST}: {{due: 2026-03-31 17:00, late_penalty: 50%}}\n"
    with (course / "assignments" / "course.yaml").open("a") as file:
        file.write(terms)
    work = {"1001": FLIPPED, "1002": FLIPPED, "1003": CORRECT, "1004": FLIPPED}
    handed_in = {s: answering(f"The answer of {s}.", code) for s, code in work.items()}
    write_files(course, {f"submissions/s_{s}_9{s}_hw.py": code for s, code in handed_in.items()})
    reader.follow(page, "1. Release", "2. Grade")

    sheet = course / "grades" / FIRST / "marking.xlsx"
    fill_in(sheet, course / "first.xlsx", {"1001": (8, "Good."), "1002": (5, "")})
    write_files(course, {"second.csv": f"{HEADER}1003,question,10,\n1004,question,6,\n"})
    reader.follow(page, "3. Mark", "4. Override")

    edit(spec, "slip_shares: [0.6, 0.35]", "slip_shares: [0.5, 0.35]")
    reader.follow(page, "5. Fix the rubric")
    assert "Score moved, 1001" in reader.printed

    rows = "".join(f"Student {student},{student},A,\n" for student in work)
    export = f"Student,ID,Section,{FIRST} (501)\n    Points Possible,,,110\n{rows}"
    late = v4.writes(v4.new_notebook(cells=[v4.new_code_cell(answering("The answer of 1004."))]))
    write_files(course, {"late/1004.ipynb": late, "export.csv": export})
    reader.follow(page, "6. Take a resubmission or late work", "7. Upload", "8. See the totals")

    grades = uploaded(course)
    assert (grades["1003"], grades["1004"]) == (110 - 5, (100 + 6) / 2)
    assert totals(course) == {student: round(grade / 1.1, 2) for student, grade in grades.items()}
    rows = records((course / "grades" / FIRST / "grades.csv").read_bytes())
    assert {row["student"]: row["corr2d"] for row in rows}["1002"] == "20"
    assert len(zip_members(course / "grades" / FIRST / "upload" / "canvas-feedback.zip")) == 4
