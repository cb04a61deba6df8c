"""The class model by plain enumeration. It shares no code with the package's own."""

import math
from itertools import product
from statistics import median_low

import numpy as np
from scipy import stats
from scipy.special import gammaln

STARTS = [(0.95, (3, 3, 3)), (0.05, (4, 2, 4))]  # The prior, and what d1 is divided by.
# A group's state is its strategy, or -1 if it never changes, and whether the change is seen.
STATES = [(-1, False), *product(range(4), (False, True))]


def swapped(game):
    return game.translate(str.maketrans("AB", "BA"))


def urn(letters, alpha):
    """The probability of some rounds under a Dirichlet, times 3 for each round."""
    balls, p = dict(zip("AXB", alpha, strict=True)), 1.0
    for letter in letters.replace("?", ""):
        p *= 3 * balls[letter] / sum(balls.values())
        balls[letter] += 1
    return p


def timings(games, prior):
    """Each timing's prior, with its h for k = 1..kmax."""
    n = max(100, median_low(map(len, games)))
    others = [(0.10 * n, 0.5), (0.25 * n, 0.3), (0.45 * n, 0.3), (0.80 * n, 0.3)]
    for p, m, v in [(0.5, prior.m, prior.v), *((0.125, m, m + (s * m) ** 2) for m, s in others)]:
        h = stats.nbinom.pmf(np.arange(1, prior.kmax + 1), m * m / (v - m), m / v)
        yield p, h / h.sum()


def changes(game, prior, first):
    """[strategy, k, A or B is free]: the likelihood of each change, and theta2's mean after it."""
    alphas = [(40, 20, 20), (15, 14, 1), (15, 30, 15), [prior.d2 / 3] * 3]
    likelihood, theta2 = np.zeros((4, len(game) - 1, 2)), np.zeros((4, len(game) - 1, 2, 3))
    for j, k, holder in product(range(4), range(1, len(game)), range(2)):
        after = swapped(game[k:]) if holder else game[k:]
        likelihood[j, k - 1, holder] = urn(game[:k], first) * urn(after, alphas[j])
        alpha = np.add(alphas[j], [after.count(letter) for letter in "AXB"])
        theta2[j, k - 1, holder] = alpha / alpha.sum()
    return likelihood, theta2


def by_state(unchanged, late, changed):
    """A weight for each of STATES."""
    return np.array(
        [changed[j] if seen else unchanged * (late if j >= 0 else 1) for j, seen in STATES]
    )


def first_round_reaching(pmf, share):
    return next(k for k in range(1, len(pmf) + 1) if pmf[:k].sum() >= share * pmf.sum())


def enumerate_class(games, prior):
    """Sum over the ten cases and every group's state. Pi and w are integrated in closed form."""
    games = [game for game in games if len(game) > 1]
    size = len(games)
    states = np.array(list(product(range(len(STATES)), repeat=size)))  # [story, group]
    strategy, seen = np.array(STATES)[states].transpose(2, 0, 1)
    caught, count = (strategy >= 0).sum(axis=1), seen.sum(axis=1)
    w = np.array([4, 1, 1, 1]) + (strategy[:, :, None] == np.arange(4)).sum(axis=1)
    of_pi = gammaln(caught + 1) + gammaln(size - caught + 1) - gammaln(size + 2)
    of_w = gammaln(w).sum(axis=1) - gammaln(7 + caught) + gammaln(7) - gammaln(4)

    before, after, by_start = np.zeros(len(states)), np.zeros(len(states)), []
    joint = [np.zeros((4, len(game) - 1, 2)) for game in games]  # As `changes` lays it out.
    for p_start, parts in STARTS:
        first = [prior.d1 / part for part in parts]
        tables = [changes(game, prior, first) for game in games]
        for p_timing, h in timings(games, prior):
            weight = p_start * p_timing * np.exp(of_pi + of_w)
            mass, terms = weight.copy(), []
            for g, (game, (likelihood, _)) in enumerate(zip(games, tables, strict=True)):
                early, late = h[: len(game) - 1], h[len(game) - 1 :].sum()
                terms.append(likelihood * early[:, None] / 2)
                weight *= by_state(1, late, [early.sum()] * 4)[states[:, g]]
                mass *= by_state(urn(game, first), late, terms[g].sum(axis=(1, 2)))[states[:, g]]
            before += weight
            after += mass
            for g, j in product(range(size), range(4)):
                in_state = mass[(strategy[:, g] == j) & (seen[:, g] == 1)].sum()
                joint[g][j] += in_state and in_state * (terms[g][j] / terms[g][j].sum())
        by_start.append(after.sum())
    assert math.isclose(before.sum(), 1)

    joint, mass = [part / after.sum() for part in joint], after / after.sum()
    changed = np.array([part.sum() for part in joint])
    odds_after, odds_before = (p[count > 0].sum() / p[count == 0].sum() for p in (mass, before))
    k_pmfs = [part.sum(axis=(0, 2)) for part in joint]
    all_k = sum(np.pad(pmf, (0, max(map(len, k_pmfs)) - len(pmf))) for pmf in k_pmfs)
    theta2 = sum(np.tensordot(p, means, 3) for p, (_, means) in zip(joint, tables, strict=True))
    return {
        "log10_bayes_factor": math.log10(odds_after / odds_before),
        "changed_pmf": np.bincount(count, mass),
        "pi_mean": mass @ (caught + 1) / (size + 2),
        "strategy_shares": mass @ (w / (7 + caught)[:, None]),
        "theta2_mean": theta2 / changed.sum(),
        "p_no_rock": 1 - by_start[0] / by_start[1],
        "class_k_pmf": all_k / all_k.sum(),
        "typical_change": first_round_reaching(all_k, 0.5),
        "p_change": changed,
        "p_a_free": [part[:, :, 0].sum() + (1 - part.sum()) / 2 for part in joint],
        "strategy": [part.sum(axis=(1, 2)) / part.sum() for part in joint],
        "k_pmf": np.concatenate([pmf / pmf.sum() for pmf in k_pmfs]),
        "k_median": [first_round_reaching(pmf, 0.5) for pmf in k_pmfs],
        "k_90": [[first_round_reaching(pmf, share) for share in (0.05, 0.95)] for pmf in k_pmfs],
    }
