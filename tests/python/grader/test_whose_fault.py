"""Only the answer's own mistake costs marks. Our limits and faults give `error`, with a cause."""

import pytest
from students import RIGHT

from warpbook.base.errors import Cause
from warpbook.grading.answer import grade_answer
from warpbook.grading.request import Request

# One file for all the cases, since compiling takes longer than checking.
TROUBLED = r"""
#include <sys/socket.h>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string>

static void send_to_judge(const std::string& text) {
  const unsigned size = text.size();
  send(3, &size, sizeof size, 0);
  send(3, text.data(), size, 0);
}

static void make_trouble(const std::string& trouble) {
  if (trouble == "throws") throw std::runtime_error("oops");
  if (trouble == "garbles") send_to_judge("not a message");
  if (trouble == "out-of-turn") send_to_judge(R"({"is": "filled"})");
  if (trouble == "unsupported") cudaIpcCloseMemHandle(nullptr);
  if (trouble == "killed") raise(SIGKILL);  // As Linux does when memory runs out.
  // What a runner of ours would send if its records and the judge's had drifted apart.
  if (trouble == "drifted") send_to_judge(R"({"is": "done", "frist": {}})");
}
""" + RIGHT.replace("  add<<<", '  make_trouble(getenv("TROUBLE"));\n  add<<<')


@pytest.fixture
def grade(session, exercise, monkeypatch):
    def run(trouble):
        monkeypatch.setenv("TROUBLE", trouble)
        exercise.answer.write_text(TROUBLED)
        return grade_answer(session, exercise, exercise.answer, Request(1, test_filter="Safe.*"))

    return run


@pytest.mark.parametrize(
    ("trouble", "problem"),
    [("throws", "signal"), ("garbles", "protocol"), ("out-of-turn", "protocol")],
)
def test_the_answers_mistake_is_a_finding(grade, trouble, problem):
    result = grade(trouble)
    assert (result.status, result.score, result.cause) == ("failed", 0, None)
    assert [(each.kind, each.diagnostic.problem) for each in result.findings] == [
        ("crash", problem)
    ]


@pytest.mark.parametrize(
    ("trouble", "cause", "reason"),
    [
        ("unsupported", Cause.UNSUPPORTED, "between processes), at vector_add.cu:18; use threads"),
        ("killed", Cause.INTERNAL, "killed from outside"),
        ("drifted", Cause.INTERNAL, '"first": it is missing'),
    ],
)
def test_anything_else_is_an_error_with_its_cause(grade, trouble, cause, reason):
    result = grade(trouble)
    assert (result.status, result.cause, result.findings) == ("error", cause, ())
    assert reason in result.reason
