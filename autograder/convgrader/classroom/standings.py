"""From the facts about a class to those that bear on each student. Nothing here has an effect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from convgrader.classroom.allowances import Allowances
from convgrader.classroom.counting import Pick, is_later, picks_among, picks_before
from convgrader.classroom.groups.naming import Groups
from convgrader.classroom.lateness import Deadline
from convgrader.classroom.people.directory import Directory, Identity
from convgrader.classroom.people.doubts import doubts_about_ids
from convgrader.classroom.store.facts import Attempt, Facts, GivenMark
from convgrader.holds import Hold
from convgrader.intake.submission import Submission
from convgrader.intake.work import joint_digest
from convgrader.marks import ADJUSTMENT, GROUP_ADJUSTMENT
from convgrader.result import PastAttempt
from convgrader.wording import listed, message, show_time

Owner = tuple[str, str]
"""A group's name and nothing, or nothing and the id of a student who is in no group."""


@dataclass(frozen=True, slots=True)
class Standing:
    """All that one student's grade depends on, but for what the work earned."""

    submission: Submission  # as this student's, with the time that counts
    number: int  # 1, unless the student has several works and none is known to be the last
    attempt: Attempt
    added: tuple[Attempt, ...]  # whose files are graded along with it
    duplicates: tuple[int, ...]  # the attempts in which teammates handed in the same work
    rivals: tuple[int, ...]  # the attempts that are tied, if it is one of them
    marks: Mapping[str, GivenMark]  # by item
    deadline: Deadline
    identity: Identity
    others: tuple["Standing", ...] = ()  # as it would be if another of their attempts counted
    history: tuple[PastAttempt, ...] = ()  # what each attempt scored, if there are several

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def works(self) -> list[str]:
        return [each.work for each in (self.attempt, *self.added)]

    @property
    def work(self) -> str:
        """The key under which the store keeps what this work earned."""
        return joint_digest(self.works)

    @property
    def digest(self) -> str:
        return joint_digest([each.digest for each in (self.attempt, *self.added)])


def for_every_attempt(standings: Iterable[Standing]) -> list[Standing]:
    """Return each standing, followed by those for the student's other attempts."""
    return [one for each in standings for one in (each, *each.others)]


class ClassView:
    """The facts at one moment, sorted by whom they are about."""

    def __init__(self, facts: Facts, arriving: Sequence[Submission] = ()) -> None:
        """`arriving` is work that has no attempt yet, and may show whose some other work is."""
        self._facts, self._terms, as_given = facts, facts.terms, Groups(facts.terms.groups)
        submissions = [each.submission for each in facts.attempts.values()]
        self._are_groups = self._terms.ids_are_groups or as_given.are_named_by(submissions)
        works = [as_given.with_distinct_id(e, self._are_groups) for e in [*submissions, *arriving]]
        self.directory = Directory(self._terms, [e for e in works if not as_given.is_a_groups(e)])
        self.groups = Groups({self._id_of(s): name for s, name in self._terms.groups.items()})
        self._allowances = Allowances(self._terms.deadlines, self.directory)
        self._attempts = {n: self._with_its_sender(each) for n, each in facts.attempts.items()}
        self._owned: dict[Owner, list[Attempt]] = defaultdict(list)
        self._removed_after: dict[int, list[int]] = defaultdict(list)
        for attempt in self._attempts.values():
            self._owned[self.owner_of(attempt.submission)].append(attempt)
            if attempt.is_removed:
                for number in attempt.follows:
                    self._removed_after[number].append(attempt.id)
        self._on_attempt: dict[int, list[GivenMark]] = defaultdict(list)
        self._personal: dict[str, dict[str, GivenMark]] = defaultdict(dict)  # by student and item
        for given in facts.marks.values():
            work = self._attempts[given.attempt].submission
            # Work under a group's name or id looks like a student's until the groups are known.
            was_its_id = given.student == facts.attempts[given.attempt].submission.student
            if given.item == ADJUSTMENT and was_its_id and self.groups.is_a_groups(work):
                self._on_attempt[given.attempt].append(replace(given, item=GROUP_ADJUSTMENT))
            elif given.student:
                self._personal[self.directory.present_id(given.student)][given.item] = given
            else:
                self._on_attempt[given.attempt].append(given)

    def _id_of(self, student: str) -> str:
        return self.directory.of(student).student

    def _under_its_sender(self, work: Submission) -> Submission:
        """Return the work under the one id that its student or group has here."""
        work = self.groups.with_distinct_id(work, self._are_groups)
        student = self._id_of(work.student)
        return work if student == work.student else replace(work, student=student)

    def _with_its_sender(self, attempt: Attempt) -> Attempt:
        work = self._under_its_sender(attempt.submission)
        return attempt if work is attempt.submission else replace(attempt, submission=work)

    def sender_of(self, work: Submission) -> str:
        """Return the one id that the work's student or group has in this assignment."""
        return self._under_its_sender(work).student

    def owner_of(self, work: Submission) -> Owner:
        """Return the group that the work belongs to, or the student if they are in none."""
        work = self._under_its_sender(work)
        group = self.groups.of(work)
        return group, "" if group else work.student

    def attempts_of(self, owner: Owner) -> list[Attempt]:
        return self._owned.get(owner, [])

    def standings(self) -> list[Standing]:
        """Return a standing for each student who has work or whose group has.

        Each is by the latest attempt. `history.py` then picks another, if the best one counts.
        """
        every = [each for owner in self._owned for each in self.standings_of(owner)]
        return sorted(every, key=lambda each: (each.student, each.number))

    def standings_of(self, owner: Owner) -> Iterator[Standing]:
        """Yield the standings of one student, or of each member of one group."""
        attempts, team = self.attempts_of(owner), self._team_of(owner)
        picks = picks_among(attempts, replaces_others=not self._terms.counts_best)
        earlier = list(picks_before(picks[0], attempts)) if len(picks) == 1 else []
        tied = [each for each in earlier if any(doubt.kind == "tie" for doubt in each.doubts)]
        for student in team:
            own = [each for each in picks if each.attempt.submission.student == student]
            unclaimed = [each for each in picks if each.attempt.submission.student not in team]
            for number, pick in enumerate(own or unclaimed or picks[:1], 1):
                standing = self._standing(owner, student, pick, picks)
                others = [self._standing(owner, student, e, tied) for e in earlier]
                others = [_with_address_of(standing, each) for each in others]
                yield replace(standing, number=number, others=tuple(others))

    def _team_of(self, owner: Owner) -> list[str]:
        group, alone = owner
        return self.groups.members[group] if group else [alone]

    def _identities_of(self, owner: Owner) -> list[Identity]:
        return [self.directory.of(each) for each in self._team_of(owner)]

    def deadline_of(self, student: Identity) -> Deadline:
        """Return a student's deadline, whether or not they have work."""
        group = self.groups.by_student.get(student.student)
        team = self._identities_of((group, "")) if group else [student]
        return self._allowances.deadline_of(team)

    def _standing(self, owner: Owner, student: str, pick: Pick, tied: Sequence[Pick]) -> Standing:
        """Return the student's standing if this pick counts. It may be among the `tied` ones."""
        (group, _), attempts, team = owner, self.attempts_of(owner), self._identities_of(owner)
        work = self._counted_submission(pick, team)
        marks = self._marks_on([pick.attempt, *pick.duplicates])
        if group and (shared := self._marks_on(attempts).get(GROUP_ADJUSTMENT)):
            marks[GROUP_ADJUSTMENT] = shared  # it is not lost with the work
        return Standing(
            submission=self._with_return_address(work, student, group, attempts),
            number=1,
            attempt=pick.attempt,
            added=pick.added,
            duplicates=tuple(each.id for each in pick.duplicates),
            rivals=tuple(e.attempt.id for e in tied) if len(tied) > 1 and pick in tied else (),
            marks=marks | self._personal.get(student, {}),
            deadline=self._allowances.deadline_of(team),
            identity=self.directory.of(student),
        )

    def _marks_on(self, attempts: Sequence[Attempt]) -> dict[str, GivenMark]:
        """Return the last mark for each item, on these attempts or on those before or after."""
        numbers = [number for each in attempts for number in self._with_removed_successors(each.id)]
        found = [given for number in numbers for given in self._on_attempt.get(number, ())]
        pending, seen = list(attempts), set()
        while pending:
            later = pending.pop()
            for number in later.follows:
                found += [each for each in self._on_attempt.get(number, ()) if each.run < later.run]
                if number not in seen:
                    seen.add(number)
                    pending.append(self._attempts[number])
        return {each.item: each for each in sorted(found, key=lambda each: each.id)}

    def _with_removed_successors(self, number: int) -> Iterator[int]:
        """Yield an attempt's id, and the ids of the removed attempts that followed it."""
        # A mark that was corrected on a resubmission stays so when that is removed.
        yield number
        for later in self._removed_after.get(number, ()):
            yield from self._with_removed_successors(later)

    def _doubts_about(self, pick: Pick) -> Iterator[Hold]:
        """Yield a hold for each reason why this may be the wrong attempt to grade."""
        attempt = pick.attempt
        theirs = self.attempts_of(self.owner_of(attempt.submission))
        own = [each.id for each in theirs if each.submission.student == attempt.submission.student]
        yield from pick.doubts
        yield from doubts_about_ids(attempt.id, self._facts, self.directory, own)
        if attempt.later_in_lms:
            yield Hold("choice", message("hold.later-in-lms", show_time(attempt.later_in_lms)))
        if attempt.is_put_back:
            yield Hold("choice", message("hold.put-back"))
        if any(_may_be_newer(self._attempts[number], attempt) for number in attempt.follows):
            yield Hold("choice", message("hold.after-a-file", attempt.submission.platform))
        if pick.duplicates:
            marks = [self._marks_on([each]).values() for each in (attempt, *pick.duplicates)]
            given = {(each.item, each.mark.points) for own in marks for each in own if each.mark}
            items = Counter(item for item, points in given if points is not None)
            if differing := sorted(item for item, count in items.items() if count > 1):
                yield Hold("grading", message("hold.twins-differ", listed(differing)))

    def _counted_submission(self, pick: Pick, team: Sequence[Identity]) -> Submission:
        """Return the pick's submission, with the time that counts and every doubt about it."""
        attempt, work = pick.attempt, self._with_its_time(pick.attempt)
        doubts = [*self._doubts_about(pick), *self._allowances.doubts_about(team)]
        later = [each.time for each in pick.added if each.time and work.submitted]
        if later and not (attempt.given_time or work.latest):
            work = replace(work, latest=max(later, key=lambda time: time.timestamp()))
            doubts.append(Hold("time", message("hold.added-later")))
        if not (doubts or pick.flags):
            return work
        return replace(work, flags=work.flags + pick.flags, doubts=(*work.doubts, *doubts))

    def _with_its_time(self, attempt: Attempt) -> Submission:
        """Return the attempt's submission. If it has no time, it takes an earlier attempt's."""
        # Work is at least as late as the work that it replaces.
        work = _as_timed(attempt)
        if work.submitted or work.marked_late or work.serial:
            return work
        earlier = attempt
        while earlier.follows:
            earlier = self._attempts[earlier.follows[-1]]
            known = _as_timed(earlier)
            if known.submitted or known.marked_late:
                doubts = [*work.doubts, *(each for each in known.doubts if each.kind == "time")]
                if work.platform:  # which has its real time
                    doubts.append(Hold("time", message("hold.no-new-time")))
                return replace(
                    work,
                    submitted=known.submitted,
                    latest=known.latest,
                    marked_late=known.marked_late,
                    doubts=tuple(doubts),
                    is_time_inherited=True,
                )
        return work

    def _with_return_address(
        self, work: Submission, student: str, group: str, attempts: Sequence[Attempt]
    ) -> Submission:
        """Return the work as this student's, with the address to which the LMS returns feedback."""
        in_lms = [each.submission for each in reversed(attempts) if each.submission.platform]
        if not group and (work.platform or not in_lms):
            return work
        if work.platform:
            in_lms.insert(0, work)
        nowhere = Submission("", (), platform=in_lms[0].platform if in_lms else "")
        own = next((each for each in in_lms if each.student == student), nowhere)
        address = next((each for each in in_lms if each.may_be_a_groups), own)
        name = self._terms.names.get(student, "") if group else ""
        return replace(
            work,
            student=student,
            name=own.name if own.lms_prefix or not name else name,
            platform=address.platform,
            lms_prefix=address.lms_prefix,
            lms_files=address.lms_files,
            may_be_a_groups=address.may_be_a_groups,
            group=group,
            sender=work.student if group else "",
        )


def _with_address_of(latest: Standing, earlier: Standing) -> Standing:
    """Return the earlier standing with the address at which the LMS takes feedback now."""
    now = latest.submission
    work = replace(earlier.submission, lms_prefix=now.lms_prefix, lms_files=now.lms_files)
    return replace(earlier, submission=work)


def _may_be_newer(replaced: Attempt, attempt: Attempt) -> bool:
    """Return True if a file that came by itself may be newer than the download that replaced it."""
    came_by_itself = replaced.submission.source and not replaced.submission.platform
    if replaced.is_removed or not (came_by_itself and attempt.submission.platform):
        return False
    return replaced.digest != attempt.digest and not is_later(attempt, replaced)


def _as_timed(attempt: Attempt) -> Submission:
    """Return the attempt's submission, with what the gradebook and staff say about its time."""
    work, doubts = attempt.submission, attempt.submission.doubts + attempt.lms_doubts
    if not attempt.given_time:
        return replace(work, doubts=doubts) if attempt.lms_doubts else work
    doubts = tuple(each for each in doubts if each.kind != "time")
    return replace(
        work, submitted=attempt.given_time, latest=None, marked_late=False, doubts=doubts
    )
