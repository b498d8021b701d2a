"""`marks.json`: the marks of a results folder, and the merging of new ones into them."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from convgrader.classroom.marking.entries import MarkEntry, refuse
from convgrader.classroom.marking.versions import identity
from convgrader.errors import UsageError
from convgrader.files import digest_of, short_digest, write_atomically
from convgrader.marks import Basis, Mark, points_in_words
from convgrader.result import Result
from convgrader.wording import say

LEDGER = "marks.json"


class _Taken(BaseModel):
    """What a source said last time, so that giving it again changes nothing."""

    said: list[str] = []
    led_to: str = ""  # the identity of the mark that resulted
    named: list[str] = []  # the folders that its rows named, if those are not just this one


class _Item(BaseModel):
    mark: Mark | None = None
    place: str = ""  # where it was read
    earlier: list[Mark] = []  # those that were replaced
    sources: dict[str, _Taken] = {}


class _Marked(BaseModel):
    student: str
    items: dict[str, _Item] = {}


class _Stored(BaseModel):
    format: Literal[1] = 1
    folders: dict[str, _Marked] = {}
    files: list[str] = []  # SHA-256 of each file whose marks were taken


class Ledger:
    def __init__(self, folder: Path, stored_result: Callable[[str], Result | None]) -> None:
        self._file, self._stored_result = folder / LEDGER, stored_result
        self._stored = _Stored()
        self.changes: list[str] = []  # what this run replaced or passed over
        self.taken = 0
        if self._file.exists():
            try:
                self._stored = _Stored.model_validate_json(self._file.read_bytes())
            except (OSError, ValidationError):
                raise UsageError("marks.damaged", self._file) from None

    def marks_of(self, folder: str, student: str) -> dict[str, Mark] | None:
        """None where it knows nothing, so that any marks in the stored result stand."""
        if not (own := self._stored.folders.get(folder)):
            return None
        items = own.items if own.student == student else {}
        return {name: item.mark for name, item in items.items() if item.mark}

    def has_taken(self, file: Path) -> bool:
        return digest_of(file.read_bytes()) in self._stored.files

    def take(
        self,
        entries: Sequence[MarkEntry],
        files: Sequence[Path],
        students: Mapping[str, str],
        replace: bool = False,
    ) -> None:
        """Raises UsageError where people disagree. Nothing is stored until `save`."""
        groups: dict[str, dict[str, list[MarkEntry]]] = defaultdict(lambda: defaultdict(list))
        overruling = {str(each.resolve()) for each in files if replace}
        for entry in entries:
            if entry.source in overruling:
                entry = dataclasses.replace(entry, overrules=True)
            groups[entry.folder][entry.item].append(entry)
        self._forget_replaced_sheets(entries)
        problems = []
        for folder, items in groups.items():
            result = self._stored_result(folder)
            own = self._submission(folder, students[folder], result.marks if result else {})
            for name, group in items.items():
                item = own.items.setdefault(name, _Item())
                now = result.basis(name) if result else None
                about = say("marks.about", own.student, name)
                problems += self._merge(item, group, now, about)
        refuse(problems)
        hashes = [digest_of(each.read_bytes()) for each in files]
        self._stored.files = list(dict.fromkeys([*self._stored.files, *hashes]))

    def has(self, folder: str) -> bool:
        return folder in self._stored.folders

    def student_of(self, folder: str) -> str:
        return own.student if (own := self._stored.folders.get(folder)) else ""

    def rename(self, folder: str, holder: str) -> None:
        if own := self._stored.folders.pop(folder, None):
            for taken in (each for item in own.items.values() for each in item.sources.values()):
                taken.named = taken.named or [folder]
            self._stored.folders.setdefault(
                holder, _Marked(student=holder.strip("/ "), items=own.items)
            )

    def pass_over(self, folder: str, student: str) -> None:
        """Say which of a student's own marks do not count while they are in a group."""
        for name, mark in (self.marks_of(folder, student) or {}).items():
            about, points = say("marks.about", student, name), points_in_words(mark.points)
            self.changes.append(say("marks.not-the-groups", about, points))

    def taken_for(self, entries: Sequence[MarkEntry]) -> list[str | None]:
        """Where each was stored, if its source has said it before."""
        known = {
            (source, named, name, said): folder
            for folder, own in self._stored.folders.items()
            for name, item in own.items.items()
            for source, taken in item.sources.items()
            for named in taken.named or [folder]
            for said in taken.said
        }
        return [known.get((e.source, e.folder, e.item, _said(e))) for e in entries]

    def _submission(self, folder: str, student: str, marks: Mapping[str, Mark]) -> _Marked:
        folders = self._stored.folders
        if folder in folders and folders[folder].student != student:
            folders[f"{folder}/{len(folders)}"] = folders.pop(folder)  # its results were deleted
        if folder not in folders:
            items = {name: _Item(mark=mark) for name, mark in marks.items()}
            folders[folder] = _Marked(student=student, items=items)
        return folders[folder]

    def _forget_replaced_sheets(self, entries: Sequence[MarkEntry]) -> None:
        """Markers' copies all have one name. One that lacks its earlier marks is someone else's."""
        for source in {each.source for each in entries if each.started_from}:
            present = {(each.folder, each.item) for each in entries if each.source == source}
            earlier = {
                (folder, name): item.sources[source]
                for folder, own in self._stored.folders.items()
                for name, item in own.items.items()
                if source in item.sources
            }
            for taken in earlier.values() if earlier.keys() - present else ():
                taken.led_to = ""

    def _news(
        self, item: _Item, group: Sequence[MarkEntry], now: Basis | None, about: str
    ) -> list[MarkEntry]:
        """Those that have changed since their source was last read, and are not overtaken."""
        old, news = item.mark, []
        doubt = old.doubt(now) if old else None
        for each in group:
            if _said(each) in item.sources.get(each.source, _Taken()).said:
                continue
            is_repeat = not each.mark.basis and identity(each.mark) == identity(old)
            if doubt == "changed" and is_repeat and not each.overrules:
                self.changes.append(say("marks.repeated", about, each.place))
            else:
                news.append(each)
        late = [e for e in news if e.started_from and e.mark.doubt(now) == "changed"]
        if len(late) == len(news) and (doubt or not old):
            return news  # a mark on earlier work is better kept in view than nothing
        for each in late:
            item.earlier.append(each.mark)
            item.sources[each.source] = _Taken(said=[_said(each)])
            self.changes.append(say("marks.superseded", about, each.place))
        return [each for each in news if each not in late]

    def _merge(
        self, item: _Item, group: Sequence[MarkEntry], now: Basis | None, about: str
    ) -> list[str]:
        """Gives the disagreement, if there is one."""
        if not (news := self._news(item, group, now, about)):
            return []
        old = item.mark

        def has_seen_it(entry: MarkEntry) -> bool:
            seen = entry.started_from, item.sources.get(entry.source, _Taken()).led_to
            is_outdated = bool(old and old.doubt(now) and entry.mark.doubt(now) != "changed")
            return entry.overrules or is_outdated or identity(old) in seen

        unseen = None if all(map(has_seen_it, news)) else old
        scoring = [each for each in news if each.mark.points is not None or each.is_whole]
        views = {each.mark.points: each.place for each in scoring}
        if len(views) > 1:
            return [say("marks.disagree", about, _views(views))]
        if unseen and unseen.points is not None and views.keys() - {unseen.points}:
            return [
                say("marks.disagree-earlier", about, _views({unseen.points: item.place} | views))
            ]
        scored = scoring[0].mark if scoring else old or news[0].mark
        comment = _joined([each.comment for each in (unseen, *(e.mark for e in news)) if each])
        new = Mark(points=scored.points, comment=comment, basis=scored.basis or now)
        self._replace(item, new, (scoring or news)[0].place, about)
        for source in {each.source for each in news}:
            own = [each for each in group if each.source == source]
            named = sorted({each.named for each in own if each.named})
            item.sources[source] = _Taken(
                said=list(map(_said, own)),
                led_to=identity(item.mark),
                named=[] if named == [own[0].folder] else named,
            )
        return []

    def _replace(self, item: _Item, new: Mark, place: str, about: str) -> None:
        if (old := item.mark) and identity(old) != identity(new):
            item.earlier.append(old)
            if old.points not in (None, new.points):
                before, after = map(points_in_words, (old.points, new.points))
                self.changes.append(say("marks.changed", about, before, after))
        self.taken += old != new
        item.mark, item.place = new if new.points is not None or new.comment else None, place

    def follow(self, folder: str, result: Result, copied_to: str = "", owner: str = "") -> None:
        """Keep the marks as they now stand. `copied_to` is a source that holds them too.

        `owner` is the student or group whose `folder` it is, if that is not the result's student.
        """
        if not result.marks and folder not in self._stored.folders:
            return
        own = self._submission(folder, owner or result.student, result.marks)
        for name, item in own.items.items():
            item.mark = result.marks.get(name)
            if copied_to:
                entry = MarkEntry(folder, name, item.mark or Mark(points=None), copied_to, "")
                item.sources[copied_to] = _Taken(said=[_said(entry)], led_to=identity(item.mark))

    def known_to(self, source: str, folder: str) -> list[str]:
        """The items that `source` has spoken of."""
        items = self._stored.folders[folder].items if folder in self._stored.folders else {}
        return [name for name, item in items.items() if source in item.sources]

    def save(self) -> None:
        if self._stored.folders or self._stored.files:
            write_atomically(self._file, self._stored.model_dump_json(indent=1))


def _said(entry: MarkEntry) -> str:
    basis = entry.mark.basis
    given_on = basis and (basis.work, basis.out_of)
    return short_digest((identity(entry.mark), entry.started_from, given_on))


def _joined(comments: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, comments)))
    return "\n".join(c for c in distinct if not any(c in d and c != d for d in distinct))


def _views(views: Mapping[float | None, str]) -> str:
    return "; ".join(say("marks.view", points_in_words(p), at) for p, at in views.items())
