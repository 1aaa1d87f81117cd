"""Whom the server answers, and with what."""

import http.client
import socket
from urllib.parse import urlsplit

import psutil
from serving import served

from warpbook.student.web.markdown import Surroundings, to_html


def ask(port, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request(method, path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def test_the_server_answers_only_its_own_student(student):
    before = student.file.read_bytes()
    with served(student, "vector_add") as url:
        port, root = urlsplit(url).port, urlsplit(url).path
        pages = ["index.html", "glossary.html", "chapter-01_basics.html", "vector_add/index.html"]
        pages += ["vector_add/state", "vector_add/replay.html", "vector_add/profile.html"]
        actions = ["vector_add/open", "vector_add/check", "vector_add/hint"]
        for method, path in [*(("GET", p) for p in pages), *(("POST", p) for p in actions)]:
            assert ask(port, root + path, method)[0] in (200, 204), path
            assert ask(port, f"/{path}", method)[0] == 403
            assert ask(port, f"{root[:-2]}/{path}", method)[0] == 403
            assert ask(port, root + path, method, Host=f"localhost.example:{port}")[0] == 403
            for origin in ("http://site.example", "null", "http://127.0.0.1:1"):
                assert ask(port, root + path, method, Origin=origin)[0] == 403

        forwarded = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
        assert ask(port, f"{root}vector_add/open", "POST", **forwarded)[0] == 204
        solution = "solutions/02_indexing/vector_add/vector_add.cu"
        for path in (solution, f"../{solution}", "%2e%2e/README.md", "vector_add/..%2f..%2fa.png"):
            assert ask(port, root + path)[0] == 404, path
        sockets = [each for each in psutil.net_connections("tcp") if each.status == "LISTEN"]
        assert [each.laddr.ip for each in sockets if each.laddr.port == port] == ["127.0.0.1"]
    assert student.file.read_bytes() == before


def test_a_port_in_use_is_named(student):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = student.run("serve", "--port", port, "--no-browser")
    assert (done.returncode, done.stdout) == (2, "")
    assert f"port {port} is in use" in done.stderr and "--port" in done.stderr


def test_a_lesson_brings_in_nothing_from_outside_its_folder(tmp_path):
    (folder := tmp_path / "lesson").mkdir()
    (tmp_path / "private.svg").write_text("<svg/>")
    (folder / "own.svg").write_text("<svg/>")
    (folder / "link.svg").symlink_to(tmp_path / "private.svg")
    lesson = (
        "![a](own.svg) ![b](../private.svg) ![c](link.svg) ![d](https://site.example/d.png) "
        "[e](../../solutions/e.cu) <script>f</script>"
    )
    html = to_html(lesson, Surroundings(folder / "README.md", lambda _: None))
    picture = '<img src="data:image/svg+xml;base64,PHN2Zy8+" alt="a">'
    assert html == f"<p>{picture} b c d e &lt;script&gt;f&lt;/script&gt;</p>\n"
