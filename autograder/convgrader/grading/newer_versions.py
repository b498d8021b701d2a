"""Holding the grade of an answer that may be right on a newer Python or library.

The rule: an answer lost points, and it uses something that is unknown here. Then the grade is held,
unless that is known to be a slip. Python's later versions can be looked up. A library's cannot, so
there only a misspelling, or a name of NumPy's that is asked of PyTorch, is known to be one.
"""

import builtins
import difflib
import inspect
import re
import sys
import textwrap
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from convgrader.diagnosis.explain import Verdict
from convgrader.grading.newer_python import version_for_name, version_for_syntax
from convgrader.judging.best_run import JudgedRun
from convgrader.loading.program import Program
from convgrader.places import where
from convgrader.reading.syntax import without_prose
from convgrader.records import Outcome, Rules
from convgrader.running.child.numpy_aliases import ALIASES
from convgrader.wording import Message, message

_OUR_PYTHON = "{}.{}".format(*sys.version_info)
_LEAVE_IT = message("newer.fix")
_MOST_LOOKUPS = 10  # of each kind, for one answer
_IN_A_MODULE = [
    r"module '(?P<owner>[\w.]+)' has no attribute '(?P<name>\w+)'$",
    r"cannot import name '(?P<name>\w+)' from '(?P<owner>[\w.]+)'",
    r"No module named '(?P<owner>[\w.]+)\.(?P<name>\w+)'",
]
_IN_PYTHON = [
    r"(type object )?'([\w.]+\.)?(?P<owner>\w+)'( object)? has no attribute '(?P<name>\w+)'",
    r"(?P<owner>)name '(?P<name>\w+)' is not defined",
]
_KEYWORD = [
    r"([\w.<>]+\.)?(?P<owner>[\w<>]+)\(\) got an unexpected keyword argument '(?P<name>\w+)'",
    r"'(?P<name>\w+)' is an invalid keyword argument for (?P<owner>\w+)\(\)",
    r"([\w.]+\.)?(?P<owner>\w+)\(\) takes no keyword arguments(?P<name>)",
]


class Newness(NamedTuple):
    note: Message  # for the student
    doubt: Message  # for staff
    instruction: Message = _LEAVE_IT


def hold_if_newer(verdict: Verdict, judged: JudgedRun, program: Program, rules: Rules) -> None:
    """Add the doubt, and tell the student that cause in place of any other for the error."""
    if verdict.result.status in ("correct", "forbidden"):
        return
    found = next(_newer_syntax(judged, program), None) or next(_newer_names(judged, rules), None)
    if not found:
        return
    verdict.doubts.append(found.doubt)
    result = verdict.result
    notes = () if result.has_syntax_error else result.notes
    verdict.result = replace(result, notes=(found.note, *notes), instruction=found.instruction)
    wrong_values = [each.outcome.value for each in judged.trials if each.failed]
    if all(each is None for each in wrong_values):
        causes = tuple(replace(each, mistake="") for each in result.causes)
        verdict.result = replace(verdict.result, mistakes=(), advice=(), causes=causes)


def _newer_syntax(judged: JudgedRun, program: Program) -> Iterator[Newness]:
    wanted = {judged.suite.name, *judged.run.plan.names_used}
    missed = " ".join(each.error_text for each in judged.run.outcomes if "NameError" in each.errors)
    missing = set(re.findall(r"'(\w+)'", missed))
    statements = [
        statement
        for statement, names in program.unparsed
        if names & wanted or missing.intersection(statement.text.split())
    ]
    for each in statements[:_MOST_LOOKUPS]:
        # New syntax can mislead the search for a statement's end, so its cell is tried too.
        versions = map(version_for_syntax, [textwrap.dedent(each.text), each.cell.text])
        if version := next(filter(None, versions), ""):
            place = where(each.at)
            note = message("syntax.newer", place, each.at.code, version, _OUR_PYTHON)
            yield Newness(note, message("flag.newer-python", version, place))


def _newer_names(judged: JudgedRun, rules: Rules) -> Iterator[Newness]:
    run = judged.run
    raised = [each.outcome for each in judged.trials if each.failed and each.outcome.errors]
    imported = {name for each in run.plan.needed for name in each.outline.modules}
    code = "\n".join(each.text for each in run.plan.needed)
    own = {*re.findall(r"\b(?:def|class) +(\w+)", code), *rules.exercises, "<lambda>"}
    libraries = ["numpy", *rules.packages]
    lookup = _Lookup(run.exercise, imported, libraries)
    outcomes = [*run.failures.values(), *raised, *_errors_in_waiting(code, raised, libraries)]
    for outcome in list({each.message: each for each in outcomes}.values())[:_MOST_LOOKUPS]:
        yield from filter(None, lookup.of(outcome, own))


def _errors_in_waiting(
    code: str, raised: Sequence[Outcome], libraries: Collection[str]
) -> Iterator[Outcome]:
    """Yield an error for each name that the code asks of a module in vain, caught or not."""
    undefined = [name for e in raised for _, name in _matches(_IN_PYTHON[1:], e.error_text)]
    for module, name in sorted(_names_asked_for(without_prose(code), undefined)):
        # Only what the grader has loaded is looked into, so that no import runs on its account.
        is_library = module in sys.stdlib_module_names or module in libraries
        if not is_library or (module == "numpy" and name in ALIASES):
            continue
        try:
            getattr(sys.modules[module], name)
        except AttributeError as error:
            yield Outcome("raised", errors=["AttributeError"], message=str(error))
        except KeyError:
            if module not in libraries:
                missing = f"module '{module}' has no attribute '{name}'"
                yield Outcome("raised", errors=["AttributeError"], message=missing)


def _names_asked_for(code: str, undefined: Collection[str]) -> set[tuple[str, str]]:
    """Return each module and name. `undefined` ones may have been meant to come with a `*`."""
    asked: set[tuple[str, str]] = set()
    for module, names in re.findall(r"\bfrom +(\w+) +import +(\([^)]*|.*)", code):
        taken = undefined if "*" in names else re.findall(r"(?:^\(?|,)\s*(\w+)", names)
        asked |= {(module, name) for name in taken}
    for listed in re.findall(r"(?m)^[ \t]*import +(.*)", code):
        for module, alias in re.findall(r"(?:^|,) *(\w+)(?: +as +(\w+))? *(?=[,;]|$)", listed):
            names = re.findall(rf"(?<![\w.]){alias or module}\.(\w+)", code)
            asked |= {(module, name) for name in names}
    return asked


class _Lookup:
    """Finds out whether what an error calls unknown may be known to a newer version."""

    def __init__(self, exercise: str, imported: Collection[str], libraries: list[str]) -> None:
        self._exercise, self._libraries = exercise, libraries
        self._standard = [each for each in imported if _top(each) in sys.stdlib_module_names]

    def of(self, outcome: Outcome, own: Collection[str]) -> Iterator[Newness | None]:
        """Yield what is known of each name that the error says is missing.

        `own` are the student's functions and classes, which are not looked up.
        """
        text, line = outcome.error_text, outcome.traceback[-1].code if outcome.traceback else ""
        if isinstance(outcome.message, Message) and outcome.message.id == "refused.import":
            module = str(outcome.message.values["top"])
            yield self._in_python(module, "", module, module)
        for owner, name in _matches(_IN_A_MODULE, text):
            if _top(owner) in self._libraries:
                yield self._in_a_library(owner, name)
            elif _top(owner) in sys.stdlib_module_names:
                whole = f"{owner}.{name}"
                yield self._in_python(whole, owner, name, owner)
                yield self._in_python(whole, "", whole, whole)
        for owner, name in _matches(_IN_PYTHON, text):
            if owner not in own:
                yield self._in_python(f"{owner}.{name}".lstrip("."), owner or "builtins", name)
        for function, named in _matches(_KEYWORD, text):
            for keyword in [named] if named else re.findall(r"(\w+) *=(?!=)", line):
                if function not in own:
                    yield self._in_python(f"{function}({keyword}=...)", function, keyword)
                    yield self._keyword_of_a_library(function, named, line)

    def _in_python(self, shown: str, owner: str, name: str, *modules: str) -> Newness | None:
        if not (version := version_for_name((owner, name), [*modules, *self._standard])):
            return None
        note = message("newer.python", shown, version, _OUR_PYTHON)
        return Newness(note, message("flag.newer-name", self._exercise, shown, version))

    def _in_a_library(self, module: str, name: str) -> Newness | None:
        known = dir(_found_in_library(module))
        is_numpys = _top(module) != "numpy" and module == _top(module) and name in np.__all__
        if is_numpys or _is_misspelt(name, known):
            return None
        return self._doubt(f"{module}.{name}", _top(module))

    def _keyword_of_a_library(self, function: str, keyword: str, line: str) -> Newness | None:
        is_built_in = hasattr(builtins, function) and re.search(rf"(?<![\w.]){function}\(", line)
        if not keyword or is_built_in:
            return None
        for library in reversed(self._libraries):
            with suppress(TypeError, ValueError):
                found = _found_in_library(f"{library}.{function.lstrip('_')}")
                if _is_misspelt(keyword, list(inspect.signature(found).parameters)):
                    return None
        return self._doubt(f"{function.lstrip('_')}({keyword}=...)", *self._libraries)

    def _doubt(self, shown: str, *libraries: str) -> Newness:
        versions = [f"{e} {getattr(_found_in_library(e), '__version__', '')}" for e in libraries]
        listed = [each.strip() for each in versions]
        doubt = message("flag.newer-library", self._exercise, shown, listed)
        return Newness(
            message("newer.library", shown, listed), doubt, message("newer.check", shown)
        )


def _matches(patterns: list[str], text: str) -> list[tuple[str, str]]:
    found = (re.match(pattern, text) for pattern in patterns)
    return [(each["owner"], each["name"]) for each in found if each]


def _top(module: str) -> str:
    return module.partition(".")[0]


def _found_in_library(name: str) -> Any:
    """Return None if it has none. The name is the student's, so only its package is imported."""
    top, *rest = name.split(".")
    public = [each for each in rest if not each.startswith("_")]
    with suppress(ImportError, AttributeError):
        return reduce(getattr, public, import_module(top))
    return None


def _is_misspelt(name: str, known: Collection[str]) -> bool:
    """Return True if it is about one letter away from a known name."""
    alike = [each for each in known if abs(len(each) - len(name)) <= 1]
    return bool(difflib.get_close_matches(name.lower(), alike, cutoff=0.75))
