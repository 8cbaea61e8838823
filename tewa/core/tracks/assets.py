"""Asset tables. An asset that is lost would go undefended, so any bad row refuses the table."""

import re
from collections.abc import Mapping as AnyMapping
from math import inf
from pathlib import Path

import polars as pl

from tewa.core import limits
from tewa.core.tables import Table, cells, read_table
from tewa.core.tables.cells import Parsed
from tewa.core.tables.header import key
from tewa.core.tables.questions import Answers, about_tables
from tewa.core.tracks import values
from tewa.core.tracks.base import Asset
from tewa.core.tracks.mapping import Mapping
from tewa.core.tracks.names import PLACE, Field, Vocabulary, has_time
from tewa.core.tracks.units import size_of

ASSET_WORDS = Vocabulary(
    {
        "name": Field(
            "name|assetname asset defendedasset|site sitename title label facility|id assetid|"
            "location"
        ),
        **PLACE,
        # Beside an elevation, a height is that of the building.
        "altitude": Field("altitude alt|elevation elev ele|height hohe|z", "altitude"),
        "priority": Field(
            "priority|prio pri prioritat assetpriority importance criticality|weight value"
        ),
        "radius": Field("radius|rad defendedradius arearadius|range defendedrange", "position"),
    }
)
# A header with one of these in it must not be passed over for the default.
HINTS = {"priority": "priorit", "radius": "radius|diameter", "altitude": "altitude|elevation"}
LENGTHS = ("x", "y", "altitude", "radius")
RANGES = {
    "priority": (0, 1, "a priority from 0 to 1, where 1 matters most"),
    "radius_m": (0, 2e6, "a radius from 0 to 2,000 km"),
    "altitude_m": (-500, 1e5, "an altitude from -500 m to 100 km"),
}


def read_assets(
    path: str | Path, *, source: str | None = None, answers: Answers | None = None
) -> list[Asset]:
    """Of `answers`, only those about tables in general apply: headers give lengths their units."""
    table = read_table(
        path,
        source=source,
        expects=ASSET_WORDS.expects,
        suits=lambda header: not has_time(header),
        answers=about_tables(answers),
    )
    return _assets(table)


def assets_from_frame(frame: pl.DataFrame) -> list[Asset]:
    return _assets(Table.of(frame))


def _assets(table: Table) -> list[Asset]:
    limits.check("assets", table.frame.height, source=table.source)
    if table.frame.is_empty():
        raise table.error("the table has no assets")
    mapping = _mapped(table)
    columns = {"name": cells.names(table.raw_text(mapping.columns["name"]))}
    if "x" not in mapping.columns:
        for name, parsed in values.coordinates(mapping, table).items():
            column = mapping.columns.get(name) or mapping.columns["position"]
            columns[name] = table.strict(column, parsed, values.WANTED[name])
    for name in ("priority", *LENGTHS):
        if name in mapping.columns:
            target = name if name == "priority" else f"{name}_m"
            columns[target] = _numbers(table, mapping, name, target)
    assets: dict[str, Asset] = {}
    for row, given in enumerate(pl.DataFrame(columns).iter_rows(named=True)):
        asset = _asset(table, row, given)
        if asset.name.casefold() in assets:
            raise table.error(f"there is already an asset named {asset.name!r}", row=row)
        assets[asset.name.casefold()] = asset
    return list(assets.values())


def _mapped(table: Table) -> Mapping:
    mapping = Mapping(table, ASSET_WORDS)
    mapping.choose_place()
    for name in list(mapping.open):
        mapping.choose(name)
    mapping.require("name")
    for name, hint in HINTS.items():
        for column in mapping.unused():
            if name not in mapping.columns and re.search(hint, key(column)):
                cause = f"if this is the {name}, head it so; if not, name it otherwise"
                raise table.error(cause, column=column)
    for question in mapping.questions:
        name = question.option.removesuffix("_column")
        raise table.error(
            f"it needs exactly one column for {name!r}: an asset table has name, and lat and lon "
            f"or x_m and y_m, but this has {', '.join(table.frame.columns[:12])}"
        )
    return mapping


def _numbers(table: Table, mapping: Mapping, name: str, target: str) -> pl.Series:
    column = mapping.columns[name]
    if name == "priority":
        numbers, bad = table.parse_numbers(column, small=True)
        # Under a header that says %, a spreadsheet's cells may still hold 0.8.
        parsed = Parsed(numbers / 100 if "%" in column and (numbers > 1).any() else numbers, bad)
    else:
        quantity = ASSET_WORDS.fields[name].quantity or ""
        parsed, unit = values.quantity(table, column, quantity, mapping.units.get(name))
        if unit is None and (parsed.values != 0).any():
            cause = f"it names no unit; head it {target} for metres, or such as '{column} (ft)'"
            raise table.error(cause, column=column)
        parsed = values.within(parsed, -inf, inf, quantity)
        parsed = Parsed(parsed.values * size_of(quantity, unit or "m"), parsed.bad)
    low, high, wanted = RANGES.get(target, (-1e8, 1e8, "within 100,000 km of the origin"))
    return table.strict(column, values.within(parsed, low, high), wanted)


def _asset(table: Table, row: int, given: AnyMapping[str, object]) -> Asset:
    for name in ("name", "lat", "lon", "x_m", "y_m"):
        if name in given and given[name] is None:
            raise table.error(f"the asset has no {name}", row=row)
    return Asset(**{name: v for name, v in given.items() if v is not None})  # type: ignore[arg-type]
