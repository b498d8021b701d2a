"""Group work: who is in which group, and giving each member the group's one submission."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from convgrader.classroom.tables import STUDENT_HEADINGS, find_table, header_with, loose_id
from convgrader.errors import UsageError
from convgrader.grading.work import Work
from convgrader.intake.submission import Submission
from convgrader.wording import listed, prose, say

# The last of each are those of Canvas's own export of a group set.
_STUDENT = (*STUDENT_HEADINGS, "canvas user id")
_GROUP = ("group", "team", "group name")


@dataclass(frozen=True)
class Member:
    student: str
    name: str = ""


def group_key(name: str) -> str:
    """A group's name without what an LMS or a typist changes in it."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("_", " ")
    return " ".join(re.sub(r"""[&<>"`|':/\\*?]""", "", folded).split())


def read_groups(path: Path) -> dict[str, str]:
    """Each student's group. One whose cell is empty has none."""
    if not (table := find_table(path, header_with(_STUDENT, _GROUP))):
        raise UsageError("groups.no-header", path)
    columns = [table.column(*headings) or 0 for headings in (_STUDENT, _GROUP)]
    groups: dict[str, tuple[str, str]] = {}
    spellings: dict[str, str] = {}
    for record in table.records:
        student, name = (prose(record.cells[column]).strip() for column in columns)
        table.require_unspoilt(student, record)
        if name and not student:
            raise table.error(say("groups.no-student"), record)
        if re.search(r"\w", name) and name.upper() not in ("N/A", "NONE"):
            group = spellings.setdefault(loose_id(group_key(name)), name)
            if (first := groups.setdefault(loose_id(student), (student, group))[1]) != group:
                raise table.error(say("groups.twice", student, first), record)
    return dict(groups.values())


def respelt(members: Sequence[Member], students: Sequence[str]) -> list[Member]:
    """With their ids as `students` have them, where a spreadsheet or a typist has changed those."""
    spellings = {loose_id(each): each for each in students} | {each: each for each in students}
    return [
        replace(
            m, student=spellings.get(m.student) or spellings.get(loose_id(m.student), m.student)
        )
        for m in members
    ]


class Groups:
    def __init__(self, members: Mapping[Member, str]) -> None:
        self.members: dict[str, list[Member]] = defaultdict(list)
        self.by_student = {member.student: group for member, group in members.items()}
        self._named = defaultdict(list)
        for member, group in sorted(members.items(), key=lambda pair: pair[0].student):
            self.members[group].append(member)
        for group in self.members:
            self._named[group_key(group)].append(group)

    def of(self, work: Submission) -> str:
        if named := self._named_by(work):
            return named[0] if len(named) == 1 else ""
        return self.by_student.get(work.student, "")

    def owners(self, work: Submission) -> list[str]:
        if self._named_by(work) and (group := self.of(work)):
            return [member.student for member in self.members[group]]
        return [work.student]

    def _named_by(self, work: Submission) -> list[str]:
        """The groups whose name it bears in place of a student's."""
        if work.may_be_a_groups:
            names = work.name, work.name.partition(" - ")[0]
            return next(filter(None, (self._named.get(group_key(n)) for n in names)), [])
        is_an_id = work.student in self.by_student or work.lms_files
        return [] if is_an_id else self._named.get(group_key(work.student), [])

    def spread(
        self, submissions: Sequence[Submission], read: Callable[[Submission], Work]
    ) -> list[Submission]:
        """One submission for each member, in place of those that the group handed in."""
        by_group: dict[str | int, list[Submission]] = defaultdict(list)
        for number, work in enumerate(submissions):
            by_group[self.of(work) or number].append(work)
        spread = []
        for group, works in by_group.items():
            if isinstance(group, int):
                spread += works
            elif counted := self._counted(works, read):
                spread += [self._given_to(m, group, counted, works) for m in self.members[group]]
            else:
                flag = say("flag.group-unclear", group, listed([each.student for each in works]))
                spread += [replace(each, flags=(*each.flags, flag)) for each in works]
        return spread

    def _counted(
        self, works: list[Submission], read: Callable[[Submission], Work]
    ) -> Submission | None:
        """The latest work with code, as it was first handed in. None if there is no telling."""
        if len(works) == 1:
            return works[0]
        if sum(bool(each.may_be_a_groups and self._named_by(each)) for each in works) > 1:
            return None  # two of the LMS's groups have this name
        contents = {each: read(each) for each in works}
        digests = {each: content.digest for each, content in contents.items()}
        rivals = [each for each in works if contents[each].readable.documents] or works[:1]
        times = {each: each.submitted.timestamp() for each in rivals if each.submitted}
        if len(times) == len(rivals):
            last = [digests[each] for each in rivals if times[each] == max(times.values())]
        else:
            last = [digests[each] for each in rivals]
        if len(set(last)) > 1:
            return None
        same = [each for each in rivals if digests[each] == last[0]]
        counted = min(same, key=lambda each: (each.marked_late, times.get(each, 0)))
        if others := [each.student for each in works if digests[each] != last[0]]:
            flag = say("flag.group-chose", counted.student, listed(others))
            return replace(counted, flags=(*counted.flags, flag))
        return counted

    def _given_to(
        self, member: Member, group: str, work: Submission, works: Sequence[Submission]
    ) -> Submission:
        """Each keeps the address that the LMS has for them."""
        personal = [each for each in works if not self._named_by(each)]
        own = next((e for e in personal if e.student == member.student), None)
        address = work if self._named_by(work) else own or Submission("", ())
        return replace(
            work,
            student=member.student,
            name=own.name if own and (own.lms_prefix or not member.name) else member.name,
            lms_prefix=address.lms_prefix,
            lms_files=address.lms_files,
            group=group,
            sender=work.student,
        )
