"""The layouts of score files, each brought to a row per comparison."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from tewa.core.arrays import Floats, Ints
from tewa.core.tables import Question, Table
from tewa.core.tables.header import key, unnumbered

_ID = ("", "id", "subject", "subjectid")
_NAMES = {
    "reference": (
        "reference",
        "ref",
        "bioref",
        "claimed",
        "gallery",
        "enrolled",
        "enrol",
        "enroll",
    ),
    "probe": ("probe", "real", "true", "query", "test"),
    "score": ("score", "similarity", "distance", "dist", "matchscore", "cosine", "dissimilarity"),
    "quality": ("quality", "qualitygroup", "samplequality", "group"),
}
SYNONYMS = {
    role: [
        name + tail for name in names for tail in (_ID if role in ("reference", "probe") else [""])
    ]
    for role, names in _NAMES.items()
}
_ROLES = {"reference": "enrolled subject's id", "probe": "probe's subject id", "score": "score"}
_ALL_NAMES = {name for names in SYNONYMS.values() for name in names}
_FAILURE_WORDS = ["fail", "failed", "failure", "error", "fta", "fte", "inf", "-inf", "+inf"]
_SUMMARY_ROWS = {"total", "totals", "sum", "mean", "average"}
# With no header, up to five columns are a row per comparison.
_NARROWEST_MATRIX = 6
_NO_IDS = (
    "the scores have no subject ids. A profile needs the id of the enrolled (reference) subject "
    "and of the probe's subject with every score, or a square matrix"
)


class Comparisons(NamedTuple):
    """`reference` and `probe` index `ids`. A score of NaN is a comparison that gave none."""

    layout: str
    ids: list[str]
    reference: Ints
    probe: Ints
    score: Floats
    quality: pl.Series | None = None


def is_column_name(cell: str) -> bool:
    return key(cell) in _ALL_NAMES


def comparisons_in(table: Table) -> Comparisons:
    columns = table.frame.columns
    named = {role: _named(table, role) for role in SYNONYMS}
    if not (named["reference"] and named["probe"]) and (matrix := _matrix(table)):
        return matrix
    if not named["score"] and all(name.startswith("column_") for name in columns):
        return _rows(table, *_by_position(table))
    missing = [role for role in _ROLES if not named[role]]
    if missing and len(columns) < 3:
        raise table.error(_NO_IDS)
    if missing:
        texts = {role: f"No column was found for the {_ROLES[role]}." for role in missing}
        raise table.ask(*(Question(f"{r}_column", text, (*columns,)) for r, text in texts.items()))
    return _rows(table, "table", {role: name for role, name in named.items() if name})


def _named(table: Table, role: str) -> str | None:
    answer = table.answers.get(f"{role}_column")
    if answer is None:
        return table.find(*SYNONYMS[role])
    if (found := table.find(answer)) or (role, answer) == ("quality", "none"):
        return found
    raise table.error(f"there is no column {answer!r}")


def _by_position(table: Table) -> tuple[str, dict[str, str]]:
    columns = table.frame.columns
    if len(columns) == 4 and _only_says_genuine(table):
        columns = columns[:3]
    places = {"reference": 0, "probe": 1, "score": len(columns) - 1}
    layout = {3: "table", 4: "bob 4-column", 5: "bob 5-column"}.get(len(columns))
    if layout is None:
        shape = f"{len(columns)} columns and {table.frame.height:,} rows"
        raise table.error(_NO_IDS if len(columns) < 3 else f"{_NO_IDS}; this has {shape}")
    if len(columns) == 5:
        places["probe"] = 2
    if len(columns) == 4 and not table.parse_numbers(columns[3]).values.count():
        layout, places = "table", places | {"score": 2, "quality": 3}
    return layout, {role: columns[place] for role, place in places.items()}


def _only_says_genuine(table: Table) -> bool:
    """Whether the last column repeats what the ids say, as 1 and 0 or target and nontarget."""
    reference, probe, *_, last = table.frame
    kinds = pl.DataFrame({"genuine": reference.cast(pl.String) == probe.cast(pl.String), "": last})
    return last.n_unique() == 2 and kinds.n_unique() == 2


def _rows(table: Table, layout: str, columns: dict[str, str]) -> Comparisons:
    if len({columns[role] for role in _ROLES}) < 3:
        raise table.error("the reference, the probe and the score must be three different columns")
    sides = [_ids(table, columns[role]) for role in ("reference", "probe")]
    ids, (reference, probe) = _numbered(*sides)
    quality = table.text(columns["quality"]) if "quality" in columns else None
    score = _scores(table, columns["score"])
    return Comparisons(layout, ids, reference, probe, score, quality)


def _ids(table: Table, column: str) -> pl.Series:
    ids = table.text(column)
    if ids.null_count():
        raise table.error(
            "the subject's id is missing", row=ids.is_null().arg_true()[0], column=column
        )
    return ids


def _numbered(references: pl.Series, probes: pl.Series) -> tuple[list[str], list[Ints]]:
    """A probe's id that is an enrolled one's but for case or leading zeros is that subject's."""
    enrolled = set(references.unique())
    by_folded = {_folded(name): name for name in sorted(enrolled)}
    strangers = set(probes.unique()) - enrolled
    respelt = {name: by_folded[_folded(name)] for name in strangers if _folded(name) in by_folded}
    ids = sorted(enrolled | strangers - set(respelt))
    sides = (references, probes.replace(respelt) if respelt else probes)
    return ids, [side.cast(pl.Enum(ids)).to_physical().to_numpy().astype(np.intp) for side in sides]


def _folded(name: str) -> str:
    return name.lstrip("0") if name.isdecimal() else name.casefold()


def _scores(table: Table, column: str) -> Floats:
    parsed = table.parse_numbers(column)
    if parsed.bad is not None:
        bad = parsed.bad & ~table.text(column).str.to_lowercase().is_in(_FAILURE_WORDS)
        parsed = parsed._replace(bad=bad if bad.any() else None)
    return table.strict(column, parsed, "a score").to_numpy()


def _matrix(table: Table) -> Comparisons | None:
    """Rows are the enrolled subjects, and columns the probes."""
    columns = table.frame.columns
    bare = all(name.startswith("column_") for name in columns)
    if len(columns) < (_NARROWEST_MATRIX if bare else 3):
        return None
    # A header of numeric ids under a named corner has been taken for the first row.
    header = [table.text(name)[0] if bare else unnumbered(name) for name in columns]
    body = _part(table, np.arange(bare, table.frame.height))
    for at in (0, len(columns) - 1):
        probes = pl.Series(header[:at] + header[at + 1 :], dtype=pl.String)
        rows = body.text(columns[at]).str.to_lowercase()
        shared = set(probes.str.to_lowercase()) & set(rows)
        if 2 * len(shared) > min(len(probes), len(rows)) and not probes.has_nulls():
            sums = rows.is_in(list(_SUMMARY_ROWS - shared)).fill_null(False)
            body = _part(body, np.flatnonzero(~sums))
            others = columns[:at] + columns[at + 1 :]
            return _cells(body, "matrix", _ids(body, columns[at]), probes, others)
    if table.frame.height != len(columns) or table.all_numbers(columns[0]) is None:
        return None
    ids = pl.Series([str(number + 1) for number in range(len(columns))] if bare else header)
    return _cells(table, "matrix without ids" if bare else "matrix", ids, ids, columns)


def _part(table: Table, rows: Ints) -> Table:
    return replace(table, frame=table.frame[rows], lines=table.lines[rows])


def _cells(
    table: Table, layout: str, rows: pl.Series, probes: pl.Series, columns: list[str]
) -> Comparisons:
    ids, (reference, probe) = _numbered(rows, probes)
    cells = pl.concat([table.raw_text(name) for name in columns], rechunk=True)
    parsed = table.parse_numbers(columns[0], cells)
    score = parsed.values.to_numpy()
    if parsed.bad is not None:
        score = np.concatenate([_scores(table, column) for column in columns])
    # An empty cell is a pair that was never compared, as in a triangular matrix.
    compared = cells.is_not_null().to_numpy()
    reference, probe = np.tile(reference, len(probes)), np.repeat(probe, len(rows))
    return Comparisons(layout, ids, reference[compared], probe[compared], score[compared])
