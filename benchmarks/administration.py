"""The audit history at 100,000 events, and backups."""

from collections.abc import Iterable
from functools import partial

from benchmarks._analyst import Analyst
from benchmarks.harness import TEWA, Ratio, medians, process
from benchmarks.inputs import exercise_files
from benchmarks.setups import installation
from tests.support import PASSWORD

LONG, SHORT = 100_000, 100
PAGES = {
    "The audit page": "/audit/",
    "One person's events": "/audit/?actor=user7",
    "One object's history": "/audit/?object_type=accounts.user&object_id=7",
    "A search of the history's text": "/audit/?text=reason 7",
    "`GET /api/audit/`": "/api/audit/",
}
# As `record` would make them, but in one insert.
FILL = """
from datetime import UTC, datetime
from tewa.audit.models import Event, digest
from tewa.audit.services import head
last, link = head()
events = []
for n in range(last + 1, {0} + 1):
    k = 7 if n > {0} - 60 else n  # Each filter fills a page in both histories.
    event = Event(
        id=n, time=datetime.now(UTC), actor=f"user{{k % 20}}", action=f"kind{{n % 5}}.change",
        object_type="accounts.user", object_id=str(k % 1000), object_name=f"user{{k % 1000}}",
        before_json='{{"role": "viewer"}}', after_json='{{"role": "analyst"}}',
        reason=f"reason {{k}}",
    )
    event.hash = link = digest(event, link)
    events.append(event)
Event.objects.bulk_create(events)
"""
HASH_ROWS = """
import django.db.models, hashlib, sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute("SELECT * FROM audit_event"):
    hashlib.sha256(repr(row).encode()).hexdigest()
"""


def run() -> Iterable[Ratio]:
    with installation("embedded") as long, installation("embedded") as short:
        analyst = Analyst(long)
        analyst.evaluate(analyst.upload(*exercise_files()))
        short.serve(workers=0)
        auditors = [_auditor(long, LONG), _auditor(short, SHORT)]
        for name, path in PAGES.items():
            times = medians(*(partial(get, path) for get in auditors), repeats=9)
            in_ms = (1000 * each for each in times)
            yield Ratio(f"{name}, {LONG:,} events", f"{SHORT} events", *in_ms, unit="ms")

        hashing = process(TEWA[0], "-c", HASH_ROWS, long.data / "tewa.sqlite3")
        times = medians(partial(long.run, "audit", "verify"), hashing, repeats=3)
        beside = "a process that imports Django and hashes the same rows"
        yield Ratio(f"`tewa audit verify`, {LONG:,} events", beside, *times)
        yield from _backups(long)


def _auditor(tewa, events):
    tewa.add_users({"auditor": "auditor"}, PASSWORD)
    tewa.python(FILL.format(events))
    browser = tewa.signed_in("auditor", PASSWORD)
    return lambda path: browser.get(path).raise_for_status()


def _backups(tewa):
    saved, plain = tewa.folder / "saved.zip", tewa.folder / "plain.tar"
    packing = process(TEWA[0], "-m", "tarfile", "-c", plain, tewa.data)
    what = f"1,000,000 evaluated reports and {LONG:,} events"
    times = medians(partial(tewa.run, "backup", saved), packing, repeats=1)
    yield Ratio(f"`tewa backup`, {what}", "tar of the data folder", *times)

    with installation("embedded") as empty:
        unpacking = process(TEWA[0], "-m", "tarfile", "-e", plain, empty.folder / "plain")
        times = medians(partial(empty.run, "restore", saved), unpacking, repeats=1)
        assert "intact" in empty.run("audit", "verify").stdout
    yield Ratio("`tewa restore` of that", "unpacking that tar", *times)
