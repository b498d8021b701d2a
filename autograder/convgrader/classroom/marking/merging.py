"""Merging new marks into the stored ones. No mark replaces one that its author had not seen."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from convgrader.classroom.marking.entries import MarkEntry, refuse
from convgrader.classroom.marking.versions import mark_digest
from convgrader.classroom.standings import Standing
from convgrader.classroom.store.facts import Facts, GivenMark
from convgrader.marks import ADJUSTMENT, GROUP_ADJUSTMENT, PERSONAL, Basis, Mark, points_in_words
from convgrader.wording import say

BasisOf = Callable[[Standing, str], Basis]
"""Gives the work that staff could have seen for an item before this run."""


class MarkMerger:
    """Adds one run's entries to the stored marks."""

    def __init__(self, facts: Facts, run: int, basis_of: BasisOf) -> None:
        self._facts, self._run, self._basis_of = facts, run, basis_of
        self.notes: list[str] = []  # on what was replaced or passed over
        self.taken = 0

    def take(self, entries: Sequence[MarkEntry]) -> None:
        """Merge the entries into the stored marks. Raises UsageError where people disagree."""
        together = defaultdict(list)
        for entry in map(_on_the_right_adjustment, entries):
            standing = entry.standing
            scope = standing.student if entry.item in PERSONAL else standing.attempt.id
            together[scope, entry.item].append(entry)
        refuse([problem for group in together.values() for problem in self._merge(group)])

    def _merge(self, entries: Sequence[MarkEntry]) -> list[str]:
        """Store the mark that these entries on one item agree on, or return the disagreement."""
        standing, item = entries[0].standing, entries[0].item
        stored, now = standing.marks.get(item), self._basis_of(standing, item)
        old = stored.mark if stored and stored.mark else None
        group = "" if item in PERSONAL else standing.submission.group
        about = say("marks.about", group or standing.student, item)
        news = self._new_entries(entries, old, now, about)
        news = [each for each in news if each.overrules] or news
        if not news:
            return []
        is_unseen = stored is not None and not all(_has_seen(each, stored, now) for each in news)
        scoring = [each for each in news if each.mark.points is not None or each.replaces_all]
        views = {each.mark.points: each.place for each in scoring}
        if len(views) > 1:
            return [say("marks.disagree", about, _describe_points(views))]
        if stored and is_unseen and views.keys() - {stored.mark.points}:
            is_undone = any(each.repeat == "put back" for each in news)
            if stored.mark.points is not None or is_undone:
                both = {stored.mark.points: stored.place} | views
                return [say("marks.disagree-earlier", about, _describe_points(both))]
        scored = scoring[0].mark if scoring else old or news[0].mark
        comments = [old.comment if old and is_unseen else "", *(each.mark.comment for each in news)]
        new = Mark(points=scored.points, comment=_joined(comments), basis=scored.basis or now)
        if mark_digest(new) != mark_digest(old) or (old and old.doubt(now) and not new.doubt(now)):
            self._store((scoring or news)[0], new, old, about)
        return []

    def _new_entries(
        self, entries: Sequence[MarkEntry], old: Mark | None, now: Basis, about: str
    ) -> list[MarkEntry]:
        """Return the entries that should change the stored mark, and note why the others do not.

        `old` is the stored mark, and `now` is the work that staff could have seen.
        """
        doubt, news = old.doubt(now) if old else None, []
        is_standing = any(_agrees(each.mark, old) for each in entries)
        for each in entries:
            is_a_repeat = not each.mark.basis and mark_digest(each.mark) == mark_digest(old)
            if each.repeat == "as before" and not (each.overrules and (doubt or not is_standing)):
                if doubt and is_a_repeat:
                    self.notes.append(say("marks.repeated", about, each.place))
                elif not is_standing:
                    self.notes.append(say("marks.heard-before", about, each.place))
            elif doubt == "changed" and is_a_repeat and not each.overrules:
                self.notes.append(say("marks.repeated", about, each.place))
            else:
                news.append(each)
        stale = [each for each in news if each.mark and each.mark.doubt(now) == "changed"]
        if len(stale) == len(news) and (doubt or not old):
            return news  # a mark on earlier work holds the grade, and shows what it was
        self.notes += [say("marks.superseded", about, each.place) for each in stale]
        return [each for each in news if each not in stale]

    def _store(self, entry: MarkEntry, new: Mark, old: Mark | None, about: str) -> None:
        """Add the mark to the attempt, and to each teammate's attempt with the same work."""
        if old and old.points not in (None, new.points):
            before, after = map(points_in_words, (old.points, new.points))
            self.notes.append(say("marks.changed", about, before, after))
        self.taken += 1
        standing = entry.standing
        for attempt in (standing.attempt.id, *standing.duplicates):
            self._facts.add_mark(
                run=self._run,
                attempt=attempt,
                student=standing.student if entry.item in PERSONAL else "",
                item=entry.item,
                mark=new,
                replaces=mark_digest(old),
                source=entry.source,
                place=entry.place,
            )


def _on_the_right_adjustment(entry: MarkEntry) -> MarkEntry:
    """Return the entry, moved to the group's adjustment if that is what it is about."""
    # A row with a member's id is about the group's adjustment if it was typed over that.
    marks = {item: given.mark for item, given in entry.standing.marks.items() if given.mark}
    if entry.item != ADJUSTMENT or ADJUSTMENT in marks or GROUP_ADJUSTMENT not in marks:
        return entry
    group, theirs = entry.standing.submission.group, marks[GROUP_ADJUSTMENT]
    if entry.repeat:
        is_about_it = _agrees(entry.mark, theirs)
    else:
        is_about_it = not group or entry.started_from == mark_digest(theirs)
    if entry.is_removal and not (is_about_it or entry.repeat):
        refuse([say("about", entry.place, say("marks.groups-adjustment", group))])
    return replace(entry, item=GROUP_ADJUSTMENT) if is_about_it else entry


def _agrees(mark: Mark, stored: Mark | None) -> bool:
    """Return True if the stored mark already says all that `mark` says."""
    if not (mark and stored):
        return not (mark or stored)
    return mark.points in (None, stored.points) and mark.comment in stored.comment


def _has_seen(entry: MarkEntry, stored: GivenMark, now: Basis) -> bool:
    """Return True if the entry's author knew the stored mark, or it has lapsed."""
    if entry.repeat == "put back" and not entry.overrules:
        return False
    has_lapsed = stored.mark.doubt(now) and entry.mark.doubt(now) != "changed"
    is_their_own = entry.corrects and stored.source == entry.source
    is_typed_over = entry.started_from == mark_digest(stored.mark)
    return bool(entry.overrules or entry.is_removal or has_lapsed or is_their_own or is_typed_over)


def _joined(comments: Sequence[str]) -> str:
    """Return the comments as one text, without any that another one contains."""
    distinct = list(dict.fromkeys(filter(None, comments)))
    return "\n".join(c for c in distinct if not any(c in d and c != d for d in distinct))


def _describe_points(views: Mapping[float | None, str]) -> str:
    return "; ".join(say("marks.view", points_in_words(p), at) for p, at in views.items())
