"""Keeps other users of the machine, and other sites in the browser, away from the server."""

from __future__ import annotations

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port will do, because a forwarded one differs from ours.
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # The address holds the token.
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is the first part of every path. A cookie would also go to other local ports."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    def _objection(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return "This server answers only as localhost or 127.0.0.1."
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This server answers only its own pages."
        given = scope["path"].removeprefix("/").partition("/")[0].encode(errors="replace")
        if not secrets.compare_digest(given, self._token):
            return "Open the whole address that `warpbook serve` printed. It is new at each start."
        return ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(scope)
        app = PlainTextResponse(objection, 403) if objection else self._app
        await app(scope, receive, send_with_headers)
