"""Install TEWA outside the checkout, and run the main job with `tewa score` and `tewa serve`.

usage: check_wheel.py [REQUIREMENT]    a wheel of this checkout, unless another source is given
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT))

from tests.support.installation import Installation  # noqa: E402

TRACKS = """time,track,x_m,y_m,altitude_m,speed_mps,course_deg,identity
0,leaving,40000,0,9000,230,90,neutral
0,inbound,-20000,0,300,300,90,hostile
"""
ASSETS = "name,x_m,y_m\nPlant,0,0\n"


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True)


def install(folder, source):
    if source is None:
        uv("build", "--wheel", "--out-dir", folder, CHECKOUT)
        (source,) = folder.glob("*.whl")
    python = folder / "venv" / "bin" / "python"
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", python, "-c", CHECKOUT / "constraints.txt", source)
    return python


def check(folder, python):
    (folder / "tracks.csv").write_text(TRACKS)
    (folder / "assets.csv").write_text(ASSETS)
    with Installation(folder, program=[python.with_name("tewa")], PYTHONPATH="") as site:
        ranked = site.run("score", "tracks.csv", "--assets", "assets.csv").stdout
        assert ranked.splitlines()[2].split()[:2] == ["1", "inbound"], ranked

        site.add_users({"analyst": "analyst"})
        site.serve()
        api = site.api("analyst")
        files = {"file": ("tracks.csv", TRACKS), "assets": ("assets.csv", ASSETS)}
        scenario = api.post("/api/scenarios/", data={"name": "Check"}, files=files).json()["id"]
        assert site.wait(f"/api/scenarios/{scenario}/")["status"] == "done", site.logs()
        evaluation = api.post("/api/evaluations/", json={"scenario": scenario}).json()["id"]
        assert site.wait(f"/api/evaluations/{evaluation}/")["status"] == "done", site.logs()
        ranking = api.get(f"/api/evaluations/{evaluation}/ranking/").json()["results"]
        assert [row["track"] for row in ranking] == ["inbound", "leaving"], ranking
        for path in ("/", "/static/css/base.css", "/static/plotly/plotly.min.js"):
            api.get(path).raise_for_status()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        check(Path(scratch), install(Path(scratch), sys.argv[1] if sys.argv[1:] else None))
    print("The installed package runs the main job.")
