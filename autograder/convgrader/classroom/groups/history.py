"""What a results folder's earlier results and marks are worth under the present groups.

A group's marks are stored once, under a *holder*: the folder of the member who first handed its
work in, or a slash and the name that it came under. They are never copied, so a wrong grouping
can be undone.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from convgrader.classroom.groups.spreading import GROUP_ID, Groups
from convgrader.classroom.manifest import Listed, Manifest
from convgrader.classroom.marking.entries import MarkEntry
from convgrader.classroom.marking.ledger import Ledger
from convgrader.classroom.rivals import Read
from convgrader.classroom.student_folder import StudentFolder, read_result, rendered
from convgrader.intake.submission import Submission
from convgrader.reports.summary import Row
from convgrader.result import Result


class GroupHistory:
    """It changes the manifest and the ledger in memory. Only `apply` touches a file."""

    def __init__(self, path: Path, manifest: Manifest, ledger: Ledger) -> None:
        self._path, self._manifest, self._ledger = path, manifest, ledger
        self._listed, self._groups = manifest.folders, Groups({})
        self._lapsed: dict[str, bool] = {}  # folders whose result is not theirs; was it a member's?
        self._renamed: dict[str, str] = {}  # the holder of each that turned out to be a group's
        self._copies: dict[str, str] = {}  # for each member who is not in this run, the source
        self._stored_in: dict[str, str] = {}  # by holder, a folder with its earlier result
        self.withdrawn: list[str] = []
        self.unsettled: list[str] = []  # groups with several earlier results, and none in this run

    @property
    def has_groups_ids(self) -> bool:
        return any(each.sender.startswith(GROUP_ID) for each in self._listed.values())

    def regroup(self, groups: Groups, submissions: Sequence[Submission]) -> None:
        self._groups, self._manifest.groups = groups, dict(sorted(groups.by_student.items()))
        earlier = defaultdict(list)
        for entry in self._listed.values():
            earlier[entry.group].append(entry.student)
        alone = {entry.student: f for f, entry in self._listed.items() if not entry.group}
        for folder, entry in self._listed.items():
            if entry.group and not self._stays_with_the_work(entry, earlier[entry.group]):
                self._lapse(folder)
            elif entry.rivals and not self._are_together(earlier[entry.group]):
                entry.rivals = []  # a leaver's work is not this group's to replace
        for work in submissions:
            if groups.of(work) and work.student not in groups.by_student:
                for student in {work.student, work.student.removeprefix(GROUP_ID)} & alone.keys():
                    self._take_over(alone[student], work)
        self._stored_in = {e.holder: f for f, e in self._listed.items() if "/" in e.holder}
        self._stored_in |= {holder: folder for folder, holder in self._renamed.items()}

    def graded_alone(self) -> list[Submission]:
        """The earlier work that still counts as one student's, under an LMS's number."""
        alone = [f for f, e in self._listed.items() if e.student.isdigit() and not e.group]
        results = (read_result(self._path / f) for f in alone if f not in self._lapsed)
        return [result.submission for result in results if result and result.lms_prefix]

    def _stays_with_the_work(self, entry: Listed, teammates: Sequence[str]) -> bool:
        now = self._groups.by_student
        group = now.get(entry.student)
        if entry.sender in teammates:
            return entry.sender == entry.student or (bool(group) and now.get(entry.sender) == group)
        most = 2 * sum(now.get(each) == group for each in teammates) > len(teammates)
        return bool(group) and (group == entry.group or most)

    def _are_together(self, students: Sequence[str]) -> bool:
        return len({self._groups.by_student.get(each, (each,)) for each in students}) == 1

    def _lapse(self, folder: str) -> None:
        entry = self._listed[folder]
        self._lapsed[folder] = bool(entry.group)
        if entry.holder == folder:  # the marks stay with a teammate's later work
            names = (f"/{entry.group}{' ' * n}" for n in itertools.count(1))
            self._move_marks(folder, next(each for each in names if not self._ledger.has(each)))
        entry.group = entry.sender = entry.holder = entry.version = ""
        entry.work, entry.rivals, entry.superseded, entry.latest = None, [], [], None

    def _move_marks(self, folder: str, holder: str) -> None:
        self._ledger.rename(folder, holder)
        for entry in self._listed.values():
            entry.holder = holder if entry.holder == folder else entry.holder
            entry.holders |= {work: holder for work, old in entry.holders.items() if old == folder}

    def _take_over(self, folder: str, work: Submission) -> None:
        """It was graded as a student's before the group was known."""
        result, entry = read_result(self._path / folder), self._listed[folder]
        if result and result.lms_prefix == work.lms_prefix:
            self._renamed[folder] = holder = f"/{work.student}"
            entry.holders[result.digests.get("", "")] = folder
            self._move_marks(folder, holder)
            self._lapse(folder)
            entry.score = None

    def place(
        self, present: Mapping[str, Submission], absent: Mapping[str, str], read: Read
    ) -> None:
        """`present` is this run's work by folder, and `absent` the folders of other members."""
        folders = defaultdict(list)
        for folder, entry in self._listed.items():
            work = present.get(folder)
            group = work.group if work else absent.get(folder, "")
            if group:
                folders[group].append(folder)
            elif entry.group and entry.sender != entry.student:
                self._lapse(folder)  # there is no telling which of the group's works counts
            else:
                self._copies |= {folder: folder} if entry.group and not work else {}
                entry.group = entry.sender = entry.holder = ""
        for group, own in folders.items():
            sender = present[own[0]].sender if own[0] in present else self._adopt(group, own)
            holder = sender and self._holder(own, sender, present.get(own[0]), read)
            if holder and not self._ledger.has(holder) and (result := self.stored_result(holder)):
                self._ledger.follow(holder, result, owner=self.owner_of(holder))
            for folder in own if holder else ():
                entry = self._listed[folder]
                if holder not in (folder, entry.holder):
                    self._ledger.pass_over(folder, entry.student)
                entry.group, entry.sender, entry.holder = group, sender, holder

    def _adopt(self, group: str, folders: Sequence[str]) -> str:
        """A group that is not in this run keeps its stored result. Gives the sender of that."""
        graded = {f: self._listed[f] for f in folders if self.has_result(f)}
        sources = {entry.holder or folder: folder for folder, entry in graded.items()}
        if len(sources) != 1:
            self.unsettled += [group] * bool(sources)
            return ""
        [source] = sources.values()
        known = graded[source]
        for folder in folders:
            entry = self._listed[folder]
            if folder not in graded or entry.group != group:
                self._copies[folder] = folder if folder in graded else source
                entry.version, entry.latest = known.version, known.latest
                entry.work, entry.came_apart = known.work, known.came_apart
                entry.rivals = known.rivals
                entry.superseded = list(dict.fromkeys([*entry.superseded, *known.superseded]))
        return known.sender or known.student

    def _holder(
        self, folders: Sequence[str], sender: str, work: Submission | None, read: Read
    ) -> str:
        entries = {folder: self._listed[folder] for folder in folders}
        own = next((f for f, entry in entries.items() if entry.student == sender), f"/{sender}")
        if own not in entries and self._ledger.has(own):
            return own
        earlier = Counter(
            e.holder for e in entries.values() if e.holder in entries or "/" in e.holder
        )
        if not (earlier or self._ledger.has(own)):  # a teammate may have been marked on this work
            marked = {f: e.work[1] for f, e in entries.items() if e.work and self._ledger.has(f)}
            return next(
                (folder for folder in marked if work and marked[folder] == read(work).digest), own
            )
        senders = entries[own].holder if own in entries else ""
        return max(earlier, key=lambda each: (earlier[each], each == senders), default=own)

    def holder_of(self, folder: str) -> str:
        return self._listed[folder].holder or folder

    def owner_of(self, holder: str) -> str:
        entry = self._listed.get(holder)
        return entry.student if entry else self._ledger.student_of(holder) or holder.lstrip("/")

    def has_result(self, folder: str) -> bool:
        return bool(self._listed[folder].version) and (self._path / folder).exists()

    def stored_result(self, holder: str) -> Result | None:
        """Of an earlier run, with this holder's marks."""
        folder = self._stored_in.get(holder, holder)
        is_gone = "/" in folder or (folder in self._lapsed and folder == holder)
        return None if is_gone else read_result(self._path / folder)

    def note(self, row: Row) -> str:
        """Gives its holder."""
        entry, holder = self._listed[row.folder], self.holder_of(row.folder)
        if row.digests and (entry.group or entry.holders):
            entry.holders[row.digests[""]] = holder
        return holder

    def aliases(self) -> dict[str, str]:
        """A member's folder, by each group's name."""
        return {entry.group: folder for folder, entry in self._listed.items() if entry.group}

    def routed(self, entries: Sequence[MarkEntry]) -> list[MarkEntry]:
        """Each for the holder of the work that it was given on, wherever its student is now."""
        in_use = {
            self.holder_of(f) for f, e in self._listed.items() if e.group or f not in self._lapsed
        }
        routed = []
        for entry, taken_for in zip(entries, self._ledger.taken_for(entries)):
            basis, listed = entry.mark.basis, self._listed[entry.folder]
            shown_under = basis and listed.holders.get(basis.files)
            known = taken_for, shown_under, self._renamed.get(entry.folder)
            holder = next((h for h in known if h and h in in_use), self.holder_of(entry.folder))
            routed.append(replace(entry, folder=holder, named=entry.folder))
        return routed

    def apply(self, present: Mapping[str, Submission]) -> list[Path]:
        """Gives the files that held someone's edits, and were moved aside."""
        kept = []
        sources = {
            folder: read_result(self._path / folder) for folder in set(self._copies.values())
        }
        for folder, was_a_members in self._lapsed.items():
            (stored := StudentFolder(self._path / folder)).withdraw()
            kept += stored.kept
            if folder not in present and folder not in self._copies:
                self._listed[folder].score = None
                self.withdrawn += [self._listed[folder].student] * was_a_members
        names = {m.student: m.name for own in self._groups.members.values() for m in own}
        for folder, source in self._copies.items():
            entry, stored = self._listed[folder], StudentFolder(self._path / folder)
            fields: dict[str, object] = {"group": entry.group, "sender": entry.sender}
            if folder != source:
                fields |= {"student": entry.student, "name": names[entry.student]}
                if not entry.holder.startswith(f"/{GROUP_ID}"):
                    fields |= {"lms_prefix": "", "lms_files": ()}
            if result := sources[source]:
                stored.save(rendered(result.model_copy(update=fields)))
                kept += stored.kept
        return kept
