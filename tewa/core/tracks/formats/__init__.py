"""Track formats, recognised by content.

A format is a module here with `read(file, answers) -> Recording`, and a line in SIGNATURES.
"""

import re
from importlib import import_module

from tewa.core.tables.files import File
from tewa.core.tables.questions import Answers
from tewa.core.tracks.report import Recording

# Module → what the start of such a file has. Anything else is taken for a table.
SIGNATURES = {
    "acmi": r"\A\s*FileType=text/acmi",
    "sbs": r"(?m)^\"?(?:MSG|MLAT)\"?([,;\t])\"?\d\"?\1(?:[^,;\t\n]*\1){8}",
    "opensky": r'\A\s*\{(?s:.{0,200}?)"states"\s*:\s*\[\s*\[\s*"',
    "readsb": r'\A\s*\{(?s:.{0,4000}?)"trace"\s*:\s*\[\s*[\[\]]',
}


def read_recording(file: File, answers: Answers) -> Recording:
    head = file.head()[:8000] if file.kind == "text" else ""
    name = next((name for name, start in SIGNATURES.items() if re.search(start, head)), "table")
    recording: Recording = import_module(f"{__name__}.{name}").read(file, answers)
    return recording
