"""What every engine must do. An engine that ships no knowledge base adds an example to EXAMPLES."""

import copy
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.engines.support import scores
from tewa.core import scoring
from tewa.core.engines import compile_document, engine_types, load, shipped, shipped_slugs
from tewa.core.engines.explain import explain
from tewa.core.errors import DocumentError
from tewa.core.features.catalogue import lookup
from tewa.core.features.columns import Cases
from tewa.core.features.maneuvers import with_maneuvers
from tewa.core.features.reports import ReportFeatures
from tewa.core.tracks.simulator.exercise import exercise

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

EXAMPLES = {slug: shipped(slug) for slug in shipped_slugs()} | {
    "rules": json.loads((Path(__file__).parents[1] / "learning" / "example.json").read_text()),
}
SAME = {"rtol": 0, "atol": 1e-12}


@pytest.fixture(scope="module", params=EXAMPLES)
def example(request):
    return EXAMPLES[request.param]


@pytest.fixture(scope="module")
def engine(example):
    return load(example)


@cache
def flights():
    """An exercise in which some types are uncertain and some motion is unknown."""
    simulation = exercise(3, targets=24, assets=3)
    row = pl.int_range(pl.len())
    reports = simulation.tracks.reports.with_columns(
        pl.when(row % 7 == 0)
        .then(pl.lit("fighter:0.6|drone:0.3|missile:0.1"))
        .otherwise(pl.col("type").cast(pl.String))
        .alias("type"),
        pl.when(row % 11 > 0).then("altitude_m").alias("altitude_m"),
        pl.when(row % 13 > 0).then("speed_mps").alias("speed_mps"),
    )
    return replace(simulation.tracks, reports=reports), simulation.assets


def scored(engine, tracks, assets, **options):
    pieces = list(scoring.score(tracks, assets, {"kb": engine}, **options))
    return {name: np.hstack([each.columns[name] for each in pieces]) for name in pieces[0].columns}


def random_value(name, rng):
    feature = lookup(name)
    if rng.random() < 0.25:
        return None
    if feature.kind == "flag":
        return bool(rng.integers(2))
    if feature.levels:
        levels = rng.choice(feature.levels, rng.integers(1, 3), replace=False)
        return "|".join(f"{level}:{rng.uniform(0.1, 1):.2f}" for level in levels)
    return float(rng.choice(feature.probes) * rng.choice([1, rng.uniform(0.3, 1), 1e3]))


def random_cases(engine, count):
    rng = np.random.default_rng(5)
    return [{name: random_value(name, rng) for name in engine.inputs} for _ in range(count)]


def test_every_registered_engine_has_an_example():
    assert {example["engine"] for example in EXAMPLES.values()} == set(engine_types())


def test_values_lie_between_0_and_1_and_within_their_band(engine):
    columns = scores(engine, *random_cases(engine, 1500))

    assert set(columns) == {"threat", *engine.outputs}
    given = ~np.isnan(columns["threat"])
    assert given.mean() > 0.4
    assert np.ptp(columns["threat"][given]) > 0.3
    for column in columns.values():
        assert ((column[given] >= 0) & (column[given] <= 1)).all()
    if engine.band:
        low, threat, high = (columns[n][given] for n in (engine.band[0], "threat", engine.band[1]))
        assert ((low <= threat + 1e-12) & (threat <= high + 1e-12)).all()


def test_knowing_nothing_is_not_zero_threat(engine):
    explanation = explain(engine, {})

    assert {each.feature for each in explanation.unknown} == set(engine.inputs)
    if explanation.threat is None:
        assert explanation.detail.summary
    else:
        assert explanation.threat > 0


def test_losing_one_input_does_not_make_a_threat_zero(engine):
    cases = random_cases(engine, 300)
    high = [c for c, t in zip(cases, scores(engine, *cases)["threat"], strict=True) if t > 0.7]
    assert high
    for name in engine.inputs:
        assert not (scores(engine, *({**case, name: None} for case in high))["threat"] == 0).any()


def test_an_unknown_cue_is_the_same_however_it_is_left_out(engine):
    case = random_cases(engine, 1)[0]
    for name in engine.inputs:
        absent = {key: value for key, value in case.items() if key != name}
        blanks = ({**case, name: blank} for blank in (None, "", "unknown", float("nan")))
        first, *others = scores(engine, absent, *blanks)["threat"]
        assert_allclose(others, first, **SAME)


def test_an_unknown_flag_is_not_a_no(engine):
    cases = random_cases(engine, 200)
    flags = [name for name in ("iff", "flight_plan") if name in engine.inputs]
    if engine.document.engine == "rules":
        flags = []  # a missing cell meets no condition, as "yes" meets none of the example's
    for name in flags:
        unknown, no = (scores(engine, *({**c, name: v} for c in cases)) for v in (None, False))
        assert not np.allclose(unknown["threat"], no["threat"], equal_nan=True)


def test_it_reads_only_the_inputs_that_it_declares(engine):
    read = set()

    class Watched(Cases):
        def number(self, name):
            read.add(name)
            return super().number(name)

        def category(self, name):
            read.add(name)
            return super().category(name)

    engine.score(Watched(random_cases(engine, 20)))
    assert read == set(engine.inputs)


def test_it_does_not_write_to_shared_features(engine):
    tracks, assets = flights()

    class ReadOnly(ReportFeatures):
        def number(self, name):
            column = super().number(name).view()
            column.flags.writeable = False
            return column

        def category(self, name):
            category = super().category(name)
            codes = category.codes.view()
            codes.flags.writeable = False
            return replace(category, codes=codes)

    assert_array_equal(
        engine.score(ReadOnly(tracks.reports, assets)).threat,
        engine.score(ReportFeatures(tracks.reports, assets)).threat,
    )


def test_row_order_and_batch_size_change_nothing(engine):
    cases = random_cases(engine, 120)
    whole = scores(engine, *cases)
    order = np.random.default_rng(1).permutation(len(cases))
    shuffled = scores(engine, *(cases[index] for index in order))

    for name, column in whole.items():
        assert_allclose(shuffled[name], column[order], **SAME)
    for size in (1, 7):
        batches = [scores(engine, *cases[at : at + size]) for at in range(0, len(cases), size)]
        for name, column in whole.items():
            assert_allclose(np.concatenate([each[name] for each in batches]), column, **SAME)


def test_how_work_is_split_changes_nothing(engine, monkeypatch):
    tracks, assets = flights()
    whole = scored(engine, tracks, assets, threads=1)
    alone = scored(engine, tracks, assets[1:2])
    monkeypatch.setattr(scoring, "PIECE_PAIRS", 3000)
    monkeypatch.setattr(scoring, "BLOCK_PAIRS", 1000)
    split = scored(engine, tracks, assets, threads=2)

    for name, column in whole.items():
        assert_allclose(split[name], column, **SAME)
        assert_allclose(alone[name], column[1:2], **SAME)


def test_cutting_a_recording_short_changes_no_earlier_score(example):
    engine = load(example | {"stabiliser": {"release_s": 90}})
    tracks, assets = flights()
    early = tracks.reports["time"] <= tracks.reports["time"].median()
    whole = scored(engine, tracks, assets)
    cut = scored(engine, replace(tracks, reports=tracks.reports.filter(early)), assets)

    for name, column in whole.items():
        assert_allclose(cut[name], column[:, early.to_numpy()], **SAME)


def test_the_stabiliser_holds_falls_and_keeps_the_raw_value(example):
    tracks, assets = flights()
    plain = scored(load(example | {"stabiliser": None}), tracks, assets)["kb"]
    held = scored(load(example | {"stabiliser": {"release_s": 90}}), tracks, assets)

    assert_array_equal(held["kb.raw"], plain)
    assert_array_equal(np.isnan(held["kb"]), np.isnan(plain))
    assert not (held["kb"] < plain).any()
    assert (held["kb"] > plain + 0.01).any()


def test_threads_can_share_one_engine(engine):
    batches = [random_cases(engine, count) for count in (10, 200, 30, 150)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda cases: scores(engine, *cases)["threat"], batches))
    for cases, column in zip(batches, together, strict=True):
        assert_array_equal(column, scores(engine, *cases)["threat"])


def test_an_explanation_gives_the_score_that_the_batch_gave(engine):
    tracks, assets = flights()
    features = ReportFeatures(with_maneuvers(tracks).reports, assets)
    columns = scored(engine, tracks, assets)
    raw = columns.get("kb.raw", columns["kb"])

    for row in range(0, tracks.reports.height, tracks.reports.height // 8):
        found = explain(engine, features.case(row % len(assets), row)).threat
        assert_allclose(np.nan if found is None else found, raw[row % len(assets), row], atol=1e-9)


def test_an_explanation_accounts_for_every_input(engine):
    for case in random_cases(engine, 12):
        explanation = explain(engine, case)

        known = {name for name, value in case.items() if value is not None}
        assert {each.feature for each in explanation.inputs} == known
        assert {each.feature for each in explanation.unknown} == set(engine.inputs) - known
        assert (
            explanation.detail.summary if explanation.threat is None else explanation.detail.tables
        )
        for table in explanation.detail.tables:
            assert all(len(row) == len(table.columns) for row in table.rows)
        json.dumps(asdict(explanation.detail), allow_nan=False)


def test_a_document_survives_export(engine):
    again = compile_document(json.loads(engine.document.model_dump_json()))
    cases = random_cases(engine, 50)
    assert_array_equal(scores(again, *cases)["threat"], scores(engine, *cases)["threat"])


def fields(part, path=()):
    """The path of every value, through the first and the last item of each list."""
    if isinstance(part, dict):
        steps = list(part)
    else:
        steps = sorted({0, len(part) - 1}) if isinstance(part, list) and part else []
    for step in steps:
        yield (*path, step)
        if step != "document":
            yield from fields(part[step], (*path, step))


@pytest.mark.parametrize("junk", [None, "nonsense", np.nan, -1, 0, 1e300, []], ids=repr)
def test_a_spoiled_field_is_refused_by_its_path_or_still_scores(example, engine, junk):
    paths = list(fields(example))
    cases = random_cases(engine, 10)
    for index in np.random.default_rng(2).permutation(len(paths))[:40]:
        *parents, last = paths[index]
        spoiled = part = copy.deepcopy(example)
        for step in parents:
            part = part[step]
        part[last] = junk
        try:
            accepted = load(spoiled)
        except DocumentError as error:
            assert all(problem.path and problem.cause for problem in error.problems)
        else:
            assert junk is not np.nan, f"{paths[index]} took NaN"
            threat = scores(accepted, *cases)["threat"]
            assert not ((threat < 0) | (threat > 1)).any()
