"""A small raid of our own, uploaded and evaluated."""

from django.core.files.uploadedfile import SimpleUploadedFile

from tewa.evaluations import services
from tewa.evaluations.models import Evaluation
from tewa.jobs import runner
from tewa.knowledge import shipped
from tewa.scenarios.models import Scenario

START = 1_900_000_800  # 2030-03-17T18:00:00Z
ASSETS = "name,lat,lon,priority\nPort,50.0,1.0,1\nPlant,50.2,1.9,0.6\n"
# A name that would run as a formula in a spreadsheet, and as markup in a page or a chart.
ODD = "=1+1<img src=x><b>%{y}"


def raid():
    """VIPER flies at the port and turns its radar on at 150 s. GHOST is silent from 50 to 250 s."""
    lines = ["time,track,lat,lon,altitude_m,type,iff,fire_control_radar"]
    for second in range(0, 301, 10):
        time, radar = START + second, "yes" if second >= 150 else "no"
        lines += [
            f"{time},VIPER,{49.1 + 0.0026 * second:.4f},1.0,900,fighter,no,{radar}",
            f"{time},LINER,50.6,{1.2 + 0.0033 * second:.4f},10500,airliner,yes,no",
            f"{time},{ODD},{50.5 + 0.0005 * second:.4f},0.2,1200,light,yes,no",
        ]
        if not 50 < second < 250:
            lines.append(f"{time},GHOST,50.2,{3.2 - 0.002 * second:.4f},3000,,,")
    return "\n".join(lines) + "\n"


def run_all():
    runner.load_handlers()
    while run := runner.claim():
        if crash := runner.execute(run):
            raise crash


def uploaded(user, tracks=None, assets=ASSETS, name="Raid"):
    from rest_framework.test import APIClient

    shipped.load()
    client = APIClient()
    client.force_authenticate(user)
    body = {"name": name, "file": SimpleUploadedFile("raid.csv", (tracks or raid()).encode())}
    if assets:
        body["assets"] = SimpleUploadedFile("assets.csv", assets.encode())
    response = client.post("/api/scenarios/", body, format="multipart")
    run_all()
    return Scenario.objects.get(pk=response.json()["id"])


def evaluated(user, scenario=None, slugs=("standard", "mei-bayes", "benavoli"), **choices):
    evaluation = services.start(user, scenario or uploaded(user), slugs=slugs, **choices)
    run_all()
    return Evaluation.objects.get(pk=evaluation.pk)
