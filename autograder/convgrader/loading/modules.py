"""One document as the main module, with the student's other files that it can import."""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import PurePosixPath

from ..reading.documents import Cell, Document
from ..reading.statements import Statement
from ..wording import printable
from .dependencies import Dependencies, LinkCounter

MAIN = "__main__"
_MOST_HELPERS = 50
_LIBRARIES = sys.stdlib_module_names | {"numpy"}
_DEEPEST_IMPORT = 8


def written_files(document: Document) -> dict[str, str]:
    """Return the text of each file that the document's `%%writefile` cells write."""
    files: dict[str, str] = {}
    for cell in document.cells:
        header, _, content = cell.text.lstrip().partition("\n")
        magic, *words = header[:500].split() or [""]
        if cell.is_code and magic in ("%%writefile", "%%file") and words:
            name = str(PurePosixPath(words[-1].strip("'\"")))
            before = files.get(name, "") if words[0] in ("-a", "--append") else ""
            files[name] = before + content + "\n"
    return files


class Modules:
    def __init__(
        self,
        document: Document,
        others: Sequence[Document],
        read: Callable[[Sequence[Cell]], list[Statement]],
        exercises: Collection[str],
        handout: Sequence[Statement],
        links: LinkCounter,
        given: Sequence[Statement] = (),
    ) -> None:
        self.document, self._others, self._read = document, others, read
        self._exercises, self._links = exercises, links
        self.documents = {MAIN: document}  # of the modules that have been read, by import name
        self.texts = {cell.place: cell.text for cell in document.cells if cell.is_code}
        self.helper_cells: dict[str, list[Cell]] = {}  # by file, for all but the main module
        self._loaded: dict[str, Dependencies] = {}
        texts = {each.text for each in handout}
        # The handout's imports and given code come first, in case a cell was deleted or moved.
        self._imports = [each for each in handout if each.outline.kind == "import"] + [*given]
        self.main = self._loaded[MAIN] = Dependencies(
            [*self._imports, *read(document.cells)],
            exercises,
            lambda statement: statement.text in texts,
            partial(self._helper, MAIN),
            links,
        )

    def __getitem__(self, name: str) -> Dependencies:
        return self._loaded[name]

    def imported_by(self, importer: str, imports: Iterable[str]) -> list[str]:
        """Return the student's own modules among `imports`, and the packages that hold them."""
        paths = [self._absolute(importer, n).split(".", _DEEPEST_IMPORT) for n in sorted(imports)]
        names = [".".join(path[:count]) for path in paths for count in range(1, len(path) + 1)]
        return [name for name in names if name != MAIN and self._helper(MAIN, name)]

    def in_import_order(self, names: Collection[str]) -> list[str]:
        if len(names) == 1:
            return list(names)
        order: list[str] = []
        entered = set()

        def enter(name: str) -> None:
            entered.add(name)
            imports = {m for each in self[name].statements for m in each.outline.modules}
            for other in self.imported_by(name, imports):
                if other in names and other not in entered:
                    enter(other)
            order.append(name)

        enter(MAIN)
        return order

    def _absolute(self, importer: str, name: str) -> str:
        if not (dots := len(name) - len(name.lstrip("."))):
            return name
        path = importer.split(".")
        if self.documents[importer].name.endswith("__init__.py"):
            path.append("")  # one dot is the package itself
        return ".".join(filter(None, [*path[:-dots], name[dots:]]))

    def _helper(self, importer: str, name: str) -> Dependencies | None:
        """Return the student's module of that name, or None for a library or one being read."""
        name = self._absolute(importer, name)
        is_new = name not in self.documents and len(self.documents) <= _MOST_HELPERS
        if is_new and (document := self._importable.get(name)):
            self.documents[name] = document
            file = printable(document.name)
            prefix = f"{file}, " if document.is_notebook else ""
            cells = [replace(c, place=prefix + c.place if prefix else file) for c in document.cells]
            self.texts |= {cell.place: cell.text for cell in cells}
            self.helper_cells[file] = cells
            own = [each for each in self._read(cells) if not each.outline.is_under_main]
            self._loaded[name] = Dependencies(
                [*self._imports, *own],  # with `%run`, it may rely on the notebook's
                self._exercises,
                self._imports.__contains__,
                partial(self._helper, name),
                self._links,
            )
        return self._loaded.get(name)

    @cached_property
    def _importable(self) -> dict[str, Document]:
        """Any folder may have been put on `sys.path`; the nearest file has the first claim."""
        home = PurePosixPath(self.document.name).parent
        written = [
            Document(str(home / name), False, [Cell(name, "\n" + text)])
            for name, text in written_files(self.document).items()
            if name.endswith(".py")
        ]
        found: dict[str, Document] = {}
        for other in sorted(
            [*written, *(each for each in self._others if each is not self.document)],
            key=lambda d: (d.is_notebook, not d.name.startswith(f"{home}/"), d.name.count("/")),
        ):
            steps = re.sub(r"(/__init__)?\.(py|ipynb)$", "", other.name, flags=re.I).split("/")
            is_beside = PurePosixPath(other.name).parent == home
            for start in range(max(len(steps) - 4, 0), len(steps)):
                if is_beside or steps[start] not in _LIBRARIES:
                    found.setdefault(".".join(steps[start:]), other)
        return found
