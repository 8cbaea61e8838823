"""Care that every command takes with what it writes."""

import sys
from collections.abc import Iterable
from pathlib import Path

from tewa.core.errors import InputError


def check_destination(out: Path, inputs: Iterable[Path]) -> None:
    if out.resolve() in [path.resolve() for path in inputs]:
        raise InputError("writing it would overwrite an input", source=out.name)


def printable(text: str) -> str:
    """A name in a file must not move the cursor or start a line."""
    return text if text.isprintable() else repr(text)[1:-1]


def warn(*notices: str) -> None:
    for notice in notices:
        print(printable(notice), file=sys.stderr)
