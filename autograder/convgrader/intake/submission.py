"""Where one student's work is. Nothing here has been opened yet."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Location:
    """A file, folder or zip on disk, or one member of a class's download zip."""

    path: Path
    name: str = ""  # a file's path as the student gave it; by default, its name on disk
    member: str | None = None
    is_collected: bool = False  # a folder of nbgrader's, in which links are dropped


@dataclass(frozen=True)
class Submission:
    student: str
    locations: tuple[Location, ...]
    name: str = ""
    submitted: datetime | None = None  # naive where the source gives no time zone
    marked_late: bool = False  # Canvas gives no time, only this
    platform: str = ""  # the name of the LMS that it was downloaded from
    lms_prefix: str = ""  # how that names this student's folder
    lms_files: tuple[str, ...] = ()  # or, if it has no folders, each file
    may_be_a_groups: bool = False  # the LMS gives a group a name and an id, as if it were a student
    group: str = ""  # whose work it is, once each member has been given it
    sender: str = ""  # the id under which that work was handed in
    earlier_uploads: tuple["Submission", ...] = ()  # the latest first
    commit: str = ""
    problem: str = ""  # why its repository could not be fetched
    flags: tuple[str, ...] = ()  # passed on to the instructor
