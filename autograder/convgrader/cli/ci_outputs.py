"""The files and annotations that `grade` writes for CI."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from convgrader.classroom.run import ClassRun
from convgrader.files import write_atomically
from convgrader.reports import github, gradescope, junit


@dataclass(frozen=True)
class CiOutputs:
    junit: Path | None = None
    summary: Path | None = None
    annotations: bool = False
    gradescope: Path | None = None

    def write(self, run: ClassRun) -> None:
        results = partial(run.output.results, run.rows)
        for path in filter(None, [self.junit, self.summary, self.gradescope]):
            path.parent.mkdir(parents=True, exist_ok=True)
        if self.junit:
            write_atomically(self.junit, junit.junit_xml(results(), len(run.rows)))
        if self.gradescope:
            write_atomically(self.gradescope, gradescope.results_json(next(results())))
        if self.summary:
            with self.summary.open("ab") as file:
                file.write(github.job_summary(run.rows, results(), file.tell()).encode())
        if self.annotations:
            for line in github.annotations(zip(run.submissions, results())):
                print(line)
