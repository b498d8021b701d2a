"""The ways to load one answer. The first that earns full marks ends the search."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..reading.statements import Statement
from ..reading.syntax import without_prose
from .dependencies import Dependencies
from .modules import MAIN, Modules

Breadth = Literal["needed", "as-kernel", "everything"]
_MOST_CHECKS = 20  # of one exercise: half from the start of the file, half from its end
_MOST_STEPS_TO_PRUNE = 200


@dataclass(frozen=True)
class Step:
    module: str
    statement: Statement
    protected: frozenset[str] = frozenset()  # names that keep the value they had before it
    is_optional: bool = False  # it is run on the chance that it matters
    wanted: frozenset[str] | None = None  # of a block that may be pruned, the names that matter


@dataclass(frozen=True)
class Plan:
    steps: tuple[Step, ...]
    helpers: tuple[str, ...]  # the student's own modules
    breadth: Breadth
    definition: Statement | None
    is_last_definition: bool

    @property
    def needed(self) -> list[Statement]:
        return [step.statement for step in self.steps if not step.is_optional]

    @property
    def names_used(self) -> set[str]:
        outlines = [statement.outline for statement in self.needed]
        return {name for o in outlines for name in o.reads | o.later_reads | o.attributes}

    def own_statements(self, without: Collection[str] = ()) -> list[Statement]:
        """Return the statements that the student wrote, except those that define `without`."""
        own = [each for each in self.needed if each.outline.kind not in ("import", "skeleton")]
        return [each for each in own if each.outline.defines.isdisjoint(without)]

    def gist(self, without: Collection[str] = ()) -> frozenset[str]:
        """Return the answer's statements without comments and spaces, to compare two files by."""
        kept = self.own_statements(without)
        return frozenset("".join(without_prose(each.text).split()) for each in kept)


def plans_for(
    exercise: str, modules: Modules, only_last_check: bool = False, others: Collection[str] = ()
) -> list[Plan]:
    """Return the ways to load the exercise's answer, the likeliest first.

    `others` are the exercises that its scenario uses.
    """
    distinct: dict[tuple[Step, ...], Plan] = {}
    for plan in _Planner(exercise, modules, others).plans(only_last_check):
        distinct.setdefault(plan.steps, plan)
    return list(distinct.values())


class _Planner:
    def __init__(self, exercise: str, modules: Modules, others: Collection[str]) -> None:
        self._names = list(dict.fromkeys([exercise, *others]))
        self._exercise, self._modules, self._main = exercise, modules, modules.main
        self._definitions = self._main.definitions(exercise)

    def plans(self, only_last_check: bool) -> Iterator[Plan]:
        """Yield a plan for each point in the file at which the answer may have been tried.

        Those are each self-check of it, its definition, and the end. Its globals may differ at
        each.
        """
        main, names = self._main, self._names
        first = min(self._definitions, default=0)
        checks = [at for at in main.checks(self._exercise) if at > first]
        if len(checks) > _MOST_CHECKS:
            del checks[_MOST_CHECKS // 2 : -_MOST_CHECKS // 2]
        if only_last_check:
            checks = checks[-1:] or [main.end]
        # The last check is the likeliest, then the handout's own.
        checks = [*checks[-1:], *checks[:-1][:1], *reversed(checks[1:-1])]
        states = [(at, at) for at in checks]  # the globals' position, and the exercises'
        written = [i for i in self._definitions if main.statements[i].outline.defines]
        unchecked = [(i + 1, main.end) for i in (written or self._definitions)[-1:]]
        unchecked = [] if only_last_check else [*unchecked, (main.end, main.end)]
        for state in [*states, *unchecked]:
            yield self._plan(main.needed_for(names, *state), "needed")
        # Reading code cannot show all that it does, so the last resorts run more of it.
        likeliest = dict.fromkeys(states[:2] or unchecked)
        as_kernel = {state[0]: main.as_kernel_ran(names, *state) for state in likeliest}
        for chosen, involved in as_kernel.values():
            yield self._plan(chosen, "as-kernel", involved)
        for at, (chosen, involved) in as_kernel.items():
            yield self._plan(chosen, "everything", involved | main.all_but_experiments(at))

    def _plan(self, chosen: set[int], breadth: Breadth, optional: set[int] | None = None) -> Plan:
        parts = {MAIN: (chosen, optional or set())}
        self._add_helpers(parts, breadth)
        steps = []
        for name in self._modules.in_import_order(parts):
            module, (needed, others) = self._modules[name], parts[name]
            for i in sorted(needed | others):
                protected = module.protected_from(i, needed) if breadth == "needed" else frozenset()
                steps.append(Step(name, module.statements[i], protected, i not in needed))
        if breadth == "needed":
            steps = [_with_wanted_names(step, steps, self._names) for step in steps]
        last = max(chosen.intersection(self._definitions), default=None)
        return Plan(
            steps=tuple(steps),
            helpers=tuple(name for name in parts if name != MAIN),
            breadth=breadth,
            definition=None if last is None else self._main.statements[last],
            is_last_definition=last == max(self._definitions, default=None),
        )

    def _add_helpers(self, parts: dict[str, tuple[set[int], set[int]]], breadth: Breadth) -> None:
        """Add to `parts` the statements of imported files that the chosen code may need."""
        words = set(self._names)
        visited: set[tuple[str, int]] = set()
        while new := {(n, i) for n, part in parts.items() for i in part[0] | part[1]} - visited:
            visited |= new
            for name, i in sorted(new):
                outline = self._modules[name].statements[i].outline
                words |= outline.reads | outline.later_reads | outline.attributes
                for helper in self._modules.imported_by(name, outline.modules):
                    parts.setdefault(helper, (set(), set()))
            for name in parts.keys() - {MAIN}:
                parts[name] = _part_of_helper(self._modules[name], words, breadth)


def _with_wanted_names(step: Step, steps: list[Step], exercises: list[str]) -> Step:
    if step.statement.outline.kind != "block" or len(steps) > _MOST_STEPS_TO_PRUNE:
        return step
    others = [each.statement.outline for each in steps if each is not step]
    reads = [each.reads | each.later_reads | each.attributes for each in others]
    return replace(step, wanted=frozenset(exercises).union(*reads))


def _part_of_helper(
    module: Dependencies, words: set[str], breadth: Breadth
) -> tuple[set[int], set[int]]:
    names = words.intersection(module.names)
    if breadth == "needed":
        return module.needed_for(names, module.end), set()
    chosen, involved = module.as_kernel_ran(names, module.end)
    rest = module.all_but_experiments(module.end) if breadth == "everything" else set()
    return chosen, involved | rest
