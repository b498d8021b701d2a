"""Filling in the HTML templates. Whatever is put into one is escaped."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from convgrader.files import short_digest


def templates_of(package: str) -> Environment:
    """Return an environment for the files in the package's `templates` folder."""
    return Environment(
        loader=PackageLoader(package),
        auto_reload=False,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def digest_of_templates(package: str) -> str:
    """Return a digest of the files in the package's `templates` folder."""
    found = [each for each in (files(package) / "templates").iterdir() if each.is_file()]
    return short_digest(sorted((each.name, each.read_bytes()) for each in found), 32)


def filled_in(environment: Environment, template: str, /, **values: Any) -> str:
    """Return the page that a template gives for these values."""
    page = environment.get_template(template).render(values)
    # A file name or an id that is not valid UTF-8 would make the whole page unwritable.
    return page.encode(errors="replace").decode()
