"""Homework that release 3.0 set keeps its games and ids, though its roster now reads otherwise.

set-by-3.0.zip has each roster with the files that `homework set --seed 3` of that release wrote.
"""

import shutil

import numpy as np
import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.homework import homework_file
from tests.homework.test_set import FIXTURE, LANGUAGES, looked_up, run_script

# For each roster: the line of a late student, and a text that did not find Iris Hale in 3.0.
ROSTERS = {
    "id-heading": ("552003,Kim,Bo", "552001"),
    "three-names": ("Bo,,Kim,552003", "552001"),
    "name-heading": ("0552003;Kim Bo", "Iris Hale"),
    "no-known-heading": ("Kim,Bo", "Iris Hale"),
    "addresses": ("Bo Kim <bo@example.edu>", "iris@example.edu"),
    "id-and-name": ("552003 Bo Kim", "552001"),
}


def unpack(folder, kind):
    shutil.unpack_archive(FIXTURE.with_name("set-by-3.0.zip"), folder / "all")
    shutil.copytree(folder / "all" / kind, folder, dirs_exist_ok=True)
    return homework_file.load(folder / "hw")


def identities(homework):
    return [(g.id, g.student.roster_id, g.outcomes, g.change) for g in homework.games]


def results(rps):
    marks = rps("homework", "mark", "hw", "in", "--out", "marks", "--json", "--force").json
    return [student["result"] for student in marks["students"]]


@pytest.mark.parametrize("kind", ROSTERS)
def test_it_is_marked_and_setting_it_again_changes_no_game_or_id(rps, folder, kind):
    before, (late, newly_found_by) = unpack(folder, kind), ROSTERS[kind]
    keys_before = set((folder / "hw/instructor/games.csv").read_text("utf-8").split())
    (folder / "in").mkdir()
    for game in before.games:
        pmf = fit(game.outcomes, before.prior).k_pmf
        k = np.random.default_rng(0).choice(len(pmf), 2_000, p=pmf) + 1
        np.savetxt(f"in/draws-{game.id}.csv", k)
    all_agree = ["agrees"] * len(before.games)
    assert results(rps) == all_agree

    assert "0 new games" in rps("homework", "set", "roster.csv", "--out", "hw").out
    with (folder / "roster.csv").open("a", encoding="utf-8") as roster:
        roster.write(late)
    assert "1 new game:" in rps("homework", "set", "roster.csv", "--out", "hw").out
    assert identities(homework_file.load(folder / "hw"))[:-1] == identities(before)
    assert keys_before < set((folder / "hw/instructor/games.csv").read_text("utf-8").split())
    assert looked_up(folder, newly_found_by) == before.games[-2].outcomes
    assert results(rps) == [*all_agree, "missing"]


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
def test_the_draws_of_its_scripts_are_marked(rps, folder, suffix, program):
    unpack(folder, "id-and-name")
    script = folder / f"hw/instructor/solution.{suffix}"
    text = script.read_text("utf-8").replace("20000", "3000").replace("5000", "5")
    text = text.replace("default_rng()", "default_rng(0)").replace("d1 <- ", "set.seed(0); d1 <- ")
    assert "Saved" in run_script(program, script, text).stdout
    (folder / "in").mkdir()
    shutil.move(next(script.parent.glob("draws-*")), folder / "in")
    assert results(rps) == ["agrees", "missing"]
