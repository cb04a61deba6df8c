"""Results as the JSON that users' scripts rely on."""

import math
from dataclasses import asdict

from rps_tui.analysis import evidence, verdict
from rps_tui.game.session import Session
from rps_tui.inference.diagnostics import Diagnostics
from rps_tui.inference.exact import Posterior
from rps_tui.inference.several import SeveralChanges

JsonObject = dict[str, object]


def group(
    game: Session,
    model: Posterior,
    draws: JsonObject | None = None,
    several: SeveralChanges | None = None,
) -> JsonObject:
    """One item of "groups"."""
    exact = (
        "prior_p_change",
        "p_change",
        "log10_bayes_factor",
        "k_pmf",
        "theta1_mean",
        "theta2_mean_given_change",
        "theta_by_round_mean",
    )
    return {
        "name": game.name,
        "outcomes": game.outcomes,
        "n": game.n,
        "prior": asdict(model.prior),
        "verdict": evidence.level(model.log10_bayes_factor),
        "caveats": verdict.caveats(model),
        "exact": {name: getattr(model, name) for name in exact},
        "draws": draws,
        "several_changes": several
        and {"count_pmf": several.count_pmf, "p_change_after": several.p_change_after},
    }


def draws(found: Diagnostics, seed: int | None) -> JsonObject:
    """A group's "draws"."""
    # Chains that each sit still in different places have an infinite R-hat.
    rhat = found.rhat if found.rhat is not None and math.isfinite(found.rhat) else None
    return {
        "ess": found.ess,
        "rhat": rhat,
        "gap": found.gap,
        "beyond_error": found.beyond_error,
        "seed": seed,
    }
