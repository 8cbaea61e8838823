"""The lines of an ACMI file, as a table of the changes that they make."""

import re
from collections.abc import Iterator

import polars as pl

from tewa.core import limits, threads
from tewa.core.errors import InputError
from tewa.core.tables.times import parse_moment
from tewa.core.tracks.report import HOPELESS_ROWS, LINE

# Stands in for an escaped comma while lines are split.
COMMA = "\x01"
PROPERTIES = {"Type": "tags", "Name": "label", "Coalition": "side", "Color": "color"}
PROPERTIES |= {"Group": "group", "Country": "country", "CallSign": "callsign"}
REFERENCES = {"lon": "ReferenceLongitude", "lat": "ReferenceLatitude"}
PLACE = ("lon", "lat", "altitude_m")
UNKNOWN = float("nan")


def logical_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Joins continued lines, and leaves empty ones in their place to keep the numbering."""

    def joined(block: bytes) -> bytes:
        if b"\\" not in block:
            return block
        return re.sub(
            rb"\\\n(?:.*\\\n)*.*",
            lambda match: match[0].replace(b"\\\n", b" ") + b"\n" * match[0].count(b"\n"),
            block.replace(b"\\,", COMMA.encode()),
        )

    held = b""
    for block in blocks:
        held += block
        if held.endswith(b"\\\n"):
            limits.check("document_mb", len(held) / limits.MEGABYTE)
        else:
            yield joined(held)
            held = b""
    if held:
        yield joined(held)


def _numbers(text: pl.Series) -> pl.Series:
    """Null where empty, and NaN where it is no number."""
    numbers = text.cast(pl.Float64, strict=False)
    odd = ((numbers.abs() < 1e10).fill_null(False).not_() & (text != "")).arg_true()
    if odd.is_empty():
        return numbers
    again = text.gather(odd).str.strip_chars().str.replace(f"[,{COMMA}]", ".")
    read = again.cast(pl.Float64, strict=False).fill_null(UNKNOWN)
    return numbers.scatter(odd, read.set(~(read.abs() < 1e10), UNKNOWN))


class Log:
    """The lines that matter, a row each, with nothing carried forward yet but the time."""

    def __init__(self) -> None:
        self.updates: list[pl.DataFrame] = []
        self.lines = 0
        self.clock = 0.0
        self.unended = 0
        self.epoch: float | None = None
        self.origins: dict[str, list[tuple[int, float]]] = {name: [] for name in REFERENCES}
        self.broken: list[tuple[int, str]] = []
        self.notices: list[str] = []

    def add(self, block: bytes) -> None:
        text = pl.col("text")
        frame = _split(block, self.lines + 1)
        self.lines += frame.height
        limits.check("reports", self.lines)
        self.unended = 0 if block.endswith(b"\n") else self.lines
        stamps = frame.select(pl.when(text.str.starts_with("#")).then(text.str.slice(1)))
        time = _numbers(stamps.to_series().replace("", "?"))
        frame = frame.with_columns(time=time.forward_fill().fill_null(self.clock))
        self.clock = frame["time"][-1]
        is_object = pl.col("is_object")
        others = frame.filter(~is_object).filter(
            ~text.str.contains(r"^(#|//|File(Type|Version)=|$)")
        )
        if len(self.broken) + others.height > HOPELESS_ROWS:
            raise InputError("not an ACMI line, like most here", place=f"line {others[LINE][0]}")
        self.broken += [(line, "not an ACMI line") for line in others[LINE]]
        for line, written in frame.filter(pl.col("id") == "0").select(LINE, "text").iter_rows():
            self._note_globals(line, written)
        if self.unended and re.fullmatch(r"[0-9A-Fa-f]+(,(.*,)?[^=]*)?", frame["text"][-1]):
            self.notices.append(f"line {self.lines}: the last line is incomplete.")
        self.updates.append(_updates(frame.filter(is_object & (pl.col("id") != "0"))))

    def _note_globals(self, line: int, text: str) -> None:
        for name, written in re.findall(r",(Reference\w+)=([^=]*)(?=,\w+=|$)", text):
            try:
                if name == "ReferenceTime" and self.epoch is None:
                    self.epoch = parse_moment(written)
                for axis in (axis for axis, known in REFERENCES.items() if known == name):
                    self.origins[axis].append((line, float(re.sub(f"[,{COMMA}]", ".", written))))
            except ValueError:
                cause = f"{name} cannot be read from {written[:40]!r}"
                raise InputError(cause, place=f"line {line}") from None

    def origin(self, axis: str) -> pl.Expr:
        """The reference in force on each line. The first one holds from the top of the file."""
        lines, degrees = zip(*self.origins[axis] or [(0, 0.0)], strict=True)
        later = pl.lit(pl.Series(lines[1:], dtype=pl.UInt32)).search_sorted(pl.col(LINE))
        return pl.lit(pl.Series(degrees)).gather(later) if lines[1:] else pl.lit(degrees[0])


def _split(block: bytes, line: int) -> pl.DataFrame:
    """A row for every line. Splitting is several times quicker than a pattern with groups."""
    text, head, transform = pl.col("text"), pl.col("head"), pl.col("transform")
    # With an empty line first, polars takes no text for a packed file.
    lines = pl.scan_lines(b"\n" + block, name="text").with_row_index(LINE, line - 1).slice(1)
    return (
        lines.with_columns(text.str.strip_chars())
        .with_columns(_fields(text, ",T=", "head", "transform"))
        .with_columns(_fields(head, ",", "id"), _fields(transform, ",", "transform"))
        .select(
            LINE,
            text,
            "id",
            _fields(transform, "|", *PLACE),
            is_object=pl.col("id").str.contains(r"^-?[0-9A-Fa-f]{1,16}$"),
            described=text.str.contains_any([f",{name}=" for name in PROPERTIES]),
            damaged=~transform.str.count_matches("|", literal=True).is_in([2, 4, 5, 8]),
        )
        .collect(engine="streaming")
    )


def _fields(text: pl.Expr, separator: str, *names: str) -> pl.Expr:
    parts = text.str.split_exact(separator, len(names) - 1)
    return parts.struct.rename_fields(names).struct.unnest()


def _updates(lines: pl.DataFrame) -> pl.DataFrame:
    described = lines.filter("described").select(
        LINE,
        *(
            pl.col("text")
            .str.extract(f",{name}=([^,]*)")
            .str.replace_all(COMMA, ",", literal=True)
            .cast(pl.Categorical)
            .alias(column)
            for name, column in PROPERTIES.items()
        ),
    )
    frame = lines.select(
        LINE,
        "time",
        *threads.each(_numbers, lines[list(PLACE)], lines.height),
        pl.col("id").str.strip_prefix("-").cast(pl.Categorical),
        "damaged",
        removed=pl.col("id").str.starts_with("-"),
    )
    damaged = pl.col("damaged") | pl.any_horizontal(pl.col(PLACE).is_nan()).fill_null(False)
    # What a damaged line would have changed is unknown until it is next given.
    frame = frame.with_columns(damaged=damaged).with_columns(
        pl.when("damaged").then(UNKNOWN).otherwise(name).alias(name) for name in PLACE
    )
    return frame.join(described, on=LINE, how="left", maintain_order="left")
