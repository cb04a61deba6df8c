import re
from dataclasses import replace

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.classroom.pictures.pooled import pooled
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior

MOVES = re.compile("rock|paper|scissors", re.IGNORECASE)


@pytest.fixture(scope="module")
def found():
    rng, scenario = np.random.default_rng(6), Scenario(100, "random", "random", "mixed")
    return pool([fit(simulate(rng, scenario).outcomes, Prior.for_game(100)) for _ in range(12)])


def text(*args, **options):
    return "\n".join(row.plain for row in pooled(*args, **options))


def test_how_many_comes_first_then_the_evidence_then_the_strategies(found):
    shown = text(found, 80, 17, named=True, hint="n names them")
    assert re.match(r"About \d+ of 12 changed; 90%: \d+ to \d+", shown)
    assert shown.index("└") < shown.index("Bayes factor") < shown.index("dropped Paper")
    assert "n names them" not in shown


@pytest.mark.parametrize("p_no_rock", [0.0, 1.0])
def test_no_move_is_named_until_asked(found, p_no_rock):
    shown = text(replace(found, p_no_rock=p_no_rock), 80, 17, hint="n names them")
    assert ("free player" in shown) == ("n names them" in shown) == (not p_no_rock)
    assert not MOVES.search(shown)
    assert ("heavy in draws from round 1" in shown) == bool(p_no_rock)


def test_a_replay_adds_its_climb(found):
    assert "Bayes factor after 2 groups" in text(found, 80, 17, climb={1: 0.1, 2: 3.0}, groups=12)


@pytest.mark.parametrize("groups", [1, 12, 1_000])
@pytest.mark.parametrize(("width", "height"), [(80, 17), (200, 50), (40, 14), (20, 3)])
def test_it_fits_and_a_sure_count_has_a_bar(found, groups, width, height):
    sure = replace(found, changed_pmf=np.eye(groups + 1)[groups // 3])
    picture = pooled(sure, width, height)
    assert len(picture) <= height and max(row.cell_len for row in picture) <= width
    if height >= 17:
        assert "█" in picture[2].plain


def test_a_class_with_no_rounds_says_so():
    assert "No group has two rounds yet." in text(pool([]), 80, 17)
