"""Where an asset lies from a target, and how the target moves with respect to it."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tewa.core.arrays import Floats
from tewa.core.cached import cached
from tewa.core.tracks.base import Asset

EQUATORIAL_RADIUS_M = 6_378_137.0
ECCENTRICITY_SQUARED = 6.694_379_990_14e-3
MEAN_DIAMETER_M = 2 * 6_371_008.8
# Far above rounding error and far below any real length, so that "exactly abeam" is receding.
NEGLIGIBLE_M = 1e-6


def east_north(
    lat: ArrayLike, lon: ArrayLike, to_lat: ArrayLike, to_lon: ArrayLike
) -> tuple[Floats, Floats]:
    """The WGS84 ground distance between points, split by the bearing at the first."""
    frame, destination = _local_frame(lat, lon), _earth_centred(to_lat, to_lon)
    east, north, up = (
        sum((each * value for each, value in zip(axis, destination, strict=True)), np.zeros(1))
        for axis in frame
    )
    level_squared = east * east + north * north
    stretch = _stretch(level_squared, _arc(level_squared, up))
    shape = np.broadcast(lat, lon, to_lat, to_lon).shape
    return (east * stretch).reshape(shape), (north * stretch).reshape(shape)


def _sine_and_cosine(degrees: ArrayLike) -> tuple[Floats, Floats]:
    """From the tangent of the half angle: as exact, and several times as quick as the two."""
    tangent = np.tan(np.multiply(degrees, np.pi / 360, dtype=np.float64))
    scale = 2 / (1 + tangent * tangent)
    return tangent * scale, scale - 1


def _earth_centred(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """x, y and z of a point on the ellipsoid, and a 1 that lets a product also translate."""
    (sin_lat, cos_lat), (sin_lon, cos_lon) = map(_sine_and_cosine, np.broadcast_arrays(lat, lon))
    radius = EQUATORIAL_RADIUS_M / np.sqrt(1 - ECCENTRICITY_SQUARED * sin_lat * sin_lat)
    ring, z = radius * cos_lat, radius * (1 - ECCENTRICITY_SQUARED) * sin_lat
    return np.array([ring * cos_lon, ring * sin_lon, z, np.ones_like(z)])


def _local_frame(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """The 3 × 4 map from Earth-centred coordinates to east, north and up at each point."""
    (sin_lat, cos_lat), (sin_lon, cos_lon) = map(_sine_and_cosine, np.broadcast_arrays(lat, lon))
    flattening = np.sqrt(1 - ECCENTRICITY_SQUARED * sin_lat * sin_lat)
    north_of_centre = (EQUATORIAL_RADIUS_M * ECCENTRICITY_SQUARED) * sin_lat * cos_lat / flattening
    zero = np.zeros_like(sin_lat)
    return np.array(
        [
            [-sin_lon, cos_lon, zero, zero],
            [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat, north_of_centre],
            [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat, -EQUATORIAL_RADIUS_M * flattening],
        ]
    )


def _arc(level_squared: Floats, up: Floats) -> Floats:
    """The length along the ground of a chord through the Earth."""
    arc = up * up
    arc += level_squared
    np.sqrt(arc, out=arc)
    arc *= 1 / MEAN_DIAMETER_M
    np.arcsin(arc.clip(0, 1, out=arc), out=arc)
    arc *= MEAN_DIAMETER_M
    return arc


def _stretch(level_squared: Floats, ground: Floats) -> Floats:
    """How much longer the way along the ground is than its shadow on the local horizontal."""
    stretch = level_squared + NEGLIGIBLE_M**2
    return np.divide(ground, np.sqrt(stretch, out=stretch), out=stretch)


class Geometry:
    """The catalogue's geometry features, shaped (assets, reports), each computed when first read.

    With r from target to asset and v the velocity, the distance still to fly to the closest point
    of approach (CPA) is a = r·v / |v|. A target is approaching while a > 0.
    """

    def __init__(self, column: Callable[[str], Floats], assets: Sequence[Asset]) -> None:
        self._column = column
        self._assets = assets

    def _of_assets(self, field: str) -> Floats:
        return np.array([[getattr(asset, field)] for asset in self._assets], np.float64)

    @cached
    def _level(self) -> tuple[Floats, Floats, Floats, Floats]:
        """East, north, their squared length, and the ground distance in that direction."""
        if not self._assets[0].geographic:
            east, north = (self._of_assets(axis) - self._column(axis) for axis in ("x_m", "y_m"))
            squared = east * east + north * north
            return east, north, squared, np.sqrt(squared)
        places = _earth_centred(self._of_assets("lat")[:, 0], self._of_assets("lon")[:, 0])
        east, north, up = places.T @ _local_frame(self._column("lat")[0], self._column("lon")[0])
        squared = east * east
        squared += north * north
        return east, north, squared, _arc(squared, up)

    @cached
    def _height(self) -> Floats:
        altitude = self._column("altitude_m")
        height = self._of_assets("altitude_m") - altitude
        height[:, np.isnan(altitude[0])] = 0
        return height

    @cached
    def _velocity(self) -> tuple[Floats, Floats, Floats]:
        speed, climb = self._column("speed_mps"), self._column("climb_mps")
        # A target that stands or hovers needs no course.
        east, north = _sine_and_cosine(np.where(speed == 0, 0, self._column("course_deg")))
        return speed * east, speed * north, np.where(np.isnan(climb), 0, climb)

    @cached
    def _speed(self) -> Floats:
        east, north, up = self._velocity
        return np.sqrt(east * east + north * north + up * up)

    @cached
    def _ahead(self) -> Floats:
        """a; 0 for a target that is still."""
        east, north, squared, ground = self._level
        speed = np.where(self._speed == 0, 1, self._speed)
        to_east, to_north, to_up = (part / speed for part in self._velocity)
        ahead = east * to_east
        ahead += north * to_north
        if self._assets[0].geographic:
            ahead *= _stretch(squared, ground)
        ahead += self._height * to_up
        return ahead

    def _time_to_fly(self, length: Floats) -> Floats:
        """Infinite for a target that is not approaching."""
        time = length / np.where(self._speed == 0, 1, self._speed)
        np.copyto(time, np.inf, where=self._ahead <= NEGLIGIBLE_M)
        return time

    @cached
    def _cosine(self) -> Floats:
        cosine: Floats = self.distance_m.clip(1e-3, np.inf)
        return np.divide(self._ahead, cosine, out=cosine)

    @cached
    def distance_m(self) -> Floats:
        distance = np.square(self._level[3])
        distance += np.square(self._height)
        return np.sqrt(distance, out=distance)

    @cached
    def range_rate_mps(self) -> Floats:
        return self._cosine * -self._speed

    @cached
    def off_angle_deg(self) -> Floats:
        angle = np.clip(self._cosine, -1, 1)
        np.arccos(angle, out=angle)
        angle *= np.where(self._speed == 0, np.nan, 180 / np.pi)
        return angle

    @cached
    def range_to_cpa_m(self) -> Floats:
        return self._ahead.clip(0, np.inf)

    @cached
    def range_at_cpa_m(self) -> Floats:
        miss = np.square(self.distance_m)
        miss -= np.square(self.range_to_cpa_m)
        return np.sqrt(miss.clip(0, np.inf, out=miss), out=miss)

    @cached
    def tcpa_s(self) -> Floats:
        return self._time_to_fly(self.range_to_cpa_m)

    @cached
    def cpa_iuot_s(self) -> Floats:
        return self._time_to_fly(self.range_at_cpa_m)

    @cached
    def tbh_s(self) -> Floats:
        return self._time_to_fly(self.range_to_cpa_m + self.range_at_cpa_m)

    @cached
    def time_to_area_s(self) -> Floats:
        outside = self._level[3] - self._of_assets("radius_m")
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(outside <= 0, 0, outside / self._column("speed_mps"))
