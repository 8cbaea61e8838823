"""`python -m tests.upgrade.make` writes this release's data set to tests/upgrade/releases/.

Run it once, just before a release. What it has written for earlier releases is never changed.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.core.biometrics.making import gallery
from tests.core.learning.making import sightings
from tests.support import PASSWORD, traffic
from tests.support.installation import Installation
from tests.upgrade.answers import RELEASES, answer
from tewa import __version__


class Maker:
    """Stores one of everything through the API, and notes where each can be read back."""

    def __init__(self, site):
        self.site = site
        self.api = site.api("admin")
        self.paths = []

    def post(self, path, files=None, **body):
        response = self.api.post(path, files=files, **{"data" if files else "json": body})
        assert response.ok, f"{path}: {response.text}"
        self.site.wait_until_idle()
        return response.json()

    def keep(self, path, *below):
        self.paths += [path, *(path + each for each in below)]
        return path

    def add(self, path, *below, **body):
        return self.keep(f"{path}{self.post(path, **body)['id']}/", *below)

    def scenarios(self):
        files = {"file": ("Zürich.csv", traffic.tracks(4, 20)), "assets": ("a.csv", traffic.ASSETS)}
        scenario = self.add(
            "/api/scenarios/", "targets/", "annotations/", files=files, name="Zürich"
        )
        self.post(f"{scenario}annotations/", tracks=["T01"], field="identity", value="hostile")
        original = self.api.get(scenario).json()["files"][0]["id"]
        self.keep(f"{scenario}files/{original}/")
        waypoints = [{"x_m": x, "y_m": 0, "altitude_m": 500, "speed_mps": 200} for x in (-4000, 0)]
        flights = [{"track": "RAID", "type": "fighter", "waypoints": waypoints}]
        built = self.post("/api/scenarios/build/", name="Built", plan={"flights": flights})
        self.keep(f"/api/scenarios/{built['id']}/", "targets/")
        self.add("/api/scenarios/", files={"file": ("unclear.csv", "a,b,c\n1,2,3\n4,5,6\n")})
        self.add("/api/mappings/", name="Feet", answers={"altitude_unit": "ft"}, columns=["a", "b"])
        for asset in self.api.get("/api/assets/").json()["results"]:
            self.keep(f"/api/assets/{asset['id']}/")
        return traffic.id_of(scenario)

    def knowledge(self, scenario):
        base = "/api/knowledge-bases/standard/"
        current = self.api.get(base).json()
        document = current["document"] | {"description": "An admin's own version."}
        self.post(f"{base}versions/", document=document, reason="Ours", base_version=1)
        self.keep(base)
        draft = self.add("/api/knowledge-drafts/", knowledge_base="standard")
        trial = self.post(f"{draft}trials/", scenario=scenario)
        self.keep(f"/api/knowledge-trials/{trial['id']}/")
        slugs = [each["slug"] for each in self.api.get("/api/knowledge-bases/").json()["results"]]
        for slug in slugs:
            self.keep(f"/api/knowledge-bases/{slug}/versions/1/")
        return slugs

    def evaluations(self, scenario, slugs):
        below = ("export/scores/?format=csv", "notes/", "analyst-rankings/")
        evaluation = self.add("/api/evaluations/", *below, scenario=scenario, knowledge_bases=slugs)
        self.post(f"{evaluation}notes/", at="30", track="T01", text="Turns in")
        self.post(f"{evaluation}analyst-rankings/", at="30", tracks=["T01", "T00"])
        self.post(f"{evaluation}recomputations/")

    def studies(self):
        def table(frame):
            return {"file": ("table.csv", frame.write_csv())}

        label = {"label": "verdict", "positive": "hostile"}
        rules = self.add(
            "/api/studies/", "result/", files=table(sightings(80)), kind="rules", **label
        )
        prediction = self.post(f"{rules}predict/", files=table(sightings(5)))
        self.keep(f"/api/predictions/{prediction['id']}/", "export/")
        scores = table(gallery(subjects=9))
        self.add("/api/studies/", "result/", "subjects/", files=scores, kind="profile")

    def everything(self):
        self.site.wait_until_idle()
        # The demos would be most of its size.
        for demo in self.api.get("/api/scenarios/").json()["results"]:
            assert self.api.delete(f"/api/scenarios/{demo['id']}/").ok
        scenario = self.scenarios()
        self.evaluations(scenario, self.knowledge(scenario))
        self.studies()
        self.keep("/api/users/")
        answers = {path: answer(self.api, path) for path in self.paths}
        return {"answers": answers, "head": self.api.get("/api/audit/verify/").json()["head"]}


def main():
    target = RELEASES / __version__
    with TemporaryDirectory() as folder, Installation(Path(folder), LOGNAME="operator") as site:
        site.add_users({"admin": "admin", "analyst": "analyst"}, PASSWORD)
        server = site.serve()
        expected = Maker(site).everything() | {"token": site.tokens["admin"]}
        server.terminate()
        server.wait()
        with closing(sqlite3.connect(site.data / "tewa.sqlite3", isolation_level=None)) as database:
            database.executescript("UPDATE jobs_job SET worker = 'worker'; VACUUM")
        target.mkdir(parents=True, exist_ok=True)
        site.run("backup", target / "backup.zip")
        for name in ("secret_key", "broker.sqlite3"):
            (site.data / name).unlink()
        shutil.make_archive(target / "data", "zip", site.data)
        (target / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
