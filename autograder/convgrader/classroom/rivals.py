"""Which work counts, where a student or a group has handed in several times."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from convgrader.grading.work import Work
from convgrader.intake.submission import Submission
from convgrader.wording import listed, say

Read = Callable[[Submission], Work]


def _serious(works: Sequence[Work]) -> list[int]:
    """A report, a helper or a handout that is hardly begun does not replace the answers."""
    sizes = [(each.attempts, bool(each.readable.documents)) for each in works]
    most, has_code = max(sizes)
    return [
        i for i, (size, is_code) in enumerate(sizes) if 2 * size >= most and is_code == has_code
    ]


def with_all_uploads(submission: Submission, read: Read) -> Submission:
    """The last upload with answers, and any file that came apart from those."""
    if not submission.earlier_uploads:
        return submission
    uploads = [replace(submission, earlier_uploads=()), *submission.earlier_uploads]
    works = list(map(read, uploads))
    main = _serious(works)[0]
    counted = _with_loose_files(uploads[main], uploads, works)
    return replace(counted, flags=counted.flags + (say("flag.later-upload"),) * bool(main))


def _with_loose_files(
    main: Submission, handed_in: Sequence[Submission], works: Sequence[Work]
) -> Submission:
    """Those of the uploads that hold no answers, such as a helper or a written answer."""
    files = own = {each.name or each.path.name: each for each in main.locations}
    for upload, work in zip(handed_in, works) if works[handed_in.index(main)].attempts else ():
        if not work.attempts:
            files = {each.name or each.path.name: each for each in upload.locations} | files
    if not (added := sorted(files.keys() - own.keys())):
        return main
    flag = say("flag.other-upload", listed(added))
    return replace(main, locations=tuple(files.values()), flags=(*main.flags, flag))


def groups_work(handed_in: Sequence[Submission], read: Read) -> Submission | None:
    """The latest with answers, as it was first handed in. None if there is no telling."""
    if len(handed_in) == 1:
        return handed_in[0]
    works = list(map(read, handed_in))
    rivals = [(handed_in[i], works[i].digest) for i in _serious(works)]
    times = [_seconds(each.submitted) for each, _ in rivals]
    last = {digest for (_, digest), time in zip(rivals, times) if time == max(times) or 0 in times}
    if len(last) > 1:
        return None
    same = [each for each, digest in rivals if digest in last]
    counted = min(same, key=lambda each: (each.marked_late, _seconds(each.submitted)))
    counted, pairs = _with_loose_files(counted, handed_in, works), zip(handed_in, works)
    if others := [
        each.student for each, work in pairs if work.attempts and work.digest not in last
    ]:
        flag = say("flag.group-chose", counted.student, listed(others))
        return replace(counted, flags=(*counted.flags, flag))
    return counted


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0
