"""One run's dealings with the store: it adds work and marks, and asks for results."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from convgrader.classroom.arrivals import Arrival, give_time, take_arrivals
from convgrader.classroom.course_settings import with_course_settings
from convgrader.classroom.grades import grade_of, nothing_earned
from convgrader.classroom.history import on_the_marked_attempt, with_history
from convgrader.classroom.lateness import OutsidePolicy
from convgrader.classroom.marking.decisions import take_decision
from convgrader.classroom.marking.entries import EntryReader, MarkEntry, refuse
from convgrader.classroom.marking.merging import MarkMerger
from convgrader.classroom.marking.repeats import note_repeats
from convgrader.classroom.migrations.digests import NOT_KEPT, EarlierWork, with_present_digests
from convgrader.classroom.people.directory import Directory
from convgrader.classroom.standings import ClassView, Standing, for_every_attempt
from convgrader.classroom.store.database import PackedEarned, Store
from convgrader.classroom.store.facts import Attempt, ClassTerms, Facts
from convgrader.classroom.uploads import attempts_in
from convgrader.course.assignment import Assignment
from convgrader.course.languages import language_of
from convgrader.course.worksheet import rules_of
from convgrader.errors import UsageError
from convgrader.files import digest_of
from convgrader.intake.gather import gather
from convgrader.intake.submission import Submission
from convgrader.intake.work import Work, count_answers, joined_work
from convgrader.marks import QUIZ, SUBMISSION, Basis, Mark, quiz_basis
from convgrader.records import Rules
from convgrader.result import Result
from convgrader.wording import Language, listed, say

_LANGUAGE = "language"  # the setting from `--language`


def result_from_stored(
    assignment: Assignment,
    standing: Standing,
    stored: PackedEarned | None,
    outside: OutsidePolicy | None,
    language: Language,
) -> Result:
    """Return a student's result, given what the store says that their work earned, if anything."""
    earned = stored.unpacked() if stored else nothing_earned(assignment)
    is_current = stored is not None and stored.rubric == assignment.version
    return grade_of(standing, earned, is_current, outside).in_language(language)


class ClassRecords:
    """A class's facts, as one run reads and changes them.

    Nothing lasts until the store is committed.
    """

    def __init__(
        self, store: Store, assignment: Assignment, outside: OutsidePolicy | None = None
    ) -> None:
        self.store, self.assignment, self.outside = store, assignment, outside
        self.run = store.facts.next_run()
        self.notes: list[str] = []  # on the marks that this run replaced or passed over
        self.marks_taken = 0
        self._earlier_attempts = dict(store.facts.attempts)
        self._earlier_terms = store.facts.terms
        self._arrived = set[int]()  # the attempts that are new in this run

    @property
    def terms(self) -> ClassTerms:
        return self.store.facts.terms

    @terms.setter
    def terms(self, terms: ClassTerms) -> None:
        self.store.facts.terms = terms

    @cached_property
    def language(self) -> Language:
        """The language of the feedback.

        One that `--language` chose for this folder lasts until the course's language changes.
        """
        course = self.assignment.course
        chosen, instead_of = self.store.setting(_LANGUAGE, tuple[str, str]) or ("", "")
        is_chosen = instead_of == course.spec.language
        return language_of(course.root, chosen) if is_chosen else course.language

    def choose_language(self, language: Language) -> None:
        self.store.set(_LANGUAGE, (language.code, self.assignment.course.spec.language))
        self.language = language

    def take_course_settings(self) -> None:
        self.terms = with_course_settings(self.terms, self.assignment.course, self.assignment.id)

    def standings(self) -> list[Standing]:
        """Return each student's standing by the attempt that counts. Grading may change which."""
        return self._standings_from(self.store.facts)

    def _standings_from(self, facts: Facts) -> list[Standing]:
        latest = ClassView(facts).standings()
        return [with_history(each, self.result_of, facts.terms.counts_best) for each in latest]

    def directory(self, arriving: Sequence[Submission] = ()) -> Directory:
        return ClassView(self.store.facts, arriving).directory

    def work_of(self, standing: Standing, only_writings: bool = False) -> Work:
        works = [self.store.work(each, only_writings) or Work("") for each in standing.works]
        return joined_work(works)

    def result_of(self, standing: Standing) -> Result:
        stored = self.store.earned(standing.work, self.assignment.version)
        return result_from_stored(self.assignment, standing, stored, self.outside, self.language)

    def require_clear_deadlines(self, standings: Iterable[Standing]) -> None:
        """Raise UsageError if it cannot be told how late some attempt is."""
        weighed = for_every_attempt(standings)
        for each in weighed:
            each.deadline.require_comparable(each.submission.submitted)
        self._require_known_extensions(weighed)

    def _require_known_extensions(self, standings: Iterable[Standing]) -> None:
        """Raise UsageError if someone is charged while an extension is for nobody in the class."""
        extensions = self.terms.deadlines.extensions
        if not (extensions and (self.terms.class_list or self.terms.roster)):
            return
        directory = self.directory()
        unknown = [each for each in extensions if not directory.called(each)]
        lateness = (each.deadline.lateness(each.submission) for each in standings)
        if unknown and any(late and late.penalty for late in lateness):
            raise UsageError("extension.unknown", self.assignment.id, listed(unknown))

    def take_work(
        self,
        submissions: Iterable[Submission],
        sources: Collection[str],
        submitted_at: datetime | None = None,
    ) -> list[int]:
        """Read and store the submissions, and return the id of each one's attempt."""
        rules, facts, arrivals = rules_of(self.assignment), self.store.facts, list[Arrival]()
        earlier, last_ones = EarlierWork(self.store), []
        for each in submissions:
            arrivals += [self._stored(one, rules, earlier) for one in attempts_in(each, rules)]
            last_ones.append(len(arrivals) - 1)
        self._earlier_attempts = {n: e for n, e in facts.attempts.items() if n not in self._arrived}
        ids = take_arrivals(facts, self.run, arrivals, sources)
        self._arrived.update(set(ids) - self._earlier_attempts.keys())
        if submitted_at:
            give_time(facts, arrivals, ids, submitted_at)
        return [ids[each] for each in last_ones]

    def _stored(self, submission: Submission, rules: Rules, earlier: EarlierWork) -> Arrival:
        """Read the submission's files into the store, and return a summary of them."""
        work, documents = gather(submission, rules)
        self.store.add_work(work)
        arrival = Arrival(
            submission=submission,
            work=work.id,
            digest=work.digest,
            answers=count_answers(documents, rules.exercises),
            has_code=bool(documents),
            is_provisional=bool(work.fault or submission.problem),
        )
        earlier.recognise(arrival, work)
        return arrival

    def read_marks(
        self, paths: Sequence[Path], standings: Mapping[str, Standing], overrule: bool
    ) -> list[MarkEntry]:
        """Return the entries of these files. `standings` are by folder."""
        if not paths:
            return []
        facts = self.store.facts
        earlier_rows = {row[:2] for each in facts.mark_files.values() for row in each.rows}
        files = EntryReader(self.assignment, standings, self.directory(), earlier_rows).read(paths)
        entries = [each for path, own in files.items() for each in note_repeats(facts, path, own)]
        if self.terms.counts_best:
            entries = list(map(on_the_marked_attempt, entries))
        # Staff give all their files each time, and do not mean the old ones to overrule.
        is_insistent = len(files) == 1 and all(each.repeat for each in entries)
        return [
            replace(each, overrules=overrule and (is_insistent or each.repeat != "as before"))
            for each in entries
        ]

    def has_read(self, path: Path) -> bool:
        digest = digest_of(path.read_bytes())
        return any(each.digest == digest for each in self.store.facts.mark_files.values())

    def require_unambiguous_ids(self, entries: Sequence[MarkEntry]) -> None:
        """Raise UsageError for a row whose id was a group's before this run, and is a student's."""
        earlier = {
            e.submission.student
            for e in self._earlier_attempts.values()
            if e.submission.may_be_a_groups
        }
        unclear = [
            e for e in entries if e.key.student in earlier and not (e.mark.basis or e.repeat)
        ]
        refuse(
            [
                say("about", each.place, say("marks.id-of-a-group", each.key.student))
                for each in unclear
            ]
        )

    def is_from_format_1(self, attempt: Attempt) -> bool:
        """Return True if the attempt's result is one that an earlier release stored."""
        earned = attempt.earlier_digests and self.store.earned(
            attempt.work, self.assignment.version
        )
        return bool(earned and not earned.grader)

    def take_marks(self, entries: Sequence[MarkEntry]) -> None:
        """Store the entries' marks and decisions. Raises UsageError where people disagree."""
        facts = self.store.facts
        entries = [with_present_digests(each, self._as_seen(each.standing)) for each in entries]
        merger = MarkMerger(facts, self.run, self._basis_as_seen)
        merger.take([each for each in entries if each.item != SUBMISSION])
        self.notes += merger.notes
        self.marks_taken += merger.taken
        for entry in [each for each in entries if each.item == SUBMISSION]:
            seen = self._as_seen(entry.standing)
            before = facts.attempts[seen.attempt.id]
            self.notes += take_decision(facts, entry, seen, self.result_of(seen))
            if facts.attempts[seen.attempt.id] != before:
                self.marks_taken += 1

    @cached_property
    def _earlier_standings(self) -> dict[tuple[str, int], Standing]:
        """The standings from before this run's work arrived, by student and number."""
        now, then, attempts = self.store.facts, self._earlier_terms, self._earlier_attempts
        marks = {n: each for n, each in now.marks.items() if each.attempt in attempts}
        terms = now.terms
        if then.counts_best or terms.counts_best:  # then they decided which attempt was shown
            terms = replace(
                terms, counts_best=then.counts_best, deadlines=then.deadlines, roster=then.roster
            )
        standings = self._standings_from(Facts(attempts, marks, terms=terms))
        # Without a digest, which the first release did not keep, nothing shows what staff saw.
        known = [each for each in standings if not each.digest.startswith(NOT_KEPT)]
        directory = self.directory()
        return {(directory.present_id(each.student), each.number): each for each in known}

    def _as_seen(self, standing: Standing) -> Standing:
        """Return the standing as staff last saw it, before this run."""
        # Work that came in the same run as their marks is new to them.
        is_old = all(e.id in self._earlier_attempts for e in (standing.attempt, *standing.added))
        may_be_another = self.terms.counts_best or self._earlier_terms.counts_best
        if is_old and not (standing.others and may_be_another):
            return standing
        return self._earlier_standings.get((standing.student, standing.number), standing)

    def _basis_as_seen(self, standing: Standing, item: str) -> Basis:
        """Return the work behind the item, as staff could have seen it before this run."""
        out_of = self.assignment.points_of(item)
        if item == QUIZ:
            return quiz_basis(out_of)
        seen = self._as_seen(standing)
        if basis := self.result_of(seen).basis(item):
            return basis
        return Basis(files=seen.digest, work=seen.digest, out_of=out_of)

    def note_what_was_marked(self, standing: Standing, marks: Mapping[str, Mark]) -> None:
        """Update the basis of each stored mark from `marks`, which are those of its result."""
        stored = self.store.facts.marks
        for item, mark in marks.items():
            given = standing.marks[item]
            if mark != given.mark:
                stored[given.id] = replace(stored[given.id], mark=mark)
