"""A file of named arrays that is read by mapping it into memory.

    magic (8 bytes) · format, header length (uint32 each) · JSON header · arrays

The header gives each array's type, shape and offset. Arrays are little-endian, uncompressed and
aligned, so a question touches only the pages that hold its answer.
"""

import json
import mmap
import struct
from collections.abc import Mapping
from math import prod
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from tewa.core.errors import InputError

FORMAT = 1
_MAGIC = b"TEWASCOR"
_PREFIX = struct.Struct("<8sII")
_ALIGNMENT = 64

Array = NDArray[Any]
# Name → (numpy type, shape)
Layout = Mapping[str, tuple[str, tuple[int, ...]]]


class ArrayWriter:
    """Fills each array from its first row to its last, the arrays in any interleaving."""

    def __init__(self, file: BinaryIO, layout: Layout, facts: Mapping[str, Any]) -> None:
        self._file = file
        self._types = {name: np.dtype(kind) for name, (kind, _) in layout.items()}
        self._next, size = {}, 0
        for name, (_, shape) in layout.items():
            self._next[name] = size
            size += _aligned(self._types[name].itemsize * prod(shape))
        arrays = {name: [*layout[name], offset] for name, offset in self._next.items()}
        header = json.dumps({"arrays": arrays, "facts": facts}).encode()
        self._base = _aligned(_PREFIX.size + len(header))
        file.write(_PREFIX.pack(_MAGIC, FORMAT, len(header)) + header)
        file.truncate(self._base + size)

    def append(self, name: str, rows: Array) -> None:
        rows = np.ascontiguousarray(rows, self._types[name])
        self._file.seek(self._base + self._next[name])
        self._file.write(rows.data)
        self._next[name] += rows.nbytes


def open_arrays(path: Path) -> tuple[dict[str, Array], dict[str, Any]]:
    """The file's arrays and facts. Its checksum is for the caller to verify."""
    with path.open("rb") as file:
        magic, version, length = _PREFIX.unpack(file.read(_PREFIX.size).ljust(_PREFIX.size))
        if magic != _MAGIC:
            raise InputError("not a score file", source=path.name)
        if version > FORMAT:
            raise InputError(
                f"its scores are in format {version}, and this release reads up to format "
                f"{FORMAT}; upgrade TEWA",
                source=path.name,
            )
        header = json.loads(file.read(length))
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    base = _aligned(_PREFIX.size + length)
    arrays = {
        name: np.frombuffer(mapped, kind, prod(shape), base + offset).reshape(shape)
        for name, (kind, shape, offset) in header["arrays"].items()
    }
    return arrays, header["facts"]


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT
