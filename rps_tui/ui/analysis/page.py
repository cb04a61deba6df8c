"""The analysis screen: the verdict above, one of nine views, and the sampler's progress below."""

from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from rps_tui import wording
from rps_tui.analysis.fitting import fit
from rps_tui.charts.layout import Painter, Picture, fit_width
from rps_tui.errors import UserError
from rps_tui.game.session import Truth
from rps_tui.game.simulator import demonstration
from rps_tui.inference.exact import Posterior
from rps_tui.ui import reports
from rps_tui.ui.analysis import views
from rps_tui.ui.analysis.pace import NORMAL, SPEEDS
from rps_tui.ui.analysis.run import Batch
from rps_tui.ui.analysis.sampling import Sampling
from rps_tui.ui.analysis.sensitivity import SensitivityView
from rps_tui.ui.analysis.snapshot import SamplerSnapshot
from rps_tui.ui.analysis.truth import truth_question
from rps_tui.ui.analysis.verdict import VerdictPanel
from rps_tui.ui.analysis.what_if import WhatIfView
from rps_tui.ui.commands import Command, view_commands
from rps_tui.ui.desk import ViewedGame
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.bar import Bar
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.text_panel import TextPanel, blank

VIEWS = (
    views.ChangeView,
    views.ThetaView,
    views.RoundsView,
    views.SweepView,
    views.MixingView,
    SensitivityView,
    views.ArrivalView,
    WhatIfView,
    views.SeveralView,
)
_NO_ROUNDS = ("No rounds yet.", "F2 logs a game, ctrl+o opens one, and d shows a demonstration.")


class AnalysisPage(Page):
    LABEL = "Analyse"
    ABOUT = (
        "The verdict is exact, and the draws are shown closing in on it. k is the last round "
        "before the change. The Bayes factor says how much better a change explains the rounds "
        "than none. ESS is how many independent draws these are worth, R-hat is near 1 when the "
        "chains agree, and gap is the most that the sampled CDF of k is off."
    )

    def __init__(self) -> None:
        super().__init__()
        self._verdict, self._tabs, self._hint = VerdictPanel(), Bar("tabs"), TextPanel("hint")
        self._chart, self._status = Chart(), TextPanel(classes="fit")
        self._sampling: Sampling | None = None
        self._question: object = None  # The game, prior and settings that the run is for.
        self._obstacle: tuple[str, ...] = ()
        self._speed, self._revealed = NORMAL, False

    def body(self) -> ComposeResult:
        yield from (self._verdict, self._tabs, self._hint, self._chart, self._status)

    def on_mount(self) -> None:
        self._views: list[views.View] = [view(self.desk) for view in VIEWS]
        self._view = self._views[0]
        self._game = self.desk.game

    def enter(self) -> None:
        if self.desk.game != self._game:
            if self.desk.game.name != self._game.name:
                self._view = self._views[0]
            self._game, self._revealed = self.desk.game, False
        if self._sampling:
            self._sampling.steer(hidden=False)

    def leave(self) -> None:
        if self._sampling:
            self._sampling.steer(hidden=True)

    def on_unmount(self) -> None:
        self._stop()

    # Keys

    def commands(self) -> list[Command]:
        back = [Command("escape", self._back, "go back", "Back")] * bool(self.desk.visit)
        demo = Command("d", self._demonstrate, "a demonstration game")
        if not self._sampling:
            return [replace(demo, label="Demonstration"), *back]
        paused = self._sampling.run.paused
        sampler = [
            Command("space", self._pause, "pause, or go on", "Go on" if paused else "Pause"),
            Command("s", self._step, "one sweep; in view 4, one step of it", "Step"),
            Command("+ =", partial(self._faster, 1), "faster or slower", "Speed", "+/-"),
            Command("- _", partial(self._faster, -1)),
            Command("f", partial(self._faster, len(SPEEDS)), "flat out"),
            Command("r", partial(self._restart, paused), "restart", "Restart"),
        ]
        return [
            *self._view.commands(),
            *back,
            *(command if self._view.LIVE else replace(command, label="") for command in sampler),
            *(replace(command, label="") for command in self._view_commands()),
            Command("t", self._reveal, "reveal or hide the truth", "Truth"),
            Command("e", self._ask_truth, "enter the truth"),
            Command("w", self._write_report, "write a report", "Report"),
            demo,
        ]

    def _view_commands(self) -> list[Command]:
        return view_commands({view.TAB: view for view in self._views}, self._switch)

    def _switch(self, view: views.View) -> None:
        if not (views.is_roomy(*self._chart.size) and {self._view, view} <= {*self._views[:3]}):
            self._chart.clear()
        self._view = view

    def _pause(self) -> None:
        assert self._sampling
        self._sampling.steer(paused=not self._sampling.run.paused)
        self._stepper.steps = 3

    def _faster(self, by: int) -> None:
        assert self._sampling
        self._speed = min(max(self._speed + by, 0), len(SPEEDS) - 1)
        self._sampling.steer(speed=self._speed, paused=self._sampling.run.paused and by < 2)
        if self._sampling.scene.finished or self._sampling.run.paused:
            self.say(f"Speed: {SPEEDS[self._speed]}")

    def _step(self) -> None:
        stepping = self._view is self._stepper
        if stepping and self._stepper.steps < 3:
            self._stepper.steps += 1
            return
        if self._sampling and self._sampling.scene.finished:
            self._restart(paused=True)
        assert self._sampling
        self._stepper.steps = 1 if stepping else 3
        self._sampling.steer(paused=True, steps_asked=self._sampling.run.steps_asked + 1)

    def _demonstrate(self) -> None:
        self.desk.visit = ViewedGame(demonstration(), "analyse")
        self.enter()

    async def _back(self) -> None:
        assert self.desk.visit
        place = self.desk.visit.back
        if place == "analyse":  # The other screens end or replace the visit themselves.
            self.desk.visit = None
        await self.host.go(place)

    async def _reveal(self) -> None:
        if self.desk.game.truth:
            self._revealed = not self._revealed
        else:
            await self._ask_truth()

    async def _ask_truth(self) -> None:
        if self.desk.visit and self.desk.visit.back == "play":
            raise UserError("a match has no secret to reveal: the opponent learns as it goes")

        def keep(truth: Truth) -> None:
            self.desk.amend(truth=truth)
            self._game, self._revealed = self.desk.game, True

        await self.host.ask(truth_question(self.desk.game, keep))

    def _write_report(self) -> None:
        assert self._sampling
        scene = self._sampling.scene
        work = reports.game(self.desk, scene.model.prior, scene.settings)
        self.host.writer.write(self, "the report", work)

    # The run

    @property
    def _stepper(self) -> views.SweepView:
        return next(view for view in self._views if isinstance(view, views.SweepView))

    def _follow_desk(self) -> None:
        """New data, a new prior or new settings start a new run."""
        game = self.desk.game
        try:
            question = game.outcomes, self.desk.prior(), self.desk.settings
            if not game.n:
                self._stop(*_NO_ROUNDS)
            elif question != self._question:
                self._stop()
                model = fit(game.outcomes, question[1])
                self._start(model, paused=False)
                self._question = question
                self._verdict.judge(model)
                for view in self._views:
                    view.reset(model)
        except UserError as error:
            field = (error.field or "it").replace("_", "-")
            self._stop(wording.sentence(f"cannot start: {error}"), f"Press F3 and mend {field}.")

    def _start(self, model: Posterior, paused: bool) -> None:
        settings = self.desk.settings
        self._sampling = Sampling(self, model, settings, self._speed, paused, self._redraw_status)
        self._stepper.steps = 3

    def _restart(self, paused: bool) -> None:
        assert self._sampling
        self._sampling.stop()
        self._chart.clear()
        self._start(self._sampling.scene.model, paused)

    def _stop(self, *obstacle: str) -> None:
        if self._sampling:
            self._sampling.stop()
            self._chart.clear()
        self._sampling, self._question, self._obstacle = None, None, obstacle
        self._verdict.judge(None)

    def on_batch(self, batch: Batch) -> None:
        if self._sampling and batch.run is self._sampling.run:
            self._sampling.take(batch)
            self._redraw_status()
            if self._view.LIVE:
                self._chart.update(self._painter(self._scene()))

    # Drawing

    def redraw(self) -> None:
        if self._sampling:
            self._sampling.run.give_way()
        self._follow_desk()
        self._tabs.display = self._hint.display = bool(self._sampling)
        self._redraw_status()
        if not self._sampling:
            self._chart.show_words(self._obstacle)
            return
        scene = self._scene()
        hint = Text(self._view.hint(scene))
        self._verdict.annotate(self.desk.prior_note(), scene.truth)
        self._tabs.offer(self._view_commands(), self._view.TAB)
        self._hint.show(lambda width, _: [fit_width(hint, width)])
        self._chart.least = self._view.LEAST
        self._chart.show(self._painter(scene))

    def _redraw_status(self) -> None:
        self._status.show(self._sampling.status if self._sampling else blank)

    def _scene(self) -> SamplerSnapshot:
        assert self._sampling
        return replace(self._sampling.scene, truth=self.desk.game.truth if self._revealed else None)

    def _painter(self, scene: SamplerSnapshot) -> Painter:
        alone = self._view.painter(scene)
        if self._view not in self._views[:3]:
            return alone
        together = views.shared(*(view.painter(scene) for view in self._views[:3]))

        def paint(width: int, height: int) -> Picture:
            return (together if views.is_roomy(width, height) else alone)(width, height)

        return paint
