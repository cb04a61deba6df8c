import csv
import io
import sys

import numpy as np
import pytest

from tests.conftest import SAMPLES

CLEAR, STICKY = SAMPLES / "clear-change.json", SAMPLES / "sticky.json"
EXACT = "--json", "--draws", 0


def test_the_json_has_its_fixed_fields(rps, folder):
    (folder / "g1.txt").write_text("AXB?A")
    (group,) = rps("analyse", "g1.txt", "--json", "--draws", 200).json["groups"]
    exact, draws = group.pop("exact"), group.pop("draws")
    assert group == {
        "name": "g1",
        "outcomes": "AXB?A",
        "n": 5,
        "prior": {"d1": 100, "d2": 3, "m": 50, "v": 1000, "kmax": 200},
        "verdict": "inconclusive",
        "caveats": [],
        "several_changes": None,
    }
    assert {name: np.shape(value) for name, value in exact.items()} == {
        "prior_p_change": (),
        "p_change": (),
        "log10_bayes_factor": (),
        "k_pmf": (5,),
        "theta1_mean": (3,),
        "theta2_mean_given_change": (3,),
        "theta_by_round_mean": (5, 3),
    }
    assert draws["gap"] < 0.05 < draws["ess"]


@pytest.mark.parametrize("outcomes", ["", "A", "AB", "X" * 60, "?" * 30])
@pytest.mark.parametrize("prior", [(), ("--d1", "1e-300", "--d2", "1e300", "--m", "1e-9")])
def test_odd_games_give_strict_json_and_a_summary(rps, folder, outcomes, prior):
    (folder / "g.json").write_text(f'{{"version": 1, "outcomes": "{outcomes}"}}')
    words = "analyze", "g.json", "--several-changes", "--draws", 30, *prior
    (group,) = rps(*words, "--json").json["groups"]
    assert sum(group["exact"]["k_pmf"]) == pytest.approx(1)
    assert (group["exact"]["log10_bayes_factor"] is None) == (len(outcomes) < 2)
    assert "Bayes factor" in rps(*words).out


def test_the_summary_answers_both_questions(rps):
    out = rps("analyze", CLEAR, "--draws", 500).out
    for part in ("Strong evidence", "after round 59, and with a 90% chance", "P(B wins)", "R-hat"):
        assert part in out
    assert max(map(len, out.splitlines()[1:])) <= 80


def test_flags_go_over_the_sessions_prior_over_the_defaults(rps):
    prior = rps("analyze", STICKY, *EXACT, "--d2", "2,5").json["groups"][0]["prior"]
    assert prior == {"d1": 3, "d2": 2.5, "m": 50, "v": 1000, "kmax": 200}


def test_the_first_rounds_keep_the_whole_games_prior(rps, folder):
    (folder / "long.txt").write_text("AXB" * 100)
    (group,) = rps("analyze", "long.txt", *EXACT, "--rounds", 10).json["groups"]
    assert (group["n"], group["prior"]["m"], group["draws"]) == (10, 150, None)


def test_a_seed_repeats_the_output(rps):
    first, again, other = (rps("analyze", CLEAR, "--draws", 99, "--seed", s) for s in (1, 1, 2))
    assert first == again != other


def test_stuck_chains_are_reported(rps):
    assert "miss the exact answer" in rps("analyze", STICKY, "--sampler=paper", "--seed=1").out
    assert "miss the exact answer" not in rps("analyze", STICKY, "--seed=1").out


def test_exported_draws_pass_the_check_and_shifted_ones_do_not(rps, folder):
    rps("analyze", CLEAR, "--seed", 1, "--json", "--draws-csv", "draws.csv")
    header, *rows = csv.reader((folder / "draws.csv").read_text().splitlines())
    assert header == ["chain", "draw", "k", *(f"theta{s}_{o}" for s in "12" for o in "AXB")]
    assert (len(rows), rows[-1][:2]) == (20_000, ["4", "5000"])
    assert rps("check", CLEAR, "draws.csv").code == 0
    (folder / "shifted.csv").write_text("k\n" + "\n".join(str(int(row[2]) + 1) for row in rows))
    shifted = rps("check", CLEAR, "shifted.csv")
    assert (shifted.code, "off by one" in " ".join(shifted.out.split())) == (1, True)
    (folder / "few.csv").write_text("k\n" + "\n".join(row[2] for row in rows[:40]))
    assert rps("check", CLEAR, "few.csv").code == 3


def test_stdin(rps, monkeypatch):
    lines = rps("simulate", "--groups", 3, "--seed", 1).out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    groups = rps("analyze", "-", *EXACT).json["groups"]
    assert [group["outcomes"] for group in groups] == lines.split()


def test_one_bad_file_is_named_and_the_others_load(rps, folder):
    (folder / "good.txt").write_text("AXB")
    (folder / "bad.json").write_text("{")
    result = rps("analyze", ".", *EXACT)
    assert (result.code, [group["name"] for group in result.json["groups"]]) == (2, ["good"])
    assert "bad.json" in result.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("analyze", "nothing.csv"), "nothing.csv: no such file"),
        (("analyze", "."), "no sessions or score sheets"),
        (("analyze", CLEAR, "--v", 9999), "from 50 to 2550"),
        (("analyze", CLEAR, "--v", "1,000"), "could be 1000 or 1"),
        (("analyze", CLEAR, "--kmax", 50), "from 100"),
        (("analyze", CLEAR, "--draws", 2_000_000), "5,000,000"),
        (("analyze", CLEAR, "--chains", 0), "1 or more"),
        (("analyze", CLEAR, "--group", "x"), "clear-change"),
        (("analyze", CLEAR, "--draws-csv", CLEAR, "--force"), "holds a game"),
        (("analyze", SAMPLES / "class", "--draws-csv", "d.csv"), "--group"),
        (("simulate", "--rounds", 100_001), "100,000"),
        (("simulate", "--groups", 1001), "1,000"),
        (("simulate", "--change", 101), "from 1 to 100"),
        (("simulate", "--groups", 2, "--out", "two.json"), "one group"),
        (("hmc", 1, 2, -3), "0 or more"),
        (("kit", "--groups", 0, "--out", "kit.html"), "1"),
        (("nothing.txt",), "no such file"),
        (("class", "nowhere", "--json"), "no such file"),
        ((), "analyze"),
    ],
)
def test_a_mistake_exits_2_with_its_cause(rps, folder, words, cause):
    result = rps(*words)
    assert (result.code, result.out, list(folder.iterdir())) == (2, "", [])
    assert cause in result.err
    assert len(result.err.splitlines()) <= 2


def test_names_stay_text(rps, folder):
    (folder / "g.json").write_text('{"version": 1, "name": "[/b] \\u001b[2J", "outcomes": "AX"}')
    out = rps("analyze", "g.json", "--draws", 0).out
    assert "[/b] [2J: 2 rounds" in out
    assert "\x1b" not in out
