import re
from dataclasses import replace

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.classroom.answers.claims import Claims
from rps_tui.classroom.answers.three_answers import how_many, when
from rps_tui.classroom.pictures.closer import scoreboard
from rps_tui.classroom.pictures.how_many import how_many_picture
from rps_tui.classroom.pictures.when import three_timings
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.pooled import pool
from rps_tui.inference.prior import Prior

MOVES = re.compile("rock|paper|scissors", re.IGNORECASE)


@pytest.fixture(scope="module")
def found():
    rng, scenario = np.random.default_rng(6), Scenario(100, "random", "random", "mixed")
    return pool([fit(simulate(rng, scenario).outcomes, Prior.for_game(100)) for _ in range(12)])


def text(picture):
    return "\n".join(row.plain for row in picture)


def told(found, changed, not_told):
    return replace(how_many(found, []), players=changed, not_told=not_told)


def groups_won_by(model, observers, tie):
    guesses = [(10, 50)] * model + [(50, 10)] * observers + [(50, 50)] * tie
    return [Claims(f"Team {i}", 100, 20, *pair, 50) for i, pair in enumerate(guesses, 100)]


def test_the_evidence_and_the_strategies_are_details(found):
    assert not re.search("Bayes|Paper", text(how_many_picture(found, 80, 17, named=True)))
    shown = text(how_many_picture(found, 80, 17, details=True, named=True))
    assert shown.index("└") < shown.index("Bayes factor") < shown.index("dropped Paper")
    assert "n names" not in shown


@pytest.mark.parametrize("p_no_rock", [0.0, 1.0])
def test_no_move_is_named_until_asked(found, p_no_rock):
    shown = text(how_many_picture(replace(found, p_no_rock=p_no_rock), 80, 17, details=True))
    assert ("free player" in shown) == ("n names" in shown) == (not p_no_rock)
    assert not MOVES.search(shown)


def test_the_players_count_is_marked_over_its_number(found):
    *rows, axis = text(how_many_picture(found, 80, 17, told=told(found, 4, 0))).splitlines()
    (marked,) = (row for row in rows if "The players say 4" in row)
    assert marked.index("▼") == axis.index("4")
    assert not re.search("░|so far", "".join(rows))


def test_a_band_shows_what_the_groups_that_have_not_told_could_add(found):
    key, label, band, *_, axis = text(
        how_many_picture(found, 80, 17, told=told(found, 2, 6))
    ).splitlines()[1:]
    assert "░ up to 8 when all have told" in key and "The players say 2 so far" in label
    assert (band.index("┃░"), band.rindex("░")) == (axis.index("2"), axis.index("8"))


def test_the_scoreboard_names_12_groups_and_has_a_block_for_each_of_50():
    small = text(scoreboard(groups_won_by(12, 0, 0), 80, 18))
    assert len(set(re.findall(r"Team \d+", small))) == 12
    rows = text(scoreboard(groups_won_by(38, 9, 3), 80, 18)).splitlines()
    sides = [[row[at : at + 26] for row in rows] for at in (0, 27, 54)]
    assert [len(re.findall("▆+", " ".join(side))) for side in sides] == [38, 9, 3]
    assert "5 groups a block" in text(scoreboard(groups_won_by(900, 100, 0), 80, 18))


def test_each_median_is_marked_over_its_round_and_no_change_stands_apart(found):
    groups = [Claims("", 100, 20, truth=70)] * 3 + [Claims("", 100, "none", truth="none")]
    model = replace(found, k_pmf_given_change=np.eye(99)[39])
    shown = text(three_timings(when(model, groups), model, 100, 80, 19))
    (axis,) = (row for row in shown.splitlines() if "└" in row)
    marks = [row for row in shown.splitlines()[:-1] if "▼" in row]
    for row, median in zip(marks, ("20", "40", "70"), strict=True):
        assert row.index(f"▼ {median}") == axis.index(median) + 1
    assert shown.count("1 group") == 2 and axis.endswith("no change")


@pytest.mark.parametrize("groups", [1, 12, 1_000])
@pytest.mark.parametrize(("width", "height"), [(80, 18), (80, 13), (200, 50), (40, 9), (5, 9)])
def test_every_picture_fits_and_a_sure_count_has_a_bar(found, groups, width, height):
    sure = replace(found, changed_pmf=np.eye(groups + 1)[groups // 3])
    claims = [*groups_won_by(groups, groups // 3, 0), Claims("", 0, 99_999)]
    count = how_many_picture(sure, width, height, told=told(sure, groups - 1, 1), details=True)
    timings = three_timings(when(sure, claims), sure, 100, width, height)
    for picture in (count, scoreboard(claims, width, height), timings):
        assert len(picture) <= height and all(row.cell_len <= width for row in picture)
    if height >= 18:
        assert "█" in text(count).partition("└")[0].split("\n", 2)[2]
