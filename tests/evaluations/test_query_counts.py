"""No page or call of scenarios and evaluations asks the database more for more rows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.evaluations import access as evaluation_access
from tests.evaluations.support import evaluated
from tests.scenarios import access as scenario_access
from tests.scenarios.making import track_table, upload
from tewa.evaluations import services
from tewa.evaluations.comparison.services import add_ranking
from tewa.knowledge import shipped
from tewa.scenarios.services import annotating, reading

SLUGS = ("standard", "liang", "runqvist")


def filled(count, cast, api, run_jobs):
    """`count` of every kind of row, each by another analyst; and the ids of the last."""
    files = {f"{n}.csv": track_table().replace("IN,", f"IN{n},") for n in range(count)}
    assets = "name,lat,lon\n" + "".join(f"A{n},50,{n}\n" for n in range(count))
    people = [cast.analyst, cast.colleague, cast.admin][:count]
    for user in people:
        scenario = upload(api(user.username), run_jobs, files, assets=assets, skip_ground=True)
        mapping = reading.save_mapping(user, user.username, {"altitude_unit": "ft"}, [])
    for n, user in enumerate(people):
        annotating.annotate(user, scenario, [f"IN{n}"], "truth", "1")
        evaluation = evaluated(user, scenario, SLUGS[:count])
    for n, user in enumerate(people):
        services.add_note(user, evaluation, at="10", text="Seen", track=f"IN{n}")
        add_ranking(user, evaluation, at="10", tracks=[f"IN{n}", "OUT"])
        services.recompute(cast.admin, evaluation)
        sheet = services.write_sheet(user, evaluation, {"asset": f"A{n}"})
        run_jobs()
    rows = {"scenario": scenario, "evaluation": evaluation, "mapping": mapping, "job": sheet}
    rows |= {"asset": scenario.assets.first(), "file": scenario.originals.first()}
    return {name: row.pk for name, row in rows.items()}


def test_more_rows_take_no_more_queries(cast, api, pages, run_jobs):
    shipped.load()
    client = pages("admin")
    # The role test proves that these are all the addresses that there are.
    rows = [*scenario_access.rows(cast), *evaluation_access.rows(cast)]

    def queries(ids):
        counts = {}
        for row in (row for row in rows if "GET" in row.methods):
            kind = row.name.removeprefix("api:").replace("s:", "-").split("-")[0]
            arguments = {name: ids[kind if name == "pk" else name] for name in row.arguments or {}}
            asked = {"track": "IN0", "at": 10} if row.data or "analysts" in row.name else {}
            if row.name == "evaluations:new":
                counts["with a scenario"] = count(reverse(row.name), {"scenario": ids["scenario"]})
            counts[row.name] = count(reverse(row.name, kwargs=arguments), asked)
        return counts

    def count(path, asked):
        with CaptureQueriesContext(connection) as captured:
            response = client.get(path, asked)
            response.getvalue()
        assert response.status_code == 200, path
        return len(captured)

    few = queries(filled(1, cast, api, run_jobs))
    assert queries(filled(3, cast, api, run_jobs)) == few
