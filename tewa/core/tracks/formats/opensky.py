"""An answer of OpenSky's REST API: state vectors as arrays, in a documented order."""

import numpy as np

from tewa.core.errors import InputError
from tewa.core.tables import Table
from tewa.core.tables.files import File
from tewa.core.tables.questions import Answers
from tewa.core.tables.records import frame_of, load_document
from tewa.core.tracks.formats.table import from_parts
from tewa.core.tracks.report import Recording

STATE = ["icao24", "callsign", "origin_country", "time_position", "time", "longitude", "latitude"]
STATE += ["baro_altitude", "on_ground", "velocity", "true_track", "vertical_rate"]


def read(file: File, answers: Answers) -> Recording:
    states = load_document(file).get("states")
    if not isinstance(states, list) or not all(isinstance(state, list) for state in states):
        raise InputError("states must be a list of state vectors, each a list")
    frame = frame_of([dict(zip(STATE, state, strict=False)) for state in states])
    return from_parts([Table(frame, np.arange(1, len(states) + 1), file.name, "json", answers)])
