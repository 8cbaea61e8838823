"""Flights are flown on a plane, which an azimuthal equidistant projection lays on the globe."""

import numpy as np
import polars as pl
from pyproj import Geod

from tewa.core.arrays import Floats

_WGS84 = Geod(ellps="WGS84")
Place = tuple[float, float]  # lat, lon


def to_plane(centre: Place, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    bearing, _, distance = _WGS84.inv(*_repeated(centre, len(lat)), lon, lat)
    return distance * np.sin(np.radians(bearing)), distance * np.cos(np.radians(bearing))


def to_globe(centre: Place, reports: pl.DataFrame) -> pl.DataFrame:
    """Replace `x_m` and `y_m` by `lat` and `lon`, and turn any course to the local north."""
    x, y = reports["x_m"].to_numpy(), reports["y_m"].to_numpy()
    bearing = np.degrees(np.arctan2(x, y))
    lon, lat, back = _WGS84.fwd(*_repeated(centre, len(x)), bearing, np.hypot(x, y))
    placed = reports.rename({"x_m": "lat", "y_m": "lon"}).with_columns(lat=lat, lon=lon)
    if "course_deg" not in reports.columns:
        return placed
    return placed.with_columns((pl.col("course_deg") + pl.Series(back + 180 - bearing)) % 360)


def _repeated(centre: Place, count: int) -> tuple[Floats, Floats]:
    return np.full(count, centre[1], np.float64), np.full(count, centre[0], np.float64)
