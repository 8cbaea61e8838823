"""Uploads and results: written once, whole or not at all, checksummed, for their owner's eyes.

Each object keeps its files in a folder of its own, such as "scenarios/12", and each file's
`Stored` record in a JSON field.
"""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from django.conf import settings
from django.db import transaction

from tewa.site.errors import DamagedFile
from tewa.site.state import locked


class Stored(TypedDict):
    name: str
    size: int
    sha256: str


_mark: ContextVar[str] = ContextVar("mark", default="")


def root() -> Path:
    return Path(settings.DATA_DIR) / "files"


def save(folder: str, suffix: str, write: Callable[[Path], object]) -> Stored:
    """Has `write` fill a new file, such as `save("scenarios/12", ".arrow", frame.write_ipc)`.

    The name is never used twice and nothing knows it until this returns, so no reader can meet
    a half-written file, and no writer can replace another's.
    """
    name = f"{folder}/{_mark.get()}{secrets.token_hex(8)}{suffix}"
    file = root() / name
    for parent in reversed(Path(name).parents):
        (root() / parent).mkdir(mode=0o700, exist_ok=True)
    file.touch(mode=0o600, exist_ok=False)
    try:
        write(file)
        file.chmod(0o600)
        _flush(file)
        _flush(file.parent)
        status = file.stat()
        return Stored(name=name, size=status.st_size, sha256=_digest(file, status.st_ctime_ns))
    except BaseException as error:
        file.unlink(missing_ok=True)
        # polars gives the system's error only as text, inside errors of several kinds.
        if found := re.search(r"\(os error (\d+)\)", str(error)):
            raise OSError(int(found[1]), os.strerror(int(found[1]))) from error
        raise


def save_chunks(folder: str, suffix: str, chunks: Iterable[bytes]) -> Stored:
    def write(file: Path) -> None:
        with file.open("wb") as stream:
            stream.writelines(chunks)

    return save(folder, suffix, write)


def path(stored: Stored) -> Path:
    """Where to read it. A process checks the content once, and again if the file is touched."""
    file = root() / stored["name"]
    try:
        status = file.stat()
        whole = status.st_size == stored["size"]
        if whole and _digest(file, status.st_ctime_ns) == stored["sha256"]:
            return file
        fault = "damaged"
    except FileNotFoundError:
        fault = "missing"
    raise DamagedFile(f"The stored file {stored['name']} is {fault}. Restore it from a backup.")


def remove(name: str) -> None:
    """Frees a folder or one file, once the transaction under way has been committed."""
    target = root() / name
    if root() not in target.resolve().parents:
        raise ValueError(f"{name!r} is not among the stored files")

    def free() -> None:
        with no_removals():
            if target.is_dir():
                shutil.rmtree(target, ignore_errors=True)
            else:
                target.unlink(missing_ok=True)

    transaction.on_commit(free)


def no_removals() -> AbstractContextManager[None]:
    return locked(Path(settings.DATA_DIR) / "files.lock")


@contextmanager
def marked(mark: str) -> Iterator[None]:
    """Puts `mark` in the name of each file saved within, so that `discard` can find them."""
    previous = _mark.set(f"{mark}-")
    try:
        yield
    finally:
        _mark.reset(previous)


def discard(mark: str) -> None:
    for file in list(root().rglob(f"{mark}-*")):
        file.unlink(missing_ok=True)


def _flush(target: Path) -> None:
    descriptor = os.open(target, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@lru_cache(maxsize=4096)
def _digest(file: Path, changed_ns: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
