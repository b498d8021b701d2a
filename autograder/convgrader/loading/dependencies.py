"""Which statements of one file give a name its value at a given point.

A position is the index of the first statement that has not run yet.
"""

import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ..reading.documents import Unreadable
from ..reading.statements import Statement

_MOST_LINKS = 3_000_000
_MOST_FAILURES = 2  # in a row, of statements that rebind one name
_REPLACES = ("function", "skeleton", "class", "import", "assignment")
_BINDS_UNSEEN = frozenset(["exec", "eval", "globals", "locals", "vars", "setattr"])
_SETTINGS = frozenset(["set_default_dtype", "set_default_tensor_type"])  # of PyTorch


class LinkCounter:
    """Names can be tangled so that following them takes quadratic time."""

    def __init__(self) -> None:
        self._links = 0

    def add(self, count: int) -> None:
        self._links += count
        if self._links > _MOST_LINKS:
            raise Unreadable("limit.links", _MOST_LINKS)


@dataclass
class _Effects:
    """What calling some functions may do, short of what happens inside an exercise."""

    reads: set[str] = field(default_factory=set)
    stores: set[str] = field(default_factory=set)
    updates: set[str] = field(default_factory=set)


class Dependencies:
    def __init__(
        self,
        statements: Sequence[Statement],
        exercises: Collection[str],
        is_handouts: Callable[[Statement], bool],
        helper: Callable[[str], "Dependencies | None"],
        links: LinkCounter,
    ) -> None:
        self.statements, self.end = statements, len(statements)
        self._outlines = [each.outline for each in statements]
        self._exercises, self._helper, self._links = frozenset(exercises), helper, links
        self._handouts = {i for i, each in enumerate(statements) if is_handouts(each)}
        self._binds = [self._bound_by(i) for i in range(self.end)]
        self._library_stars = [
            i for i, each in enumerate(self._outlines) if each.stars and not self._from_helper(i)
        ]
        # These bind no name, and yet change what every later line computes.
        self._settings = list(filter(self._is_a_setting, range(self.end)))
        self._binders = _by_name(enumerate(self._binds))
        self._rightful = {name: self._rightful_binders(name) for name in self._binders}
        self._data = set(filter(self._is_data, self._rightful))
        classes = [each for each in self._outlines if each.kind == "class"]
        self._classes = {name for each in classes for name in each.defines}
        self._when_called = {name: self._effects_of_calling(name) for name in self._binders}
        self._effects = [self._effects_of_running(i) for i in range(self.end)]
        self._fillers = _by_name((i, self._filled_by(i)) for i in range(self.end))

    @property
    def names(self) -> Collection[str]:
        return self._binders.keys()

    def definitions(self, exercise: str) -> list[int]:
        return [i for i in self._binders.get(exercise, []) if self._is_definition(i, exercise)]

    def checks(self, exercise: str) -> list[int]:
        """Return the positions at which the self-check was asked about `exercise`."""
        return [
            i + 1
            for i, effects in enumerate(self._effects)
            if ("check" in effects.reads or "check" in self._outlines[i].attributes)
            # One that names no exercise, such as a loop over a list, may have checked any.
            and (exercise in effects.reads or self._exercises.isdisjoint(effects.reads))
            and self._outlines[i].calls
        ]

    def needed_for(self, names: Iterable[str], at: int, exercises_at: int = 0) -> set[int]:
        """Return the statements that `names` depend on at position `at`.

        A statement counts only for the names that it has a right to bind.
        """
        return self._closure([(n, at) for n in names], at, max(at, exercises_at), self._writers)

    def as_kernel_ran(
        self, names: Iterable[str], at: int, exercises_at: int = 0
    ) -> tuple[set[int], set[int]]:
        """Return the statements that `names` depend on, and those that may have changed their data.

        Unlike in `needed_for`, every statement that binds a name counts, as in a kernel.
        """
        roots = [(name, at) for name in names]
        chosen = self._closure(roots, at, max(at, exercises_at), self._kernels_writers)
        used = [self._binds[i] | self._outlines[i].later_reads for i in chosen]
        data = self._data.intersection(name for names in used for name in names)
        involved, inputs = set(), []
        for i in filter(self._is_students, range(at)):
            touched = self._effects[i].reads | self._effects[i].stores | self._outlines[i].reads
            is_deletion = data and self.statements[i].text.startswith("del ")
            if is_deletion or touched & _BINDS_UNSEEN or touched & data:
                involved.add(i)
                if not self._is_experiment(i):
                    data |= self._binds[i]  # it may be another name for the same data
                    inputs += [(name, i) for name in self._outlines[i].reads]
        if any(self._outlines[i].reads & {"exec", "eval"} for i in involved):
            involved |= self.all_but_experiments(at)  # what it reads cannot be seen either
        return chosen, involved | self._closure(inputs, at, at, self._kernels_writers)

    def all_but_experiments(self, at: int) -> set[int]:
        """Nothing where only definitions and imports are left, which change no data."""
        own = {i for i in range(at) if self._is_students(i) and not self._is_experiment(i)}
        if not any(self._outlines[i].calls or self._outlines[i].stores for i in own):
            return set()
        return own | {i for i in range(at) if self._outlines[i].kind == "import"}

    def _is_a_setting(self, i: int) -> bool:
        """Return True if statement `i` changes a setting, or imports a student's file that does."""
        outline = self._outlines[i]
        if outline.kind == "import":
            return bool((helper := self._from_helper(i)) and helper._settings)
        is_named = bool(_SETTINGS & (outline.calls | outline.attributes))
        return is_named and bool(outline.calls) and not outline.defines

    def _is_students(self, i: int) -> bool:
        return i not in self._handouts and self._outlines[i].kind != "unparsed"

    def _is_experiment(self, i: int) -> bool:
        return not self._exercises.isdisjoint(self._effects[i].reads)

    def protected_from(self, i: int, chosen: Collection[int]) -> frozenset[str]:
        """Return the names that statement `i` would bind, though it has no right to."""
        if self._outlines[i].stars and not self._from_helper(i):
            self._links.add(len(chosen))
            return self._exercises.union(*(self._outlines[j].defines for j in chosen if j < i))
        return frozenset(name for name in self._binds[i] if i not in self._rightful[name])

    def _closure(
        self,
        roots: list[tuple[str, int]],
        at: int,
        exercises_at: int,
        writers: Callable[[str, int], list[int]],
    ) -> set[int]:
        # A statement reads its globals where it stands; a function, wherever it is called.
        def lookup(name: str, called_at: int) -> int:
            return exercises_at if called_at == at and name in self._exercises else called_at

        pending = [(name, lookup(name, where), where) for name, where in roots]
        seen: set[tuple[str, int, int]] = set()
        chosen = {i for i in self._library_stars if i < at}
        for i in [each for each in self._settings if each < at]:
            chosen.add(i)
            pending += [(name, i, i) for name in self._outlines[i].reads]
        while pending:
            if (need := pending.pop()) in seen:
                continue
            seen.add(need)
            name, where, called_at = need
            for i in writers(name, where):
                chosen.add(i)
                outline = self._outlines[i]
                for use in {called_at, i} if outline.calls else {called_at}:
                    pending += [(each, i, use) for each in outline.reads]
                    pending += [(each, lookup(each, use), use) for each in outline.later_reads]
                self._links.add(1 + len(outline.reads) + len(outline.later_reads))
        return chosen

    def _writers(self, name: str, at: int) -> list[int]:
        found = self._since_last_binding(name, at, binders := self._rightful.get(name, []))
        if found or hasattr(builtins, name) or min(self._library_stars, default=at) < at:
            return found
        return [i for i in binders[:2] if i != at][:1]  # its cell may have been moved down

    def _kernels_writers(self, name: str, at: int) -> list[int]:
        """Return the statements that may have given `name` its value at `at`, in a kernel.

        Earlier ones count too, since a statement that failed left the name its earlier value.
        """
        binders = self._binders.get(name, [])
        found = self._since_last_binding(name, at, binders)
        for _ in range(_MOST_FAILURES):
            if not found or self._outlines[first := min(found)].defines:
                break
            earlier = self._since_last_binding(name, first, binders)
            found += [i for i in earlier if self._outlines[i].kind != "import"]
        return found

    def _since_last_binding(self, name: str, at: int, binders: list[int]) -> list[int]:
        count, found = bisect_left(binders, at), []
        for index in reversed(range(count)):
            found.append(binders[index])
            kind = self._outlines[binders[index]].kind
            # Whether what is assigned to an exercise can be called is only known once it has run.
            if kind in _REPLACES and (name not in self._exercises or kind in ("function", "class")):
                break
        fillers = self._fillers.get(name, [])
        start = bisect_left(fillers, found[-1] if found else 0)
        return found + fillers[start : bisect_left(fillers, at)]

    def _from_helper(self, i: int) -> "Dependencies | None":
        return next(filter(None, map(self._helper, sorted(self._outlines[i].modules))), None)

    def _bound_by(self, i: int) -> frozenset[str]:
        outline = self._outlines[i]
        if outline.kind == "unparsed":
            return frozenset()
        helpers = filter(None, map(self._helper, outline.stars))
        names = outline.binds.union(*(helper.names for helper in helpers))
        self._links.add(len(names))
        return names

    def _is_imported(self, i: int, name: str) -> bool:
        return name in self._outlines[i].imports or name not in self._outlines[i].binds

    def _is_definition(self, i: int, exercise: str) -> bool:
        outline = self._outlines[i]
        if i in self._handouts or outline.kind == "skeleton":
            return False
        if exercise in outline.defines:
            return True
        if not self._is_imported(i, exercise):
            return self._exercises.isdisjoint(outline.calls)  # else it is given a result
        helper = self._from_helper(i)
        return bool(helper and (exercise not in helper.names or helper.definitions(exercise)))

    def _rightful_binders(self, name: str) -> list[int]:
        """Neither the handout nor a library takes a name that the student has given a meaning."""
        binders = self._binders[name]
        if name in self._exercises:
            skeletons = [i for i in binders if self._outlines[i].kind == "skeleton"]
            imports = [i for i in binders if self._outlines[i].kind == "import"]
            return self.definitions(name) or skeletons or imports
        kept: list[int] = []
        is_own = is_defined = False
        for i in binders:
            outline = self._outlines[i]
            from_library = self._is_imported(i, name) and not self._from_helper(i)
            # An import within a block is repeated there for an experiment's sake.
            is_repeated = kept and self._outlines[kept[-1]].kind == "import" != outline.kind
            if (i in self._handouts and is_own) or (from_library and (is_defined or is_repeated)):
                continue
            kept.append(i)
            is_own |= i not in self._handouts
            is_defined |= name in outline.defines
        return kept

    def _is_data(self, name: str) -> bool:
        """Return False for a plain function or a library, which no call of a method changes."""
        return any(
            self._from_helper(i)
            if self._is_imported(i, name)
            else self._outlines[i].kind not in ("function", "skeleton") or self._outlines[i].calls
            for i in self._rightful[name]
        )

    def _effects_of_calling(self, name: str) -> _Effects:
        effects = _Effects()
        for i in [] if name in self._exercises else self._binders[name]:
            effects.reads |= self._outlines[i].later_reads
            effects.stores |= self._outlines[i].later_stores
            effects.stores |= self._classes_changed_by(self._outlines[i].later_passes)
            effects.updates |= self._outlines[i].later_updates
        return effects

    def _effects_of_running(self, start: int) -> _Effects:
        effects = _Effects(stores=self._classes_changed_by(self._outlines[start].passes))
        pending = list(self._outlines[start].reads) if self._outlines[start].calls else []
        while pending:
            if (name := pending.pop()) in effects.reads:
                continue
            effects.reads.add(name)
            if called := self._when_called.get(name):
                pending += called.reads
                effects.stores |= called.stores
                effects.updates |= called.updates
                self._links.add(1 + len(called.reads) + len(called.stores))
        return effects

    def _classes_changed_by(self, passes: Iterable[str]) -> set[str]:
        """Return the classes that these calls give to a function that sets attributes on them."""
        changed = set()
        for passed in passes:
            function, slot, name = passed.split()
            if name in self._classes and self._sets_attributes(function, slot):
                changed.add(name)
        return changed

    def _sets_attributes(self, function: str, slot: str) -> bool:
        """Return True if the function, or one that it calls, sets attributes on that argument."""
        pending, seen = [(self, function, slot)], set()
        while pending:
            if (argument := pending.pop()) in seen:
                continue
            seen.add(argument)
            module, function, slot = argument
            for i in module._binders.get(function, []):
                outline = module._outlines[i]
                self._links.add(1 + len(outline.forwarded_slots))
                if slot in outline.changed_slots:
                    return True
                if helper := module._from_helper(i):
                    pending.append((helper, function, slot))
                for own_slot, callee, its_slot in map(str.split, outline.forwarded_slots):
                    if own_slot == slot:
                        pending.append((module, callee, its_slot))
        return False

    def _filled_by(self, i: int) -> set[str]:
        if i in self._handouts:
            return set()
        outline, effects = self._outlines[i], self._effects[i]
        return {*outline.stores, *effects.stores, *self._data & (outline.updates | effects.updates)}


def _by_name(names_of: Iterable[tuple[int, Iterable[str]]]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for i, names in names_of:
        for name in names:
            found[name].append(i)
    return dict(found)
