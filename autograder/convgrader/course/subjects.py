"""What an exercise asks for: a function or a class, its skeleton, and how cases reach it."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Collection, Mapping
from functools import wraps
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from convgrader.authoring import Exercise, Vectorised
from convgrader.course.handout import Skeleton
from convgrader.course.spec import ExerciseSpec
from convgrader.errors import UsageError
from convgrader.records import Driver
from convgrader.running.driving import driven, in_parts, scenarios_in

CACHE = "cache"  # a part of this name is the student's own business, and is not compared


class Subject(NamedTuple):
    reference: Callable[..., Any]  # of a case's arguments
    signature: inspect.Signature
    driver: Driver
    # With a scenario: gives the same kind of function for a stand-in for the answer.
    driving: Callable[[Any], Callable[..., Any]] | None = None


def subject_of(
    name: str,
    exercise: Exercise,
    spec: ExerciseSpec,
    references: Mapping[str, Any],
    assigned: Collection[str],
    file: Path,
) -> Subject:
    """Return how the exercise is called: directly, or through a scenario in `file`."""
    counted = [k for k in spec.criteria if isinstance(exercise.criteria.get(k), Vectorised)]
    own = references[name]
    if not exercise.scenario:
        if inspect.isclass(own):
            raise UsageError("scenario.needed", name, file)
        return _plain_subject(own, list(spec.parts), counted)
    source = read_scenarios(file)
    if not callable(scenario := scenarios_in(source).get(exercise.scenario)):
        raise UsageError("not-defined", file, exercise.scenario)
    parameters = list(inspect.signature(scenario).parameters.values())
    uses = [p.name for p in takewhile(lambda p: callable(references.get(p.name)), parameters)]
    if name not in uses:
        raise UsageError("scenario.uses", file, exercise.scenario, name)
    if unassigned := [each for each in uses if each not in assigned]:
        raise UsageError("scenario.unassigned", file, exercise.scenario, unassigned[0])
    driver = Driver(exercise.scenario, uses, list(spec.parts), counted)
    signature = inspect.Signature(parameters[len(uses) :])

    def driving(answer: Any) -> Callable[..., Any]:
        answers = {each: references[each] for each in uses} | {name: answer}
        return driven(name, driver, source, answers, str(file))

    return Subject(driving(own), signature, driver, driving)


def _plain_subject(own: Callable[..., Any], parts: list[str], counted: list[str]) -> Subject:
    keys: list[str] = []  # filled once the reference is seen to give its parts in a dict

    @wraps(own)
    def reference(*arguments: Any) -> Any:
        if isinstance(value := own(*arguments), dict) and parts:
            keys[:], value = parts, in_parts(value, parts)
        if CACHE in parts and isinstance(value, tuple) and len(value) == len(parts) > 1:
            return tuple(None if part == CACHE else each for part, each in zip(parts, value))
        return value

    driver = Driver(keys=keys, counted=counted)
    return Subject(reference if parts else own, inspect.signature(own), driver)


def read_scenarios(file: Path) -> str:
    return file.read_text("utf-8-sig") if file.exists() else ""


def stub_of(name: str, reference: Callable[..., Any]) -> str | None:
    """Return a skeleton from the reference's signatures and docstrings, or None if it has none."""
    if not (description := inspect.getdoc(reference)):
        return None
    if not inspect.isclass(reference):
        return _function_stub(name, reference)
    methods = [_function_stub(*each) for each in _methods(reference).items()]
    body = "\n\n".join([_docstring(description), *methods])
    bases = ", ".join(each.__name__ for each in reference.__bases__ if each is not object)
    header = f"class {name}({bases})" if bases else f"class {name}"
    return f"{header}:\n{textwrap.indent(body, '    ')}"


def _function_stub(name: str, function: Callable[..., Any]) -> str:
    description = [_docstring(inspect.cleandoc(function.__doc__))] if function.__doc__ else []
    body = textwrap.indent("\n".join([*description, "raise NotImplementedError"]), "    ")
    return f"def {name}({_parameters(function)}):\n{body}"


def _docstring(text: str) -> str:
    return '"""' + text.replace("\\", "\\\\").replace('"""', "'''") + '\n"""'


def _methods(reference: type) -> dict[str, Callable[..., Any]]:
    own = {name: each for name, each in vars(reference).items() if inspect.isfunction(each)}
    return {name: each for name, each in own.items() if name[0] != "_" or name[:2] == "__"}


def check_signatures(skeleton: Skeleton, reference: Any, file: Path, handout: Path) -> None:
    """Raises UsageError."""
    if isinstance(skeleton, ast.ClassDef):
        methods = [each for each in skeleton.body if isinstance(each, ast.FunctionDef)]
        pairs = [
            (m, f"{skeleton.name}.{m.name}", getattr(reference, m.name, None)) for m in methods
        ]
    else:
        pairs = [(skeleton, skeleton.name, reference)]
    for node, name, function in pairs:
        if not callable(function):
            raise UsageError("not-defined", file, name)
        defaults = [f"={ast.unparse(default)}" for default in node.args.defaults]
        defaults[:0] = [""] * (len(node.args.args) - len(defaults))
        shown = ", ".join(each.arg + default for each, default in zip(node.args.args, defaults))
        if shown != _parameters(function):
            raise UsageError("signature-differs", file, name, _parameters(function), shown, handout)


def _parameters(function: Callable[..., Any]) -> str:
    return ", ".join(
        each.name + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    )
