"""The warm-up: Bayesian updating that you can lose to."""

from functools import partial

import numpy as np
from rich.text import Text
from textual.app import ComposeResult

from rps_tui.analysis.hmc_check import check_hmc
from rps_tui.charts import moves
from rps_tui.charts.layout import Picture, wrapped
from rps_tui.charts.match import score
from rps_tui.errors import UserError
from rps_tui.game import opponents
from rps_tui.game.match import Match
from rps_tui.game.moves import MOVE_NAMES
from rps_tui.ui.commands import Command, following
from rps_tui.ui.desk import ViewedGame
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.text_panel import TextPanel


class PlayPage(Page):
    LABEL = "Play"
    ABOUT = (
        "Ordinary Rock-Paper-Scissors. The opponent chooses before it sees your move, from its "
        "posterior for what you will play. frequency only counts your moves; adaptive also looks "
        "for habits. A match is not saved."
    )

    def __init__(self) -> None:
        super().__init__()
        self._score, self._thought = TextPanel("score"), TextPanel("thought", "fit")
        self._chart = Chart()
        self._hidden = self._hmc = False

    def body(self) -> ComposeResult:
        yield self._score
        yield self._thought
        yield self._chart

    def on_mount(self) -> None:
        self._rng = np.random.default_rng(self.desk.settings.seed)
        self._match = Match(self._rng, self.desk.opponent)

    def enter(self) -> None:
        self.desk.visit = None

    def caption(self) -> str:
        return f"against {self._match.name}"

    def commands(self) -> list[Command]:
        def play(move: str) -> Command:
            name = MOVE_NAMES[move]
            return Command(move.lower(), lambda: self._match.play(move), f"play {name}")

        return [
            *map(play, MOVE_NAMES),
            Command("", self.redraw, label="Play", shown="r/p/s"),
            Command("o", self._other_opponent, "the other opponent", "Bot"),
            Command(
                "h", self._hide, "hide or show its beliefs", "Show" if self._hidden else "Hide"
            ),
            Command("m", self._toggle_hmc, "Hamiltonian Monte Carlo on your counts", "HMC"),
            Command("enter", self._analyse, "did it catch on, and when?", "Analyse"),
            Command("n", self._new_match, "a new match", "New"),
        ]

    def redraw(self) -> None:
        match = self._match
        self.set_class(self._hmc, "hmc")
        self._chart.least = (70, 9) if self._hmc else (60, 6)
        self._score.show(partial(score, match))
        if self._hidden and not self._hmc:
            thought = Text()
            self._chart.show_words(["Its beliefs are hidden. Press h to see them."])
        elif self._hmc:
            counts = ", ".join(map(str, match.counts))
            thought = Text(f"Hamiltonian Monte Carlo on your counts ({counts})", "strong")
            self._chart.show(partial(_hmc, match.counts, self.desk.settings.seed))
        else:
            habit = match.opponent.habit()
            thought = Text("Its posterior for your next move.", "strong")
            thought.append(f"\nNoticed: {habit}" if habit else "\nNo habit noticed yet.")
            self._chart.show(partial(moves.belief, *match.opponent.belief()))
        self._thought.show(lambda width, _: wrapped(thought, width))

    def _other_opponent(self) -> None:
        self._match.meet(following(opponents.NAMES, self._match.name))

    def _hide(self) -> None:
        self._hidden, self._hmc = not self._hidden, False
        self._chart.clear()

    def _toggle_hmc(self) -> None:
        self._hmc = not self._hmc
        self._chart.clear()

    def _new_match(self) -> None:
        self._match = Match(self._rng, self._match.name)

    async def _analyse(self) -> None:
        if not self._match.outcomes:
            raise UserError("play some rounds first")
        self.desk.visit = ViewedGame(self._match.session, "play")
        self.desk.news = "You are A, and the opponent is B."
        await self.host.go("analyse")


def _hmc(counts: tuple[int, ...], seed: int | None, width: int, height: int) -> Picture:
    return moves.hmc(check_hmc(np.random.default_rng(seed), counts), width, height)
