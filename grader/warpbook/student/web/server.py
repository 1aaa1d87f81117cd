"""Serves the book and the student's work, on the loopback address alone."""

from __future__ import annotations

import errno
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount

from warpbook.base import process
from warpbook.base.console import printable
from warpbook.base.errors import WarpbookError
from warpbook.student.checker import Checker
from warpbook.student.web.guard import Guard
from warpbook.student.web.routes import Routes

_ADDRESS = "127.0.0.1"


def _trouble(_: Request, error: Exception) -> Response:
    return PlainTextResponse(f"warpbook: {printable(str(error))}", 500)


class Server:
    """It takes its port at once, so that a port in use is known before any slow work."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((_ADDRESS, port))
        except OSError as error:
            why = "is in use" if error.errno == errno.EADDRINUSE else "is not open to you"
            raise WarpbookError(
                f"port {port} {why}.",
                "Choose another with --port N, or any free one with --port 0.",
            ) from None
        self._token = secrets.token_hex(16)
        self.url = f"http://{_ADDRESS}:{self._socket.getsockname()[1]}/{self._token}/"

    def run(self, checker: Checker) -> None:
        """Until a signal ends it."""
        app = Starlette(
            routes=[Mount(f"/{self._token}", routes=Routes(checker).table())],
            exception_handlers={WarpbookError: _trouble, OSError: _trouble},
        )
        config = uvicorn.Config(
            Guard(app, self._token),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
        )
        server = uvicorn.Server(config)
        # On the main thread uvicorn would take the signals, and wait for a running check.
        with ThreadPoolExecutor(1) as pool:
            try:
                pool.submit(server.run, [self._socket]).result()
            finally:
                process.shut_down()
                server.should_exit = True
