"""A student who does what `check` advises, in R or in Python, gets draws that agree."""

import re

import numpy as np
import pytest

from rps_tui.homework.checking import advice
from rps_tui.homework.checking.check import check
from tests.homework.test_check import GAME, MODEL, independent
from tests.homework.test_set import LANGUAGES, run_script

# Two changes, either of which the model may take for the one. The plain sampler finds only one.
TWO_CHANGES = "A" * 33 + "B" * 34 + "A" * 33
# The code that `advice.JUMP` describes, and the line of the script before which it goes.
JUMP = {
    "R": (
        "    theta1 <- draw_theta1(y, k)",
        """
    log_f <- function(a) sum(lgamma(a)) - lgamma(sum(a))
    if (i == 1) weight <- log_h + sapply(1:kmax, function(j) {
      log_f(d1 / 3 + tabulate(y[seq_along(y) <= j], 3)) +
        log_f(d2 / 3 + tabulate(y[seq_along(y) > j], 3))
    })
    k <- sample.int(kmax, 1, prob = exp(weight - max(weight)))
""",
    ),
    "py": (
        "        theta1 = draw_theta1(y, k)",
        """
        if not rows:
            from math import lgamma
            log_f = lambda a: sum(map(lgamma, a)) - lgamma(sum(a))
            counts = lambda part: np.bincount(part, minlength=3)
            weight = log_h + [
                log_f(d1 / 3 + counts(y[:j])) + log_f(d2 / 3 + counts(y[j:])) for j in ks
            ]
            weight = np.exp(weight - weight.max())
        k = rng.choice(ks, p=weight / weight.sum())
""",
    ),
}


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
def test_the_advice_frees_a_stuck_sampler(rps, folder, suffix, program):
    (folder / "roster.txt").write_text("Al", "utf-8")
    rps("homework", "set", "roster.txt", "--out", "hw", "--seed", 1, "--d1", 6)
    (folder / "game.txt").write_text(TWO_CHANGES, "utf-8")
    script = folder / f"hw/instructor/solution.{suffix}"
    games = script.with_name("games.csv")
    games.write_text(re.sub("[AXB]{100}", TWO_CHANGES, games.read_text("utf-8")), "utf-8")
    text = script.read_text("utf-8").replace("20000", "2000").replace("5000", "5")
    text = text.replace("default_rng()", "default_rng(0)").replace("d1 <- ", "set.seed(0); d1 <- ")

    def checked(text):
        run_script(program, script, text)
        return rps("check", "game.txt", "hw/instructor/draws-Al.csv", "--d1", 6, "--json").json

    assert advice.JUMP in checked(text)["cure"]
    line, jump = JUMP[suffix]
    assert checked(text.replace(line, jump + line))["result"] == "agrees"


def partly_frozen(k):
    return np.c_[k[:, :15_000], np.full((1, 5_000), 20)].reshape(4, -1)


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (np.sort, advice.LOOKS_STUCK),
        (partly_frozen, advice.LOOKS_STUCK),
        (lambda k: np.full_like(k, 20), advice.LOOKS_STUCK),
        (lambda k: k[:, :2], advice.RUN_LONGER),
        (lambda k: k[:, :60], advice.RUN_LONGER),
        (lambda k: k // 2 + 1, advice.SELF_TEST),
        (lambda k: k, None),
    ],
    ids=range(7),
)
def test_every_result_but_agrees_has_advice(spoil, expected):
    assert check(MODEL, spoil(independent(MODEL)), {}).advice == expected


def test_check_ends_with_its_advice(rps, folder):
    (folder / "game.txt").write_text(GAME, "utf-8")
    np.savetxt("draws.csv", np.sort(independent(MODEL)).T)
    out = " ".join(rps("check", "game.txt", "draws.csv").out.split())
    assert out.endswith(f"What to do: {advice.LOOKS_STUCK}")
