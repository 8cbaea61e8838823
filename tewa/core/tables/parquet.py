"""Parquet files, a batch of rows at a time."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from thrift.protocol.TCompactProtocol import TCompactProtocol
from thrift.Thrift import TException, TType
from thrift.transport.TTransport import TMemoryBuffer

from tewa.core import limits
from tewa.core.errors import InputError
from tewa.core.tables.archives import check_unpacked, damaged
from tewa.core.tables.files import File
from tewa.core.tables.header import distinct_names
from tewa.core.tables.table import Rows

BATCH_ROWS = 500_000
# The footer's fields row_groups, columns, meta_data and total_uncompressed_size, by number.
UNPACKED_SIZES = (4, 1, 3, 6)


def read_parquet(file: File) -> Iterator[Rows]:
    with damaged("Parquet file", TException, AssertionError):
        scan = pl.scan_parquet(file.path.absolute(), glob=False, hive_partitioning=False)
        scan = scan.unnest(pl.selectors.struct(), separator=".")
        schema = scan.collect_schema()
        height = scan.select(pl.len()).collect().item()
        limits.check_table(height, len(schema))
        plain = [at for at, dtype in enumerate(schema.dtypes()) if _is_plain(dtype)]
        if not plain:
            raise InputError("the Parquet file has no column of numbers or text")
        # Repeated numbers rightly pack to nothing, and the limit on cells bounds them.
        packed = file.path.stat().st_size + height * len(schema)
        check_unpacked(_stated_size(file.path), packed)
        # A page may name one long text any number of times.
        size = 0
        for start in range(0, height or 1, BATCH_ROWS):
            frame = scan.select(pl.nth(plain)).slice(start, BATCH_ROWS).collect()
            frame.columns = distinct_names(frame.columns)
            frame = frame.with_columns(map(_as_text, frame.select(pl.selectors.binary())))
            text = [column for column in frame if column.dtype == pl.String]
            size += sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in text)
            check_unpacked(size, packed)
            yield Rows(frame, np.arange(start + 1, start + 1 + frame.height), [])
            file.progress((start + frame.height) / (height or 1))


def _is_plain(dtype: pl.DataType) -> bool:
    return not (dtype.is_nested() or dtype == pl.Object)


def _as_text(column: pl.Series) -> pl.Series:
    """Impala, Hive and others store text as bare bytes. Bytes that are no text are left blank."""
    try:
        return column.cast(pl.String)
    except pl.exceptions.PolarsError:
        return column.clear(len(column)).cast(pl.String)


def _stated_size(path: Path) -> int:
    """Of all pages once unpacked. polars does not tell, and unpacks a page whole."""
    with path.open("rb") as stream:
        stream.seek(-8, os.SEEK_END)
        length = int.from_bytes(stream.read(4), "little")
        stream.seek(-8 - length, os.SEEK_END)
        footer = TCompactProtocol(TMemoryBuffer(stream.read(length)))
    # Its `skip` would take the bytes of a column's statistics for text.
    footer.readString = footer.readBinary
    return _total(footer, TType.STRUCT, UNPACKED_SIZES)


def _total(footer: TCompactProtocol, kind: int, fields: tuple[int, ...]) -> int:
    """The sum of the numbers that are reached through these nested fields."""
    if not fields:
        return int(footer.readI64())
    if kind == TType.LIST:
        _, length = footer.readListBegin()
        total = sum(_total(footer, TType.STRUCT, fields) for _ in range(length))
        footer.readListEnd()
        return total
    total = 0
    footer.readStructBegin()
    for _, inner, number in iter(footer.readFieldBegin, (None, TType.STOP, 0)):
        if number == fields[0]:
            total += _total(footer, inner, fields[1:])
        else:
            footer.skip(inner)
        footer.readFieldEnd()
    footer.readStructEnd()
    return total
