"""The `tewa` command, run in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace
from unittest.mock import patch

from tewa.cli import main


def tewa(*arguments):
    """`.out` and `.err` are what it printed; `.refusal` is the message of a non-zero exit."""
    out, err, refusal = io.StringIO(), io.StringIO(), None
    argv = ["tewa", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            refusal = str(stop.code) if stop.code else None
    return SimpleNamespace(out=out.getvalue(), err=err.getvalue(), refusal=refusal)
