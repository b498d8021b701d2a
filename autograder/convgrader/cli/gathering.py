"""Settling whose each submission is, when it was handed in, and whether it still counts."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from convgrader.classroom.groups.members import Member, respelt
from convgrader.classroom.groups.spreading import Groups
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.rivals import with_all_uploads
from convgrader.errors import UsageError
from convgrader.intake.submission import Submission
from convgrader.platforms.interface import ClassList, Gradebook, Register
from convgrader.platforms.registry import discover
from convgrader.wording import listed, say


class Gathering:
    def __init__(self, paths: Sequence[Path], assignment_id: str) -> None:
        self._paths, self._assignment_id = paths, assignment_id
        self._found = discover(paths, assignment_id)
        self.groups, self.warnings = Groups({}), list[str]()

    def submissions(
        self,
        output: OutputFolder,
        gradebook: Gradebook | None,
        register: Register | None,
        given_groups: Mapping[str, str] | None,
    ) -> list[Submission]:
        """One for each student who gets a grade from this run."""
        class_list, earlier = (
            gradebook if isinstance(gradebook, ClassList) else None,
            output.earlier_work,
        )
        known = (
            class_list.ids() if class_list else {*(given_groups or ()), *output.students.values()}
        )
        if known and any(each.platform for each in self._found.submissions):
            self._found = discover(self._paths, self._assignment_id, known)
        self._warn("run.passed-over", [path.name for path in self._found.passed_over])
        works = [with_all_uploads(each, earlier.read) for each in self._found.submissions]
        for each in filter(None, dict.fromkeys([register, gradebook])):  # they may be one
            works = each.with_times(works)

        self.groups = groups = _groups_in_force(works, output, class_list, given_groups)
        if groups.members and register:
            raise UsageError("groups.with-nbgrader")
        are_groups = bool(class_list and class_list.names_groups(works))
        works = groups.told_apart(works, are_groups or output.history.has_groups_ids)
        output.history.regroup(groups, works)
        if class_list and groups.members and class_list.names_groups(output.history.graded_alone()):
            raise UsageError("groups.whole-download")
        if not class_list:
            works = [earlier.with_its_time(each, groups) for each in works]

        named = {path.resolve() for path in self._paths}
        old = [each for each in earlier.superseded(works, groups) if not _is_named(each, named)]
        self._warn("run.superseded", [each.student for each in old])
        passed_over = set(old)
        works = [each for each in works if each not in passed_over]
        if groups.members:
            self._warn("run.groupless", [each.student for each in works if not groups.of(each)])
        earlier.note_rivals(works, groups)
        works = groups.spread(works, earlier.read)
        output.seat(works, groups)
        return works

    def _warn(self, key: str, names: Sequence[str]) -> None:
        self.warnings += [say(key, listed(names))] * bool(names)


def _groups_in_force(
    works: Sequence[Submission],
    output: OutputFolder,
    class_list: ClassList | None,
    given: Mapping[str, str] | None,
) -> Groups:
    """Those that are given stand before the gradebook's, and those before an earlier run's."""
    in_gradebook = class_list.groups(works, set(output.groups.values())) if class_list else {}
    remembered = {} if in_gradebook or given is not None else output.groups
    if not (remembered or in_gradebook or given):
        return Groups({})
    senders = [*works, *output.earlier_work.besides(works)]
    members: dict[str, tuple[Member, str]] = {}
    for groups in filter(None, (remembered, in_gradebook, given)):
        if class_list:
            known = class_list.identify(list(groups), senders, groups is remembered)
        else:
            known = list(map(Member, respelt(list(groups), [each.student for each in senders])))
        members |= {each.student: (each, name) for each, name in zip(known, groups.values())}
    return Groups(dict(members.values()))


def _is_named(submission: Submission, paths: set[Path]) -> bool:
    return all(each.path in paths and not each.member for each in submission.locations)
