"""Every URL and method, as each role and as nobody, against the role table."""

import logging
from importlib import import_module

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.support.access import ANYBODY
from tewa.accounts import services

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
APPS = ("site", *settings.TEWA_APPS)


def url_names(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix
            yield from url_names(pattern.url_patterns, inner)
        else:
            assert pattern.name, f"{pattern} has no name, so the table cannot list it"
            yield prefix + pattern.name


def send(client, method, path, data, headers):
    """As a browser's form or a script's JSON; nothing that it does is kept."""
    options = {"headers": headers}
    if method != "GET" and (method != "POST" or path.startswith("/api/")):
        options["content_type"] = "application/json"
    cookies = client.cookies.output(header="", sep=";", attrs=[])
    with transaction.atomic():
        response = getattr(client, method.lower())(path, data, **options)
        if response.streaming:
            b"".join(response.streaming_content)
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies)
    return response


def outcome(response):
    sent_to_sign_in = response.get("Location", "").startswith(reverse("accounts:login") + "?")
    if response.status_code == 401 or sent_to_sign_in:
        return "must sign in"
    named = {403: "refused", 404: "not found", 405: "no such method"}
    return "crashed" if response.status_code >= 500 else named.get(response.status_code, "allowed")


def expected(row, method, role):
    if role in row.methods.get(method, ()):
        return {"allowed"}
    shut_out = "must sign in" if role == "nobody" else "refused"
    return {shut_out} if method in row.methods else {shut_out, "no such method"}


def test_every_url_and_method_follows_the_role_table(cast, pages, run_jobs, caplog):
    caplog.set_level(logging.ERROR, "django.request")
    rows = [row for app in APPS for row in import_module(f"tests.{app}.access").rows(cast)]
    assert set(url_names(get_resolver().url_patterns)) == {row.name for row in rows}

    wrong = []
    for role in sorted(ANYBODY):
        ways = {"session": (Client() if role == "nobody" else pages(role), {})}
        if role != "nobody":
            _, key = services.create_token(getattr(cast, role), getattr(cast, role))
            ways["token"] = (Client(), {"Authorization": f"Token {key}"})
        for row in rows:
            path = reverse(row.name, kwargs=row.arguments)
            for way, (client, headers) in ways.items():
                if way == "token" and not row.name.startswith("api:"):
                    continue
                client.raise_request_exception = False
                for method in METHODS:
                    got = outcome(send(client, method, path, row.data, headers))
                    if got not in expected(row, method, role):
                        wrong.append(f"{method} {path} ({row.name}) as {role} by {way}: {got}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)
