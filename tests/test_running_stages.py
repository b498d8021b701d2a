"""Each thing that a child is asked to do, by itself."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from convgrader.reading.documents import Cell, Document
from convgrader.reading.files import Files
from convgrader.records import Case, Outcome
from convgrader.running.channel import Stopped
from convgrader.running.patience import Patience
from convgrader.running.run import Output, Run
from convgrader.running.stages import Execution, Parsing, call_cases
from convgrader.running.supervisor import Allowance
from support.course import assignment


@pytest.fixture
def supervisor(grader_for):
    with closing(grader_for(assignment()).sandbox.supervisor()) as supervisor:
        yield supervisor


@pytest.fixture
def prepare(grader_for, supervisor):
    """The stages' inputs, for a file that answers `corr1d`."""

    def prepare(source):
        files = Files([Document("a.py", False, [Cell("a.py", source)])])
        program, output = grader_for(assignment()).load(files, supervisor), Output(100)
        run = Run("corr1d", program.answers["corr1d"].plans[0], {}, Output(100))
        execution, allowance = Execution(program, output), Allowance(supervisor)
        return SimpleNamespace(
            run=run,
            output=output,
            execute=lambda: execution.execute(supervisor.channel(), run, allowance),
            call=lambda cases: call_cases(
                supervisor.channel(), program, cases, run, allowance, Patience()
            ),
        )

    return prepare


def cases(**arguments):
    return [Case(name, (each,), Outcome()) for name, group in arguments.items() for each in group]


def test_parsing_outlines_each_cell_and_runs_nothing(supervisor):
    cells = [Cell("1", "import os; os._exit(0)"), Cell("2", "def f(:\n    pass")]
    kinds = [[each.kind for each in cell] for cell in Parsing(supervisor).outlines(cells)]
    assert kinds == [["import", "other"], ["unparsed"]]
    unused = supervisor.channel()
    supervisor.close_if_used()
    assert unused.is_open


def test_a_child_that_has_executed_anything_counts_as_used(supervisor, prepare):
    assert prepare("def corr1d(x): return x").execute()
    used = supervisor.channel()
    supervisor.close_if_used()
    assert not used.is_open


def test_executing_records_a_failure_and_prints_each_statement_once(prepare):
    stages = prepare("A = print('once')\nB = 1 / 0\ndef corr1d(x): return A, B")
    assert stages.execute() and stages.execute()
    failures = [(each.text, how.errors[0]) for each, how in stages.run.failures.items()]
    assert (failures, str(stages.output)) == ([("B = 1 / 0", "ZeroDivisionError")], "once")


def test_executing_leaves_out_a_statement_that_has_killed_two_children(prepare):
    stages = prepare("import os\nA = os._exit(3)\ndef corr1d(x): return A")
    assert [stages.execute() for _ in range(3)] == [False, False, True]
    assert [how.ending for how in stages.run.failures.values()] == ["crashed"]


def test_calling_charges_a_crash_the_second_time_and_skips_the_rest_of_its_criterion(prepare):
    stages = prepare("import os\ndef corr1d(x): return x or os._exit(3)")
    pending, endings = cases(a=[1, 0, 2], b=[3]), []
    for _ in range(3):
        stages.execute()
        stages.call(pending[len(stages.run.outcomes) :])
        endings.append([each.ending for each in stages.run.outcomes])
    charged = ["returned", "crashed", "skipped"]
    assert endings == [["returned"], charged, [*charged, "returned"]]


def test_instant_deaths_use_up_an_allowance_without_using_its_time(supervisor):
    allowance, stops = Allowance(supervisor), 0
    while not allowance.is_spent:
        stops += allowance.charge_or_refund(Stopped("crashed", ""), confirm=False)
    assert (stops, allowance.used, allowance.budget.wall) == (300, 1, supervisor.rules.wall_seconds)
