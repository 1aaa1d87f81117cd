"""A real `warpbook serve`, on a port of its own."""

import contextlib
import signal
import subprocess

from students import LAUNCHER


@contextlib.contextmanager
def served(student, *arguments):
    """Yields its URL. It must end quietly on a signal."""
    server = subprocess.Popen(
        [*LAUNCHER, "serve", "--port", "0", "--no-browser", *arguments],
        env=student.environment,
        cwd=student.workspace.work,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        url = server.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:"), server.stderr.read()
        yield url
    finally:
        server.send_signal(signal.SIGTERM)
        complaints = server.communicate(timeout=60)[1]
    assert server.returncode == 130 and "Traceback" not in complaints, complaints
