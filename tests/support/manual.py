"""Doing what a page of the manual says, block by block.

What a fenced block is for follows from the words after its opening fence, which no reader sees:

    ```sh                         is run, and must succeed
    ```sh not-run                 needs something that the tests lack, such as a live service
    ```sh refused                 is run, and must exit with 2
    ```text output                each line must be in what the last command printed
    ```csv file=marks.csv         is saved under that name
    ```yaml append=course.yaml    is added to the end of that file
    ```diff edit=FILE             its `-` lines are replaced by its `+` lines
    ```markdown part-of=FILE      replaces all from its own first line to its own last line
"""

import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from support.course import ROOT, edit, write_files

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

_BLOCK_OR_HEADING = re.compile(
    r"^(?P<indent> *)```(?P<words>[^\n]*)\n(?P<text>.*?)^(?P=indent)```$|^#+ (?P<heading>[^\n]+)",
    re.M | re.S,
)
_FOLDER_MARK = "working folder: "


@dataclass(frozen=True)
class Block:
    heading: str
    language: str
    options: dict[str, str]
    text: str


def blocks_of(page):
    heading = ""
    for found in _BLOCK_OR_HEADING.finditer(page.read_text("utf-8")):
        if found["heading"]:
            heading = found["heading"]
            continue
        language, *words = found["words"].split() or [""]
        options = dict(word.partition("=")[::2] for word in words)
        yield Block(heading, language, options, textwrap.dedent(found["text"]))


class Reader:
    """Someone at a terminal who follows the manual. `cd` lasts from one block to the next."""

    def __init__(self, folder):
        self.folder, self.printed = folder, ""

    def follow(self, name, *headings):
        """Do the blocks of `docs/<name>`: all of them, or those under these headings."""
        blocks = list(blocks_of(ROOT / "docs" / name))
        assert set(headings) <= {each.heading for each in blocks}
        for block in blocks:
            if not headings or block.heading in headings:
                self._do(block)

    def run(self, commands):
        script = f'{commands}\necho "{_FOLDER_MARK}$PWD"'
        done = subprocess.run(
            ["bash", "-ec", script],
            cwd=self.folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == 0, f"{commands}\n{done.stdout}"
        self.printed, _, folder = done.stdout.rpartition(_FOLDER_MARK)
        self.folder = Path(folder.strip())

    def _do(self, block):
        lines = block.text.splitlines(keepends=True)
        if "refused" in block.options:
            self.run(f"{block.text.strip()} && exit 1 || test $? = 2")
        elif block.language == "sh" and "not-run" not in block.options:
            self.run(block.text)
        elif "output" in block.options:
            for line in lines:
                assert " ".join(line.split()) in " ".join(self.printed.split())
        elif "file" in block.options:
            write_files(self.folder, {block.options["file"]: block.text})
        elif "append" in block.options:
            with (self.folder / block.options["append"]).open("a", encoding="utf-8") as file:
                file.write(block.text)
        elif "edit" in block.options:
            old = "".join(line[1:] for line in lines if line[0] in " -")
            new = "".join(line[1:] for line in lines if line[0] in " +")
            edit(self.folder / block.options["edit"], old, new)
        elif "part-of" in block.options:
            path = self.folder / block.options["part-of"]
            old = re.search(f"(?s){re.escape(lines[0])}.*?{re.escape(lines[-1])}", path.read_text())
            edit(path, old[0], block.text)
