"""What an installation says about stored things, in a form that a later release can be held to."""

import csv
import io
from pathlib import Path

RELEASES = Path(__file__).parent / "releases"
# These follow from the present, such as newer shipped versions, not from what was stored.
NOT_STORED = {"current_version", "next", "previous", "url"}


def answer(api, path):
    response = api.get(path)
    assert response.ok, f"{path}: {response.text}"
    if "json" in response.headers["Content-Type"]:
        return response.json()
    rows = list(csv.reader(io.StringIO(response.content.decode())))
    return {name: ",".join(values) for name, *values in zip(*rows, strict=True)}


def losses(then, now, place=""):
    """Where `now` lacks or contradicts `then`. A later release may add fields and columns."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - NOT_STORED:
            yield from losses(then[key], now.get(key, "(missing)"), f"{place}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from losses(*pair, f"{place}/{index}")
    elif then != now:
        yield f"{place}: was {then!r:.200}, is {now!r:.200}"
