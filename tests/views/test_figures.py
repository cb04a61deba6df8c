"""What is drawn, read back from the SVG against its own tick labels."""

import re
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit, never_cancel
from rps_tui.classroom.answers.claims import Claims
from rps_tui.classroom.answers.raw import RawPicture
from rps_tui.classroom.answers.story import Story
from rps_tui.classroom.answers.three_answers import how_many, when
from rps_tui.classroom.pictures.figures import draw_closer, draw_how_many, draw_raw
from rps_tui.classroom.pictures.round_figures import draw_group, draw_when
from rps_tui.drawing import bins
from rps_tui.drawing.slides import Slide
from rps_tui.drawing.svg import (
    EXACT,
    OBSERVER,
    OUTCOME_COLOURS,
    PALE,
    PREDICTION,
    PRIOR,
    SAMPLES,
    UNTOLD,
    at_both_widths,
)
from rps_tui.game.session import Session, Truth
from rps_tui.game.simulator import demonstration
from rps_tui.inference.arrays import run_means
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report import by_round, change_point
from rps_tui.views.report.findings import run_chains
from tests.classroom.test_report import group
from tests.reading import labels

MODEL = fit(demonstration().outcomes[:60], Prior.for_game(60))


@pytest.fixture(scope="module")
def chains():
    return run_chains(MODEL, Settings(chains=3, draws=300, seed=2), never_cancel)


def points(path):
    """The points that a path visits."""
    steps = []
    for command, numbers in re.findall(r"([Mmlhv])([-\d ]+)", path.get("d")):
        step = [int(number) for number in numbers.split()]
        steps.append({"h": [*step, 0], "v": [0, *step]}.get(command, step))
    return np.cumsum(steps, axis=0).reshape(-1, 2)


class ReadPanel:
    """A panel's marks, which come before its frame: the axes, the x ticks and the y ticks."""

    def __init__(self, marks, x_ticks, y_ticks, texts):
        self.marks, self.ticks = marks, (points(x_ticks)[::2, 0], points(y_ticks)[::2, 1])
        across, down = map(len, self.ticks)
        self.labels = texts[:across], texts[across : across + down]

    def scale(self, axis, values):
        numbers = [
            (at, float(label.replace(",", "").replace("%", "e-2")))
            for at, label in zip(self.ticks[axis], self.labels[axis], strict=True)
            if label[0].isdigit()
        ]
        return np.polyval(np.polyfit(*zip(*numbers, strict=True), 1), values)

    def drawn(self, colour, part="stroke"):
        return [points(mark) for mark in self.marks if mark.get(part) == colour]


def panels(svg):
    elements, found, start = list(ElementTree.fromstring(svg)), [], 0
    for i, element in enumerate(elements):
        if re.fullmatch(r"M\d+ \d+(v\d+|h0)h\d+", element.get("d", "")):
            texts = [later.text for later in elements[i + 3 :]]
            found.append(ReadPanel(elements[start:i], *elements[i + 1 : i + 3], texts))
            start = i + 3
    return found


@pytest.mark.parametrize("width", ["wide", "narrow"])
def test_figure_1_shows_the_trace_the_posterior_and_the_gauge(chains, width):
    figure = change_point.change_point_figure(MODEL, chains)
    start, whole, rounds, gauge = panels(getattr(figure, width))
    k = chains.trace.k
    for panel, y, expected in (
        (start, start.drawn(SAMPLES)[0][:, 1], k[0, :100]),
        (whole if width == "narrow" else start, whole.drawn(SAMPLES)[0][::2, 1], k.T.ravel()),
    ):
        assert np.array_equal(np.minimum(panel.scale(1, y).round(), MODEL.n), expected)
    burn_in = start.scale(0, start.drawn("#DDDDDD", "fill")[0][:, 0])
    assert burn_in.max() == pytest.approx(20.5, abs=0.1)

    prior, exact = rounds.drawn(PRIOR)[-1][1:-1], rounds.drawn(EXACT)[-1][1:-1:2]
    sampled = rounds.drawn(SAMPLES, "fill")[0][1:-1:2]
    assert rounds.scale(0, prior[:, 0]) == pytest.approx(np.arange(1, 60), abs=0.05)
    pmfs = np.exp(MODEL.log_h), MODEL.k_pmf, chains.draws.k_pmf(MODEL.n)
    for line, colour, pmf in zip(
        (prior, exact, sampled), (PRIOR, EXACT, SAMPLES), pmfs, strict=True
    ):
        assert rounds.scale(1, line[:, 1]) == pytest.approx(pmf[:-1], abs=3e-4)
        assert gauge.scale(1, gauge.drawn(colour)[-1][1, 1]) == pytest.approx(pmf[-1], abs=0.002)


def test_figure_2_has_a_box_plot_for_each_round(chains):
    *by_letter, strip = panels(
        by_round.by_round_figure(MODEL, chains.draws, never_cancel, True).wide
    )
    for category, (panel, colour) in enumerate(zip(by_letter, OUTCOME_COLOURS, strict=True)):
        outliers, whiskers, boxes, medians = (
            np.stack([strip.scale(0, xy[:, 0]), panel.scale(1, xy[:, 1])]).reshape(2, -1, 2)
            for xy in (panel.drawn(pen)[0] for pen in ("#B4B4B4", "#333333", colour, EXACT))
        )
        for i in (1, 48, 60):
            theta = chains.draws.theta_in_round(i)[:, category]
            q1, median, q3 = np.quantile(theta, [0.25, 0.5, 0.75])
            inside = np.abs(theta - (q1 + q3) / 2) <= 2 * (q3 - q1)
            ends = [theta[inside].min(), theta[inside].max()]
            assert whiskers[1, i - 1] == pytest.approx(ends, abs=0.002)
            assert boxes[0, i - 1] == pytest.approx(i, abs=0.05)
            assert boxes[1, i - 1] == pytest.approx([q1, q3], abs=0.002)
            assert medians[1, i - 1] == pytest.approx(median, abs=0.002)
            first, last = outliers[1, outliers[0, :, 0].round() == i].T
            for value in theta[~inside]:
                assert np.any((first - 0.002 <= value) & (value <= last + 0.002))
        marks = strip.scale(0, strip.drawn(colour)[0][::2, 0]).round()
        assert np.array_equal(marks, np.flatnonzero(MODEL.codes == category) + 1)


@pytest.fixture(params=["wide", "narrow", "slide"])
def drawn(request):
    """Draws at one of the three sizes, and returns the SVG."""

    def draw(function, *arguments):
        if request.param == "slide":
            return Slide("Owls", "Topic", "Finding", partial(function, *arguments)).svg()
        return getattr(at_both_widths(partial(function, *arguments)), request.param)

    return draw


def test_how_many_colours_the_90_percent_interval_and_marks_the_players_count(drawn):
    found = pool([MODEL] * 9)
    claims = [Claims("", 60, truth=truth) for truth in (10, 20, "none", 30)]
    (panel,) = panels(drawn(draw_how_many, how_many(found, claims), found))
    tops = panel.drawn(SAMPLES)[-1][1::2]
    counts = panel.scale(0, tops[:, 0]).round().astype(int)
    assert panel.scale(1, tops[:, 1]) == pytest.approx(found.changed_pmf[counts], abs=0.001)
    assert 0.9 <= found.changed_pmf[counts].sum() < 1
    assert panel.scale(0, panel.drawn(EXACT)[-1][:, 0]) == pytest.approx(3, abs=0.02)


def test_how_many_shades_what_the_groups_that_have_not_told_could_add(drawn):
    found = pool([MODEL] * 9)
    claims = [Claims("", 60, truth=truth) for truth in (10, 20, "none", *[None] * 6)]
    svg = drawn(draw_how_many, how_many(found, claims), found)
    (panel,) = panels(svg)
    band = panel.scale(0, panel.drawn(UNTOLD, "fill")[0][:, 0])
    assert (band.min(), band.max()) == pytest.approx((2, 8), abs=0.02)
    assert {"The players say 2 so far", "Up to 8 when all have told"} <= set(labels(svg))


def test_who_was_closer_has_a_bar_towards_each_winner(drawn):
    groups = [
        Claims("Observer", 100, observer=58, model="none", truth=60),
        Claims("Tie", 100, observer=10, model=30, truth=20),
        Claims("Model", 100, observer=70, model=45, truth=40),
        Claims("Not told", 100, observer=70, model=45),
    ]
    (panel,) = panels(drawn(draw_closer, groups))
    assert panel.labels[1] == ["Model", "Tie", "Observer"]
    zero = panel.ticks[0][panel.labels[0].index("0")]
    a_round = (panel.ticks[0][-1] - zero) / int(panel.labels[0][-1])
    for colour, lead, row in ((SAMPLES, -25, 0), (EXACT, 0, 1), (OBSERVER, 38, 2)):
        x, y = panel.drawn(colour)[-1][-1]
        assert ((x - zero) / a_round, y) == pytest.approx((lead, panel.ticks[1][row]), abs=0.1)


def test_who_was_closer_in_a_large_class_drops_the_names_and_fits_a_page(drawn):
    svg = drawn(draw_closer, [Claims("Owls of old", 100, observer=70, model=55, truth=60)] * 100)
    assert "Owls of" not in svg and len(panels(svg)[0].drawn(SAMPLES)[-1]) == 200
    assert float(ElementTree.fromstring(svg).get("height").removesuffix("pt")) < 600


def test_when_marks_three_medians_over_their_histograms(drawn):
    found = pool([fit("AXB" * 10 + "A" * 30, MODEL.prior)] * 4)
    said = zip((7, 8, 23, 500), (41, 42, 53, "none"), strict=True)
    answer = when(found, [Claims("", 60, prediction=p, truth=t) for p, t in said])
    (panel,) = panels(drawn(draw_when, answer, found))
    medians = [panel.scale(0, xy[0, 0]) for xy in panel.drawn(EXACT)[1:]]
    assert medians == pytest.approx([16, found.typical_change, 42], abs=0.1)
    for colour, bars in ((PREDICTION, {1: 2, 4: 1}), (OBSERVER, {8: 2, 10: 1})):
        rounds, no_change = (xy[0, 1] - xy[1:-1:2, 1] for xy in panel.drawn(colour, "fill"))
        expected = [bars.get(i, 0) for i in range(12)]  # Each bar is five rounds.
        assert 2 * rounds / rounds.max() == pytest.approx(expected, abs=0.03)
        assert no_change / rounds.max() == pytest.approx(1 / 4, abs=0.02)


def test_when_counts_no_change_as_the_board_does_and_does_not_let_it_flatten_the_rounds(drawn):
    found = pool([fit("AXB" * 10 + "A" * 30, MODEL.prior)] * 4 + [fit("AXB" * 20, MODEL.prior)] * 5)
    svg = drawn(
        draw_when, when(found, [Claims("", 60, truth=t) for t in (30, *["none"] * 8)]), found
    )
    unchanged = 9 - how_many(found, []).model.median
    assert {f"{unchanged} groups", "8 groups"} <= set(labels(svg))
    rounds, no_change = (np.ptp(xy[:, 1]) for xy in panels(svg)[0].drawn(OBSERVER, "fill"))
    assert no_change / rounds == pytest.approx(8 / 9, abs=0.02)


def test_a_groups_picture_puts_each_side_at_its_round(drawn):
    game = Session("", "AXB" * 10 + "A" * 30, prediction=12, guess="none", truth=Truth(change=35))
    (pooled,) = pool([fit(game.outcomes, MODEL.prior)]).groups
    svg = drawn(draw_group, Story(group(game, revealed=True), pooled), pooled)
    (panel,) = panels(svg)
    no_change = panel.scale(0, panel.ticks[0][-1])
    places = {SAMPLES: pooled.k_median, PREDICTION: 12, OBSERVER: no_change, EXACT: 35}
    for colour, place in places.items():
        assert panel.scale(0, panel.drawn(colour)[-1][0, 0]) == pytest.approx(place, abs=0.1)
    band = panel.scale(0, panel.drawn(PALE, "fill")[0][[0, -1], 0])
    assert band == pytest.approx(np.add(pooled.k_90, [-0.5, 0.5]), abs=0.1)
    assert {"The players said round 35", "no change"} <= set(labels(svg))


def test_the_raw_picture_has_the_lead_and_the_shares(drawn):
    raw = RawPicture(2, (0, -1, 0.5, 1.5, 3), (2, 1, 1), (3, 1, 0))
    lead, shares = panels(drawn(draw_raw, raw))
    assert lead.scale(1, lead.drawn(EXACT)[-1][:, 1]) == pytest.approx(raw.lead, abs=0.01)
    after = shares.scale(1, shares.drawn(SAMPLES)[0][1::2, 1])
    assert after == pytest.approx([0.75, 0.25, 0], abs=0.01)


def test_only_outliers_that_touch_are_joined():
    assert by_round.outlier_runs(np.array([0.1, 0.5, 0.501, 0.503])) == [(0.1, 0.1), (0.5, 0.503)]


def test_bins_are_round_and_a_short_last_one_is_no_dip():
    assert [bins.step(n, 100) for n in (0, 100, 101, 201, 100_000)] == [1, 1, 2, 5, 1_000]
    assert list(run_means(np.ones(7), 5)) == [1, 1]
    assert list(bins.edges(7, 5)) == [0.5, 5.5, 7.5]
