"""The translations are whole and current, and a course can change them or add its own."""

import re
import zipfile

import pytest

from convgrader.course.languages import catalogue_file, language_of
from convgrader.course.layout import Course
from convgrader.course.po_files import our_template
from convgrader.course.texts import course_texts
from convgrader.errors import UsageError
from convgrader.translating.catalogues import (
    OURS,
    english_forms,
    fields_in,
    forms_of,
    read_catalogue,
    translations_in,
)
from convgrader.translating.code import translated_cell
from convgrader.translating.markdown import translated_markdown
from convgrader.wording import MESSAGES, message, say, speaking, translated
from convgrader.wording.masking import masked, unmasked
from support.course import FIRST, FLIPPED, ROOT, convgrader, edit, write_files
from support.languages import LANGUAGES, in_language

HANDOUT = f"assignments/{FIRST}/handout.md"


def entries_in(path):
    return {(each.context or "", each.id): each for each in translations_in(read_catalogue(path))}


@pytest.fixture(scope="module")
def texts():
    return course_texts(Course(ROOT))


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_message_has_a_current_translation(code):
    wanted = {(each.context, each.id) for each in our_template() if each.id}
    assert entries_in(OURS / f"{code}.po").keys() == wanted, "run `make catalogues`"


@pytest.mark.parametrize("code", LANGUAGES)
def test_all_of_the_course_has_a_current_translation(code, texts):
    assert entries_in(catalogue_file(ROOT, code)).keys() == texts.keys(), "run `make catalogues`"


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_translation_keeps_every_placeholder_and_name(code):
    def names(text):
        return {name for name, _ in fields_in(text)}

    for (key, _), entry in entries_in(OURS / f"{code}.po").items():
        if key in MESSAGES:
            english = english_forms(key)
            last = english if isinstance(english, str) else english[-1]
            assert names(forms_of(entry)[-1]) >= names(last), key
    for entry in entries_in(catalogue_file(ROOT, code)).values():
        kept = [set(re.findall(r"\{\d+\}|`\w+`", each)) for each in (entry.id, entry.string)]
        assert kept[0] == kept[1], entry.id


def test_formulas_code_and_numbers_are_written_once():
    text = (
        "A 3×3 kernel `k` gives $y_i$, `y[0]` is −2 and x[i + u] * k[u] has 1,728 entries in 2-D."
    )
    skeleton, kept = masked(text)
    assert skeleton == "A {0} kernel `k` gives {1}, {2} is {3} and {4} has {5} entries in 2-D."
    assert unmasked(skeleton, kept, ",") == text
    assert unmasked(skeleton, kept, ".") == text.replace("1,728", "1.728")


def test_plurals_lists_and_axes_follow_the_language():
    with speaking(language_of(ROOT, "pt_br")):
        assert [say("days", count) for count in (0, 1, 2)] == ["0 dias", "1 dia", "2 dias"]
        assert "0.5 pontos" in say("mark.added", 0.5)
        assert str(message("grid.plane", "row", 2)) == "linha 2"
        assert str(message("grid.yours", "row")).count("row") == 1  # a student's own name for it
    with speaking(language_of(ROOT, "zh")):
        assert say("list", say("list.more", "a", "b"), "c") == "a、b 和 c"
        assert [say("days", count) for count in (1, 2)] == ["1 天", "2 天"]
    assert say("days", 2) == "2 days"


def test_layout_and_code_stay_as_they_are():
    markdown = (
        "## Written question\n\n| Window | $y$ |\n|---|--:|\n\n```\nWindow\n```\n\n- Window\n"
    )
    cell = 'draw.row(f"after {n} steps", corr2d("kernel"), "kernel")  # Window'
    with speaking(language_of(ROOT, "zh-CN")):
        window, steps = translated("Window"), translated("after {n} steps")
        assert translated_markdown(markdown).split("\n", 1)[1] == (
            f"\n| {window} | $y$ |\n|---|--:|\n\n```\nWindow\n```\n\n- {window}\n"
        )
        assert translated_cell(cell, ["corr2d"]) == (
            f'draw.row(f"{steps}", corr2d("kernel"), "卷积核")  # {window}'
        )


@pytest.mark.slow
def test_an_edited_number_reaches_the_translation_and_an_edited_sentence_is_reported(course):
    in_language(course, "pt-BR")
    edit(course / HANDOUT, "each of 1,000 units", "each of 4,096 units")
    edit(course / HANDOUT, "A convolution mends both faults", "A convolution mends both")
    printed = convgrader("release", cwd=course).stdout
    released = (course / "release" / FIRST / f"{FIRST}.ipynb").read_text()
    assert "4\N{NO-BREAK SPACE}096" in released and "A convolution mends both with" in released
    assert '"A convolution mends both with' in printed and "convgrader translate pt-BR" in printed
    convgrader("translate", "pt-BR", cwd=course)
    [stale] = [each for each in read_catalogue(catalogue_file(course, "pt-BR")) if each.fuzzy]
    assert stale.id.startswith("A convolution mends both with") and "convolução" in stale.string


@pytest.mark.slow
@pytest.mark.parametrize("code", ["en", "pt-BR"])
def test_a_course_can_reword_a_message(course, tmp_path, code):
    in_language(course, code)
    convgrader("translate", code, "--messages", cwd=course)
    path = catalogue_file(course, code)
    entry = re.search(r'msgctxt "fix-first"\n.*\nmsgstr ".*"', path.read_text())[0]
    edit(path, entry, entry.rpartition("msgstr")[0] + 'msgstr "Start here!"')
    convgrader("translate", code, cwd=course)
    convgrader("grade", FIRST, write_files(tmp_path / "in", {"ana.py": FLIPPED}), cwd=course)
    assert "Start here!" in (course / "grades" / FIRST / "ana" / "feedback.html").read_text()


@pytest.mark.slow
def test_a_teacher_adds_a_language_without_python(course):
    assert "0 are translated" in convgrader("translate", "es", cwd=course).stdout
    path = catalogue_file(course, "es")
    edit(path, 'msgid "Before you start"\nmsgstr ""', 'msgid "Before you start"\nmsgstr "Antes"')
    edit(path, 'msgid "not attempted"\nmsgstr ""', 'msgid "not attempted"\nmsgstr "sin hacer"')
    convgrader("release", cwd=in_language(course, "es"))
    assert "## Antes" in (course / "release" / FIRST / f"{FIRST}.ipynb").read_text()
    with zipfile.ZipFile(course / "release" / FIRST / "selfcheck.pyz") as archive:
        assert b"sin hacer" in archive.read("selfcheck/wording/language.mo")


@pytest.mark.parametrize(
    "entry, cause",
    [
        ('msgctxt "go-to"\nmsgid "x"\nmsgstr "{nome}"', r"line \d: .* \{name\}"),
        ('msgctxt "go-to"\nmsgid "x"\nmsgstr "{name.__class__}"', r"\{name\}"),
        ('msgctxt "go-to"\nmsgid "x"\nmsgstr "{name:d}"', r"\{name\}"),
        ('msgctxt "go-to"\nmsgid "x"\nmsgstr "{name"', r"\{name\}"),
        ('msgid "after {0} steps"\nmsgstr "após {1} passos"', r"\{0\}"),
        ('msgid "a"\nmsgstring "b"', "not a valid .po file"),
    ],
)
def test_a_translation_that_would_break_is_refused(tmp_path, entry, cause):
    write_files(tmp_path, {"solutions/translations/pt-BR.po": entry})
    with pytest.raises(UsageError, match=cause):
        language_of(tmp_path, "pt-BR")


def test_an_unknown_language_is_refused_with_the_known_ones(tmp_path):
    assert (
        "en, pt-BR, zh-CN"
        in convgrader("init", tmp_path / "c", "--language", "fr", expect=2).stderr
    )
    assert not (tmp_path / "c").exists()


def test_a_catalogue_in_format_1_still_fits_its_text(tmp_path):
    stored = ROOT / "tests" / "stored" / "translations-format-1"
    write_files(tmp_path, {"solutions/translations/zh-CN.po": (stored / "zh-CN.po").read_text()})
    with speaking(language_of(tmp_path, "zh-CN")):
        chinese = translated_markdown((stored / "english.md").read_text())
        assert chinese == (stored / "chinese.md").read_text()
        assert say("fix-first") == "从这里开始："
