"""One assignment, loaded, with its public and its hidden files checked against each other."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from convgrader.authoring import Behaviour, Exercise, Mistakes, Shapes, Vectorised
from convgrader.course.descriptions import check_descriptions
from convgrader.course.hand_checks import sources_of
from convgrader.course.hand_problems import ProblemSource
from convgrader.course.handout import Skeleton, read_handout, titled
from convgrader.course.layout import Course, import_course_file
from convgrader.course.naming_rules import check_naming_rules
from convgrader.course.spec import AssignmentSpec, MistakeSpec, Name, load_yaml
from convgrader.course.subjects import CACHE, Subject, check_signatures, stub_of, subject_of
from convgrader.course.task import Task
from convgrader.course.version import CONDITIONS, files_behind, hash_of
from convgrader.errors import UsageError
from convgrader.marks import QUESTION, QUIZ
from convgrader.records import ARGUMENTS_UNCHANGED, SCENARIOS, TORCH, Arrays, Criterion
from convgrader.running.child.packages import absent_packages
from convgrader.running.wire import encode


class Assignment:
    def __init__(self, course: Course, assignment_id: str, arrays: Arrays | None = None) -> None:
        """`arrays` overrides what the course says, for grading solutions written in NumPy."""
        course.require_whole()
        known = course.assignment_ids()
        if assignment_id not in known:
            raise UsageError("unknown-assignment", assignment_id, course.root, ", ".join(known))
        self.course, self.id = course, assignment_id
        self.public = course.root / "assignments" / assignment_id
        self.hidden = course.root / "solutions" / assignment_id
        self.edition = hash_of(course.root, self.files())
        self.spec_file = self.public / "assignment.yaml"
        self.spec = load_yaml(self.spec_file, AssignmentSpec).reweighted()
        self.arrays: Arrays = arrays or self.spec.arrays or course.spec.arrays
        self.spec = self.spec.worded_for(self.arrays)
        for path in self.public_data:
            if not path.is_file():
                raise UsageError("missing-data", self.spec_file, path)
        self._exercises = self._load_exercises()
        cells = read_handout(
            self.public / "handout.md",
            self.spec.exercises,
            self._stub,
            self._exercises,
            self.arrays,
        )
        self.handout = titled(cells, self.spec.title)
        self.scenarios_file = self.public / SCENARIOS
        self._mistakes, self._advice = self._load_mistakes()
        self._conditions = self._load_conditions()
        self.tasks = {name: self._task(name) for name in self.spec.exercises}

    def __reduce__(self) -> tuple[Any, ...]:
        return Assignment, (self.course, self.id, self.arrays)

    @property
    def packages(self) -> list[str]:
        """What answers may import, beyond what always works."""
        own = [TORCH] if self.arrays == "torch" else []
        return list(dict.fromkeys([*own, *self.spec.packages]))

    @property
    def forbidden(self) -> list[str]:
        """With tensors, the ready-made layers are among them, unless `packages` allows PyTorch."""
        names = list(self.spec.forbidden)
        if self.arrays == "torch" and TORCH not in (*names, *self.spec.packages):
            names.append(TORCH)
        whole = tuple(f"{name}." for name in absent_packages(names, self.packages))
        return [name for name in names if not name.startswith(whole)]

    @property
    def samples(self) -> Path:
        """The folder of the sample solutions that work with its arrays."""
        return self.hidden / "samples" / (TORCH if self.arrays == "torch" else "")

    @property
    def question(self) -> str:
        return "\n\n".join(cell.source for cell in self.handout if cell.role == "question")

    @property
    def question_points(self) -> float:
        return self.spec.question_points if self.question else 0

    @property
    def max_score(self) -> float:
        return self.spec.total_points + self.question_points + self.spec.quiz_points

    def points_of(self, item: str) -> float:
        """Return what an exercise, the question or the quiz is worth, and 0 for any other item."""
        if item in self.spec.exercises:
            return self.spec.exercises[item].points
        return {QUESTION: self.question_points, QUIZ: self.spec.quiz_points}.get(item, 0)

    @property
    def marking_guide(self) -> Path:
        """With the model answer. A course need not have one."""
        return self.hidden / "question.md"

    @property
    def marking_guide_text(self) -> str:
        path = self.marking_guide
        return path.read_text("utf-8-sig", "replace") if path.is_file() else ""

    @property
    def practised(self) -> list[str]:
        """The exercises that have problems to work out by hand."""
        return [name for name, task in self.tasks.items() if task.exercise.by_hand]

    @cached_property
    def by_hand(self) -> dict[str, list[ProblemSource]]:
        """The sources of those problems. Grading needs none, so a slip in one does not stop it."""
        quiz = self.spec.quiz
        for name in filter(None, [*quiz.by_hand, quiz.own_code]):
            _require(name, self._exercises, "unknown-exercise", f"{self.spec_file}: quiz", name)
        for name in set(quiz.by_hand) & self.tasks.keys():
            _require(name, self.practised, "hand.none-for-quiz", self.spec_file, name)
        return {
            name: sources_of(self.tasks[name], self._skeleton(name), self._advice)
            for name in self.practised
        }

    @cached_property
    def public_modules(self) -> list[Path]:
        """What goes into the self-check: only what is imported, never a stray file."""
        paths = [*(self.public.parent / "shared").glob("*.py"), *self.public.glob("*.py")]
        offered, wanted = {path.stem: path for path in paths}, []
        pending = ["import behaviour", *(cell.source for cell in self.handout if cell.is_code)]
        while pending:
            imports = " ".join(re.findall(r"^\s*(?:import|from) (.*)", pending.pop(), re.MULTILINE))
            for name in set(re.findall(r"\w+", imports)) & offered.keys():
                wanted.append(offered.pop(name))
                pending.append(wanted[-1].read_text("utf-8-sig"))
        return sorted(wanted)

    @property
    def public_data(self) -> list[Path]:
        return [self.public / name for name in self.spec.files]

    def files(self) -> list[Path]:
        """Return all that a grade or its feedback depends on."""
        return files_behind(self.course.root, self.id)

    @cached_property
    def version(self) -> str:
        """Changes whenever a grade or its feedback may, and not for another assignment's sake."""
        wording = self.hidden.parent / "mistakes.yaml"
        files = [path for path in self.files() if path != wording]
        advice = [task.advice[each] for task in self.tasks.values() for each in task.mistake_ids]
        settings = [self.course.id, sorted(map(astuple, advice))]
        if self.arrays != "numpy":  # which course.yaml may say, and that is not among the files
            settings.append(self.arrays)
        return hash_of(self.course.root, files, *settings)

    def _load_exercises(self) -> dict[str, Any]:
        """Return the `EXERCISES` of `cases.py` and of `reference.py`.

        The latter may hold cases too, so that one more exercise is an edit in two files.
        """
        beside = getattr(self._import(self.hidden / "reference.py"), "EXERCISES", {})
        if beside and not (self.hidden / "cases.py").exists():
            return dict(beside)
        return {**self._attribute(self.hidden / "cases.py", "EXERCISES", dict), **beside}

    def _stub(self, name: str) -> str | None:
        return stub_of(name, self._function(self.hidden / "reference.py", name))

    def _import(self, path: Path) -> ModuleType:
        return import_course_file(self.course.root, path, self.edition)

    def _attribute(self, path: Path, name: str, kind: type) -> Any:
        value = getattr(self._import(path), name, None)
        if not isinstance(value, kind):
            raise UsageError("must-define", path, name, kind.__name__)
        return value

    def _load_mistakes(self) -> tuple[Mistakes, dict[str, MistakeSpec]]:
        path, wording = self.hidden / "mistakes.py", self.hidden.parent / "mistakes.yaml"
        mistakes = self._attribute(path, "mistakes", Mistakes) if path.exists() else Mistakes()
        for name in [*mistakes.wrappers, *mistakes.models, *mistakes.patterns, *mistakes.rules]:
            _require(name, self._exercises, "unknown-exercise", path, name)
        texts = load_yaml(wording, dict[Name, MistakeSpec]) if wording.exists() else {}
        return mistakes, texts

    def _load_conditions(self) -> dict[str, str]:
        path = self.hidden.parent / CONDITIONS
        return load_yaml(path, dict[Name, str]) if path.exists() else {}

    def _task(self, name: str) -> Task:
        spec, cases = self.spec.exercises[name], self.hidden / "cases.py"
        where = f"{self.spec_file}: exercises.{name}"
        exercise = self._exercises.get(name)
        if not isinstance(exercise, Exercise):
            raise UsageError("no-exercise", cases, name)
        earlier = list(self.spec.exercises)[: list(self.spec.exercises).index(name)]
        for callee in spec.may_call:
            # An exercise that was dropped from the assignment is simply never answered.
            if callee in self.spec.exercises or callee not in self._exercises:
                _require(callee, earlier, "callee-not-earlier", where, callee)
            has_cache = callee in self.spec.exercises and CACHE in self.spec.exercises[callee].parts
            if has_cache or bool(getattr(self._exercises.get(callee), "scenario", None)):
                raise UsageError("scenario.callee", where, callee)
        criteria = []
        for key, criterion in spec.criteria.items():
            kind, judge = exercise.criteria.get(key), None
            if kind is None and key != ARGUMENTS_UNCHANGED:
                raise UsageError("no-cases", where, key, cases)
            if isinstance(kind, Shapes | Vectorised) and exercise.make is None:
                raise UsageError("no-make", cases, name)
            if isinstance(kind, Behaviour):
                judge = self._function(self.public / "behaviour.py", kind.judge)
            rules = judge, criterion.all_parts, isinstance(kind, Vectorised)
            criteria.append(Criterion(key, criterion.title, criterion.points, *rules))
        subject = self._subject(name, exercise)
        task = Task(name, spec, criteria, exercise, subject, self._mistakes, self.hidden)
        for mistake in task.mistake_ids:
            wording = self.hidden.parent / "mistakes.yaml"
            _require(mistake, self._advice, "no-wording", wording, mistake, name)
        task.advice = {
            key: each.advice(key, name, self.arrays) for key, each in self._advice.items()
        }
        task.shares, task.named_share = self.spec.slip_shares, self.spec.named_share
        task.conditions = self._conditions
        for label in spec.no_share_for:
            if not task.oracle.variants_of([label]) and label not in task.mistake_ids:
                raise UsageError("unknown-variant", where, label)
        # A generator or a reference that raises is reported before anyone is graded.
        sent = sum(len(json.dumps(encode(case.expected.value))) for case in task.sample_suite.cases)
        if sent > self.spec.limits.result_mb * 2**20:
            raise UsageError("results-too-large", cases, name, sent / 2**20, self.spec_file)
        check_descriptions(task)
        check_naming_rules(task, self.hidden / "mistakes.py", self.public / "behaviour.py")
        return task

    def _skeleton(self, name: str) -> Skeleton:
        return next(c.skeleton for c in self.handout if c.skeleton and c.skeleton.name == name)

    def _subject(self, name: str, exercise: Exercise) -> Subject:
        file, assigned = self.hidden / "reference.py", self.spec.exercises
        handout = self.public / "handout.md"
        check_signatures(self._skeleton(name), self._function(file, name), file, handout)
        if exercise.scenario:
            self._import(self.scenarios_file)  # which names the line of any slip in it
        references = vars(self._import(file))
        return subject_of(name, exercise, assigned[name], references, assigned, self.scenarios_file)

    def _function(self, path: Path, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] | None = getattr(self._import(path), name, None)
        if not callable(function):
            raise UsageError("not-defined", path, name)
        return function


def _require(name: str, known: Collection[str], key: str, *values: object) -> None:
    if name not in known:
        raise UsageError(key, *values)
