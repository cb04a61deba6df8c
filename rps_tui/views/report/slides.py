"""One game's figures as slides, each with its finding as the title."""

from functools import partial

from rps_tui import wording
from rps_tui.analysis import evidence, mixing, verdict
from rps_tui.analysis.fitting import never_cancel
from rps_tui.drawing.slides import Slide
from rps_tui.inference.chains import Chains
from rps_tui.inference.diagnostics import diagnose
from rps_tui.inference.exact import Posterior
from rps_tui.views.report.by_round import by_round_drawing
from rps_tui.views.report.change_point import draw_posterior, draw_traces

_ON_ITS_OWN = "This game on its own"


def game_slides(
    name: str, model: Posterior, chains: Chains | None, with_chances: bool
) -> dict[str, Slide]:
    """The slides, by the last word of their files' names. One with nothing to show is left out."""
    slides = {}
    if model.n > 1:
        draw = partial(draw_posterior, model, chains)
        slides["change"] = Slide(name, _ON_ITS_OWN, _whether_it_changed(model), draw)
    if model.n > 1 and chains:
        found = mixing.agreement(diagnose(chains.draws.k, model.k_cdf), chains.settings.chains)
        draw = partial(draw_traces, model, chains)
        slides["trace"] = Slide(name, _ON_ITS_OWN, wording.sentence(found), draw)
    if model.n and with_chances:
        boxes = by_round_drawing(model, chains.draws if chains else None, never_cancel, tall=False)
        slides["chances"] = Slide(name, _ON_ITS_OWN, _largest_move(model), boxes)
    return slides


def _whether_it_changed(model: Posterior) -> str:
    """The verdict, and the round only if there is evidence of a change."""
    found = verdict.verdict_for(model)
    if found.level not in evidence.REVEALED:
        return f"{found.headline}."
    return f"{found.headline}. It most likely came {verdict.change_round(model)}."


def _largest_move(model: Posterior) -> str:
    """Say which outcome's chance differs most between the first round and the last."""
    first, last = model.theta_by_round_mean[[0, -1]]
    most = int(abs(last - first).argmax())
    start, end = wording.percent(first[most]), wording.percent(last[most])
    if start == end:
        return "The estimated chances are the same at the end of the game as at the start."
    outcome = ("that A wins", "of a draw", "that B wins")[most]
    return f"The estimated chance {outcome} goes from {start} at the start to {end} at the end."
