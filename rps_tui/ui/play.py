"""The Play screen: a match against a Bayesian opponent, with its beliefs on show."""

from functools import partial

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.reactive import var

from rps_tui.analysis.hmc_check import check_hmc
from rps_tui.drawing.layout import Picture
from rps_tui.errors import UserError
from rps_tui.game import opponents
from rps_tui.game.match import Matches
from rps_tui.game.moves import MOVE_NAMES
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views import moves
from rps_tui.views.match import score

MOVE_BINDINGS = [
    Binding(move.lower(), f"play('{move}')", name, tooltip=f"play {name}")
    for move, name in MOVE_NAMES.items()
]


class PlayScreen(LessonScreen):
    MODE = "play"
    CSS_PATH = "play.tcss"
    BINDINGS = [
        *MOVE_BINDINGS,
        Binding("o", "other_opponent", "Bot", tooltip="the other opponent"),
        Binding("h", "hide_beliefs", "Hide", tooltip="hide or show its beliefs"),
        Binding("m", "toggle('hmc')", tooltip="Hamiltonian Monte Carlo", show=False),
        Binding("enter", "analyse", tooltip="analyse this match", show=False),
        Binding("n", "new_match", tooltip="a new match", show=False),
        Binding("u", "last_match", tooltip="back to the last match", show=False),
    ]

    beliefs_hidden = var(False, init=False)
    hmc = var(False, init=False, toggle_class="hmc")

    def __init__(self) -> None:
        super().__init__()
        self._score, self._heading = TextPanel(id="score"), TextPanel(classes="fit")
        self._chart = Chart()

    @property
    def matches(self) -> Matches:
        assert self.lesson.matches
        return self.lesson.matches

    def compose_body(self) -> ComposeResult:
        yield from (self._score, self._heading, self._chart)

    def enter(self) -> None:
        lesson = self.lesson
        lesson.view_logged_game()
        lesson.matches = lesson.matches or Matches(np.random.default_rng(lesson.settings.seed))
        self._draw()

    def caption(self) -> str:
        return f"against {self.matches.current.opponent_name}"

    def help_text(self) -> str:
        return (
            "This is ordinary Rock-Paper-Scissors. The computer predicts your move, and chooses "
            "its own before it sees yours. The opponent “frequency” only counts your moves, and "
            "“adaptive” also looks for habits. Matches are not saved, but their results are "
            "printed when you quit."
        )

    def action_play(self, move: str) -> None:
        self.matches.current.play(move)
        self._draw()

    def action_other_opponent(self) -> None:
        match, names = self.matches.current, opponents.NAMES
        match.set_opponent(names[(names.index(match.opponent_name) + 1) % len(names)])
        self._draw()

    def action_hide_beliefs(self) -> None:
        self.beliefs_hidden, self.hmc = not self.beliefs_hidden, False

    def action_new_match(self) -> None:
        if self.matches.current.outcomes:
            self.matches.start_another()
            self.app.say("A new match. u goes back to the last one, and quitting prints both.")
        self._draw()

    def action_last_match(self) -> None:
        self.matches.go_back()
        self._draw()

    async def action_analyse(self) -> None:
        if not self.matches.current.outcomes:
            raise UserError("play some rounds first")
        self.lesson.view_game(self.matches.current.session, back="play")
        await self.app.go("analyse")
        self.app.say("You are A, and the opponent is B.")

    def watch_hmc(self) -> None:
        self._chart.clear()
        self._draw()

    watch_beliefs_hidden = watch_hmc

    def _draw(self) -> None:
        match = self.matches.current
        self._score.show(partial(score, match))
        self._chart.least = (70, 9) if self.hmc else (60, 6)
        if self.hmc:
            counts = ", ".join(map(str, match.counts))
            heading = Text(f"Hamiltonian Monte Carlo on your counts ({counts})", "strong")
            self._chart.show(partial(_hmc, match.counts, self.lesson.settings.seed))
        elif self.beliefs_hidden:
            heading = Text()
            self._chart.show_words(["Its beliefs are hidden. Press h to see them."])
        else:
            habit = match.opponent.habit()
            heading = Text("What does it think you will play next?", "strong")
            heading.append(f"\nNoticed: {habit}" if habit else "\nNo habit noticed yet.")
            self._chart.show(partial(moves.belief, *match.opponent.belief()))
        self._heading.show_text(heading)


def _hmc(counts: tuple[int, ...], seed: int | None, width: int, height: int) -> Picture:
    return moves.hmc(check_hmc(np.random.default_rng(seed), counts), width, height)
