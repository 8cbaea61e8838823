"""The data folder. Settings are read from here, so it imports nothing of Django."""

import fcntl
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def data_folder() -> Path:
    shared = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
    folder = Path(os.environ.get("TEWA_DATA_DIR") or shared / "tewa").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(path: Path) -> Path:
    """Creates it empty. SQLite gives its journals the mode of the database file."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking fails if another process got there first, so all end up with one key.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system drops the lock with the process, so a crash cannot block the next start."""
    with private_file(path).open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
