"""A user's file: what kind it is, and its text in blocks of whole lines."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.limits import MEGABYTE

BLOCK_BYTES = 16 * MEGABYTE
HEAD_BYTES = 2**16
# In order of preference. A few names cannot tell other code pages apart: `encoding` names those.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
GZIP = b"\x1f\x8b"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
REFUSED = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a Python pickle, which could run code",
    (b"7z\xbc\xaf", b"Rar!", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "an archive other "
    "than zip, gzip or tar",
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
        """The text as UTF-8, in pieces that mostly end with a line."""
        decoder = _decoder(self.encoding) if self.encoding else None
        with self.path.open("rb") as stream:
            while piece := _to_line_end(stream, size or BLOCK_BYTES):
                if decoder is None and not piece.isascii():
                    decoder = _decoder(_encoding_of(piece, whole=not stream.peek(1)))
                if decoder is None:
                    yield piece
                    continue
                try:
                    yield decoder.decode(piece).removeprefix("\ufeff").encode(errors="replace")
                except UnicodeError:
                    raise InputError("the text is not in that encoding") from None

    def blocks(self) -> Iterator[bytes]:
        """Whole lines ended by LF. Only the file's last line may lack one."""
        size, done, rest = self.path.stat().st_size, 0, b""
        self._check_line_count(size)
        for piece, following in pairwise(chain(self.decoded(), [b""])):
            done += len(piece)
            piece = piece if following else piece.rstrip(b"\x1a\0")
            end = (piece.rfind(b"\n") + 1) or (piece.rfind(b"\r", 0, -1) + 1)
            limits.check("line_mb", (len(piece) - end + (0 if end else len(rest))) / MEGABYTE)
            if end or not following:
                end = end if following else len(piece)
                yield _unix_lines(rest + piece[:end])
                rest = b""
            rest += piece[end:]
            self.progress(min(done / size, 1))

    def _check_line_count(self, size: int) -> None:
        """Counting is far quicker than parsing, so an overlong file is refused first."""
        if size > 8 * limits.limit("reports"):
            lines = -1
            for piece in self.decoded():
                lines += piece.count(b"\n")
                limits.check("reports", lines)


def _to_line_end(stream: BinaryIO, size: int) -> bytes:
    """Finding the end first spares each block a copy."""
    start = stream.tell()
    stream.seek(start + size)
    size += len(stream.readline(HEAD_BYTES))
    stream.seek(start)
    return stream.read(size)


def _unix_lines(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    return block.replace(b"\r", b"" if b"\r\n" in block else b"\n")


def _encoding_of(piece: bytes, *, whole: bool) -> str:
    from charset_normalizer import from_bytes

    # A piece may end in the middle of a character.
    sample = piece if whole else piece.rstrip(bytes(range(128, 256)))
    sample += bytes(-len(sample) % 4)
    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    possible = (name for match in matches for name in match.could_be_from_charset)
    return min(possible, key=ENCODINGS.index, default="utf_8")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"    ".decode(encoding, "replace")
        return codecs.getincrementaldecoder(encoding)("replace")
    except (LookupError, ValueError):
        raise InputError(f"there is no text encoding {encoding!r}") from None


@contextmanager
def unpacked(path: Path, name: str) -> Iterator[list[File]]:
    """The file itself or, from an archive, its contents in a folder that is then removed."""
    with naming(name):
        packed = archive_kind(path)
    if not packed:
        yield [File(path, name)]
        return
    from tewa.core.tables.archives import contents

    with contents(File(path, name)) as files:
        yield files


def identified(file: File, encoding: str | None) -> File:
    """Tells text from Parquet, and refuses what is known to be neither."""
    start = first_bytes(file.path)
    if not start:
        raise InputError("the file is empty")
    limits.check("unpacked_mb", file.path.stat().st_size / MEGABYTE)
    for signatures, what in REFUSED.items():
        if start.startswith(signatures):
            raise InputError(f"this is {what}; save the data as CSV, xlsx, Parquet or JSON")
    return replace(file, kind="parquet" if start[:4] == b"PAR1" else file.kind, encoding=encoding)


def archive_kind(path: Path) -> str | None:
    start = first_bytes(path)
    if start.startswith(GZIP):
        return "gzip"
    if start.startswith(ZIP):
        return "zip"
    return "tar" if start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257] else None


def first_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            if not stream.seekable():
                raise InputError("a pipe cannot be read; save the data to a file first")
            return stream.read(512)
    except OSError as error:
        raise InputError(error.strerror or "cannot be read") from None
