from tests.support.access import ADMINS, ANALYSTS, SIGNED_IN, Row
from tewa.jobs.models import Job, Status


def rows(cast):
    def waiting(user):
        job = Job.objects.create(title="Waiting", started_by=user, status=Status.NEEDS_INPUT)
        return {"pk": job.pk}

    own, anothers = waiting(cast.analyst), waiting(cast.colleague)
    return [
        Row("jobs:list", GET=ADMINS),
        Row("jobs:cancel", own, POST=ANALYSTS),
        Row("jobs:cancel", anothers, POST=ADMINS),
        Row("api:job-list", GET=ADMINS),
        Row("api:job-detail", own, GET=SIGNED_IN),
        Row("api:job-cancel", own, POST=ANALYSTS),
        Row("api:job-cancel", anothers, POST=ADMINS),
    ]
