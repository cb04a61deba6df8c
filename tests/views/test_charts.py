from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.color import Color, ColorSystem
from rich.text import Text

from rps_tui.analysis.fitting import fit
from rps_tui.drawing import canvas
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.plot import Plot
from rps_tui.drawing.style import COLOURS, ChartStyle
from rps_tui.game.simulator import demonstration
from rps_tui.inference.chains import sample
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views import change, rounds


@given(st.lists(st.tuples(st.floats(), st.floats())), st.integers(0, 40), st.integers(0, 12))
def test_no_series_brings_plotext_down(points, width, height):
    rows = canvas.line([x for x, _ in points], [y for _, y in points], width, height)
    assert [len(row) for row in rows] == [width] * height


def test_a_line_goes_where_it_should():
    top, bottom = canvas.line([0, 1], [0, 1], 10, 2)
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


@given(st.lists(st.floats(), max_size=30), st.integers(0, 20), st.integers(0, 6))
def test_no_bars_bring_plotext_down(heights, width, height):
    assert [len(row) for row in canvas.bars(heights, width, height)] == [width] * height


def half_cell_heights(rows):
    """Read a histogram back: the height of each half column, in half rows."""
    filled = dict(
        zip(
            " ▖▗▄▌▐▙▟█",
            [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2)],
            strict=True,
        )
    )
    return np.sum([[filled[glyph] for glyph in row] for row in rows], axis=0).ravel().tolist()


@given(st.lists(st.integers(0, 8), min_size=1, max_size=24), st.integers(12, 30))
def test_each_bar_has_its_own_half_columns_and_its_height(steps, width):
    drawn = half_cell_heights(canvas.bars(np.array(steps) / 8, width, 4))
    assert [height for height, _ in groupby(drawn)] == [height for height, _ in groupby(steps)]
    if 2 * width % len(steps) == 0:
        assert drawn == np.repeat(steps, 2 * width // len(steps)).tolist()


def test_smooth_bars_have_their_height_to_an_eighth_of_a_row():
    plot = Plot(11, 4, Axis(0, 4), Axis(0, 1))
    plot.smooth_bars(np.array([0, 0.25, 0.5625, 1]), "draws")
    assert [row.plain[-4:] for row in plot.picture("")[1:3]] == ["  ▁█", " ▄██"]


def test_dots_rest_on_bars_that_match_them():
    plot, heights = Plot(11, 6, Axis(0, 4), Axis(0, 1)), np.array([0, 1, 3, 6]) / 8
    plot.bars(heights, "draws")
    plot.dots(heights, "strong")
    assert [row.plain[-4:] for row in plot.picture("")[1:5]] == ["   •", "   █", "  •█", " ▄██"]


@pytest.mark.parametrize("x", range(0, 101, 10))
def test_a_label_too_long_for_either_side_of_its_line_is_not_cut(x):
    plot = Plot(32, 8, Axis(0, 100), Axis(0, 1))
    plot.vertical_line(x, "truth", "The players say 6")
    rows = [row.plain for row in plot.picture("")]
    assert any("The players say 6" in row for row in rows)
    assert [row.index("▼") for row in rows if "▼" in row] == [rows[-2].index("┊")]


def test_two_labels_close_together_are_both_readable():
    plot = Plot(57, 8, Axis(0, 100), Axis(0, 1))
    plot.vertical_line(40, "strong", "picked: 40")
    plot.vertical_line(50, "truth", "truth: 50")
    text = "".join(row.plain for row in plot.picture(""))
    assert "picked: 40" in text and "truth: 50" in text


@pytest.mark.parametrize("k", [1, 36, 37, 99])
def test_at_80_columns_a_rounds_bar_stands_over_its_outcome(k):
    model = fit("X" * (k - 1) + "A" + "X" * (100 - k), Prior.for_game(100))
    pmf = change.Pmf("samples", np.eye(100)[k - 1])
    rows = [row.plain[7:57] for row in change.k_plot("", [pmf], 80, 10, codes=model.codes)]
    assert np.flatnonzero(half_cell_heights(rows[1:6])).tolist() == [k - 1]
    assert np.flatnonzero(half_cell_heights(rows[7:8])).tolist() == [k - 1]


def test_a_sharp_change_in_a_long_game_is_shown_close_up():
    model = fit("AXB" * 20_000 + "A" * 40_000, Prior.for_game(100_000))
    title, *_, axis, _, _, _ = change.against_exact(model, None, None, 80, 10)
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
    width = change.k_plot_width(n, 80)
    rows = [row.plain[:width] for row in change.against_exact(model, None, None, 80, 10)]
    tallest = next(row for row in rows[1:] if row[7:].strip())
    assert (len(tallest.rstrip()) - 7) / (width - 7) == pytest.approx(0.6, abs=0.03)


def test_no_change_seen_has_its_own_gauge():
    model = fit("AXB" * 33, Prior.for_game(99))
    text = "\n".join(row.plain for row in change.against_exact(model, None, None, 80, 10))
    assert "No change seen" in text
    assert f"exact{1 - model.p_change:>16.0%}\n" in text


@pytest.mark.parametrize("light", [False, True])
def test_colours_stay_apart_on_16_colours(light):
    names = "A", "X", "B", "draws", "truth", "faint"
    colours = (Color.parse(COLOURS[name][light]).downgrade(ColorSystem.STANDARD) for name in names)
    assert len({colour.number % 8 for colour in colours}) == len(names)


def test_plain_mode_needs_only_an_old_console_font():
    glyphs = "".join(map(chr, range(0x2800, 0x2900))) + "▁▂▃▄▅▆▇█▔▏▎▍▌▋▊▉━┃╷╵┊┈◆▶▖▗▙▟▐■"
    shown = "".join(part.text for part in ChartStyle(plain=True).segments(Text(glyphs)))
    assert len(shown.encode("cp437")) == len(glyphs)
