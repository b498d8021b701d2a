"""Recognising the errors about shapes, which NumPy and PyTorch word differently."""

import re

from ..records import Outcome

NO_BROADCAST = r"broadcast|must match the (size of tensor|existing size)"
"""Two arrays that were to be combined entry by entry have shapes that do not fit."""

_IN_PYTORCH = re.compile(
    rf"{NO_BROADCAST}|is invalid for input of size|number of sizes provided"
    r"|shapes cannot be multiplied|size mismatch|inconsistent tensor size|to be equal size"
    r"|[Ss]izes of tensors must match|contracted dimensions need to match|negative dimension"
    r"|dimension size must be non-negative|maximum size for tensor|[Ee]xpected size for first"
    r"|number of subscripts|cannot be converted to Scalar|numel\(\) == 0|non-empty TensorList"
    r"|cannot reshape tensor|number of dimensions|is out of bounds"
)
_BACKWARD_SLICE = "step must be greater than zero"  # which NumPy would have taken


def is_about_shapes(outcome: Outcome) -> bool:
    """Return True for an index outside an array, and for shapes that do not fit each other."""
    if "RuntimeError" in outcome.errors:
        return bool(_IN_PYTORCH.search(outcome.error_text))
    is_of_that_class = not {"IndexError", "ValueError"}.isdisjoint(outcome.errors)
    return is_of_that_class and outcome.error_text != _BACKWARD_SLICE
