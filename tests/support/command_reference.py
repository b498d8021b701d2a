"""The generated part of `docs/commands.md`, made from the parsers that print `--help`."""

import inspect
import re
from types import SimpleNamespace
from typing import Literal, get_args, get_origin, get_type_hints

from typer.main import get_command

from convgrader.cli.commands import app
from convgrader.pytest_plugin import pytest_addoption

PARSER = get_command(app)

_PYTEST = """\
## pytest

```text
pytest --assignment ID --submission FILE [OPTIONS]
```

Grade one submission under pytest, and show each row of the tables of points as a test. \
It writes no results folder. Use it only on files that you trust, since pytest itself may run a \
`conftest.py` that lies beside the file."""

# An option, a path, or the name of a file.
_CODE = re.compile(
    r"--[a-z-]+|[a-z]+/(?:ID\b)?|(?:\b[\w-]+)?\.(?:csv|xlsx|db|json|html|zip|py|po)\b"
)


def options_of(command):
    return [each for each in command.params if each.param_type_name == "option"]


def pytest_options():
    """The settings of each option that our plugin adds, by its name."""
    options = {}
    group = SimpleNamespace(addoption=lambda name, **settings: options.update({name: settings}))
    pytest_addoption(SimpleNamespace(getgroup=lambda *_: group))
    return options


def command_reference():
    commands = PARSER.commands
    summaries = {f"[`{name}`](#{name})": _paragraphs(each)[0] for name, each in commands.items()}
    parts = [_table("Command", summaries)]
    for name, command in commands.items():
        parts += _section(name, command)
    meanings = {}
    for name, settings in pytest_options().items():
        value = "" if "action" in settings else " " + settings.get("metavar", "N")
        meanings[f"`{name}{value}`"] = _as_markdown(settings["help"].capitalize() + ".")
    return "\n\n".join([*parts, _PYTEST, _table("Option", meanings)])


def _section(name, command):
    options = options_of(command)
    arguments = [each for each in command.params if each not in options]
    usage = ["convgrader", name, *map(_in_usage, arguments), "[OPTIONS]"]
    meanings = {f"`{each.metavar}`": _meaning(each) for each in arguments}
    meanings |= {f"`{_as_typed(command, each)}`": _meaning(each) for each in options}
    return [
        f"## {name}",
        f"```text\n{' '.join(usage)}\n```",
        " ".join(_paragraphs(command)),
        _table("Argument or option", meanings),
    ]


def _in_usage(argument):
    word = argument.metavar if argument.required else f"[{argument.metavar}]"
    return f"{word}..." if argument.nargs == -1 else word


def _as_typed(command, option):
    if option.is_flag:
        return option.opts[0]
    kind = get_type_hints(inspect.unwrap(command.callback))[option.name]
    value = r"\|".join(get_args(kind)) if get_origin(kind) is Literal else option.metavar
    return f"{option.opts[0]} {value}"


def _meaning(parameter):
    default = f" By default, `{parameter.default}`." if parameter.default else ""
    return _as_markdown(parameter.help) + default


def _paragraphs(command):
    return [_as_markdown(each) for each in command.help.split("\n\n")]


def _as_markdown(text):
    return _CODE.sub(r"`\g<0>`", " ".join(text.split()))


def _table(heading, meanings):
    rows = [f"| {name} | {meaning} |" for name, meaning in meanings.items()]
    return "\n".join([f"| {heading} | Meaning |", "|---|---|", *rows])
