import io

import pytest
from django.core.management import call_command
from django.test import Client

from tests.support import PASSWORD
from tewa.accounts import services
from tewa.accounts.models import Token, User
from tewa.accounts.roles import Refused
from tewa.audit.models import Event
from tewa.core.errors import InputError

pytestmark = pytest.mark.django_db

NEW = "heron-mast-ebb-204"


def sign_in(name, password, client=None, **meta):
    return (client or Client()).post("/login/", {"username": name, "password": password}, **meta)


def with_key(key):
    return Client(headers={"Authorization": f"Token {key}"})


def test_the_first_admin_link_works_once(client):
    link = f"/setup/{services.first_admin_key()}/"
    form = {"username": "first", "password": NEW, "again": NEW}
    assert client.post("/setup/0123/", form).url.startswith("/login/")
    assert "too common" in client.post(link, form | {"password": "qwerty", "again": "qwerty"}).text
    assert not User.objects.exists()
    client.post(link, form)
    assert client.get("/api/me/").json()["role"] == "admin"
    assert Client().post(link, form | {"username": "second"}).url.startswith("/login/")
    assert User.objects.count() == 1


def test_an_admin_adds_an_account_that_can_sign_in(pages):
    form = {"username": "new", "role": "auditor", "password": NEW, "again": NEW}
    assert "differ" in pages("admin").post("/accounts/add/", form | {"again": "x"}).text
    assert "taken" in pages("admin").post("/accounts/add/", form | {"username": "VIEWER"}).text
    pages("admin").post("/accounts/add/", form)
    assert sign_in("new", NEW).status_code == 302
    assert Event.objects.get(action="account.add").after == {"role": "auditor", "active": True}


@pytest.mark.parametrize(
    "body",
    [{"username": "system:root"}, {"role": "king"}, {"password": "12345678901"}, {"username": ""}],
)
def test_a_bad_account_is_refused(api, body):
    body = {"username": "new", "role": "viewer"} | body
    assert api("admin").post("/api/users/", body, format="json").status_code == 400


def test_a_misspelt_deactivation_is_not_taken_for_done(api, cast):
    answer = api("admin").patch(f"/api/users/{cast.viewer.pk}/", {"active": False}, format="json")
    assert "Did you mean is_active?" in answer.json()["active"][0]


def test_the_services_check_the_role_themselves(cast):
    for attempt in (
        lambda: services.add_user(cast.analyst, "new", "admin"),
        lambda: services.change_user(cast.analyst, cast.analyst, role="admin"),
        lambda: services.reset_password(cast.auditor, cast.admin, NEW),
        lambda: services.create_token(cast.analyst, cast.admin),
    ):
        with pytest.raises(Refused):
            attempt()


@pytest.mark.parametrize("change", [{"role": "analyst"}, {"is_active": False}])
def test_the_last_admin_cannot_be_removed(api, cast, change):
    admin, own = api("admin"), f"/api/users/{cast.admin.pk}/"
    assert admin.patch(own, change, format="json").status_code == 409
    assert admin.get(own).json().items() >= {"role": "admin", "is_active": True}.items()
    admin.patch(f"/api/users/{cast.viewer.pk}/", {"role": "admin"}, format="multipart")
    assert admin.patch(own, change, format="json").status_code == 200


def test_deactivation_and_a_new_role_take_effect_at_once(cast, pages):
    browser = pages("auditor")
    script = with_key(services.create_token(cast.auditor, cast.auditor)[1])

    def answers():
        return browser.get("/audit/").status_code, script.get("/api/audit/").status_code

    assert answers() == (200, 200)
    services.change_user(cast.admin, cast.auditor, role="viewer")
    assert answers() == (403, 403)
    services.change_user(cast.admin, cast.auditor, is_active=False)
    assert answers() == (302, 401)
    assert sign_in("auditor", PASSWORD).status_code == 200


@pytest.mark.parametrize("kept_them", [False, True])
def test_reactivating_an_account_revives_no_session_or_token(cast, pages, kept_them):
    browser, bystander = pages("auditor"), pages("viewer")
    script = with_key(services.create_token(cast.auditor, cast.auditor)[1])
    if kept_them:
        User.objects.filter(username="auditor").update(is_active=False)
    else:
        services.change_user(cast.admin, cast.auditor, is_active=False)
        assert not Token.objects.exists()
    services.change_user(cast.admin, cast.auditor, is_active=True)
    answers = [each.get("/api/me/").status_code for each in (browser, script, bystander)]
    assert answers == [401, 401, 200]
    assert Event.objects.get(action="token.revoke").actor == "admin"
    assert sign_in("auditor", PASSWORD).status_code == 302


def test_a_username_works_and_is_throttled_in_any_letter_case(cast):
    assert sign_in("Viewer", PASSWORD).status_code == 302
    for name in ("viewer", "Viewer", "VIEWER", "vIewer", "viEwer"):
        sign_in(name, "guess")
    assert sign_in("vieweR", PASSWORD).status_code == 429
    failed = Event.objects.filter(action="account.sign-in-fail")
    assert {event.object_name for event in failed} == {"viewer"}


def test_djangos_account_commands_do_not_go_round_the_history(cast, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(NEW))
    call_command("changepassword", "Viewer")
    assert Event.objects.get(action="account.reset-password").object_name == "viewer"
    with pytest.raises(InputError, match="tewa user add"):
        call_command("createsuperuser")


def test_a_token_is_stored_hashed_and_can_be_revoked(api):
    made = api("viewer").post("/api/tokens/", {"name": "nightly"}, format="json").json()
    assert made["key"] not in str([*Token.objects.values(), *Event.objects.values()])
    assert with_key(made["key"]).get("/api/me/").json()["username"] == "viewer"
    assert with_key(Token.objects.get().digest).get("/api/me/").status_code == 401
    assert api("analyst").get("/api/tokens/").json()["results"] == []
    assert api("viewer").delete(f"/api/tokens/{made['id']}/").status_code == 204
    assert with_key(made["key"]).get("/api/me/").status_code == 401


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(pages):
    here, elsewhere = pages("viewer"), pages("viewer")
    form = {"old_password": PASSWORD, "password": NEW, "again": NEW}
    assert "is wrong" in here.post("/profile/", form | {"old_password": "x"}).text
    here.post("/profile/", form)
    assert (here.get("/profile/").status_code, elsewhere.get("/profile/").status_code) == (200, 302)
    assert sign_in("viewer", NEW).status_code == 302


def test_guessing_is_throttled_until_an_admin_resets_the_password(cast, api):
    assert [sign_in("viewer", "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert sign_in("viewer", PASSWORD).status_code == 429
    assert sign_in("analyst", PASSWORD).status_code == 302
    assert sign_in("viewer", PASSWORD, REMOTE_ADDR="127.0.0.2").status_code == 302
    api("admin").post(f"/api/users/{cast.viewer.pk}/password/", {"password": NEW})
    assert sign_in("viewer", NEW).status_code == 302


def test_sign_ins_are_recorded_without_what_was_mistyped(cast, client):
    sign_in("viewer", "wrong")
    sign_in(PASSWORD, "viewer")
    sign_in("viewer", PASSWORD, client)
    client.post("/logout/")
    assert list(Event.objects.order_by("id").values_list("action", "actor", "object_name")) == [
        ("account.sign-in-fail", "", "viewer"),
        ("account.sign-in-fail", "", ""),
        ("account.sign-in", "viewer", "viewer"),
        ("account.sign-out", "viewer", "viewer"),
    ]
    assert PASSWORD not in str(list(Event.objects.values()))


def test_a_session_changes_nothing_without_the_csrf_token(cast):
    client = Client(enforce_csrf_checks=True)
    client.force_login(cast.admin, "django.contrib.auth.backends.ModelBackend")
    assert client.post("/tokens/").status_code == client.post("/api/tokens/").status_code == 403
    assert not Token.objects.exists()


def test_guessing_the_present_password_is_throttled_and_recorded(api):
    def change(old):
        body = {"old_password": old, "password": NEW}
        return api("viewer").post("/api/me/password/", body, format="json").status_code

    assert [change("guess") for _ in range(5)] + [change(PASSWORD)] == [400] * 4 + [429] * 2
    assert api("auditor").get("/api/audit/?action=account.sign-in-fail").json()["count"] == 6
