import subprocess
import sys

from students import ROOT

from warpbook.content.lessons import TEXT_FORM_OPENS, without_pictures


def test_the_figures_match_their_sources():
    argv = [sys.executable, ROOT / "scripts/draw-figures", "--check"]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_half_of_the_lessons_have_a_figure_and_each_has_a_text_form(catalogue):
    lessons = [each.lesson.read_text() for each in catalogue]
    drawn = [lesson for lesson in lessons if "](figure.svg)" in lesson]
    assert 2 * len(drawn) >= len(lessons)
    for lesson in drawn:
        assert f"(figure.svg)\n\n{TEXT_FORM_OPENS}\n\n    " in lesson
        assert "details>" not in without_pictures(lesson)
