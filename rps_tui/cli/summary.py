"""Print one game's analysis as text: the verdict, the plots and the sampler's diagnostics."""

from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import mixing, thetas, verdict
from rps_tui.cli.output import Printer
from rps_tui.drawing.layout import fit_width
from rps_tui.game.outcomes import MEANINGS, OUTCOMES
from rps_tui.game.session import Session
from rps_tui.inference.chains import Chains
from rps_tui.inference.diagnostics import Diagnostics
from rps_tui.inference.exact import Posterior
from rps_tui.inference.several import SeveralChanges
from rps_tui.views import change, rounds
from rps_tui.views.several import several as several_picture
from rps_tui.views.verdict import verdict_rows


def print_summary(
    out: Printer,
    game: Session,
    model: Posterior,
    chains: Chains | None,
    found: Diagnostics | None,
    several: SeveralChanges | None,
) -> None:
    out.say()
    out.say(Text(f"{game.name}: {game.summary()}", "strong"))
    out.say(f"Prior: {model.prior}")
    out.say()
    caveats, power = verdict.caveats(model), verdict.power(model.n, model.prior)
    out.show(verdict_rows(model, caveats, out.width))
    for paragraph in verdict.explanation(model, caveats, power):
        out.say()
        out.say(paragraph)
    if model.n > 1:
        out.say()
        sampled = chains.draws.k_pmf(model.n) if chains else None
        out.show(change.against_exact(model, sampled, None, out.width, 13))
        out.say()
        out.say("Each chance has its mean, and then the range that we are 90% sure it is in.")
        out.say(Text(f"{'':<12}{thetas.SIDES[0]:<24}{thetas.SIDES[1]}", "strong"))
        for category, letter in enumerate(OUTCOMES):
            before, after = (thetas.summary(model, side, category) for side in (0, 1))
            out.say(
                Text.assemble(fit_width(Text(MEANINGS[letter], letter), 12), f"{before:<24}{after}")
            )
        if chains:
            out.say()
            out.show(rounds.figure_two(model, chains.draws, None, out.width, 14))
    if several:
        out.say()
        out.show(several_picture(several, None, out.width, 17 if model.n > 1 else 1))
    if chains and found:
        run = chains.settings
        out.say()
        out.say(
            f"Sampler {run.sampler}: {wording.count(run.chains, 'chain')} of "
            f"{wording.count(run.draws, 'sample')} after a burn-in of {run.burn_in:,}, "
            f"seed {run.seed}"
        )
        out.say(mixing.figures(found))
        if warning := mixing.warning(found):
            out.say(Text(warning, "bad"))
