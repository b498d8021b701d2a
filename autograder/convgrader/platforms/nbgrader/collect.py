"""`nbgrader collect`."""

import shutil
import tempfile
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect


class CollectWithoutLinks(ExchangeCollect):  # type: ignore[misc]
    """Stock `collect` follows a student's links with the instructor's rights."""

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        def dropped(folder: str, names: list[str]) -> list[str]:
            paths = [Path(folder, name) for name in names]
            found = [p for p in paths if p.is_symlink() or not (p.is_file() or p.is_dir())]
            for path in found:
                self.log.warning("Dropped, since it is a link or a device: %r", str(path))
            return [path.name for path in found]

        with tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
            plain = Path(folder, "submission")
            if Path(src).is_symlink():
                self.log.warning("Dropped, since it is a link: %r", src)
                plain.mkdir()
            else:
                shutil.copytree(src, plain, ignore=dropped)
            super().do_copy(str(plain), dest, log)
