"""Random staff work through the command line. Every upload must agree with a small model.

STAFF_WORK_EXAMPLES sets how many stories are tried.
"""

import copy
import csv
import importlib
import itertools
import multiprocessing
import os
import re
import shutil
import signal
import sys
import tempfile
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from convgrader.classroom import arrivals, class_records, standings
from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.marking import merging
from convgrader.cli import main
from convgrader.course.layout import Course
from convgrader.course.scaffold import add_assignment
from convgrader.marks import Mark
from convgrader.platforms.registry import all_platforms
from support.course import UNCONFINED, edit, write_files
from support.grade_model import EXERCISE, Model
from support.marking import HEADER

STUDENTS = ["1001", "1002", "1003"]
RIGHT = (
    "def moving_sum(x, width):\n    y = [sum(x[i:i + width]) for i in range(len(x) - width + 1)]\n"
)
WRONG = RIGHT + "    x += 1\n"  # it changes its argument
FORK = multiprocessing.get_context("fork")

students = st.sampled_from(STUDENTS)
items = st.sampled_from([EXERCISE, "question", "question", "adjustment", "group adjustment"])
groupings = st.dictionaries(students, st.sampled_from(["Red", "Blue"]))
extensions = st.dictionaries(students, st.integers(1, 2))
WORK = {
    "student": students,
    "is_right": st.booleans(),
    "answer": st.sampled_from(["", "", "Uma rampa.", "斜坡。"]),
    "route": st.sampled_from(["download", "dated email", "email"]),
    "hours": st.integers(1, 30),
}


def time_of(hour):
    return datetime(2027, 3, 1) + timedelta(hours=hour)


def _command(words, folder, log, last_write):
    """Runs `convgrader`, and kills it when it is about to put that many files in place."""
    writes = itertools.count(1)

    def watch(event, arguments):
        if event == "os.rename" and next(writes) == last_write:
            os.kill(os.getpid(), signal.SIGKILL)

    os.chdir(folder)
    sys.addaudithook(watch)
    sys.stdout = sys.stderr = open(log, "w", buffering=1)  # noqa: SIM115
    sys.argv = ["convgrader", *words]
    main()


class StaffWork(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp(prefix="staff-work-"))
        self.desk, self.out, self.model = self.top / "desk", "out", Model()
        self.numbers, self.hour = itertools.count(1), 0
        self.deliveries, self.mark_files = [], []
        self.lms = dict.fromkeys(STUDENTS, "")
        for side in ("assignments", "solutions"):
            (self.desk / "course" / side).mkdir(parents=True)
        add_assignment(Course(self.desk / "course"), "sums")
        edit(self.spec, "total_points: 100", "total_points: 100\nquestion_points: 10")

    def teardown(self):
        shutil.rmtree(self.top)

    @property
    def spec(self):
        return self.desk / "course" / "assignments" / "sums" / "assignment.yaml"

    def start(self, *options, last_write=None):
        words = ["grade", "sums", *options, "--out", self.out, "--course", "course", "--jobs", "1"]
        log = self.top / f"log-{next(self.numbers)}"
        arguments = [*words, *UNCONFINED], self.desk, log, last_write
        process = FORK.Process(target=_command, args=arguments)
        process.start()
        return process, log

    def finish(self, process, log, expect=(0,)):
        process.join()
        assert process.exitcode in expect, log.read_text()

    def run(self, *options, expect=(0,)):
        self.finish(*self.start(*options), expect)

    def new_work(self, student, is_right, answer, route, hours):
        """Tells the model, and gives the options that tell `grade`."""
        number = next(self.numbers)
        self.hour += hours
        code = f"{RIGHT if is_right else WRONG}    return y\n"
        code += f"version = {number}\nWRITTEN_ANSWER = {answer!r}\n"
        time, name, options = time_of(self.hour), f"{student}.py", []
        if route == "download":
            name = f"HW_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_hw.py"
        elif route == "dated email":
            options = ["--submitted-at", str(time)]
        write_files(self.desk, {f"in-{number}/{name}": code})
        self.model.hand_in(student, is_right, answer, None if route == "email" else self.hour)
        self.deliveries.append(f"in-{number}")
        return [f"in-{number}", *options]

    def new_mark(self, student, item, points):
        """Every marker calls their file marks.csv."""
        label = self.model.groups[student] if item == "group adjustment" else student
        typed = {EXERCISE: 100, "question": points}.get(item, -points)
        file = f"marker-{next(self.numbers)}/marks.csv"
        write_files(self.desk, {file: f"{HEADER}{label},{item.split()[-1]},{typed},From {file}"})
        return file, typed

    def can_mark(self, student, item):
        is_grouped = student in self.model.groups
        return self.model.work(student) and (is_grouped or item != "group adjustment")

    def uploaded(self):
        """Fills a fresh export, and gives the grades in the file to upload."""
        rows = [f"N,{student},S,{grade}\n" for student, grade in self.lms.items()]
        head = "Student,ID,Section,sums (1)\nPoints Possible,,,110\n"
        write_files(self.desk, {"export.csv": head + "".join(rows)})
        self.run("--gradebook", "export.csv")
        with (self.desk / self.out / "upload" / "export.csv").open() as file:
            grades = {row["ID"]: row["sums (1)"] for row in csv.DictReader(file)}
        self.lms |= grades
        return {student: float(grade) for student, grade in grades.items()}

    @staticmethod
    def expected(model):
        """Canvas gives one member's grade to the whole group, so a group waits together."""
        ready = [s for s in STUDENTS if None not in map(model.grade, model.team(s))]
        return {student: model.grade(student) for student in ready}

    def accept(self, students):
        """Where the order of work is in doubt it may be held, until staff accept the last."""
        assert self.uploaded().items() <= self.expected(self.model).items()
        senders = {work.sender for work in map(self.model.work, students) if work}
        rows = "".join(f"{each},submission,accept,\n" for each in sorted(senders))
        write_files(self.desk, {"accept.csv": HEADER + rows})
        self.run("--marks", "accept.csv", "--replace-marks")
        for each in senders:
            self.model.accept(each)

    def check_the_order(self, student):
        work = self.model.work(student)
        if work.follows and work.follows.hour is None and work.hour is not None:
            self.accept([student])

    @initialize(due=st.none() | st.integers(0, 10), extra_days=extensions, **WORK)
    def first_hand_in(self, due, extra_days, **work):
        self.run(*self.new_work(**work))
        if due is not None:
            self.move_the_deadline(due, "")
            self.grant_extensions(extra_days)

    @rule(**WORK)
    def hand_in(self, **work):
        self.run(*self.new_work(**work))
        self.check_the_order(work["student"])

    @rule(data=st.data(), **WORK)
    def resubmit(self, data, **work):
        sender = data.draw(st.sampled_from([each.sender for each in self.model.hand_ins]))
        self.hand_in(**work | {"student": sender})
        self.upload()

    @rule(data=st.data())
    def give_old_work_again(self, data):
        self.run(data.draw(st.sampled_from(self.deliveries)))
        self.upload()

    @rule(student=students, item=items, points=st.integers(1, 10))
    def mark(self, student, item, points):
        if not self.can_mark(student, item):
            return
        file, typed = self.new_mark(student, item, points)
        earlier = self.model.mark_of(student, item)
        if earlier and earlier[0] != typed and not self.model.is_stale(student, item):
            self.run("--marks", file, expect=(2,))
        self.run("--marks", file, *(["--replace-marks"] if earlier else []))
        self.model.mark(student, item, typed)
        self.mark_files.append(file)

    @rule(data=st.data())
    def withdraw_a_mark(self, data):
        pairs = itertools.product(STUDENTS, (EXERCISE, "question", "adjustment"))
        marked = [pair for pair in pairs if self.can_mark(*pair) and self.model.mark_of(*pair)]
        if marked:
            student, item = data.draw(st.sampled_from(marked))
            file = f"undo-{next(self.numbers)}.csv"
            write_files(self.desk, {file: f"{HEADER}{student},{item},remove,"})
            self.run("--marks", file)
            self.model.mark(student, item, None)
            self.mark_files.append(file)

    @precondition(lambda self: self.mark_files)
    @rule(data=st.data())
    def give_an_old_mark_file_again(self, data):
        self.run("--marks", data.draw(st.sampled_from(self.mark_files)))
        self.upload()

    @rule(groups=groupings)
    def regroup(self, groups):
        rows = [f"{student},{group}\n" for student, group in groups.items()]
        write_files(self.desk, {"groups.csv": "student,group\n" + "".join(rows)})
        self.run("--groups", "groups.csv")
        self.model.groups = groups
        if any(len(self.model.team(each)) > 1 for each in groups):
            self.accept(groups)

    @rule(hour=st.none() | st.integers(0, 60), zone=st.sampled_from(["", " UTC"]))
    def move_the_deadline(self, hour, zone):
        if hour is None:
            self.run("--due", "none")
            self.model.extra_days = {}
        else:
            self.run("--due", f"{time_of(hour)}{zone}", "--late-penalty", "10%/day")
        self.model.due_hour = hour
        self.upload()

    @precondition(lambda self: self.model.due_hour is not None)
    @rule(extra_days=extensions)
    def grant_extensions(self, extra_days):
        rows = [f"{student},{days}\n" for student, days in extra_days.items()]
        write_files(self.desk, {"extensions.csv": "student,days\n" + "".join(rows)})
        self.run("--extensions", "extensions.csv")
        self.model.extra_days = extra_days

    @rule(cost=st.sampled_from([5, 10, 20]))
    def change_the_rubric(self, cost):
        text = re.sub(r"(baseline: {points: )\d+", rf"\g<1>{70 - cost}", self.spec.read_text())
        self.spec.write_text(re.sub(r"(unchanged: {points: )\d+", rf"\g<1>{cost}", text))
        self.model.cost_of_being_wrong = cost

    @rule(with_the_rest=st.booleans())
    def move_the_folder(self, with_the_rest):
        name = f"moved-{next(self.numbers)}"
        if with_the_rest:
            self.desk = self.desk.rename(self.top / name)
        else:
            (self.desk / self.out).rename(self.desk / name)
            self.out = name

    @rule(last_write=st.integers(1, 12), **WORK)
    def kill_a_run(self, last_write, **work):
        before = copy.deepcopy(self.model)
        options = self.new_work(**work)
        self.finish(*self.start(*options, last_write=last_write), expect=(0, -signal.SIGKILL))
        uploaded = self.uploaded()
        assert (
            uploaded == self.expected(before)
            or uploaded.items() <= self.expected(self.model).items()
        )
        self.run(*options)
        self.check_the_order(work["student"])

    @rule(points=st.integers(1, 10))
    def two_people_mark_at_once(self, points):
        student, runs = self.model.hand_ins[-1].sender, []
        for item in ("question", "adjustment"):
            file, typed = self.new_mark(student, item, points)
            runs.append(self.start("--marks", file, "--replace-marks"))
            self.model.mark(student, item, typed)
            self.mark_files.append(file)
        for each in runs:
            self.finish(*each)
        self.upload()

    @rule()
    def upload(self):
        assert self.uploaded() == self.expected(self.model)


def import_the_commands():
    for module in ("convgrader.cli.grade", "openpyxl"):  # once, and not in each run
        importlib.import_module(module)
    all_platforms()


def try_stories(count):
    import_the_commands()
    limits = settings(
        max_examples=count,
        stateful_step_count=25,
        phases=[Phase.generate],  # each step is a whole run, so shrinking would take hours
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(StaffWork, settings=limits)


@pytest.mark.slow
def test_a_few_stories():
    try_stories(2)


@pytest.mark.slow
def test_many_stories():
    try_stories(int(os.environ.get("STAFF_WORK_EXAMPLES", 20)))


def _for_the_whole_group(entry):
    is_a_members = entry.item == "adjustment" and entry.standing.submission.group
    return replace(entry, item="group-adjustment") if is_a_members else entry


def _dropping_extensions(deadlines, due, *rest, updated=Deadlines.updated):
    return updated(replace(deadlines, extensions={}) if due else deadlines, due, *rest)


FAULTS = {
    "old work undoes a resubmission": (arrivals, "_is_the_same", lambda *_: False),
    "an old file brings a mark back": (class_records, "note_repeats", lambda _, path, rows: rows),
    "one marker replaces another": (merging, "_has_seen", lambda *_: True),
    "a mark outlives a change": (Mark, "doubt", lambda *_: None),
    "a group shares a deduction": (merging, "_on_the_right_adjustment", _for_the_whole_group),
    "a new deadline drops extensions": (Deadlines, "updated", _dropping_extensions),
    "an email loses the lateness": (
        standings.ClassView,
        "_with_its_time",
        lambda view, attempt: standings._as_timed(attempt),
    ),
}


class First:
    """Stands in for Hypothesis's draws, and takes the first of the choices."""

    def draw(self, choices):
        return choices.elements[0]


def one_story(staff):
    """Takes the steps that each of those faults needs, since a random search may take minutes."""
    work = {"student": "1001", "answer": "", "hours": 30}
    staff.first_hand_in(0, {}, **work, is_right=False, route="download")
    staff.mark("1001", "question", 2)
    staff.withdraw_a_mark(First())
    staff.mark("1001", EXERCISE, 1)
    staff.resubmit(First(), **work, is_right=True, route="email")
    staff.withdraw_a_mark(First())
    staff.give_an_old_mark_file_again(First())
    staff.give_old_work_again(First())
    staff.regroup({"1001": "Red", "1002": "Red"})
    staff.mark("1001", "adjustment", 3)
    staff.upload()
    staff.mark("1001", "adjustment", 4)
    staff.hand_in(**work | {"student": "1003"}, is_right=True, route="download")
    staff.grant_extensions({"1003": 1})
    staff.move_the_deadline(1, " UTC")


@pytest.fixture
def staff():
    import_the_commands()
    yield (machine := StaffWork())
    machine.teardown()


@pytest.mark.slow
def test_that_story_passes(staff):
    one_story(staff)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_it_fails_when_a_fault_is_put_back(staff, monkeypatch, fault):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError) as failure:
        one_story(staff)
    assert "Traceback" not in str(failure.value)  # it is a wrong grade, and no crash
