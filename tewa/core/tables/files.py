"""Unpack gzip and zip within the limits, and read text in blocks of whole lines."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.limits import MEGABYTE

BLOCK_BYTES = 8 * MEGABYTE
HEAD_BYTES = 2**16
# Small files may pack as well as they like: they cannot do harm.
HARMLESS_BYTES = 32 * MEGABYTE
MAX_NESTING = 2
# Told apart reliably even in a few words. Other code pages are named by the `encoding` answer.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
REFUSED = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a Python pickle, which could run code",
    (b"7z\xbc\xaf", b"Rar!", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "an archive other "
    "than zip or gzip",
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file",
    (b"%PDF-",): "a PDF document",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF89a"): "a picture",
    (b"SQLite format",): "a database",
    (b"ARROW1",): "an Arrow file",
    (b"<?xml", b"<!DOCTYPE", b"<!doctype", b"<html", b"<kml", b"<gpx"): "an XML or HTML document",
}


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Errors raised inside name this file."""
    try:
        yield
    except InputError as error:
        error.source = error.source or source
        raise


@dataclass(frozen=True)
class File:
    """An unpacked file. `kind` is "text", "parquet" or "xlsx"."""

    path: Path
    name: str
    kind: str = "text"
    encoding: str | None = None
    progress: Callable[[float], None] = field(default=lambda fraction: None)

    def head(self) -> str:
        return next(self.decoded(HEAD_BYTES), b"").decode(errors="replace")

    def decoded(self, size: int = 0) -> Iterator[bytes]:
        """The text as UTF-8, in pieces that end anywhere."""
        decoder = _decoder(self.encoding) if self.encoding else None
        with self.path.open("rb") as stream:
            while piece := stream.read(size or BLOCK_BYTES):
                if decoder is None and (not piece.isascii() or b"\0" in piece[:4]):
                    piece += stream.read(1) if piece[-1:] == b"\0" and len(piece) % 2 else b""
                    decoder = _decoder(_encoding_of(piece))
                try:
                    text = decoder.decode(piece) if decoder else None
                except UnicodeError:
                    raise InputError("its text encoding is damaged or mixed") from None
                yield (
                    piece if text is None else text.removeprefix("\ufeff").encode(errors="replace")
                )

    def blocks(self) -> Iterator[bytes]:
        """Whole lines ended by LF. Only the file's last line may lack one."""
        size, done, rest = self.path.stat().st_size, 0, b""
        self._check_line_count(size)
        for piece in self.decoded():
            done += len(piece)
            end = (piece.rfind(b"\n") + 1) or (piece.rfind(b"\r", 0, -1) + 1)
            if end:
                yield _unix_lines(b"".join((rest, memoryview(piece)[:end])))
                rest = b""
            rest += piece[end:]
            limits.check("line_mb", len(rest) / MEGABYTE)
            self.progress(min(done / size, 1))
        if rest := rest.rstrip(b"\x1a\0"):
            yield _unix_lines(rest)

    def _check_line_count(self, size: int) -> None:
        """Counting is far quicker than parsing, so an overlong file is refused first."""
        if size > 8 * limits.limit("reports"):
            lines = -1
            for piece in self.decoded():
                lines += piece.count(b"\n")
                limits.check("reports", lines)


def _unix_lines(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    return block.replace(b"\r", b"" if b"\r\n" in block else b"\n")


def _encoding_of(piece: bytes) -> str:
    from charset_normalizer import from_bytes

    whole_characters = piece if b"\0" in piece[:4] else piece[: piece.rfind(b"\n") + 1 or None]
    if len(piece) < HEAD_BYTES:
        whole_characters = piece
    best = from_bytes(whole_characters, cp_isolation=ENCODINGS, threshold=1).best()
    if best is None:
        raise InputError("not text in a known encoding; if it is text, name one with --encoding")
    return best.encoding


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)
        b"    ".decode(encoding, "replace")
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise InputError(f"there is no text encoding {encoding!r}") from None


@contextmanager
def unpacked(path: Path, name: str) -> Iterator[list[File]]:
    """The file itself or, from an archive, its contents in a folder that is then removed."""
    with naming(name):
        if not _start(path).startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            files = [File(path, name)]
        else:
            files = []
    if files:
        yield files
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="tewa-") as folder:
        with naming(name):
            files = _Unpacker(Path(folder), path.stat().st_size).unpack(File(path, name), 0)
            if not files:
                raise InputError("the archive holds no files")
        yield files if len(files) > 1 else [replace(files[0], name=name)]


def identified(file: File, encoding: str | None) -> File:
    """Tells text from Parquet, and refuses what is known to be neither."""
    start = _start(file.path)
    if not start:
        raise InputError("the file is empty")
    limits.check("unpacked_mb", file.path.stat().st_size / MEGABYTE)
    for signatures, what in REFUSED.items():
        if start.startswith(signatures):
            raise InputError(f"this is {what}; save the data as CSV, xlsx, Parquet or JSON")
    return replace(file, kind="parquet" if start[:4] == b"PAR1" else file.kind, encoding=encoding)


def _start(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            if not stream.seekable():
                raise InputError("a pipe cannot be read; save the data to a file first")
            return stream.read(16)
    except OSError as error:
        raise InputError(error.strerror or "cannot be read") from None


class _Unpacker:
    def __init__(self, folder: Path, packed_bytes: int) -> None:
        self.folder = folder
        self.packed_bytes = packed_bytes
        self.bytes = 0
        self.files = 0

    def unpack(self, file: File, depth: int) -> list[File]:
        import gzip
        import zipfile
        import zlib

        start = _start(file.path)
        if not start.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            return [file]
        if depth > MAX_NESTING:
            raise InputError("archives are nested too deeply")
        try:
            if start.startswith(b"\x1f\x8b"):
                with gzip.open(file.path) as packed:
                    return self.unpack(self._copy(packed, file.name), depth + 1)
            with zipfile.ZipFile(file.path) as archive:
                members = [info for info in archive.infolist() if _is_content(info.filename)]
                limits.check("files", self.files + len(members))
                size = sum(info.file_size for info in members)
                self._check(self.bytes + size)
                workbook = any(info.filename == "xl/workbook.xml" for info in members)
                if workbook:
                    limits.check("document_mb", size / MEGABYTE)
                    return [replace(file, kind="xlsx")]
                if any(i.filename in ("mimetype", "[Content_Types].xml") for i in members):
                    raise InputError("this kind of office document is not read; save it as xlsx")
                found = []
                for info in sorted(members, key=lambda info: info.filename):
                    if info.flag_bits & 1:
                        raise InputError("the archive is protected by a password")
                    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                        raise InputError("the zip uses an unusual compression; zip it again")
                    with archive.open(info) as member:
                        copy = self._copy(member, f"{file.name}/{info.filename}")
                    found += self.unpack(copy, depth + 1)
                return found
        except InputError:
            raise
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            ValueError,
            NotImplementedError,
        ) as error:
            raise InputError(f"the archive is damaged or cut short ({error})") from None

    def _copy(self, stream: IO[bytes] | BufferedIOBase, name: str) -> File:
        # Members are numbered, so that no name in an archive decides where anything is written.
        self.files += 1
        path = self.folder / str(self.files)
        with path.open("wb") as out:
            while piece := stream.read(MEGABYTE):
                self.bytes += len(piece)
                self._check(self.bytes)
                out.write(piece)
        return File(path, name)

    def _check(self, size: int) -> None:
        check_unpacked(size, self.packed_bytes)


def check_unpacked(size: int, packed_size: int) -> None:
    limits.check("unpacked_mb", size / MEGABYTE)
    if size > HARMLESS_BYTES:
        limits.check("packing_ratio", size / packed_size)


def _is_content(name: str) -> bool:
    path = PurePosixPath(name)
    return not (name.endswith("/") or path.name.startswith(".") or "__MACOSX" in path.parts)
