"""The pictures that a student pasted into a notebook's text cells."""

import base64
import binascii
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from convgrader.intake.work import WorkFile

# Jupyter attaches a picture to its cell, and Colab writes it into the text. A notebook's outputs
# have been dropped by now.
_PICTURE = re.compile(
    rb'image/(png|jpeg|gif|webp)(?:;base64,|"\s*:\s*\[?\s*")((?:[\w+/=]++|\\n(?:",\s*")?)++)'
)
_MOST_PICTURES = 20


def pasted_pictures(code: WorkFile) -> Iterator[WorkFile]:
    """Yield each picture as a file of its own, named after the file that it was pasted into."""
    found = islice(_PICTURE.finditer(code.content or b""), _MOST_PICTURES)
    for number, picture in enumerate(found, 1):
        with suppress(binascii.Error):
            content = base64.b64decode(picture[2].replace(b"\\n", b""))
            name = f"{code.name}/picture-{number}.{picture[1].decode()}"
            yield WorkFile(name, "writing", len(content), content)
