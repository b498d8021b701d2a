"""Makes nbgrader's commands, run in this folder, grade through convgrader's sandbox."""

from convgrader.platforms.nbgrader.config import configure

c = get_config()  # noqa: F821
configure(c, __file__)

# Your own settings go below, such as c.Exchange.root = "/srv/nbgrader/exchange".
