"""What the machine or another submission does is never charged to a student."""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import partial

import pytest

from convgrader.classroom import student_folder
from convgrader.cli.grade import GradeRun
from convgrader.course.task import Task
from convgrader.course.worksheet import rules_of
from convgrader.diagnosis import showing
from convgrader.errors import GraderError, UsageError
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.intake import watchdog
from convgrader.intake.folders import one_submission
from convgrader.judging import credit
from convgrader.loading import program
from convgrader.running.channel import Channel
from convgrader.running.processes import Spawned, child_settings, python_folders, start_python
from convgrader.running.supervisor import Supervisor
from convgrader.sandbox import launch
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    UNCONFINED,
    assignment,
    convgrader,
    needs_landlock,
    run,
    scores_in,
    write_files,
)
from support.habits import with_corr1d
from support.processes import wait_until

pytestmark = needs_landlock


def interfere(monkeypatch, request, times, action):
    """Do `action` to the child of this very test, as it is sent a request of one kind."""
    send, left = Channel.send, [times]

    def sending(self, message, *budgets):
        if message["do"] == request and left[0]:
            left[0] -= 1
            action(self.process.pid)
        send(self, message, *budgets)

    monkeypatch.setattr(Channel, "send", sending)
    return left


@pytest.mark.parametrize("request_kind", ["outline", "begin", "call"])
@pytest.mark.parametrize(
    "name, times", [("SIGKILL", 4), ("SIGTERM", 2), ("SIGINT", 2), ("SIGSEGV", 1)]
)
def test_a_child_that_is_killed_costs_nothing(grade, monkeypatch, request_kind, name, times):
    left = interfere(
        monkeypatch, request_kind, times, lambda pid: os.kill(pid, getattr(signal, name))
    )
    result = grade(f"{CORRECT}\n# {request_kind} {name}")
    assert (result.score, result.flags, left) == (100, (), [0])


def test_a_killed_warm_process_is_replaced(grade, monkeypatch):
    def kill_parent(pid):
        with open(f"/proc/{pid}/stat") as stat:
            parent = int(stat.read().rpartition(")")[2].split()[1])
        assert parent != os.getpid()
        os.kill(parent, signal.SIGKILL)

    left = interfere(monkeypatch, "call", 2, kill_parent)
    assert (grade(CORRECT).score, left) == (100, [0])


def test_endless_killing_is_our_fault_and_no_mark(tmp_path, monkeypatch):
    interfere(monkeypatch, "call", 1000, lambda pid: os.kill(pid, signal.SIGKILL))
    submission = one_submission(write_files(tmp_path, {"a.py": CORRECT}) / "a.py")
    with closing(SubmissionGrader(assignment(), Settings("landlock"))) as grader:
        result = grader.grade(grader.read(submission))
    assert result.raw_score is None and "from outside" in result.fault


@pytest.mark.slow
def test_a_stopped_child_is_waited_for(grade, impatient, monkeypatch):
    wakers = []

    def stop(pid):
        os.kill(pid, signal.SIGSTOP)
        wakers.append(subprocess.Popen(["sh", "-c", f"sleep 2; kill -CONT {pid}"]))

    interfere(monkeypatch, "call", 2, stop)  # for longer than a call's limit, twice in a row
    assert grade(CORRECT, impatient).score == 100
    assert [each.wait() for each in wakers] == [0, 0]


@pytest.mark.slow
def test_ctrl_z_costs_nothing(tmp_path, impatient):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    slow = with_corr1d("import time\nopen('begun', 'w').close()\ntime.sleep(0.03)")
    path = write_files(tmp_path, {"a.py": slow}) / "a.py"
    command = ["convgrader", "grade", FIRST, path, "--out", tmp_path / "out"]
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(command, cwd=impatient.course.root, env=environment) as grader:
        wait_until(lambda: list(scratch.glob("*/begun")))
        grader.send_signal(signal.SIGSTOP)
        subprocess.run(["sleep", "9"])  # longer than the exercise's whole limit
        grader.send_signal(signal.SIGCONT)
    assert scores_in(tmp_path / "out") == {"a": 100}


@pytest.mark.slow
def test_closing_the_pipe_is_not_taken_for_a_kill(grade, impatient):
    source = with_corr1d(
        "import os, time\nif len(k) == 2:\n    os.closerange(3, 64); time.sleep(9)"
    )
    assert "closed the grader's pipe" in str(grade(source, impatient))


@pytest.mark.slow
def test_force_grades_what_has_not_changed(tmp_path):
    arguments = ["grade", FIRST, write_files(tmp_path / "in", {"a.py": CORRECT}), "--out", "out"]
    convgrader(*arguments, cwd=tmp_path)
    assert "0 graded, 1 unchanged" in convgrader(*arguments, cwd=tmp_path).stdout
    assert "1 graded." in convgrader(*arguments, "--force", cwd=tmp_path).stdout


NESTED = "def cleanup(a):\n" + "".join(
    f"{' ' * n}try:\n{' ' * n} a()\n{' ' * n}finally:\n" for n in range(1, 20)
)
NESTED += " " * 20 + "a(), a(), a(), a(), a(), a(), a(), a()\n"
PEAK = """
from convgrader.cli import main
try:
    main()
finally:
    # Not ru_maxrss, which starts from that of the process that ran this one.
    print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) // 1024)
"""


@pytest.mark.slow
def test_code_that_explodes_in_the_compiler_is_bounded(tmp_path):
    files = {"unused.py": CORRECT + NESTED, "used.py": with_corr1d("cleanup(int)") + NESTED}
    arguments = ["grade", FIRST, write_files(tmp_path / "in", files), "--out", tmp_path / "out"]
    done = subprocess.run([sys.executable, "-c", PEAK, *arguments, "--jobs", "1"], stdout=-1)
    assert int(done.stdout.split()[-1]) < 400
    assert scores_in(tmp_path / "out")["unused"] == 100
    assert scores_in(tmp_path / "out")["used"] >= 85


def test_a_cell_that_kills_the_parser_costs_only_its_own_definition(grade, monkeypatch):
    send = Channel.send

    def sending(self, message, *budgets):
        if message["do"] == "outline":
            cells = [None if "fatal" in cell[0] else cell for cell in message["cells"]]
            message = message | {"cells": cells}  # the child dies where it meets None
        send(self, message, *budgets)

    monkeypatch.setattr(Channel, "send", sending)
    result = grade(CORRECT.replace("def corr1d(x, k):", "def corr1d(x, k):  # fatal"))
    assert result.score == 85 and "could not be read" in result.exercises[0].notes[0]


@pytest.mark.parametrize("limit, work", [("MOST_MB", 100), ("MOST_SECONDS", 0.1)])
def test_reading_is_bounded_whatever_its_cause(grade, monkeypatch, limit, work):
    def runs_away(*arguments):
        held = []
        while len(held) < 500:
            held += [os.urandom(2**20)] if limit == "MOST_MB" else []

    with monkeypatch.context() as patch:
        patch.setattr(watchdog, limit, work)
        patch.setattr(program, "plans_for", runs_away)
        assert "takes more than the limit" in grade(CORRECT).problem
    assert grade(CORRECT).score == 100


def test_a_shells_low_limit_stops_the_run_and_marks_nobody(tmp_path):
    write_files(tmp_path, {"a.py": CORRECT})
    done = run(
        "sh", "-c", f"ulimit -f 999; convgrader grade {FIRST} a.py --out o", cwd=tmp_path, expect=2
    )
    assert "ulimit -f" in done.stderr and scores_in(tmp_path / "o") == {}


def test_a_full_disk_is_no_mark(tmp_path, monkeypatch):
    source = with_corr1d("raise OSError(28, 'No space left on device')")
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda: open("/dev/full", "wb"))  # noqa: SIM115
    assert grade_class(tmp_path, {"a.py": source, "b.py": CORRECT}) == (3, {"a": None, "b": 100})


def grade_class(folder, files):
    write_files(folder / "in", files)
    run = GradeRun(FIRST, [folder / "in"], folder / "out", None)
    return run.grade(jobs=1, unconfined=bool(UNCONFINED)), scores_in(folder / "out")


@pytest.mark.parametrize(
    "body",
    [
        "return type('M', (type,), {'__name__': '\\ud800'})('A', (), {})()",
        "return '\\ud800'",
        "raise ValueError('\\ud800')",
    ],
)
def test_half_a_character_harms_nobody(tmp_path, body):
    odd = f"{CORRECT}\ndef corr1d(x, k): {body}\ndef edge_kernel(d): {body}"
    assert grade_class(tmp_path, {"a.py": odd, "b.py": CORRECT}) == (0, {"a": 69, "b": 100})


def test_a_result_that_cannot_be_written_voids_only_itself(tmp_path, monkeypatch):
    page = student_folder.feedback_page
    monkeypatch.setattr(
        student_folder, "feedback_page", lambda r: 1 / 0 if r.score == 86 else page(r)
    )
    found = grade_class(tmp_path, {"a.py": FLIPPED, "b.py": CORRECT})
    assert found == (3, {"a": None, "b": 100})


@pytest.mark.parametrize("where", [(showing, "pictured"), (Task, "simpler_cases")])
def test_a_failure_to_explain_keeps_the_score_and_tells_staff(grade, monkeypatch, where):
    slip = "\ndef corr2d(x, k, f=corr2d): return f(x, k[::-1])"
    score = grade(CORRECT + slip).score
    monkeypatch.setattr(*where, lambda *arguments: 1 / 0)
    result = grade(CORRECT + slip)
    assert result.score == score and "could not explain why corr2d" in result.flags[0]
    assert result.exercises[1].mistakes == ("flipped-kernel",)


def test_a_failure_to_name_a_slip_is_our_fault_where_a_share_depends_on_it(
    grader_for, tmp_path, monkeypatch
):
    monkeypatch.setattr(credit, "diagnose", lambda *arguments: 1 / 0)
    submission = one_submission(write_files(tmp_path, {"a.py": FLIPPED}) / "a.py")
    grader = grader_for(assignment())
    earned = grader.grade(grader.read(submission))
    assert earned.raw_score is None and "ZeroDivisionError" in earned.fault


def test_a_sandbox_that_dies_at_its_start_says_what_to_do(monkeypatch):
    monkeypatch.setattr(launch, "start_python", partial(started_as, "no_such_module"))
    with (
        closing(SubmissionGrader(assignment(), Settings("landlock"))) as grader,
        pytest.raises(UsageError, match=r"does not start here: .*no_such_module.* --no-sandbox"),
    ):
        grader.sandbox.supervisor()


def started_as(module, _, settings, **options):
    return start_python(module, settings, **options)


@pytest.mark.parametrize("failures, is_a_fault", [(1, False), (2, True)])
def test_a_child_that_fails_to_start_gets_a_second_try(failures, is_a_fault):
    rules = rules_of(assignment())
    working = child_settings(rules, python_folders())
    settings = iter([{}] * failures + [working])
    with closing(Supervisor(lambda: Spawned(next(settings)), rules)) as supervisor:
        if is_a_fault:
            with pytest.raises(GraderError):
                supervisor.channel()
        else:
            assert supervisor.channel().is_open
