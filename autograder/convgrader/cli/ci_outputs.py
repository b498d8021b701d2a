"""The files and annotations that `grade` writes for CI."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.output import OutputFolder
from convgrader.classroom.run import ClassRun
from convgrader.errors import UsageError
from convgrader.files import write_atomically
from convgrader.reports import github, gradescope, junit


@dataclass(frozen=True)
class CiOutputs:
    junit: Path | None = None
    summary: Path | None = None
    annotations: bool = False
    gradescope: Path | None = None

    def require_free(self, inputs: Sequence[Path], output: OutputFolder) -> None:
        """Raise UsageError if one of these files would spoil any other."""
        taken: dict[Path, str] = {}
        for option, given, is_ours in [
            ("--junit", self.junit, junit.is_ours),
            ("--gradescope", self.gradescope, gradescope.is_ours),
            ("--summary", self.summary, None),
        ]:
            if given is None:
                continue
            path = given.resolve()
            if path.is_dir():
                problem = "is a folder"
            elif any(parent.is_file() for parent in path.parents):
                problem = "has a file where a folder should be"
            elif any(path.is_relative_to(each) for each in inputs):
                problem = "is among this run's inputs or feedback"
            elif not is_ours and path.exists() and path.suffix.lower() not in ("", ".md", ".txt"):
                problem = "exists, and is no Markdown file to append to"
            elif output.owns(path) or path in taken:
                problem = f"is written by {taken.get(path, '--out')}"
            elif is_ours and path.is_file() and (old := path.read_bytes()) and not is_ours(old):
                problem = "exists, and is no earlier output of this option"
            else:
                taken[path] = option
                continue
            raise UsageError(f"{option}: {given} {problem}; name another file")

    def write(self, run: ClassRun) -> None:
        for path in filter(None, [self.junit, self.summary, self.gradescope]):
            path.parent.mkdir(parents=True, exist_ok=True)
        if self.junit:
            write_atomically(self.junit, junit.junit_xml(run.results(), len(run.rows)))
        if self.gradescope:
            write_atomically(self.gradescope, gradescope.results_json(next(run.results())))
        if self.summary:
            with self.summary.open("ab") as file:
                file.write(github.job_summary(run.rows, run.results(), file.tell()).encode())
        if self.annotations:
            for line in github.annotations(run.graded()):
                print(line)
