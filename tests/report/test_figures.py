"""What is drawn, read from the axes just before they become SVG."""

import numpy as np
import pytest
from matplotlib import cbook

from rps_tui.analysis.fitting import fit, never_cancel
from rps_tui.game.simulator import demonstration
from rps_tui.inference.arrays import run_means
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.report.figures import bins, by_round, change_point
from rps_tui.report.findings import run_chains

MODEL = fit(demonstration().outcomes[:60], Prior.for_game(60))


@pytest.fixture(autouse=True)
def keep_the_axes(monkeypatch):
    for module in (by_round, change_point):
        monkeypatch.setattr(module, "picture", lambda figure, caption: figure.axes)


@pytest.fixture(scope="module")
def chains():
    return run_chains(MODEL, Settings(chains=3, draws=300, seed=2), never_cancel)


def test_figure_1_shows_the_trace_the_posterior_and_the_gauge(chains):
    start, whole, rounds, gauge = change_point.change_point_figure(MODEL, chains)
    k = chains.trace.k
    for drawn, expected in (
        (start.lines[0].get_ydata(), k[0, :100]),
        (whole.lines[0].get_ydata()[::3], k.T.ravel()),
    ):
        assert np.array_equal(np.minimum(drawn, MODEL.n), expected)
    assert start.patches[0].get_width() == 20.5
    assert rounds.lines[0].get_ydata()[1:-1] == pytest.approx(np.exp(MODEL.log_h[:-1]))
    assert rounds.lines[1].get_ydata()[1:-1:2] == pytest.approx(MODEL.k_pmf[:-1])
    assert [bar.get_height() for bar in gauge.patches] == pytest.approx(
        [1 - MODEL.prior_p_change, 1 - MODEL.p_change, np.mean(chains.draws.k == MODEL.n)]
    )


def test_figure_2_has_the_boxes_that_matplotlib_would_compute(chains):
    *panels, strip = by_round.by_round_figure(MODEL, chains.draws, never_cancel, tall=True)
    for category, axes in enumerate(panels):
        outliers, whiskers, _, boxes, medians = (
            line.get_xydata().reshape(-1, 3, 2)[:, :2] for line in axes.lines[1:]
        )
        for i in (1, 48, 60):
            (stats,) = cbook.boxplot_stats(chains.draws.theta_in_round(i)[:, category])
            assert whiskers[i - 1, :, 1] == pytest.approx([stats["whislo"], stats["whishi"]])
            assert boxes[i - 1].ravel() == pytest.approx([i, stats["q1"], i, stats["q3"]])
            assert medians[i - 1, 0, 1] == pytest.approx(stats["med"])
            first, last = outliers[outliers[:, 0, 0] == i][:, :, 1].T
            for flier in stats["fliers"].round(3):
                assert np.any((first <= flier) & (flier <= last)) and flier < axes.get_ylim()[1]
        marks = strip.lines[2 * category + 1].get_xdata()[::3]
        assert np.array_equal(marks, np.flatnonzero(MODEL.codes == category) + 1)


def test_only_outliers_that_touch_are_joined():
    assert by_round.outlier_runs(np.array([0.1, 0.5, 0.501, 0.503])) == [(0.1, 0.1), (0.5, 0.503)]


def test_bins_are_round_and_a_short_last_one_is_no_dip():
    assert [bins.step(n, 100) for n in (0, 100, 101, 201, 100_000)] == [1, 1, 2, 5, 1_000]
    assert list(run_means(np.ones(7), 5)) == [1, 1]
    assert list(bins.edges(7, 5)) == [0.5, 5.5, 7.5]
