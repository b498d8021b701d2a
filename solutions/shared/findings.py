"""Mistakes that are named from what the grader finds: an error, a condition, a trait or a term.

They cover the forms that no variant reproduces. The first rule that fits is taken, so those that
point at a cause come before those that only describe a symptom.
"""

from collections.abc import Collection, Mapping

from convgrader.authoring import Mistakes


def both(*findings: str) -> str:
    """All of these start a line. One that is made by `both` is taken as it is."""
    tests = (each if each.startswith(r"\A") else rf"\A(?=(?s:.*)^(?:{each}))" for each in findings)
    return "".join(tests)


_VALUES = "kind values"
_NO_FIT = "broadcast|reshape|aligned|mismatch|dimension|sequence|operand"
_SQUARE = "when (the (image|kernel|output) is not square|rows and columns differ)"
_SQUARE += r"|when\.(not-square|tall|wide) "
_EVEN = "when the kernel has (a side of|an) even length"
_REMAINDER = "when the stride leaves a remainder"
_UNPADDED = r"when the (padding is 0|kernel has a (side of length|length of) 1)"
_UNPADDED += r"|when\.entries-differ padding"
_ALONG_A_PLANE = "(row|column|position)"
_PIXELS = f"(x|dy|cols) {_ALONG_A_PLANE}"
_SHIFTED = rf"terms\.shifted-\w+ {_PIXELS}"
_DEPTH = r"\w+ (image|channel|filter)"

_PLAIN_ERRORS = [
    ("unfinished", r"seen\.unfinished|refused NotImplementedError"),
    ("unassigned-variable", "raised UnboundLocalError"),
    ("undefined-name", "raised NameError"),
    ("numpy-1-code", r"raised .*(was removed .*NumPy 2|attribute '(itemset|ptp|newbyteorder)')"),
    ("float-size", r"raised IndexError: only integers, slices"),
    ("wrong-unpacking", r"raised \w+: (too many values to|not enough values to|cannot) unpack"),
    ("integer-truncation", both("raised .*Cannot cast ufunc", r"when\.integers")),
    ("missing-error", r"seen\.no-error"),
]
_RESULTS = [
    ("wrong-kind-of-value", r"raised (\w*TypeError|AttributeError)|raised .*truth value of an"),
    ("no-return", r"seen\.none"),
    ("extra-results", r"seen\.tuple"),
    ("wrong-result-count", r"seen\.part-count"),
    ("finite-differences", both(r"kind (values|finite)", "when the entries are near 1e12")),
    ("never-set", r"seen\.unset"),
    ("not-finite", r"seen\.(all-nan|nan|infinite)"),
    ("result-not-filled", r"always seen\.zeros"),
    ("argument-returned", r"always seen\.argument"),
    ("axes-mixed-up", r"seen\.(axis-order|reordered)"),
    ("sum-left-undone", r"seen\.adds-up"),
    ("wrong-number-of-axes", r"seen\.only-shape|shape\.(more|fewer)-axes"),
    ("one-image-only", r"along\.\w+-only image"),
    ("one-filter-only", r"along\.\w+-only (filter|output-channel)"),
    ("first-map-only", r"seen\.first-map"),
    ("image-repeated", r"along\.(\w+-for-all|same|summed) image"),
    ("running-total", r"seen\.running|along\.running"),
    ("rows-repeated", r"along\.\w+-for-all (row|column)"),
    ("sign-reversed", r"always seen\.negative|judged .*negative where it should be positive"),
    ("result-clipped", r"seen\.(clipped|absolute)|ending\.(positive|absolute|c|byte)"),
    ("result-rounded", r"ending\.(truncated|rounded|two-decimals)|terms\.truncated"),
    ("border-skipped", both(r"region\.border-blank", r"kind values")),
]
_CONDITIONS = [
    ("remainder-refused", both("refused ", _REMAINDER)),
    ("ceil-not-floor", both(_REMAINDER, r"shape\.(one-over|too-large)")),
    ("remainder-mishandled", _REMAINDER),
    ("assumes-square", _SQUARE),
    ("extra-padding-before", both(_EVEN, _VALUES, r"terms\.shifted-back x (row|column) 1$")),
    ("assumes-odd-kernel", _EVEN),
    (
        "fixed-kernel-size",
        r"when the kernel( is not \dx\d| has a side longer than 3|'s length is not 3)",
    ),
    ("fixed-padding", "when the padding is (not 1|more than 1)"),
    (
        "empty-crop",
        both(r"shape\.empty|raised .*into shape \([\d,]*\b0\b", _UNPADDED),
    ),
    ("fails-without-padding", "when the padding is 0"),
    ("assumes-same-size", "when the padding does not just make up for the kernel"),
    ("assumes-tiling", "when the stride differs from the kernel"),
    ("tie-rule", "when a window holds its maximum twice"),
    ("overwrites-gradient", both("when the windows overlap", r"terms\.fewer")),
    ("dilation-mishandled", "when the dilation is more than 1"),
    ("groups-mishandled", "when there are several groups"),
    ("stride-mishandled", "when the stride is more than 1"),
    ("channels-swapped", "when the numbers of channels and of filters differ"),
    ("negative-values-mishandled", "when a window holds only negative values"),
    ("integer-truncation", both(r"when\.integers", r"seen\.whole")),
    ("integers-mishandled", r"when\.integers"),
]
_TERMS = [
    ("nonzero-padding", both(_VALUES, r"terms\.(far-edge|edge)")),
    ("flipped-kernel", both(_VALUES, rf"terms\.reversed [kwx] {_ALONG_A_PLANE}")),
    ("transposed-kernel", both(_VALUES, r"terms\.swapped [kw] row column")),
    ("bias-repeated", both(_VALUES, r"terms\.counted b \d+$")),
    ("wrong-bias", both(_VALUES, r"terms\.(other-plane|shifted-to|more-along) b ")),
    (
        "wrong-plane",
        both(_VALUES, rf"terms\.(other-plane|stuck|shifted|swapped|reversed)\S* {_DEPTH}"),
    ),
    ("channels-not-summed", both(_VALUES, r"terms\.fewer-along \w+ channel")),
    ("planes-mixed", both(_VALUES, rf"terms\.more-along {_DEPTH}")),
    ("result-scaled", both(_VALUES, r"seen\.scaled|terms\.scaled")),
    ("channels-mishandled", r"when\.several \w+ channel"),
    ("window-shifted", both(_VALUES, _SHIFTED)),
    ("wrong-pixels", both(_VALUES, rf"terms\.(stuck|spaced|swapped|reversed) {_PIXELS}")),
    ("upstream-gradient-unused", both(_VALUES, r"terms\.factor-missing dy")),
    ("extra-factor", both(_VALUES, r"terms\.left-out (dy|x|cols)", r"terms\.products")),
    ("factor-missing", both(_VALUES, r"terms\.factor-missing")),
    ("wrong-weights", both(_VALUES, r"terms\.mispaired|terms\.(stuck|spaced|shifted-\w+) [kw] ")),
    ("entries-not-filled", both(_VALUES, r"region\.(\w+-)?blank")),
    ("padding-mishandled", "when there is padding"),
    ("valid-case-refused", "refused "),
]
_SYMPTOMS = [
    ("output-as-large-as-input", r"always shape\.as-argument x"),
    ("axes-mixed-up", r"shape\.order"),
    ("wrong-output-size", r"shape\.(one|too)-"),
    ("terms-missing", both(_VALUES, r"terms\.fewer")),
    ("terms-extra", both(_VALUES, r"terms\.(more|products|added|constant)")),
    ("index-out-of-range", r"raised IndexError: .*out of (bounds|range)"),
    (
        "shapes-disagree",
        rf"raised (Value|Index|Axis)Error: .*({_NO_FIT})",
    ),
]

_UNLESS = {
    "integer-truncation": ("result-clipped", "result-rounded"),
    "finite-differences": ("result-clipped", "result-rounded"),
    "integers-mishandled": ("result-clipped", "result-rounded", "integer-truncation"),
}

WITH_PADDING = {"output-as-large-as-input": "assumes-same-size"}
"""There the output is often as large as the image, and rightly so."""

IN_A_GRADIENT = {"ceil-not-floor": "remainder-mishandled"}
"""It has no count of windows that could be rounded up."""

BY_VALUE = {
    *("flipped-kernel", "missing-flip", "transposed-kernel", "mean-not-sum", "matrix-product"),
    *("bias-missing", "bias-repeated", "first-channel-only", "last-channel-only"),
    *("last-term-only", "average-pooling", "upstream-gradient-unused"),
}
"""No slip in the loops or the sizes could give these mistakes' numbers."""


def add_findings(
    mistakes: Mistakes,
    *exercises: str,
    instead: Mapping[str, str] = {},
    without: Collection[str] = (),
) -> None:
    """`instead` maps a mistake that makes no sense in these exercises to the one that does."""
    mistakes.by_value |= BY_VALUE
    rules = [(mistake, both(like)) for mistake, like in _PLAIN_ERRORS]
    rules += [(name, both(like, "plainest")) for name, like in [*_RESULTS, *_CONDITIONS, *_TERMS]]
    rules += [(mistake, both(like, "otherwise-unnamed")) for mistake, like in _SYMPTOMS]
    for mistake, like in [rule for rule in rules if rule[0] not in without]:
        unless = _UNLESS.get(mistake, ())
        mistakes.finding(instead.get(mistake, mistake), *exercises, like=like, unless=unless)
