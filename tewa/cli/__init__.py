"""The `tewa` command.

A command that needs no database is a module of this package with `configure(parser)` and
`run(arguments)`, and starts without Django. Every other is a Django management command.
"""

import argparse
import gc
import io
import os
import sys
from importlib import import_module

from tewa import __version__
from tewa.core.errors import InputError

STANDALONE = {
    "inspect": "Say what a track file holds",
    "score": "Rank the targets in track files by threat",
    "query": "Ask a model for one node's probabilities",
    "simulate": "Generate a labelled exercise",
    "quality": "Judge knowledge bases against the truth",
    "learn": "Learn a rule list from a labelled table",
    "predict": "Apply a rule list to a table",
    "profile": "Profile a biometric matcher's errors",
}
INSTALLATION = {
    "serve": "Run the web server and its workers",
    "worker": "Run workers alone",
    "user": "Add an account, set its password or make a token",
    "audit": "Verify the audit history",
    "backup": "Save the whole installation to a file",
    "restore": "Load a backup into an empty installation",
}


def main() -> None:
    # Scoring has threads of its own, which the matrix library's would only get in the way of.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # polars' threads then reuse freed memory and return the rest sooner: a fifth less at the peak.
    # Added to what is there, since a parent that imported polars has left its defaults in it.
    allocator = [os.environ.get("_RJEM_MALLOC_CONF"), "narenas:1,muzzy_decay_ms:0"]
    os.environ["_RJEM_MALLOC_CONF"] = ",".join(filter(None, allocator))
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    try:
        if name in STANDALONE:
            _run_standalone(name)
        elif name in ("-h", "--help"):
            print("usage: tewa COMMAND [--help]\n")
            for command, summary in (INSTALLATION | STANDALONE).items():
                print(f"  {command:10}{summary}")
        elif name == "--version":
            print(__version__)
        else:
            from django.core.management import execute_from_command_line

            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tewa.site.settings")
            execute_from_command_line(["tewa", *sys.argv[1:]])
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        sys.exit(f"tewa {name}: {error}")
    except OSError as error:
        sys.exit(f"tewa {name}: {InputError(error.strerror or str(error), source=error.filename)}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run_standalone(name: str) -> None:
    # Modules stay to the end, so the collector need not go through them, now or on the way out.
    gc.disable()
    command = import_module(f"tewa.cli.{name}")
    gc.freeze()
    gc.enable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show is no reason to stop.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog=f"tewa {name}", description=STANDALONE[name])
    command.configure(parser)
    command.run(parser.parse_args(sys.argv[2:]))
