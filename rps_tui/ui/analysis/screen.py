"""The Analysis screen: the verdict, one of nine views, and the sampler's progress."""

import time
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.reactive import var

from rps_tui import wording
from rps_tui.analysis import sensitivity, thetas
from rps_tui.analysis.fitting import fit
from rps_tui.drawing.layout import Painter, fit_width
from rps_tui.errors import UserError
from rps_tui.game.session import Truth
from rps_tui.game.simulator import demonstration
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import format_number
from rps_tui.inference.settings import SAMPLERS
from rps_tui.ui.analysis import bindings, views
from rps_tui.ui.analysis.sampler import SamplerRun, SamplerSnapshot
from rps_tui.ui.analysis.status import SamplerStatus
from rps_tui.ui.analysis.truth import truth_dialog
from rps_tui.ui.analysis.verdict import HIDDEN, VerdictDialog, VerdictPanel
from rps_tui.ui.analysis.views import View, ViewOptions
from rps_tui.ui.lesson.pace import NORMAL, SPEEDS
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.key_tabs import KeyTabs
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.ui.workers import checkpoint
from rps_tui.views import glossary
from rps_tui.views.report.command import command

_KEY_SECONDS = 0.12  # The sampler waits this long after any key, so that the key is answered first.
_NO_ROUNDS = ("No rounds yet.", "F2 logs a game, ctrl+o opens one, and d shows a demonstration.")
_SECRET = ("This view gives away the secret of the cards.", "Press Enter when everyone has played.")
_NEXT_STEP = (
    "How is one sample made? Press s: step 1 picks θ1 from the rounds up to the cut.",
    "Press s: step 2 picks θ2 from the rounds after the cut.",
    "Press s: step 3 picks a new k. A k that fits θ1 and θ2 well is more likely.",
    "That was one sweep, which made one sample. Press s to cut at its k and go on.",
)
_SAMPLER_NOTES = {
    "gibbs": "the three steps, with a fresh k before every tenth sweep",
    "paper": "only the three steps, as in the published article",
    "collapsed": "a fresh k before every sweep",
}


class AnalysisScreen(LessonScreen):
    MODE = "analyse"
    BINDINGS = bindings.BINDINGS

    view = var(View.CHANGE, init=False)
    options = var(ViewOptions(), init=False)
    revealed = var(False, init=False)  # Whether the truth is showing.
    paused = var(False, init=False)
    speed = var(NORMAL, init=False)

    def __init__(self) -> None:
        super().__init__()
        self._verdict, self._status = VerdictPanel(), SamplerStatus()
        self._tabs = KeyTabs({str(view.value): view.label for view in View}, "1", id="views")
        self._question, self._chart = TextPanel(id="question"), Chart()
        self._run: SamplerRun | None = None
        self.snapshot: SamplerSnapshot | None = None
        self._sampling: object = None  # The outcomes, prior and settings that the run is for.
        self._game: object = None  # The name and outcomes that were last shown.
        self._resume_after_sweep_view = False

    def compose_body(self) -> ComposeResult:
        yield from (self._verdict, self._tabs, self._question, self._chart, self._status)

    def help_text(self) -> str:
        return f"View {self.view}, {self.view.label}. {glossary.EXPLANATIONS[self.view - 1]}"

    # The run

    def enter(self) -> None:
        game = self.lesson.viewed.session
        if self._game != (game.name, game.outcomes):
            self.revealed = False
            if not isinstance(self._game, tuple) or self._game[0] != game.name:
                self.view = View.CHANGE
            self._game = game.name, game.outcomes
        self._follow_lesson()

    def leave(self) -> None:
        self._verdict.show_class(None)
        if self._run:
            self._run.steer(None)

    def _follow_lesson(self) -> None:
        """Start a new run if the rounds, the prior or the settings are new."""
        lesson, outcomes = self.lesson, self.lesson.viewed.session.outcomes
        try:
            if not outcomes:
                self._stop(*_NO_ROUNDS)
            elif (wanted := (outcomes, lesson.prior(), lesson.settings)) != self._sampling:
                model = fit(outcomes, wanted[1])
                self._start(model, paused=self.view == View.SWEEP)
                self._sampling, self._verdict.model = wanted, model
                self._set(category=thetas.biggest_mover(model), nudged=None)
        except UserError as error:
            field = (error.field or "it").replace("_", " ")
            self._stop(wording.sentence(f"cannot start: {error}"), f"Press F3 and correct {field}.")
        self._verdict.show_class(lesson.viewed.in_class)
        self._tabs.display = self._question.display = self._run is not None
        self._steer()
        self._draw()

    def _start(self, model: Posterior, paused: bool) -> None:
        self._stop()
        self._run = SamplerRun(model, self.lesson.settings)
        self.snapshot, self.paused = self._run.first, paused
        self._set(steps=0 if paused else 3)
        app = self.app

        def answering_a_key() -> bool:
            return self._chart.awaited or time.monotonic() - app.last_input_at < _KEY_SECONDS

        work = partial(self._run.work, self, answering_a_key)
        self.run_worker(work, "sampler", "sampler", "sampler", thread=True, exit_on_error=False)

    def rewind(self, paused: bool = True) -> None:
        """Start the run again from its first sweep."""
        if self.snapshot:
            self._resume_after_sweep_view = False
            self._start(self.snapshot.model, paused)
            self._steer()
            self._draw()

    def _stop(self, *reason: str) -> None:
        self.workers.cancel_group(self, "sampler")
        if self._run:
            self._run.steer(None)
        self._run = self.snapshot = None
        self._status.reset()
        self._chart.clear()
        if reason:
            self._sampling = self._verdict.model = None
            self._chart.show_words(reason)

    def _steer(self, steps: int = 0) -> None:
        if self._run and self.snapshot:
            self._run.steer(None if self.paused else self.speed, steps)
            self._status.update(self.snapshot, "paused" if self.paused else SPEEDS[self.speed])

    def on_sampler_run_batch(self, batch: SamplerRun.Batch) -> None:
        if batch.run is self._run:
            self.snapshot = batch.snapshot
            self._status.update(batch.snapshot, "paused" if self.paused else SPEEDS[self.speed])
            if self.view.is_live:
                self._chart.show_next(self._painter(batch.snapshot))

    def on_unmount(self) -> None:
        if self._run:
            self._run.steer(None)  # Wakes the worker, so that it sees that it is cancelled.

    # Drawing

    def watch_view(self, old: View, view: View) -> None:
        if not all(views.shares_screen(v, *self._chart.size) for v in (old, view)):
            self._chart.clear()
        self._tabs.activate(str(view.value))
        self._draw()

    def watch_options(self) -> None:
        self._draw()

    watch_revealed = watch_options

    def watch_paused(self) -> None:
        self._steer()

    watch_speed = watch_paused

    def _set(self, **options: Any) -> None:
        self.options = replace(self.options, **options)

    def _truth(self) -> Truth | None:
        return self.lesson.viewed.session.truth if self.revealed else None

    def _painter(self, snapshot: SamplerSnapshot) -> Painter:
        hidden, in_class = self.lesson.verdict_hidden, self.lesson.viewed.in_class is not None
        options = replace(self.options, verdict_hidden=hidden, in_class=in_class)
        return partial(views.paint, self.view, snapshot, options, self._truth())

    def _draw(self) -> None:
        self.refresh_bindings()
        if self.snapshot is None:
            return
        lesson, verdict = self.lesson, self._verdict
        chosen = [f"{k} = {format_number(v)}" for k, v in lesson.viewed.chosen_prior.items()]
        verdict.prior_note = f"Prior: {', '.join(chosen)}" if chosen else ""
        verdict.truth, verdict.hidden = self._truth(), lesson.verdict_hidden
        question = Text(self._question_text(), "strong")
        self._question.show(lambda width, _: [fit_width(question, width)])
        self._chart.least = self.view.least_size
        if self.view == View.WHAT_IF and not lesson.secret_shown:
            self._chart.show_words(_SECRET)
        elif self.view in (View.PRIORS, View.DATA) and lesson.verdict_hidden:
            self._chart.show_words(
                ["This view would give the verdict away.", "Press v to show it."]
            )
        else:
            self._chart.show(self._painter(self.snapshot))

    def _question_text(self) -> str:
        if self.view == View.SWEEP and self.paused:
            return _NEXT_STEP[self.options.steps]
        if self.view == View.WHAT_IF and not self.lesson.secret_shown:
            return "How often would a game like this reveal a change?"
        if self.view == View.PRIORS and self.options.nudged:
            return "The verdict above still uses the old prior. Enter keeps the new; Esc drops it."
        return glossary.QUESTIONS[self.view - 1]

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        secret_is_shown = self.lesson.secret_shown
        if action == "back":
            return self.lesson.viewed.back is not None
        if self._run is None:
            return action == "demonstrate"
        if self.view not in bindings.VIEWS_OF_ACTIONS.get(action, View):
            return False
        if action in ("keep_nudge", "drop_nudge"):
            return self.options.nudged is not None
        if action in ("pick", "turn") and self.view == View.WHAT_IF:
            return secret_is_shown
        return action != "show_secret" or not secret_is_shown

    def action_view(self, number: int) -> None:
        old, view = self.view, View(number)
        if view == View.SWEEP and old != View.SWEEP:
            self._resume_after_sweep_view, self.paused = not self.paused, True
            self.set_reactive(AnalysisScreen.options, replace(self.options, steps=0))
        elif view != View.SWEEP and self._resume_after_sweep_view:
            self._resume_after_sweep_view = self.paused = False
        self.view = view

    def action_pause(self) -> None:
        self._resume_after_sweep_view, self.paused = False, not self.paused
        self._set(steps=3)
        self._draw()

    def action_step(self) -> None:
        assert self.snapshot
        self._resume_after_sweep_view, self.paused = False, True
        if self.view == View.SWEEP and self.options.steps < 3:
            self._set(steps=self.options.steps + 1)
            return
        if self.snapshot.finished:
            self.rewind()
        else:
            self._steer(steps=1)
        self._set(steps=1 if self.view == View.SWEEP else 3)
        self._draw()

    def action_restart(self) -> None:
        self.rewind(paused=False)

    def action_faster(self, by: int) -> None:
        assert self.snapshot
        self.speed = min(max(self.speed + by, 0), len(SPEEDS) - 1)
        if by > 1 and self.paused:
            self.action_pause()
        if self.snapshot.finished or self.paused:
            self.app.say(f"Speed: {SPEEDS[self.speed]}")

    def action_outcome(self, category: int) -> None:
        self._set(category=category)

    def action_next_sampler(self) -> None:
        settings = self.lesson.settings
        sampler = SAMPLERS[(SAMPLERS.index(settings.sampler) + 1) % len(SAMPLERS)]
        self.lesson.settings = replace(settings, sampler=sampler)
        self._follow_lesson()
        self.app.say(f'Sampler "{sampler}": {_SAMPLER_NOTES[sampler]}.')

    def action_pick(self, step: int) -> None:
        if self.view == View.WHAT_IF:
            self._set(what_if=self.options.what_if.moved(step))
        else:
            names = sensitivity.PARAMETERS
            self._set(parameter=names[(names.index(self.options.parameter) + step) % len(names)])

    def action_turn(self, step: int) -> None:
        assert self.snapshot
        if self.view == View.WHAT_IF:
            self._set(what_if=self.options.what_if.turned(step))
            return
        kept, name = self.snapshot.model.prior, self.options.parameter
        before = self.options.nudged or kept
        if (after := sensitivity.nudged(before, name, step)) == before:
            why = (
                "v must be from m to m^2 + m"
                if name in ("m", "v")
                else "press F3 to type another value"
            )
            raise UserError(f"that is as far as {name} goes here: {why}")
        self._set(nudged=None if after == kept else after)

    def action_keep_nudge(self) -> None:
        assert self.options.nudged
        self.lesson.viewed.change_prior_to(self.options.nudged)
        self._follow_lesson()

    def action_drop_nudge(self) -> None:
        self._set(nudged=None)

    def action_show_secret(self) -> None:
        self.lesson.secret_shown = True
        self._draw()

    def action_hide_verdict(self) -> None:
        self.lesson.verdict_hidden = not self.lesson.verdict_hidden
        self._draw()

    async def action_explain(self) -> None:
        assert self.snapshot
        if self.lesson.verdict_hidden:
            raise UserError(HIDDEN)
        await self.app.ask(VerdictDialog(self.snapshot.model, self._verdict.in_class))

    async def action_reveal(self) -> None:
        if self.lesson.viewed.session.truth:
            self.revealed = not self.revealed
        else:
            await self.action_enter_truth()

    async def action_enter_truth(self) -> None:
        viewed = self.lesson.viewed
        if viewed.back == "play":
            raise UserError("a match has no secret to reveal: the opponent learns as it goes")

        def keep(truth: Truth) -> None:
            viewed.set_truth(truth)
            self.revealed = True
            self._draw()

        await self.app.ask(truth_dialog(viewed.session), keep)

    def action_demonstrate(self) -> None:
        self.lesson.view_game(demonstration(), back="analyse")
        self.enter()

    async def action_back(self) -> None:
        mode = self.lesson.viewed.back or "analyse"
        if mode == "analyse":  # The other screens say for themselves what is viewed.
            self.lesson.view_logged_game()
        await self.app.go(mode)

    def action_write_report(self) -> None:
        assert self.snapshot
        viewed, prior, settings = (
            self.lesson.viewed,
            self.snapshot.model.prior,
            self.snapshot.settings,
        )
        game, path = viewed.session, viewed.path
        group = viewed.name_in_file if path and path.suffix.lower() != ".json" else None
        again = command([path] if path else game, group, prior, settings, viewed.options.flags())

        def contents() -> list[bytes]:
            from rps_tui.views.report.game import game_report

            return [game_report(game, prior, settings, again, checkpoint, viewed.notes).encode()]

        self.app.write_file("the report", self.lesson.folder / "rps-report.html", contents)
