import pytest
from handouts import COURSE, LAUNCHER, succeed

from warpbook.content.course import Course
from warpbook.handout.calibration import propose


@pytest.mark.parametrize(
    ("slowest_right", "fastest_slow", "threshold"),
    [(100, 0, 10), (100, 19.5, 21.5), (1.5, 0, 1.2), (1.4, 0, None), (4, 3.8, None)],
)
def test_a_proposal_parts_right_answers_from_slow_ones(slowest_right, fastest_slow, threshold):
    assert propose(slowest_right, fastest_slow) == threshold


def test_the_proposal_goes_into_a_course_file_as_it_is(tmp_path):
    table = succeed(*LAUNCHER, "calibrate", "vector_add", "--backend", "sim", cwd=tmp_path)
    assert "# Modelled: " in table
    (tmp_path / "course.toml").write_text(COURSE.partition("[exercise.")[0] + table)
    assert 5 < Course.read(tmp_path / "course.toml").adjustments["vector_add"].threshold < 30
