import numpy as np
import polars as pl

from tewa.core.learning.columns import survey
from tewa.core.learning.dataset import Attribute, Dataset
from tewa.core.learning.tables import Choice, dataset_of
from tewa.core.tables import Table


def numbers(matrix, outcome, groups=None):
    columns = np.ascontiguousarray(np.transpose(matrix), float)
    attributes = [Attribute(f"column:a{at}", values) for at, values in enumerate(columns)]
    return Dataset(attributes, np.asarray(outcome, bool), groups)


def table(**columns):
    return Table.of(pl.DataFrame(columns, strict=False))


def labelled(rows, label="y", positive="1", **choice):
    """The data set of a table, and its notices."""
    return dataset_of(rows, survey(rows), Choice(label, positive, **choice))


def sightings(rows, seed=0, limit=250):
    """Fast and near is hostile, and so is any jammer; a twentieth of the labels are wrong."""
    random = np.random.default_rng(seed)
    speed, distance = random.uniform(50, 400, rows).round(), random.uniform(2, 90, rows).round(1)
    emitter = random.choice(["none", "weather", "jammer"], rows, p=[0.6, 0.3, 0.1])
    hostile = ((speed > limit) & (distance < 50)) | (emitter == "jammer")
    return pl.DataFrame(
        {
            "sighting_id": np.arange(rows) + 10_000 * seed,
            "speed_mps": speed,
            "range": distance,
            "emitter": emitter,
            "wind": pl.Series(random.normal(8, 3, rows).round(1)).scatter(range(0, rows, 9), None),
            "verdict": np.where(hostile ^ (random.random(rows) < 0.05), "hostile", "harmless"),
        }
    )
