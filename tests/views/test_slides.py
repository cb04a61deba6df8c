"""A slide's PNG never loses its text, whatever fonts the computer has."""

import io
from dataclasses import replace

import pytest
import resvg_py
from PIL import Image

from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.documents.slides import class_slides, group_slides
from rps_tui.classroom.groups import ClassState
from rps_tui.drawing import slides
from rps_tui.drawing.slides import Slide, missing_letters, png
from rps_tui.game.session import Session, Truth
from tests.classroom.classes import rounds
from tests.classroom.test_report import PRIOR, QUICK, group
from tests.reading import labels


@pytest.fixture(autouse=True)
def computer_without_fonts(monkeypatch):
    render = resvg_py.svg_to_bytes

    def without_fonts(svg, **options):
        return render(svg, **options | {"skip_system_fonts": True})

    monkeypatch.setattr(resvg_py, "svg_to_bytes", without_fonts)
    yield
    slides._has_shape.cache_clear()


def slide(name="", title=""):
    return Slide(name, "", title, lambda figure: "").svg()


def inked(svg):
    """The box around everything that is not white, or None, and the image's size."""
    image = Image.open(io.BytesIO(png(svg))).convert("L")
    return image.point(lambda grey: 255 - grey).getbbox(), image.size


@pytest.mark.parametrize(
    ("name", "missing"), [("Owls", ""), ("Zoë Łódź Совы Γλαύκες", ""), ("石头 2", "石头")]
)
def test_a_name_is_drawn_and_any_letter_without_a_font_is_reported(name, missing):
    assert missing_letters(slide(name)) == set(missing)
    box, size = inked(slide(name))
    assert box is not None and size == (1920, 1080)
    assert inked(slide())[0] is None


def test_a_title_breaks_between_sentences_where_it_can():
    first, second = "You predicted round 20. The games say about 48.", "The players say round 52."
    assert labels(slide(title=f"{first} {second}")) == [first, second]


def test_a_title_does_not_break_inside_brackets():
    first, second = "The games say that most likely none of 12 changed", "(90% interval: 0 to 3)."
    assert labels(slide(title=f"{first} {second}")) == [first, second]


def test_nothing_runs_off_a_slide_or_needs_another_font(monkeypatch):
    monkeypatch.setattr(slides, "PNG_WIDTH", 640)
    game = Session("W" * 80, rounds(1, 100), truth=Truth("I1,I2", 40), prediction=900, guess=70)
    groups = group(game, revealed=True), group(Session("Short", "AB"))
    result = analyse_class(ClassState(groups, title="M" * 80), PRIOR)
    svgs = class_slides(result) | group_slides(result, replace(QUICK, draws=20))
    assert len(svgs) == 12
    for name, svg in svgs.items():
        (left, top, right, bottom), (width, height) = inked(svg)
        assert min(left, top, width - right, height - bottom) > 0, name
        assert not missing_letters(svg)
