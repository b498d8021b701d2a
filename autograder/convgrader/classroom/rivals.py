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
    files, flags = {each.name: each for each in uploads[main].locations}, list(uploads[main].flags)
    own = set(files)
    for upload, work in zip(uploads, works):
        if works[main].attempts and not work.attempts:
            files = {each.name: each for each in upload.locations} | files
    if added := sorted(files.keys() - own):
        flags.append(say("flag.other-upload", listed(added)))
    if main:
        flags.append(say("flag.later-upload"))
    return replace(uploads[main], locations=tuple(files.values()), flags=tuple(flags))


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
    if others := [each.student for each, work in zip(handed_in, works) if work.digest not in last]:
        flag = say("flag.group-chose", counted.student, listed(others))
        return replace(counted, flags=(*counted.flags, flag))
    return counted


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0
