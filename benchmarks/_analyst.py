"""An analyst's script, for the benchmarks that go through a real server."""

import time

from tests.support import PASSWORD


class Analyst:
    def __init__(self, installation):
        installation.add_users({"analyst": "analyst"}, PASSWORD)
        self.server = installation.serve(workers=2)
        self.api = installation.api("analyst")
        self.browser = installation.signed_in("analyst", PASSWORD)

    def get(self, path):
        response = (self.api if path.startswith("/api/") else self.browser).get(path)
        response.raise_for_status()
        return response

    def finished(self, kind, started):
        started.raise_for_status()
        path = f"/api/{kind}/{started.json()['id']}/"
        while (state := self.get(path).json())["status"] in ("queued", "running"):
            time.sleep(0.05)
        assert state["status"] == "done", state
        return state["id"]

    def upload(self, tracks, assets):
        with tracks.open("rb") as track_file, assets.open("rb") as asset_file:
            files = {"file": track_file, "assets": asset_file}
            return self.finished("scenarios", self.api.post("/api/scenarios/", files=files))

    def evaluate(self, scenario, **choices):
        """Up to the ranked list, which is kept as `ranked`."""
        started = self.api.post("/api/evaluations/", json={"scenario": scenario, **choices})
        path = f"/api/evaluations/{self.finished('evaluations', started)}/"
        self.ranked = self.get(f"{path}ranking/").json()["results"]
        return path
