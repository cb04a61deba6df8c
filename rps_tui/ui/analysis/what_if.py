"""The view that simulates many games. It has to name the restriction, so it asks first."""

from functools import partial

from rich.text import Text

from rps_tui.analysis.what_if import rates
from rps_tui.charts.layout import Painter, Picture, centred_message
from rps_tui.charts.what_if import verdict_rates
from rps_tui.game.simulator import Scenario
from rps_tui.inference.prior import Prior
from rps_tui.ui.analysis.snapshot import SamplerSnapshot
from rps_tui.ui.analysis.views import View
from rps_tui.ui.commands import Command
from rps_tui.ui.desk import Lesson
from rps_tui.ui.jobs import checkpoint

_CARDS = {
    "I1,I2": "A is free; B may not play Rock",
    "I2,I1": "B is free; A may not play Rock",
    "I1,I1": "both are free",
    "I2,I2": "neither may play Rock",
}
_ROUNDS = (20, 50, 100, 150, 200, 300, 400, 550, 750, 1_000)
_TENTHS = range(10)  # Of the game, before the change; 0 is never.
_STRATEGIES = {
    "textbook": "drops Paper (the textbook change)",
    "best": "plays only Scissors (the best response)",
    "equilibrium": "and the other both reach the equilibrium",
}
_ROWS = ("Cards", "Rounds", "Change", "Free player")
_SIZES = tuple(map(len, (_CARDS, _ROUNDS, _TENTHS, _STRATEGIES)))


class WhatIfView(View):
    TAB = "What if"
    LOOK_AT = "How often would one group find the change? Try more rounds."
    LIVE = False
    LEAST = (70, 11)

    def __init__(self, desk: Lesson) -> None:
        super().__init__(desk)
        self._allowed, self._row = False, 1
        self._picks = [0, _ROUNDS.index(100), _TENTHS.index(5), 0]

    def commands(self) -> list[Command]:
        if not self._allowed:
            allow = partial(setattr, self, "_allowed", True)
            return [Command("enter", allow, "show this view, and with it the secret", "Show")]
        return [
            Command("down", partial(self._pick, 1), "pick a row", "Pick", "↑/↓"),
            Command("up", partial(self._pick, -1)),
            Command("right", partial(self._turn, 1), "change it", "Change", "←/→"),
            Command("left", partial(self._turn, -1)),
        ]

    def painter(self, scene: SamplerSnapshot) -> Painter:
        if not self._allowed:
            warning = Text("This view gives away the secret of the cards.", "strong")
            return partial(
                centred_message, [warning, "Press Enter if every group has finished playing."]
            )
        cards, rounds = list(_CARDS)[self._picks[0]], _ROUNDS[self._picks[1]]
        change = rounds * _TENTHS[self._picks[2]] // 10 or None
        scenario = Scenario(rounds, change, cards, list(_STRATEGIES)[self._picks[3]])
        values = [
            _CARDS[cards],
            f"{rounds:,}",
            f"after round {change}" if change else "never",
            _STRATEGIES[scenario.strategy],
        ]
        if change and not scenario.changes:
            values[2] += ", but with two cards alike there is none"
        form = [
            Text.assemble(f"{name:<12}", (f"< {value} >", "chosen" if row == self._row else ""))
            for row, (name, value) in enumerate(zip(_ROWS, values, strict=True))
        ]
        chosen = self.desk.chosen()

        def paint(width: int, height: int) -> Picture:
            found = rates(scenario, Prior.for_game(rounds, chosen), checkpoint)
            return [*form, Text(), *verdict_rates(scenario, found, width, height - len(form) - 1)]

        return paint

    def _pick(self, step: int) -> None:
        self._row = (self._row + step) % len(_ROWS)

    def _turn(self, step: int) -> None:
        self._picks[self._row] = (self._picks[self._row] + step) % _SIZES[self._row]
