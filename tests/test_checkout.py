"""Fetching students' repositories, and the time of their commits."""

import shutil

import pytest

from convgrader.errors import UsageError
from convgrader.platforms.git import INDEX, check_out, read_repositories
from convgrader.platforms.registry import discover
from support.course import CORRECT, FIRST, FLIPPED, ROOT, write_files
from support.git import commit, git
from support.lms import zip_members
from support.marking import Desk


@pytest.fixture
def desk(tmp_path):
    commit(tmp_path / "a", {"hw.py": FLIPPED}, "2026-10-05T17:00:59+02:00")
    commit(tmp_path / "a", {"hw.py": CORRECT}, "2026-10-10T12:00:00+02:00")
    commit(tmp_path / "b", {"hw.py": CORRECT}, "2026-10-08T12:00:00+02:00")
    return Desk(write_files(tmp_path, {"roster.csv": "student,repository\na,a\nb,b\n"}), ROOT)


def fetch(desk, before=None):
    return list(check_out(desk.path / "roster.csv", desk.path / "class", None, before))


def test_a_commits_time_is_the_time_of_submission(desk):
    fetch(desk)
    assert desk.grade(due=("2026-10-05 17:00 Europe/Paris", "10%/day")) == {"a": 50, "b": 70}
    fetch(desk, "2026-10-05 17:00 Europe/Paris")
    assert desk.grade() == {"a": 86, "b": 0}
    assert "no commit up to 2026-10-05 17:00 CEST" in desk.result("b").problem


def test_a_date_without_a_zone_must_leave_no_doubt(desk):
    assert fetch(desk, "2026-10-06")[0].time.day == 5
    with pytest.raises(UsageError, match="depends on the time zone"):
        fetch(desk, "2026-10-05 17:00")
    with pytest.raises(UsageError, match="--before"):
        fetch(desk, "01/02/2026")


@pytest.mark.parametrize(("day", "is_taken", "flags"), [(7, True, 0), (2, False, 1)])
def test_work_that_was_on_time_survives_a_late_pull(desk, day, is_taken, flags):
    base = commit(c := desk.path / "c", {"hw.py": ""}, "2026-10-01T12:00:00Z")
    on_time = commit(c, {"hw.py": CORRECT}, "2026-10-04T12:00:00Z")
    git(c, "reset", "--hard", base)
    commit(c, {"notes.txt": ""}, f"2026-10-0{day}T12:00:00Z")
    git(c, "merge", on_time, "-m", "Merge", time="2026-10-08T12:00:00Z")
    desk.write({"roster.csv": "student,repository\nc,c\n"})
    assert (fetch(desk, "2026-10-05 UTC")[0].commit == on_time) == is_taken
    assert len(discover([desk.path / "class"], FIRST).submissions[0].doubts) == flags


def test_careless_backdating_holds_the_grade(desk):
    commit(desk.path / "b", {"notes.txt": ""}, "2026-10-01T12:00:00Z")
    fetch(desk, "2026-10-07 UTC")
    doubts = [each.doubts for each in discover([desk.path / "class"], FIRST).submissions]
    assert doubts[0] == () and "may not be true" in str(doubts[1][0].reason)


@pytest.mark.parametrize("default", ["sha1", "sha256"])
@pytest.mark.parametrize(
    ("ref", "before"), [(None, None), ("handed-in", None), (None, "2026-10-09 UTC")]
)
def test_one_roster_may_have_both_hash_formats(tmp_path, monkeypatch, default, ref, before):
    hashes = {}
    for name in ("sha1", "sha256"):
        monkeypatch.setenv("GIT_DEFAULT_HASH", name)
        first = commit(tmp_path / name, {"hw.py": FLIPPED}, "2026-10-08T12:00:00Z")
        git(tmp_path / name, "tag", "handed-in")
        last = commit(tmp_path / name, {"hw.py": CORRECT}, "2026-10-10T12:00:00Z")
        hashes[name] = first if ref or before else last
    assert [*map(len, hashes.values())] == [40, 64]
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    desk = Desk(tmp_path, ROOT)
    desk.write({"roster.csv": "student,repository\nsha1,sha1\nsha256,sha256\n"})
    list(check_out(tmp_path / "roster.csv", tmp_path / "class", ref, before))
    assert desk.grade() == dict.fromkeys(hashes, 86 if ref or before else 100)
    assert {row["student"]: row["commit"] for row in desk.table()} == hashes


def test_files_are_as_committed_whatever_line_ends_git_is_set_to(desk, monkeypatch):
    desk.write({"gitconfig": "[core]\nautocrlf = true\n"})  # as Git for Windows is installed
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(desk.path / "gitconfig"))
    fetch(desk)
    assert zip_members(desk.path / "class" / "b.zip") == {"hw.py": CORRECT.encode()}


@pytest.mark.parametrize(("sample", "year"), [("first", None), ("with-times", 2026)])
def test_a_stored_index_opens(tmp_path, sample, year):
    shutil.copy(ROOT / "tests/stored/checkouts-format-1" / f"{sample}.json", tmp_path / INDEX)
    [work] = discover([tmp_path], FIRST).submissions
    assert (work.student, len(work.commit), work.submitted and work.submitted.year) == (
        "a",
        40,
        year,
    )


def test_a_roster_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("\ufeffClass list\n\nName;Student ID;Repo\nA;007; https://example.org/a \n;;\n")
    assert read_repositories(path) == {"007": "https://example.org/a"}
    path.write_text("student,repository\na,x\na,y\n")
    with pytest.raises(UsageError, match="line 3: 'a' already has another repository"):
        read_repositories(path)


def test_a_rosters_text_is_never_an_option_or_a_command(tmp_path):
    touch = f"touch {tmp_path}/ran"
    roster = f"student,repository\n../a,--upload-pack={touch};:\nb,ext::{touch}\n"
    write_files(tmp_path, {"roster.csv": roster})
    with pytest.raises(UsageError, match="no repository could be fetched"):
        list(check_out(tmp_path / "roster.csv", tmp_path / "out", None))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "roster.csv"]
