"""Small scenarios of our own."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tewa.scenarios.models import Scenario

START = 1_900_000_800  # 2030-03-17T18:00:00Z
PORT = "name,lat,lon\nPort,50.0,1.0\n"
# Its altitudes could be feet or metres.
AMBIGUOUS = "time,track,lat,lon,altitude\n0,A,50.0,0.0,1000\n10,A,50.01,0.0,1000\n"


def track_table(reports=10):
    """IN flies north to the port, OUT flies east away from it, and TAXI rolls on the ground."""
    lines = ["time,track,lat,lon,altitude_m,on_ground,label"]
    for step in range(reports):
        time = START + 10 * step
        lines += [
            f"{time},IN,{49.5 + 0.02 * step:.4f},1.0,3000,no,Inbound",
            f"{time},OUT,50.5,{2 + 0.03 * step:.4f},9000,no,Outbound",
            f"{time},TAXI,{50.01 + 0.0005 * step:.4f},1.0,0,yes,",
        ]
    return "\n".join(lines) + "\n"


def as_file(text, name="tracks.csv"):
    return SimpleUploadedFile(name, text.encode() if isinstance(text, str) else text)


def upload(client, run_jobs, tracks=None, *, assets=PORT, **fields):
    """`tracks` is one file's text, or name → text."""
    tracks = track_table() if tracks is None else tracks
    named = tracks if isinstance(tracks, dict) else {"tracks.csv": tracks}
    body = {"file": [as_file(text, name) for name, text in named.items()], **fields}
    if assets:
        body["assets"] = as_file(assets, "assets.csv")
    response = client.post("/api/scenarios/", body, format="multipart")
    assert response.status_code == 201, response.json()
    run_jobs()
    return Scenario.objects.get(pk=response.json()["id"])
