import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.color import Color, ColorSystem
from rich.text import Text

from rps_tui.analysis.fitting import fit
from rps_tui.charts import canvas, change, rounds
from rps_tui.charts.axis import Axis
from rps_tui.charts.plot import Plot
from rps_tui.charts.style import COLOURS, ChartStyle
from rps_tui.game.simulator import demonstration
from rps_tui.inference.chains import sample
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings


@given(st.lists(st.tuples(st.floats(), st.floats())), st.integers(0, 40), st.integers(0, 12))
def test_no_series_brings_plotext_down(points, width, height):
    rows = canvas.draw([x for x, _ in points], [y for _, y in points], width, height)
    assert [len(row) for row in rows] == [width] * height


def test_a_line_goes_where_it_should():
    top, bottom = canvas.draw([0, 1], [0, 1], 10, 2)
    assert top[:4].isspace() and bottom[-4:].isspace()
    assert " " not in top[-4:] + bottom[:4]


@pytest.mark.parametrize(
    ("axis", "most", "ticks"),
    [
        (Axis(0.5, 99.5, whole=True), 5, [20, 40, 60, 80]),
        (Axis(0, 0.06), 4, [0, 0.02, 0.04, 0.06]),
        (Axis(0, 3, whole=True), 11, [0, 1, 2, 3]),
        (Axis(5, 5), 4, [5]),
    ],
)
def test_ticks_are_round(axis, most, ticks):
    assert axis.ticks(most) == pytest.approx(ticks)


def test_bars_have_their_height_to_an_eighth_of_a_row():
    plot = Plot(11, 4, Axis(0, 4), Axis(0, 1))
    plot.bars(np.array([0, 0.25, 0.5625, 1]), "draws")
    assert [row.plain[-4:] for row in plot.picture("")[1:3]] == ["  ▁█", " ▄██"]


def test_a_sharp_change_in_a_long_game_is_shown_close_up():
    model = fit("AXB" * 20_000 + "A" * 40_000, Prior.for_game(100_000))
    title, *_, axis = change.against_exact(model, None, None, 80, 10)
    assert "close up" in title.plain
    assert "60,00" in axis.plain


@pytest.mark.parametrize("width", [80, 106, 107, 200])
def test_the_strip_of_letters_is_the_whole_game_or_not_there(width):
    game = demonstration().outcomes
    model = fit(game, Prior.for_game(100))
    draws = sample(np.random.default_rng(1), model, Settings(draws=20))
    picture = rounds.figure_two(model, draws, None, width, 40)
    seen = [row.plain[7:] for row in picture if row.plain.startswith("  seen")]
    assert len(picture) <= 40
    assert "".join(filter(str.isalpha, "".join(seen))) == (game if width >= 107 else "")
    assert len(seen) == (1 if width >= 107 else 3)


@pytest.mark.parametrize("n", [100, 250])
def test_the_tallest_bar_stands_over_the_change(n):
    model = fit(("AXB" * n)[: n * 3 // 5] + "A" * (n * 2 // 5), Prior.for_game(n))
    rows = [row.plain[:62] for row in change.against_exact(model, None, None, 80, 10)]
    tallest = next(row for row in rows[1:] if row[7:].strip())
    assert (len(tallest.rstrip()) - 7) / 55 == pytest.approx(0.6, abs=0.03)


def test_no_change_seen_has_its_own_gauge():
    model = fit("AXB" * 33, Prior.for_game(99))
    text = "\n".join(row.plain for row in change.against_exact(model, None, None, 80, 10))
    assert "No change seen" in text
    assert f"{1 - model.p_change:.0%}\n" in text


@pytest.mark.parametrize("light", [False, True])
def test_colours_stay_apart_on_16_colours(light):
    names = "A", "X", "B", "draws", "truth", "faint"
    colours = (Color.parse(COLOURS[name][light]).downgrade(ColorSystem.STANDARD) for name in names)
    assert len({colour.number % 8 for colour in colours}) == len(names)


def test_plain_mode_needs_only_an_old_console_font():
    glyphs = "".join(map(chr, range(0x2800, 0x2900))) + "▁▂▃▄▅▆▇█▔▏▎▍▌▋▊▉━┃╷╵┊┈◆▶"
    shown = "".join(part.text for part in ChartStyle(plain=True).segments(Text(glyphs)))
    assert len(shown.encode("cp437")) == len(glyphs)
