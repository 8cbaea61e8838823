from tests.support.access import AUDITORS, Row
from tewa.audit.services import record


def rows(cast):
    event = {"pk": record(cast.admin, "account.change", cast.viewer, after={"role": "viewer"}).pk}
    return [
        Row("audit:list", GET=AUDITORS),
        Row("audit:detail", event, GET=AUDITORS),
        Row("audit:export", GET=AUDITORS),
        Row("audit:verify", GET=AUDITORS),
        Row("api:audit-list", GET=AUDITORS),
        Row("api:audit-detail", event, GET=AUDITORS),
        Row("api:audit-export", GET=AUDITORS),
        Row("api:audit-verify", GET=AUDITORS),
    ]
