"""What each LMS does with an upload, by its source or documentation."""

import csv
import html
import io
import re
import zipfile


def zip_members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def records(content, encoding="utf-8-sig", separator=","):
    header, *rows = csv.reader(io.StringIO(content.decode(encoding), ""), delimiter=separator)
    return [dict(zip(header, row, strict=True)) for row in rows]


def canvas_import(content, grades, groups=()):
    """`grades` by user id and column. Every cell is applied, and to the whole group."""
    header = content.decode("utf-8-sig").splitlines()[0]
    assert re.match("Student,ID,(SIS User ID,SIS Login ID,)?Section,.", header)
    for row in records(content):
        for column in filter(re.compile(r".+ \(\d+\)$").match, row):
            for user in next((each for each in groups if row["ID"] in each), [row["ID"]]):
                grades[user, column] = row[column]
    return grades


def canvas_comments(path, attachments):
    """`attachments` has the student's file name by user id and attachment id."""
    comments = {}
    for name, content in zip_members(path).items():
        parts = [each for each in name.split("/")[-1].split("_") if each != "LATE"]
        ids = parts[1:3] if parts[0] == "anon" else [each for each in parts if each.isdigit()][:2]
        assert ids[0] not in comments
        comments[ids[0]] = attachments[tuple(ids)], content
    return comments


def moodle_import(content):
    """The grade and comment by participant. A comment is taken even where the grade is not."""
    imported = {}
    for row in records(content):
        assert {"Identifier", "Grade", "Last modified (grade)"} <= row.keys()
        is_taken = row["Grade can be changed"] == "Yes" and row["Grade"]
        is_taken = is_taken and 0 <= float(row["Grade"]) <= float(row["Maximum grade"])
        number = row["Identifier"].removeprefix("Participant ")
        imported[number] = float(row["Grade"]) if is_taken else None, row["Feedback comments"]
    return imported


def moodle_flattened(comment):
    """As the next worksheet has it."""
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</p>|\n", "   ", comment)))


def moodle_files(path):
    """By participant number or group id."""
    files = {}
    for name, content in zip_members(path).items():
        _, number, kind, plugin, file = name.split("_", 4)
        assert name[0] not in ".~" and (kind, plugin) == ("assignsubmission", "file")
        assert number.isdigit() and number not in files and file.endswith(".html")
        files[number] = content
    return files
