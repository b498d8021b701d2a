"""Giving each member of a group its one submission."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from convgrader.classroom.groups.members import Member, group_key
from convgrader.classroom.rivals import Read, groups_work
from convgrader.intake.submission import Submission
from convgrader.wording import listed, say

GROUP_ID = "group "  # before the number that an LMS gives a group, which may be a student's too


class Groups:
    def __init__(self, members: Mapping[Member, str]) -> None:
        self.members: dict[str, list[Member]] = defaultdict(list)
        self.by_student = {member.student: group for member, group in members.items()}
        self._named = defaultdict(list)
        for member, group in sorted(members.items(), key=lambda pair: pair[0].student):
            self.members[group].append(member)
        for group in self.members:
            self._named[group_key(group)].append(group)

    def told_apart(self, submissions: Sequence[Submission], are_groups: bool) -> list[Submission]:
        """A download names either students or groups. `are_groups` if that is known already."""
        unclear = [each for each in submissions if each.may_be_a_groups]
        named = [(each, groups) for each in unclear if (groups := self._named_by(each))]
        # A group may be named after one of its members.
        are_groups |= any(self.by_student.get(each.student) not in groups for each, groups in named)
        are_groups |= 2 * len(named) > len(unclear)
        return [
            replace(each, student=GROUP_ID * each.student.isdigit() + each.student)
            if each.may_be_a_groups and are_groups
            else replace(each, may_be_a_groups=False)
            for each in submissions
        ]

    def of(self, work: Submission) -> str:
        if named := self._named_by(work):
            return named[0] if len(named) == 1 else ""
        return self.by_student.get(work.student, "")

    def owners(self, work: Submission) -> list[str]:
        return [each.student for each in self.members.get(self.of(work), ())] or [work.student]

    def _named_by(self, work: Submission) -> list[str]:
        """The groups whose name it bears in place of a student's."""
        if work.may_be_a_groups:
            names = work.name, work.name.partition(" - ")[0]
            return next(filter(None, (self._named.get(group_key(n)) for n in names)), [])
        is_an_id = work.student in self.by_student or work.student.isdigit()
        return [] if is_an_id else self._named.get(group_key(work.student), [])

    def spread(self, submissions: Sequence[Submission], read: Read) -> list[Submission]:
        """One submission for each member, in place of those that the group handed in."""
        by_group: dict[str | int, list[Submission]] = defaultdict(list)
        for number, work in enumerate(submissions):
            by_group[self.of(work) or number].append(work)
        spread = []
        for group, works in by_group.items():
            are_namesakes = sum(each.may_be_a_groups for each in works) > 1
            if isinstance(group, int):
                spread += works
            elif not are_namesakes and (counted := groups_work(works, read)):
                spread += [self._given_to(m, group, counted, works) for m in self.members[group]]
            else:
                flag = say("flag.group-unclear", group, listed([each.student for each in works]))
                spread += [replace(each, flags=(*each.flags, flag)) for each in works]
        return spread

    def _given_to(
        self, member: Member, group: str, work: Submission, works: Sequence[Submission]
    ) -> Submission:
        """Each keeps the address that the LMS has for them, or else has the group's."""
        own = next((each for each in works if each.student == member.student), None)
        address = next((w for w in works if w.may_be_a_groups), own or Submission("", ()))
        return replace(
            work,
            student=member.student,
            name=own.name if own and (own.lms_prefix or not member.name) else member.name,
            platform=address.platform or work.platform,
            lms_prefix=address.lms_prefix,
            lms_files=address.lms_files,
            group=group,
            sender=work.student,
        )
