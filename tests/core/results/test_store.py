from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tewa.core.errors import InputError
from tewa.core.results.checking import check
from tewa.core.results.store import Results
from tewa.core.results.writing import write_scores
from tewa.core.scoring import score, split


def test_reports_and_scores_come_back_as_they_went_in(world):
    assert len(world.paths) == 3
    results, slices = world.results, world.results.slices()
    assert_frame_equal(pl.concat(map(results.reports, slices)), world.reports)
    for name in set(world.columns) - {"distance_m"}:
        stored = np.hstack([results.scores(name, rows) for rows in slices])
        np.testing.assert_array_equal(stored, world.columns[name].astype(np.float32))


def test_rows_are_read_in_any_order_across_files(world):
    rows = np.random.default_rng(0).integers(0, world.results.size, 200)
    assert_frame_equal(world.results.reports(rows), world.reports[rows])
    assert world.results.reports(rows[:0]).columns == world.reports.columns


def test_a_newer_format_is_refused_by_name(world, tmp_path):
    content = bytearray(world.paths[0].read_bytes())
    content[8] = 7
    (tmp_path / "next.scores").write_bytes(content)
    with pytest.raises(InputError, match=r"next\.scores.*format 7.*up to format 1"):
        Results([tmp_path / "next.scores"])


def test_scores_written_in_many_pieces_are_the_same(world, tmp_path, monkeypatch):
    monkeypatch.setattr("tewa.core.scoring.PIECE_PAIRS", 200)
    with (tmp_path / "all.scores").open("wb") as file:
        write_scores(file, world.tracks, world.assets, world.engines, climate="tense")
    whole, rows = Results([tmp_path / "all.scores"]), np.arange(world.results.size)
    for slug in world.engines:
        np.testing.assert_array_equal(whole.scores(slug, rows), world.results.scores(slug, rows))
        np.testing.assert_array_equal(whole.peak_rows(slug), world.results.peak_rows(slug))


def test_checking_tells_the_same_inputs_from_others(world):
    stored = Results(world.paths[:1])
    part, other = split(world.tracks, world.reports.height // 3 + 1)[:2]

    def checked(tracks, climate="tense", assets=world.assets):
        return check(stored, score(tracks, assets, world.engines, climate=climate), lambda _: None)

    same = checked(part)
    assert (same.different, same.example) == (0, None)
    assert same.compared == stored.size * 3 * (len(stored.score_names) - 1)

    calmer = checked(part, "calm")
    assert calmer.different
    gap = abs(calmer.example["stored"] - calmer.example["recomputed"])
    assert gap == pytest.approx(calmer.largest_difference, abs=2e-6)

    as_one_track = replace(part, reports=part.reports.with_columns(track=pl.lit("A")))
    for tracks in (other, split(part, 50)[0], world.tracks, as_one_track):
        with pytest.raises(InputError, match="not those of the pinned reports"):
            checked(tracks)
    with pytest.raises(InputError, match="not those of the pinned reports and assets"):
        checked(part, assets=world.assets[:1])
