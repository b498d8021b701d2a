"""An assignment's public rules, as the grader and the self-check take them."""

from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import worksheet
from convgrader.kit.rules import Rules


def rules_of(assignment: Assignment) -> Rules:
    spec = assignment.spec
    return Rules(
        course=assignment.course.id,
        assignment=assignment.id,
        exercises=list(spec.exercises),
        may_call={
            name: [
                each for each in exercise.may_call if spec.charge_once and each in spec.exercises
            ]
            for name, exercise in spec.exercises.items()
        },
        forbidden=spec.forbidden,
        packages=spec.packages,
        handout_modules=[path.stem for path in assignment.public_modules],
        handout_cells=[c.source for c in worksheet(assignment) if c.is_code and c.kind != "answer"],
        **spec.limits.model_dump(),
    )
