"""Known mistakes. Their wording is in solutions/mistakes.yaml."""

from convgrader.authoring import Mistakes

mistakes = Mistakes()


@mistakes.variant("last-window-missing", "moving_sum")
def stops_early(right, x, width):
    return right(x, width)[:-1]
