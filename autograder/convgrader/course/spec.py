"""The YAML files of a course, validated."""

import difflib
import math
import re
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from convgrader.course.torch_words import in_words_of
from convgrader.errors import UsageError
from convgrader.marks import ADJUSTMENT, QUESTION, QUIZ, SUBMISSION
from convgrader.records import Advice, Arrays
from convgrader.wording import say

CourseId = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
Name = Annotated[str, Field(pattern=r"^[^\W_][\w-]*$")]
Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
DottedName = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*(\.\w+)*$")]
FileName = Annotated[str, Field(pattern=r"^\w[^/\\]*$")]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Points = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Share = Annotated[float, Field(ge=0, le=0.9)]
Loaded = TypeVar("Loaded")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def _in_lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _as_a_library(value: object) -> object:
    name = _in_lower_case(value)
    return "torch" if name == "pytorch" else name


def _as_a_number(value: object) -> object:
    return value.removesuffix("%").strip().replace(",", ".") if isinstance(value, str) else value


AttemptRule = Annotated[Literal["latest", "best"], BeforeValidator(_in_lower_case)]
ArrayLibrary = Annotated[Arrays, BeforeValidator(_as_a_library)]
Package = Annotated[DottedName, AfterValidator(lambda name: name.partition(".")[0])]


class AssignmentSettings(_Strict):
    """An assignment's place in the term. None of it changes what code earns."""

    due: str | None = None
    late_penalty: str | None = None
    weight: Annotated[Points, BeforeValidator(_as_a_number)] = 1
    column: str | None = None  # in the LMS's gradebook
    attempts: AttemptRule | None = None
    excused: list[str] = []  # the students in whose total it does not count


class CourseSpec(_Strict):
    id: CourseId | None = None
    language: str = "en"  # of all that students read
    arrays: ArrayLibrary = "numpy"  # for each assignment that does not say
    late_penalty: str | None = None  # for each assignment that has a due date and no penalty
    attempts: AttemptRule = "latest"
    assignments: dict[str, AssignmentSettings | None] | None = None

    def settings_for(self, assignment_id: str) -> AssignmentSettings:
        own = (self.assignments or {}).get(assignment_id) or AssignmentSettings()
        return own.model_copy(update={"attempts": own.attempts or self.attempts})


class AdviceSpec(_Strict):
    title: str = ""
    explanation: str = ""
    hint: str = ""
    torch_hint: str = ""
    instruction: str = ""
    by_hand: str = ""


class MistakeSpec(_Strict):
    title: str = Field(min_length=1)
    explanation: str = Field(min_length=1)
    hint: str = Field(min_length=1)
    torch_hint: str = ""  # in its place, where answers work with tensors
    instruction: str = ""
    by_hand: str = ""  # one sentence, for practice and the quiz's key
    within: dict[str, AdviceSpec] = {}  # for exercises, separated by spaces: what differs there

    def advice(self, mistake: str, exercise: str, arrays: Arrays) -> Advice:
        texts = self._texts(exercise)
        del texts["by_hand"]
        torch_hint = texts.pop("torch_hint")
        texts = {key: in_words_of(arrays, text) for key, text in texts.items()}
        if arrays == "torch" and torch_hint:
            texts["hint"] = torch_hint
        return Advice(mistake, **texts)

    def sentence_by_hand(self, exercise: str) -> str:
        texts = self._texts(exercise)
        return texts["by_hand"] or f"{texts['title']}."

    def _texts(self, exercise: str) -> dict[str, str]:
        texts = self.model_dump(exclude={"within"})
        for names, own in self.within.items():
            if exercise in names.replace(",", " ").split():
                texts["torch_hint"] = "" if own.hint else texts["torch_hint"]
                texts |= own.model_dump(exclude_defaults=True)
        return texts


class Limits(_Strict):
    cpu_seconds: Positive = 10  # for each exercise; one call may take a fifth of it
    wall_seconds: Positive = 30
    memory_mb: Positive = 256
    output_kb: Positive = 2
    result_mb: Positive = 8
    scratch_mb: Positive = 16
    submission_mb: Positive = 50


class CriterionSpec(_Strict):
    points: Points  # with none, it only gives feedback
    title: str
    all_parts: bool = False  # one wrong part loses all its points


class ExerciseSpec(_Strict):
    criteria: dict[Name, CriterionSpec] = Field(min_length=1)
    total_points: Positive | None = None  # to which its criteria are scaled
    parts: dict[Identifier, Positive] = {}
    may_call: list[Identifier] = []
    no_share_for: list[str] = []  # mistakes, or forms of them, that skip the exercise's point

    @property
    def points(self) -> float:
        return round(sum(criterion.points for criterion in self.criteria.values()), 6)


class QuizSpec(_Strict):
    by_hand: Annotated[list[Identifier], Field(max_length=3)] = []  # what every page asks about
    own_code: Identifier | None = None  # the exercise whose code is tried first


class AssignmentSpec(_Strict):
    title: str
    arrays: ArrayLibrary | None = None
    total_points: Positive
    question_points: Points = 0
    quiz_points: Points = 0
    quiz: QuizSpec = QuizSpec()
    charge_once: bool = True
    slip_shares: list[Share] = []  # of an exercise, kept with one slip, with two, and so on
    named_share: Share = 0  # kept by any other real attempt whose mistake has a name
    forbidden: list[DottedName] = []
    packages: list[Package] = []  # that answers may import, beyond NumPy and the like
    files: list[FileName] = []  # beside the handout, to be released with it
    limits: Limits = Limits()
    exercises: dict[Identifier, ExerciseSpec] = Field(min_length=1)

    def builds_on(self, name: str) -> list[str]:
        return [each for each in self.exercises[name].may_call if each in self.exercises]

    def reweighted(self) -> Self:
        """With each criterion's points scaled to its exercise's total, and those to the whole."""
        weights = [each.total_points or each.points for each in self.exercises.values()]
        exercises = {}
        for (name, each), total in zip(
            self.exercises.items(), _scaled(weights, self.total_points, 2)
        ):
            shares = _scaled([criterion.points for criterion in each.criteria.values()], total, 4)
            criteria = {
                key: criterion.model_copy(update={"points": share})
                for (key, criterion), share in zip(each.criteria.items(), shares)
            }
            exercises[name] = each.model_copy(update={"criteria": criteria})
        return self.model_copy(update={"exercises": exercises})

    def worded_for(self, arrays: Arrays) -> Self:
        """With each criterion's title in the words of that library."""
        exercises = {}
        for name, each in self.exercises.items():
            criteria = {
                key: criterion.model_copy(update={"title": in_words_of(arrays, criterion.title)})
                for key, criterion in each.criteria.items()
            }
            exercises[name] = each.model_copy(update={"criteria": criteria})
        return self.model_copy(update={"exercises": exercises})

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for name in [name for name, each in self.exercises.items() if not each.points]:
            raise ValueError(say("yaml.no-points", name))
        for name in self.exercises.keys() & {QUESTION, QUIZ, ADJUSTMENT, SUBMISSION}:
            raise ValueError(say("yaml.reserved", name))
        if self.slip_shares != sorted(self.slip_shares, reverse=True):
            raise ValueError(say("yaml.shares"))
        return self


def _scaled(weights: Sequence[float], total: float, digits: int) -> list[float]:
    """They add up to `total` exactly."""
    if math.isclose(whole := sum(weights), total):
        return list(weights)
    digits = digits if min(filter(None, weights)) * total / whole >= 0.05 else 4
    ends = [round(total * each / whole, digits) for each in accumulate(weights, initial=0)]
    return [round(end - start, digits) for start, end in pairwise(ends)]


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        # YAML lets the second of two equal keys win silently, which would drop a criterion.
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, say("yaml.twice", key.value), key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _whole_number(loader: _Loader, node: Any) -> int | str:
    """Return a number with a zero in front as text. YAML would read the id 0010 as 8."""
    text: str = node.value
    return text if re.fullmatch(r"0\d+", text) else loader.construct_yaml_int(node)


# A date stays as it was typed. YAML would drop its zone, or make midnight of a date alone.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
_Loader.add_constructor("tag:yaml.org,2002:int", _whole_number)


def load_yaml(path: Path, shape: type[Loaded]) -> Loaded:
    """Read `path` as `shape`, or raise a one-line UsageError with the file and the key."""
    try:
        return TypeAdapter(shape).validate_python(yaml.load(path.read_bytes(), _Loader) or {})
    except OSError as error:
        raise UsageError("about", path, error.strerror) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError("yaml.invalid", path, line, error.problem) from None
    except yaml.YAMLError:
        raise UsageError("not-text", path) from None
    except ValidationError as error:
        raise UsageError("about", path, _first_problem(error)) from None


def _first_problem(error: ValidationError) -> str:
    # A misspelt key is also a missing one; the spelling is the cause.
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = ".".join(str(step) for step in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        message = _about_unknown_key(str(problem["loc"][-1]))
    elif problem["type"] in ("model_type", "dict_type"):
        message = say("yaml.no-mapping")
    return f"{key}: {message}" if key else message


def _about_unknown_key(key: str) -> str:
    known = [name for model in _Strict.__subclasses__() for name in model.model_fields]
    if key in known:
        return say("yaml.misplaced")
    close = difflib.get_close_matches(key.lower(), known, 1)
    return say("yaml.misspelt", close[0]) if close else say("yaml.unknown")
