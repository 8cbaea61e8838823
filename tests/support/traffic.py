"""A small scenario, and the calls that take it through a real installation."""

ASSETS = "name,lat,lon\nPort,54.0,10.0\nPlant,54.2,10.4\n"


def tracks(count=20, reports=100):
    """Aircraft that close on the port, each at its own speed and height."""
    rows = (
        f"{5 * step},T{track:02},{55 - step * (track + 5) / 4000:.5f},{9 + track / 10},"
        f"{200 + 400 * track}"
        for step in range(reports)
        for track in range(count)
    )
    return "\n".join(["time,track,lat,lon,altitude_m", *rows])


def upload(api, name="Approach", table=None, assets=ASSETS):
    files = {"file": ("tracks.csv", table or tracks()), "assets": ("assets.csv", assets)}
    return created(api.post("/api/scenarios/", data={"name": name}, files=files), "scenarios")


def evaluate(api, scenario, **choices):
    body = {"scenario": id_of(scenario), **choices}
    return created(api.post("/api/evaluations/", json=body), "evaluations")


def created(response, kind):
    assert response.ok, response.text
    return f"/api/{kind}/{response.json()['id']}/"


def id_of(path):
    return int(path.rstrip("/").rpartition("/")[2])


def all_scores(api, evaluation):
    """Every score of every report, as the export gives them."""
    response = api.get(f"{evaluation}export/scores/", params={"format": "csv"})
    assert response.ok, response.text
    return response.text
