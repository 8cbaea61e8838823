from tests.knowledge.support import network
from tests.support.access import ADMINS, ANALYSTS, SIGNED_IN, Row
from tewa.jobs.services import enqueue
from tewa.knowledge import drafts, versions
from tewa.knowledge.jobs import try_draft
from tewa.knowledge.models import Trial
from tewa.scenarios.models import Scenario, TrackData

AUTHOR = {"analyst"}


def a_trial(owner, draft):
    scenario = Scenario.objects.create(name="Tried", job=enqueue(owner, try_draft, "Import"))
    counts = dict.fromkeys(["number", "format_version", "report_count", "track_count"], 1)
    times = dict.fromkeys(["gap_s", "first_time", "last_time"], 0)
    stored = {"file": {}, "options": {}, "report": {}, "dated": False, "geographic": False}
    data = TrackData.objects.create(scenario=scenario, **counts, **times, **stored)
    job = enqueue(owner, try_draft, "Try")
    return Trial.objects.create(draft=draft, revision=1, against=draft.base, data=data, job=job)


def rows(cast):
    first = versions.publish(cast.admin, "walked", network(), base_version=None, reason="First")
    own = drafts.start(cast.analyst, first.knowledge_base)
    base, draft, trial = {"slug": "walked"}, {"pk": own.pk}, {"pk": a_trial(cast.analyst, own).pk}
    version = base | {"number": 1}
    seen = {"revision": 1, "reason": "Why", "onto": 1, "document": {"engine": "bayes"}}

    def api(name, arguments=None, **methods):
        return Row(f"api:knowledge-{name}", arguments, **methods)

    return [
        *(Row(f"knowledge:{name}", GET=SIGNED_IN) for name in ("list", "drafts")),
        *(
            Row(f"knowledge:{name}", base, GET=SIGNED_IN)
            for name in ("detail", "history", "compare")
        ),
        *(Row(f"knowledge:{name}", draft, GET=SIGNED_IN) for name in ("draft", "review")),
        Row("knowledge:version", version, GET=SIGNED_IN),
        Row("knowledge:trial", trial, GET=SIGNED_IN),
        api("base-list", GET=SIGNED_IN),
        *(api(f"base-{name}", base, GET=SIGNED_IN) for name in ("detail", "compare")),
        *(api(f"base-{name}", base, POST=ADMINS) for name in ("retire", "reinstate")),
        api("version-list", base, GET=SIGNED_IN, POST=ADMINS),
        *(
            api(f"version-{name}", version, GET=SIGNED_IN)
            for name in ("detail", "preview", "export")
        ),
        api("version-restore", version, POST=ADMINS),
        api("version-copy", version, POST=ANALYSTS),
        api("draft-list", GET=SIGNED_IN, POST=ANALYSTS),
        api("draft-import", POST=ANALYSTS),
        api("draft-detail", draft, data=seen, GET=SIGNED_IN, PUT=AUTHOR, DELETE=ANALYSTS),
        api("draft-preview", draft, GET=SIGNED_IN, POST=ANALYSTS),
        *(api(f"draft-{name}", draft, GET=SIGNED_IN) for name in ("changes", "export")),
        *(api(f"draft-{name}", draft, data=seen, POST=AUTHOR) for name in ("merge", "propose")),
        *(api(f"draft-{name}", draft, data=seen, POST=ADMINS) for name in ("publish", "reject")),
        *(
            api(f"draft-{name}", draft, POST=ANALYSTS)
            for name in ("convert", "copy", "fork", "table", "trials")
        ),
        api("trial-detail", trial, GET=SIGNED_IN),
    ]
