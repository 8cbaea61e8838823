"""JSON records and JSON Lines. Keys may come and go, and nested objects become `outer.inner`."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from pydantic_core import from_json

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.files import File
from tewa.core.tables.header import distinct_names
from tewa.core.tables.table import Rows

BETWEEN = re.compile(r"[\s,]*")


def is_json(head: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]])', head))


def is_json_lines(head: str) -> bool:
    return bool(re.match(r"\s*\{[^\r\n]*\}[ \t,]*[\r\n]\s*\{", head))


def load_document(file: File) -> Any:
    limits.check("document_mb", file.path.stat().st_size / limits.MEGABYTE)
    try:
        return json.loads(b"".join(file.decoded()).decode())
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON ({error.msg})", place=place) from None
    except (RecursionError, ValueError):
        raise InputError("not valid JSON (nested too deeply, or an endless number)") from None


def read_json_lines(file: File) -> Iterator[Rows]:
    done = 0
    for block in file.blocks():
        lines = [line.strip().removesuffix(b",") for line in block.removesuffix(b"\n").split(b"\n")]
        yield _rows({n: _parsed(line) for n, line in enumerate(lines, done + 1) if line})
        done += len(lines)


def _parsed(line: bytes) -> Any:
    try:
        # Three times as quick as `json`, which alone can read an array piece by piece.
        return from_json(line, cache_strings="keys")
    except ValueError:
        return None


def read_json(file: File) -> Iterator[Rows]:
    is_array = file.head().lstrip().startswith("[")
    done = 0
    for batch in _array_items(file) if is_array else [_records_in(load_document(file))]:
        yield _rows(dict(enumerate(batch, done + 1)))
        done += len(batch)


def _rows(items: dict[int, Any]) -> Rows:
    """`items` are by their number in the file."""
    broken = [(n, "not a JSON object") for n, item in items.items() if not isinstance(item, dict)]
    for number, _ in broken:
        del items[number]
    return Rows(frame_of(list(items.values())), np.array(list(items), np.intp), broken)


def _array_items(file: File) -> Iterator[list[Any]]:
    """A top-level array in batches, so that it need not fit in memory as Python objects."""
    decode = json.JSONDecoder().raw_decode
    size, read, done, rest = file.path.stat().st_size, 0, 0, ""
    for piece in file.decoded():
        text, items = rest + piece.decode(), []
        at = 0 if read else text.find("[") + 1
        try:
            while True:
                at = BETWEEN.match(text, at).end()  # type: ignore[union-attr]
                item, at = decode(text, at)
                items.append(item)
        except (ValueError, RecursionError):
            rest = text[at:]
        read, done = read + len(piece), done + len(items)
        yield items
        file.progress(min(read / size, 1))
        if len(rest) > limits.limit("line_mb") * limits.MEGABYTE:
            break
    if rest.strip() != "]":
        raise InputError("not valid JSON, or cut short", place=f"record {done + 1}")


def _records_in(document: Any) -> list[Any]:
    """The records of an object that wraps one list of them, holds columns, or is one itself."""
    lists = {name: value for name, value in document.items() if isinstance(value, list) and value}
    wrapped = [name for name, value in lists.items() if isinstance(value[0], dict)]
    if len(wrapped) > 1:
        raise InputError(f"it holds several lists of records ({', '.join(wrapped)}); keep one")
    if wrapped:
        return lists[wrapped[0]]
    # The two ways in which pandas writes a table by default or when asked to split it.
    if {"columns", "data"} <= set(lists) and all(isinstance(row, list) for row in lists["data"]):
        names = list(map(str, lists["columns"]))
        return [dict(zip(names, row, strict=False)) for row in lists["data"]]
    if all(isinstance(cells, dict) and "".join(cells).isdecimal() for cells in document.values()):
        rows: dict[str, dict[str, Any]] = {}
        for name, cells in document.items():
            for index, cell in cells.items():
                rows.setdefault(index, {})[name] = cell
        return list(rows.values())
    if len(lists) == len(document) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return [document]


def frame_of(records: list[dict[str, Any]]) -> pl.DataFrame:
    columns = dict(_columns(records, ""))
    limits.check_table(len(records), len(columns))
    return pl.DataFrame(dict(zip(distinct_names(list(columns)), columns.values(), strict=True)))


def _columns(records: list[dict[str, Any]], prefix: str) -> Iterator[tuple[str, pl.Series]]:
    names = dict.fromkeys(chain.from_iterable(records))
    limits.check_table(len(records), len(names))
    # Row by row, since going through all records for each name would miss the processor's cache.
    cells = list(chain.from_iterable(map(record.get, names) for record in records))
    for at, name in enumerate(names):
        values = cells[at :: len(names)]
        if prefix.count(".") < 3 and set(map(type, values)) - {type(None)} == {dict}:
            yield from _columns([value or {} for value in values], f"{prefix}{_valid(name)}.")
        else:
            yield prefix + _valid(name), series_of(values)


def series_of(values: list[Any]) -> pl.Series:
    """JSON values as a column: typed where they are all of one kind, else as text."""
    kinds = set(map(type, values)) - {type(None)}
    try:
        for dtype, allowed in ((pl.String, {str}), (pl.Boolean, {bool}), (pl.Int64, {int})):
            if kinds <= allowed:
                return pl.Series(values, dtype=dtype)
        if kinds <= {int, float}:
            return pl.Series(values, dtype=pl.Float64)
    except (OverflowError, TypeError, UnicodeError):
        pass  # A huge integer, or half a character: both can be kept as text.
    return pl.Series([None if v is None else _valid(str(v)) for v in values], dtype=pl.String)


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()
