"""Keeps the current run, and what has come of it. Nothing of an earlier run gets through."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.widget import Widget

from rps_tui.analysis import mixing
from rps_tui.analysis.fitting import seeded
from rps_tui.charts.gauges import bar
from rps_tui.charts.layout import Picture, left_and_right, wrapped
from rps_tui.inference.diagnostics import Diagnostics, diagnose
from rps_tui.inference.exact import Posterior
from rps_tui.inference.settings import Settings
from rps_tui.ui.analysis.pace import SPEEDS
from rps_tui.ui.analysis.run import Batch, Run
from rps_tui.ui.analysis.snapshot import SamplerSnapshot
from rps_tui.ui.jobs import Job


class Sampling:
    def __init__(
        self,
        owner: Widget,
        model: Posterior,
        settings: Settings,
        speed: int,
        paused: bool,
        diagnosed: Callable[[], None],
    ) -> None:
        self.run = Run(model, seeded(settings), speed, paused)
        self.scene = SamplerSnapshot(model, self.run.settings, self.run.empty)
        self._found: Diagnostics | None = None
        self._diagnosed = diagnosed
        self._diagnosis = Job(owner, self._deliver)
        owner.run_worker(partial(self.run.work, owner), "sampler", thread=True)

    def steer(self, **changes: object) -> None:
        for name, value in changes.items():
            setattr(self.run, name, value)
        self.run.wake()

    def stop(self) -> None:
        self.steer(stopped=True)
        self._diagnosis.cancel()

    def take(self, batch: Batch) -> None:
        self.scene = replace(self.scene, sweeps=batch.sweeps, last=batch.last)
        if len(draws := self.scene.draws):
            self._diagnosis.submit(partial(diagnose, draws.k, self.scene.model.k_cdf))

    def status(self, width: int, height: int) -> Picture:
        scene, run, found = self.scene, self.run, self._found
        total, done = run.settings.chains * run.settings.draws, len(scene.sweeps)
        unusual = f"{run.settings.sampler} " * (run.settings.sampler != Settings.sampler)
        if done < run.settings.burn_in:
            count = f"{unusual}burn-in {done:,} / {run.settings.burn_in:,}"
        else:
            count = f"{scene.draws.size:,} / {total:,} {unusual}draws"
        final = found is not None and found.draws == total
        if scene.finished:
            state = "done" if final or not total else "checking"
        else:
            state = "paused" if run.paused else SPEEDS[run.speed]
        text = Text(count + (f" · {mixing.figures(found)}" if found else ""))
        room = min(width - 71 - len(unusual), width // 5)
        if room > 0:
            text = Text.assemble(bar(done / max(run.settings.sweeps, 1), room, "draws"), " ", text)
        mark = Text(state, "chosen" if run.paused and not scene.finished else "strong")
        if len(text) + len(mark) < width:
            rows = [left_and_right(text, mark, width)]
        else:
            rows = wrapped(Text.assemble(text, " ", mark), width)
        warning = found and final and mixing.warning(found)
        return rows + (wrapped(Text(warning, "chosen_bad"), width) if warning else [])

    def _deliver(self, found: Diagnostics) -> None:
        self._found = found
        self._diagnosed()
