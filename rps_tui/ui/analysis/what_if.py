"""View 8's choices and picture. It names the restriction, so the screen asks before showing it."""

from dataclasses import dataclass, replace

from rich.text import Text

from rps_tui.analysis.what_if import rates
from rps_tui.drawing.layout import Picture
from rps_tui.game.simulator import Scenario
from rps_tui.inference.prior import Prior
from rps_tui.ui.workers import checkpoint
from rps_tui.views.what_if import verdict_rates

_CARDS = {
    "I1,I2": "A is free; B may not play Rock",
    "I2,I1": "B is free; A may not play Rock",
    "I1,I1": "both may play every move",
    "I2,I2": "neither may play Rock",
}
_ROUNDS = (20, 50, 100, 150, 200, 300, 400, 550, 750, 1_000)
_CHANGES = (None, *range(10, 100, 10), 100, 150, 200, 275, 375, 500)  # After which round.
_STRATEGIES = {
    "textbook": "drops Paper (the usual change)",
    "best": "plays only Scissors (the best response)",
    "equilibrium": "and the other player both play their best mix",
}
_ROWS = {"Cards": _CARDS, "Rounds": _ROUNDS, "Change": _CHANGES, "Free player": _STRATEGIES}


@dataclass(frozen=True)
class WhatIf:
    row: int = 1
    picks: tuple[int, ...] = (
        0,
        _ROUNDS.index(100),
        _CHANGES.index(50),
        0,
    )  # For each row, the index of its choice.

    def moved(self, step: int) -> "WhatIf":
        return replace(self, row=(self.row + step) % len(_ROWS))

    def turned(self, step: int) -> "WhatIf":
        picks = list(self.picks)
        picks[self.row] = (picks[self.row] + step) % len(list(_ROWS.values())[self.row])
        return replace(self, picks=tuple(picks))

    def paint(self, prior: Prior, width: int, height: int) -> Picture:
        """Draw the choices and their verdicts. A longer game keeps its change and its prior."""
        cards, rounds = list(_CARDS)[self.picks[0]], _ROUNDS[self.picks[1]]
        change = _CHANGES[self.picks[2]]
        scenario = Scenario(rounds, change, cards, list(_STRATEGIES)[self.picks[3]])
        when = f"after round {change}" if change else "never"
        if change and change >= rounds:
            when += ", but the game is over by then"
        elif change and not scenario.changes:
            when += ", but if the cards match, nobody changes"
        values = _CARDS[cards], f"{rounds:,}", when, _STRATEGIES[scenario.strategy]
        form = [
            Text.assemble(f"{name:<12}", (f"< {value} >", "chosen" if row == self.row else ""))
            for row, (name, value) in enumerate(zip(_ROWS, values, strict=True))
        ]
        found = rates(scenario, replace(prior, kmax=max(prior.kmax, rounds)), checkpoint)
        return [*form, Text(), *verdict_rates(scenario, found, width, height - len(form) - 1)]
