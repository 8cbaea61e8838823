import pytest
from django.core.management import call_command
from django.db import connection, transaction

from tewa.accounts.roles import system
from tewa.audit.chain import verify
from tewa.audit.models import Event
from tewa.audit.services import record
from tewa.core.errors import InputError


@pytest.fixture
def history(cast):
    for number in range(1, 6):
        after = {"p": 1e-7 * number, "é": 1e22, "nul": "\0"}
        record(cast.admin, "thing.change", cast.viewer, before={"p": 0}, after=after, reason="r")


def tamper(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def test_an_untouched_history_verifies(history, capsys):
    call_command("audit", "verify", "--head", f"3:{Event.objects.get(pk=3).hash}")
    assert capsys.readouterr().out == (
        f"All 5 events are intact. The head is 5:{Event.objects.get(pk=5).hash}\n"
    )


@pytest.mark.parametrize("column", [field.column for field in Event._meta.fields[1:]])
def test_a_change_to_any_column_names_the_first_altered_event(history, column):
    tamper(f"UPDATE audit_event SET {column} = %s WHERE id IN (3, 4)", "2020-01-01 00:00:00")
    with pytest.raises(InputError, match="Event 3 has been altered"):
        call_command("audit", "verify")


def test_a_removed_event_is_named(history):
    tamper("DELETE FROM audit_event WHERE id = 2")
    assert verify().fault.startswith("Event 2 is missing")


def test_a_kept_head_shows_a_history_cut_short_or_rewritten(history):
    head = verify().head
    tamper("DELETE FROM audit_event WHERE id > 3")
    assert not verify().fault
    assert "cut short: it ends at event 3" in verify(head).fault
    for _ in range(3):
        record(system(), "thing.cover")
    assert not verify().fault
    assert "rewritten, at or before event 5" in verify(head).fault
    assert "cut short or rewritten" in verify(head.partition(":")[2]).fault
    with pytest.raises(InputError, match="NUMBER:HASH"):
        verify("5")


def test_the_model_offers_no_way_to_change_history(history):
    event = Event.objects.first()
    for change in (event.delete, Event.objects.all().delete, lambda: Event.objects.update(id=9)):
        with pytest.raises(TypeError, match="only be added to"):
            change()


def test_an_event_goes_with_the_transaction_of_its_change(history):
    with transaction.atomic():
        record(system(), "thing.undone")
        transaction.set_rollback(True)
    assert record(system(), "thing.done").id == 6
    assert not verify().fault


def test_events_outlive_the_people_and_objects_that_they_name(history, cast, pages):
    cast.admin.delete()
    cast.viewer.delete()
    page = pages("auditor").get("/audit/1/").text
    assert "admin" in page and "viewer" in page and "no longer exists" in page
    assert not verify().fault
