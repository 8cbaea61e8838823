import errno
import resource
from contextlib import contextmanager

import polars as pl
import pytest
from django.db import transaction

from tewa.site import storage
from tewa.site.errors import DamagedFile

pytestmark = pytest.mark.django_db


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_file_is_checksummed_and_for_its_owner_only():
    stored = storage.save_chunks("things/1", ".txt", [b"a", b"bc"])
    file = storage.path(stored)
    # The first example of FIPS 180.
    assert stored["sha256"] == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert file.read_bytes() == b"abc"
    assert not any(path.stat().st_mode & 0o077 for path in (file, *file.parents[:3]))


@pytest.mark.parametrize("content", [b"abd", b"ab", b"", None])
def test_damage_is_found_even_after_a_sound_read(content):
    stored = storage.save_chunks("things/1", ".txt", [b"abc"])
    file = storage.path(stored)
    file.unlink()
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(DamagedFile, match="missing" if content is None else "damaged"):
        storage.path(stored)


@pytest.mark.parametrize("writer", ["write_ipc", "write_parquet", "write_csv"])
def test_a_write_that_runs_out_of_room_says_so_and_leaves_nothing(writer):
    frame = pl.select(n=pl.int_range(100_000).hash())
    with pytest.raises(OSError, match="too large") as caught, room_for(1000):
        storage.save("things/1", ".table", getattr(frame, writer))
    assert caught.value.errno == errno.EFBIG
    assert not list((storage.root() / "things/1").iterdir())


def test_files_are_freed_only_by_a_commit(django_capture_on_commit_callbacks):
    stored = storage.save_chunks("things/1", ".txt", [b"abc"])
    with django_capture_on_commit_callbacks(execute=True), transaction.atomic():
        storage.remove("things/1")
        transaction.set_rollback(True)
    assert storage.path(stored).exists()
    with django_capture_on_commit_callbacks(execute=True):
        storage.remove("things/1")
    assert not (storage.root() / "things/1").exists()


@pytest.mark.parametrize("name", ["", "..", "things/../../secret_key"])
def test_nothing_but_stored_files_can_be_removed(name):
    with pytest.raises(ValueError, match="not among"):
        storage.remove(name)
