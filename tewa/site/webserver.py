"""waitress, which receives a request whole before Django sees it, guarded against strangers."""

import json
import socket
from http import HTTPStatus
from typing import Any, NamedTuple

import waitress
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.wsgi import get_wsgi_application
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, parse_cookie
from rest_framework.exceptions import AuthenticationFailed
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from tewa.accounts.authentication import TokenAuthentication
from tewa.site.responses import NO_DATABASE

THREADS = 8
LARGEST_REQUEST_BYTES = 8 * 2**30
# Together they stay below the 512 kB from which waitress keeps a body on disk.
ANONYMOUS_BYTES = 2**17
READ_BYTES = 2**18


def create(listener: socket.socket) -> Any:
    proxy = {
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=LARGEST_REQUEST_BYTES,
        recv_bytes=READ_BYTES,
        ident="",
        **(proxy if settings.PUBLIC_URL else {}),
    )
    server.channel_class = Channel
    return server


class Refusal(NamedTuple):
    """An error as waitress takes it, which answers as the API does."""

    status: int
    detail: str

    def to_response(self, ident: str) -> tuple[str, list[tuple[str, str]], bytes]:
        headers = [("Content-Type", "application/json"), ("WWW-Authenticate", "Token")]
        body = json.dumps({"detail": self.detail}).encode()
        return f"{self.status} {HTTPStatus(self.status).phrase}", headers, body


class Parser(HTTPRequestParser):  # type: ignore[misc]
    """Keeps a large body only for somebody who is signed in.

    Any other is read to its end and thrown away: a client that is cut off sees no answer.
    """

    checked = False
    refusal: Refusal | None = None

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if self.body_bytes_received > ANONYMOUS_BYTES and not self.checked:
            self.checked, self.refusal = True, _refusal(self.headers)
            if self.refusal:
                self.body_rcv.getbuf().append = lambda _: None
        if self.completed and self.refusal:
            self.error = self.refusal
        return consumed


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = Parser


def _refusal(headers: dict[str, str]) -> Refusal | None:
    request: Any = HttpRequest()
    request.META["HTTP_AUTHORIZATION"] = headers.get("AUTHORIZATION", "")
    cookies = parse_cookie(headers.get("COOKIE", ""))
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    try:
        if TokenAuthentication().authenticate(request) or get_user(request).is_authenticated:
            return None
    except AuthenticationFailed as error:
        return Refusal(401, str(error))
    except DatabaseError:
        return Refusal(NO_DATABASE.status, NO_DATABASE.detail)
    finally:
        connection.close()
    return Refusal(401, "You are not signed in. Sign in, and send it again.")
