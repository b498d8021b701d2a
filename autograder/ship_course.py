"""Build hook: put the course inside the wheel, but never inside an editable install."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ShipCourse(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        for path in [*root.glob("assignments/**/*"), *root.glob("solutions/**/*")]:
            if path.is_file() and "__pycache__" not in path.parts:
                inside = path.relative_to(root).as_posix()
                build_data["force_include"][str(path)] = f"convgrader/shipped/{inside}"
