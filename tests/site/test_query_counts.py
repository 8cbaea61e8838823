"""No page or API call takes more queries for more rows. The role table lists them all."""

from importlib import import_module

from django.db import connection
from django.db.models.functions import Now
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.core.learning.making import sightings
from tests.knowledge.access import a_trial
from tests.knowledge.support import NEAR_QUIET, network, with_row
from tests.studies.making import LABEL, upload
from tewa.accounts import services as accounts
from tewa.jobs.models import Job, Status, Worker
from tewa.knowledge import drafts, versions
from tewa.knowledge.models import Draft
from tewa.scenarios.models import Annotation
from tewa.studies import services as studies
from tewa.studies.models import Study

# Scenarios and evaluations have such tests of their own, on rows that take more making.
APPS = ("site", "accounts", "audit", "jobs", "knowledge", "studies")


def add_one_of_everything(cast, number, run_jobs):
    user = accounts.add_user(cast.admin, f"user{number}", "analyst")
    for owner in (user, cast.admin, cast.analyst, cast.colleague):
        accounts.create_token(cast.admin, owner)

    job = Job.objects.create(title="Split", started_by=user, status=Status.DONE)
    job.parts.create(status=Status.DONE)
    Worker.objects.create(name=f"host:{number}", heartbeat=Now())

    changed = with_row(network(), NEAR_QUIET, 0.5 + number / 100)
    walked = versions.publish(cast.admin, "walked", changed, base_version=number, reason="More")
    other = versions.publish(cast.admin, f"kb{number}", changed, base_version=None, reason="New")
    for version in (walked, other):
        drafts.propose(user, drafts.start(user, version.knowledge_base), 1, "Why")
    trial = a_trial(user, Draft.objects.earliest("pk"))
    Job.objects.filter(pk__in=[trial.job_id, trial.data.scenario.job_id]).update(status=Status.DONE)
    scenario = trial.data.scenario
    scenario.data = trial.data
    scenario.save()
    Annotation.objects.create(scenario=scenario, track="a", field="truth", value=1)

    study = Study.objects.earliest("pk")
    studies.create(user, "rules", file=upload(sightings(30)), **LABEL)
    studies.revise(user, study, file=upload(sightings(30, seed=number)))
    studies.predict(user, study, upload(sightings(5)))
    run_jobs()


def test_more_rows_take_no_more_queries(cast, pages, run_jobs):
    rows = [row for app in APPS for row in import_module(f"tests.{app}.access").rows(cast)]
    clients = {role: pages(role) for role in ("admin", "analyst")}

    def count(role, row):
        query = {"before": 1, "after": 2} if row.name.endswith("compare") else {}
        with CaptureQueriesContext(connection) as made:
            answer = clients[role].get(reverse(row.name, kwargs=row.arguments), query)
            assert answer.status_code < 400, row.name
            answer.getvalue()
        return len(made)

    counts = []
    for number in (1, 2):
        add_one_of_everything(cast, number, run_jobs)
        counts.append(
            {
                (role, row.name): count(role, row)
                for row in rows
                for role in clients
                if role in row.methods.get("GET", ()) and row.name != "api-schema"
            }
        )
    assert counts[1] == counts[0]
