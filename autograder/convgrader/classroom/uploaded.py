"""The record of what was uploaded, by which a grade that staff typed into the LMS is known."""

from dataclasses import dataclass, field

UPLOADED = "uploaded"
"""The setting that has one of these for each gradebook's column."""

Entered = dict[str, list[float]]
"""By a student's id in the gradebook, the grades that we have written there, in order."""


@dataclass
class Uploaded:
    entered: Entered = field(default_factory=dict)
    export: str = ""  # a digest of the export that was last filled
