import asyncio
import re
import shutil
import threading
import time

import numpy as np
import pytest
from textual.worker import WorkerCancelled

from rps_tui.analysis.fitting import fit, start_chains
from rps_tui.classroom.answers.answer import group_answer
from rps_tui.classroom.answers.results import analyse_class
from rps_tui.game.session import Truth
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.sheets import opening
from rps_tui.ui.analysis.sampler import SamplerRun
from rps_tui.ui.lesson.pace import NORMAL, sweeps_a_second
from rps_tui.ui.widgets.chart import Chart
from tests.conftest import SAMPLES
from tests.ui.driver import QUICK, running

CLEAR = SAMPLES / "clear-change.json"


def own_chains(sweeps, settings=QUICK):
    model = fit(opening.open_file(CLEAR).games[0].outcomes, Prior.for_game(100))
    chains = start_chains(model, settings)
    chains.advance(sweeps)
    return chains


@pytest.mark.parametrize("total", [220, 5020, 1_000_000])
def test_the_normal_pace_starts_slowly_and_takes_ten_seconds(total):
    seconds, done = 0, 0
    while done < total:
        seconds, done = seconds + 0.01, done + 0.01 * sweeps_a_second(NORMAL, done, total)
    assert (sweeps_a_second(NORMAL, 0, total), round(seconds)) == (4, 10)


async def test_the_demonstration_leaves_the_users_game_alone(folder):
    async with running() as user:
        await user.press("f4")
        await user.sees("No rounds yet")
        await user.press("d")
        await user.sees("Demonstration", "Strong evidence", "burn-in")
        await user.press("f2")
        await user.sees("0 / 100")
    assert not list(folder.iterdir())


async def test_the_pace_changes_no_draw(folder):
    async with running(CLEAR) as user:
        await user.press("space s s + space")
        await user.press("f")
        await user.sees("800 / 800 samples", "done")
        assert np.array_equal(user.app.screen.snapshot.draws.k, own_chains(220).draws.k)


async def test_no_draw_of_an_old_run_is_shown(folder):
    async with running(CLEAR) as user:
        screen = user.app.screen
        await user.press("f")
        await user.sees("done")
        old = SamplerRun.Batch(screen._run, screen.snapshot)
        await user.press("- - - - -")
        await user.press("f3 9 f4 space")
        screen.post_message(old)
        await user.settles()
        await user.sees("paused", "burn-in")
        assert not re.search(r"samples +<1%", user.text)
        assert "800 / 800" not in user.text


async def test_the_stepper_shows_the_kernels_own_numbers(folder):
    async with running(CLEAR) as user:
        await user.press("f")
        await user.sees("done")
        await user.press("4", *"s" * 31)
        sweep = own_chains(10).last
        theta1, theta2 = (" ".join(f"{p:.3f}" for p in np.exp(side)) for side in sweep.log_theta[0])
        await user.sees("Sweep 10", "a fresh k", f"k = {sweep.cut[0]}", theta1)
        assert "θ2 picked" not in user.text
        await user.press("s s")
        await user.sees(theta2, f"gives k = {sweep.k[0]}")


async def test_one_key_shows_the_papers_sampler_sticking(folder):
    async with running(SAMPLES / "sticky.json", settings=Settings(draws=2000, seed=1)) as user:
        await user.press("5 f")
        await user.sees("The chains agree", "done", "two or more changes")
        assert "miss the exact answer" not in user.text
        await user.press("m")
        await user.sees('"paper" samples', "The chains disagree", "miss the exact answer")


async def test_a_nudge_can_be_dropped_or_kept(folder):
    async with running(CLEAR) as user:
        await user.press("6 down down right")
        await user.sees("[m = 60]", "m was 50", "still uses the old prior")
        await user.press("escape")
        assert user.lesson.prior().m == 50
        await user.press("right enter")
        assert user.lesson.prior() == Prior(100, 3, 60, 1000, 200)


async def test_only_what_if_names_the_restriction_and_it_asks_first(folder):
    async with running(CLEAR) as user:
        await user.press("t")
        for view in "123456798":
            await user.press(view)
            await user.settles()
            assert not re.search("Rock|Paper|Scissors", user.text)
        await user.press("enter")
        await user.sees("may not play Rock", "revealed in 22.5%")
        await user.press("up right right right")
        await user.sees("neither may play Rock", "false alarm")


@pytest.mark.parametrize("prior", [{}, {"m": 40, "v": 400}], ids=["default", "the lesson's"])
async def test_more_rounds_reveal_more(folder, prior):
    async with running(CLEAR, prior=prior) as user:
        await user.press("8 enter")
        shares = []
        for keys, rounds in (("", 100), ("right right", 200), ("right right right", 550)):
            await user.press(keys)
            await user.sees(f"< {rounds} >", "after round 50")
            shares.append(float(re.search(r"revealed in ([\d.]+)%", user.text)[1]))
        assert shares[0] < 30 < shares[1] < 70 < shares[2]


async def test_a_group_has_the_classs_answer_beside_its_own_once_pooled(folder):
    shutil.copytree(SAMPLES / "class", folder / "class")
    async with running(folder / "class") as user:
        await user.sees("Evidence of a change:")
        await user.press("enter")
        await user.sees("Round of the change")
        await user.settles()
        assert "With the class" not in user.text
        await user.press("escape 2")
        await user.sees("of 12 changed")
        await user.press("1 enter")
        state, group_id = user.lesson.viewed.in_class
        pooled = analyse_class(state, user.lesson.prior()).by_id[group_id].pooled
        await user.sees(f"With the class {group_answer(pooled)}", "Believe the class", "On its own")
        await user.sees("This game on its own")
        await user.press("i")
        await user.sees("Where the two differ", "(the posterior)")
        await user.press("escape v")
        await user.sees("verdict is hidden")
        assert "With the class" not in user.text


async def test_the_truth_is_hidden_until_asked_for(folder):
    async with running(CLEAR) as user:
        await user.sees("Round of the change")
        assert "truth:" not in user.text.lower()
        await user.press("t")
        await user.sees("Truth: after round 60", "▼ truth: 60")


async def test_the_players_can_tell_the_truth_afterwards(folder):
    async with running("g.json") as user:
        await user.press(*"axb" * 5, "f4 t 9 9 enter")
        await user.sees("from 1 to 15")
        await user.press("backspace tab right right enter")
        await user.sees("Truth: after round 9; B held")
        assert opening.open_file(folder / "g.json").games[0].truth == Truth("I2,I1", 9)


async def test_a_large_terminal_shows_the_first_three_views_together(folder):
    async with running(CLEAR, size=(200, 50)) as user:
        await user.press("f")
        await user.sees("Trace of k", "θ1", "outliers")
        await user.pilot.resize_terminal(40, 12)
        await user.sees("Strong evidence", "Too small")


async def test_a_key_writes_the_report_under_a_free_name(folder):
    (folder / "rps-report.html").write_text("mine")
    async with running(CLEAR) as user:
        await user.press("w w")
        await user.sees("Wrote rps-report-2.html")
    assert len(list(folder.iterdir())) == 2
    assert "Strong evidence" in (folder / "rps-report-2.html").read_text("utf-8")


async def test_a_match_goes_to_the_analysis_and_back(folder):
    async with running(start="play") as user:
        await user.press(*"r" * 30, "P S")
        await user.sees("Round 32: Scissors against", "Rock 89%", "you play Rock")
        await user.press("h")
        assert "Rock 89%" not in user.text
        await user.press("o m")
        await user.sees("against adaptive", "(30, 1, 1)", "0.8857", "ESS")
        await user.press("m")
        await user.sees("beliefs are hidden")
        await user.press("enter")
        await user.sees("32 rounds", "Bayes factor")
        assert user.lesson.viewed.session.outcomes.count("B") > 20
        await user.press("escape")
        await user.sees("Round 32")


async def test_view_one_has_seventeen_rows_and_the_rest_is_a_key_away(folder):
    async with running(SAMPLES / "textbook-change.json") as user:
        await user.sees("Round of the change")
        assert user.app.screen.query_one(Chart).size.height >= 17
        await user.press("i")
        await user.sees("(the prior)", "(the posterior)", "most likely came", "simulated games")


async def test_a_hidden_verdict_shows_nowhere_until_v(folder):
    async with running(CLEAR) as user:
        await user.press("v")
        for key in "1234567i":
            await user.press(key)
            await user.settles()
            assert not re.search("Strong|Bayes factor|chance of a change|exact.* <1%", user.text)
        await user.press("v")
        await user.sees("Strong evidence")


async def test_view_four_opens_at_the_start_of_a_sweep_and_r_always_runs(folder):
    async with running(CLEAR) as user:
        await user.press("4")
        await user.sees("paused", "Press s: step 1", "cuts the rounds")
        assert "picked" not in user.text
        await user.press("s s s 1 r")
        await user.sees("normal")
        await user.press("4 5")  # Only looking at view 4 leaves the sampler running.
        await user.sees("normal")


async def test_help_explains_the_view_that_is_showing(folder):
    async with running(CLEAR) as user:
        await user.press("f1")
        await user.sees("View 1", "A Gibbs sampler", "The dots are the exact answer")
        await user.press("escape 5 ?")
        await user.sees("View 5", "R-hat: near 1")


async def test_work_that_is_no_longer_wanted_is_cancelled(folder, monkeypatch):
    events = []

    def endless(model, truth, width, height, checkpoint):
        events.append("started")
        try:
            for _ in range(3000):
                checkpoint()
                time.sleep(0.01)
        except WorkerCancelled:
            events.append("cancelled")
            raise
        events.append("ran to its end")
        return []

    monkeypatch.setattr("rps_tui.views.arrival.arrival", endless)
    async with running(CLEAR) as user:
        await user.press("7")
        await user.until(lambda: events)
        await user.press("1")
        await user.until(lambda: events[-1] != "started")
        assert set(events) == {"started", "cancelled"}


async def test_the_sampler_waits_for_the_picture_that_a_key_asked_for(folder, monkeypatch):
    started, may_finish = threading.Event(), threading.Event()

    def slow(*_):
        started.set()
        may_finish.wait(60)
        return []

    monkeypatch.setattr("rps_tui.views.arrival.arrival", slow)
    async with running(CLEAR, settings=Settings(draws=500_000)) as user:
        screen = user.app.screen
        await user.press("f 7")
        await user.until(started.is_set)
        done = screen._run._chains.done
        await asyncio.sleep(0.6)
        waited = screen._run._chains.done == done
        may_finish.set()
        assert waited
        await user.until(lambda: len(screen.snapshot.sweeps) > done)


async def test_a_fault_while_writing_a_report_is_named_and_holds_nothing_up(folder, monkeypatch):
    monkeypatch.setattr("rps_tui.views.report.game.game_report", lambda *_: 1 / 0)
    async with running(CLEAR) as user:
        await user.press("w")
        while not user.app.faults:
            await user.pilot.pause()
        assert isinstance(user.app.faults.pop(), ZeroDivisionError)
        await user.sees("The report was not written")
        assert "Writing" not in user.text
        await user.press("f10")
        assert user.app.return_code == 0


async def test_no_match_is_dropped(folder):
    async with running(start="play") as user:
        await user.press("r r r n p")
        await user.sees("Round 1: Paper")
        await user.press("u")
        await user.sees("Round 3: Rock")
    assert sorted(map(len, user.exit_lines[1::2])) == [1, 3]
