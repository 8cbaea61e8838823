"""Unpack gzip, zip and tar within the limits."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from polars.exceptions import PanicException, PolarsError

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.limits import MEGABYTE
from tewa.core.tables.files import File, archive_kind, naming

# Small files may pack as well as they like: they cannot do harm.
HARMLESS_BYTES = 32 * MEGABYTE
MAX_NESTING = 2
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@contextmanager
def damaged(kind: str, *errors: type[BaseException]) -> Iterator[None]:
    """What libraries raise on a broken file becomes our error."""
    errors += (*DAMAGE, PolarsError, PanicException)
    try:
        yield
    except InputError:
        raise
    except errors as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the {kind} is damaged or cut short ({cause})") from None


@contextmanager
def contents(file: File) -> Iterator[list[File]]:
    with TemporaryDirectory(prefix="tewa-") as folder:
        with naming(file.name), damaged("archive", tarfile.TarError):
            files = _Unpacker(Path(folder), file.path.stat().st_size).unpack(file, 0)
            if not files:
                raise InputError("the archive holds no files")
        yield files if len(files) > 1 else [replace(files[0], name=file.name)]


class _Unpacker:
    def __init__(self, folder: Path, packed_bytes: int) -> None:
        self.folder = folder
        self.packed_bytes = packed_bytes
        self.bytes = 0
        self.files = 0

    def unpack(self, file: File, depth: int) -> list[File]:
        kind = archive_kind(file.path)
        if kind is None:
            return [file]
        if depth > MAX_NESTING:
            raise InputError("archives are nested too deeply")
        if kind == "gzip":
            with gzip.open(file.path) as packed:
                return self.unpack(self._copy(packed, file.name), depth + 1)
        if kind == "tar":
            return self._untar(file, depth)
        with zipfile.ZipFile(file.path) as archive:
            return self._unzip(archive, file, depth)

    def _untar(self, file: File, depth: int) -> list[File]:
        found = []
        with tarfile.open(file.path, "r:", errors="replace") as archive:
            for count, info in enumerate(archive, self.files + 1):
                limits.check("files", count)
                if (
                    info.isfile()
                    and _is_content(info.name)
                    and (member := archive.extractfile(info))
                ):
                    found += self.unpack(self._copy(member, f"{file.name}/{info.name}"), depth + 1)
        return found

    def _unzip(self, archive: zipfile.ZipFile, file: File, depth: int) -> list[File]:
        members = {info.filename: info for info in archive.infolist()}
        limits.check("files", self.files + len(members))
        size = sum(info.file_size for info in archive.infolist())
        check_unpacked(self.bytes + size, self.packed_bytes)
        if "xl/workbook.xml" in members:
            limits.check("document_mb", size / MEGABYTE)
            return [replace(file, kind="xlsx")]
        if "mimetype" in members or "[Content_Types].xml" in members:
            raise InputError("this kind of office document is not read; save it as xlsx")
        found = []
        for name in sorted(filter(_is_content, members)):
            if members[name].flag_bits & 1:
                raise InputError("the archive is protected by a password")
            # Other methods cannot be stopped part of the way through a block.
            if members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("the zip uses an unusual compression; zip it again")
            with archive.open(name) as member:
                found += self.unpack(self._copy(member, f"{file.name}/{name}"), depth + 1)
        return found

    def _copy(self, stream: IO[bytes] | BufferedIOBase, name: str) -> File:
        # Members are numbered, so that no name in an archive decides where anything is written.
        self.files += 1
        path = self.folder / str(self.files)
        with path.open("wb") as out:
            while piece := stream.read(MEGABYTE):
                self.bytes += len(piece)
                check_unpacked(self.bytes, self.packed_bytes)
                out.write(piece)
        return File(path, name)


def check_unpacked(size: int, packed_size: int) -> None:
    limits.check("unpacked_mb", size / MEGABYTE)
    if size > HARMLESS_BYTES:
        limits.check("packing_ratio", size / packed_size)


def _is_content(name: str) -> bool:
    path = PurePosixPath(name)
    return not (name.endswith("/") or path.name.startswith(".") or "__MACOSX" in path.parts)
