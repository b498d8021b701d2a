"""A mark for one member of a group is a mark for them all."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from convgrader.classroom.manifest import Listed
from convgrader.classroom.marking.entries import MarkEntry
from convgrader.intake.submission import Submission


class Teams:
    """The folders that hold the same group's work."""

    def __init__(
        self,
        listed: Mapping[str, Listed],
        present: Mapping[str, Submission],
        groups: Mapping[str, str],
    ) -> None:
        """`listed` are as earlier runs left them, and `present` is this run's, by folder."""
        self._folders, senders = defaultdict(list), {}
        anew = {groups.get(each.student) for each in present.values()}
        for folder, entry in listed.items():
            work = present.get(folder, entry)
            stands = work.group == groups.get(work.student) and work.group not in anew
            if work.group and (folder in present or stands):
                self._folders[work.group].append(folder)
                senders[work.group] = work.sender
        self._group_of = {f: group for group, folders in self._folders.items() for f in folders}
        earlier: dict[tuple[str, str], str] = {}
        for folder, entry in listed.items():
            if entry.version:
                earlier.setdefault(("group", entry.group), folder)
                earlier.setdefault(("sender", entry.sender or entry.student), folder)
        self.sources: dict[str, str] = {}  # for each member's folder, where the group's marks are
        self.aliases: dict[str, str] = {}  # a member's folder, by the group's other names
        for group, folders in self._folders.items():
            source = earlier.get(("group", group)) or earlier.get(("sender", senders[group]))
            self.sources |= dict.fromkeys(folders, source or folders[0])
            self.aliases |= dict.fromkeys([group, senders[group]], folders[0])
            if source and source not in present:
                self._group_of.setdefault(source, group)  # it was graded under the group's name

    def for_every_member(self, entries: Sequence[MarkEntry]) -> list[MarkEntry]:
        return [
            replace(entry, folder=folder)
            for entry in entries
            for folder in self._folders.get(self._group_of.get(entry.folder, ""), [entry.folder])
        ]
