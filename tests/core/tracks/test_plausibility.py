import numpy as np
import pytest

from tewa.core.errors import InputError
from tewa.core.tables import NeedsInput


def eastbound(header, rest):
    return header + "\n" + "".join(f"{n * 10},{n * 1000},0,{rest(n)}\n" for n in range(15))


def test_a_course_that_the_positions_contradict_is_asked_about(imported):
    text = eastbound("t,x_m,y_m,heading", lambda n: 0)
    with pytest.raises(NeedsInput, match=r"not swapped.*--course-column heading\|none"):
        imported(text)
    assert imported(text, course_column="none").tracks.reports["course_deg"][-1] == 90
    assert imported(text, course_column="heading").tracks.reports["course_deg"][-1] == 0


def test_a_heading_into_the_wind_and_noisy_positions_need_no_question(imported):
    crabbing = eastbound("t,x_m,y_m,heading", lambda n: 65)
    assert imported(crabbing).tracks.reports["course_deg"][-1] == 65
    noise = np.random.default_rng(0).normal(0, 30, (500, 2))
    hovering = "t,x_m,y_m,heading\n" + "".join(
        f"{t},{x},{y},90\n" for t, (x, y) in enumerate(noise)
    )
    assert imported(hovering).tracks.reports["course_deg"][-1] == 90


def test_names_of_points_are_not_taken_for_targets(imported):
    text = eastbound("t,x_m,y_m,Name", lambda n: f"WPT{n:03}")
    with pytest.raises(NeedsInput, match=r"differs in every row.*--track-column Name\|none"):
        imported(text)
    assert imported(text, track_column="none").summary()["tracks"] == 1
    assert imported(text, track_column="Name").summary()["tracks"] == 15


def test_earth_centred_positions_are_refused_and_a_northern_grid_is_not(imported):
    with pytest.raises(InputError, match="from the Earth's centre"):
        imported("t,x_m,y_m,z_m\n0,4310000,644000,4642000\n")
    assert imported("t,x_m,y_m,z_m\n0,320000,6400000,900\n").summary()["max_altitude_m"] == 900
