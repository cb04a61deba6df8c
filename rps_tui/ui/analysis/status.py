"""The row under the plot: the sampler's progress, and its diagnostics."""

from rich.text import Text
from textual import work
from textual.worker import Worker

from rps_tui.analysis import mixing
from rps_tui.drawing.gauges import bar
from rps_tui.drawing.layout import Picture, left_and_right, wrapped
from rps_tui.inference.diagnostics import Diagnostics, diagnose
from rps_tui.inference.settings import Settings
from rps_tui.ui.analysis.sampler import SamplerSnapshot
from rps_tui.ui.widgets.text_panel import TextPanel


class SamplerStatus(TextPanel):
    def __init__(self) -> None:
        super().__init__(self._paint, id="status", classes="fit")
        self._snapshot: SamplerSnapshot | None = None
        self._diagnostics: Diagnostics | None = None
        self._diagnosing: Worker[Diagnostics] | None = None
        self._state = ""

    def reset(self) -> None:
        """Forget the run, so that none of its figures is shown with the next."""
        self._snapshot = self._diagnostics = self._diagnosing = None
        self.show(self._paint)

    def update(self, snapshot: SamplerSnapshot, state: str) -> None:
        """`state` is the speed, or "paused"."""
        self._snapshot, self._state = snapshot, state
        known = self._diagnostics.draws if self._diagnostics else 0
        if not self._diagnosing and snapshot.draws.size > known:
            self._diagnosing = self._diagnose(snapshot)
        self.show(self._paint)

    @work(thread=True, name="diagnose", description="diagnose", exit_on_error=False)
    def _diagnose(self, snapshot: SamplerSnapshot) -> Diagnostics:
        return diagnose(snapshot.draws.k, snapshot.model.k_cdf)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.worker is self._diagnosing and event.worker.is_finished and self._snapshot:
            if event.worker.error:
                self.app.report_error(event.worker.error)
            elif event.worker.result:
                self._diagnostics, self._diagnosing = event.worker.result, None
                self.update(self._snapshot, self._state)

    def _paint(self, width: int, height: int) -> Picture:
        snapshot, found, state = self._snapshot, self._diagnostics, self._state
        if snapshot is None:
            return []
        settings, done = snapshot.settings, len(snapshot.sweeps)
        total = settings.chains * settings.draws
        sampler = "" if settings.sampler == Settings.sampler else f'"{settings.sampler}" '
        if done < settings.burn_in:
            count = f"{sampler}burn-in {done:,} / {settings.burn_in:,}"
        else:
            count = f"{snapshot.draws.size:,} / {total:,} {sampler}samples"
        final = found is not None and found.draws == total
        if snapshot.finished:
            state = "done" if final or not total else "checking"
        text = Text(count + (f" · {mixing.figures(found)}" if found else ""))
        if (room := min(width - 73 - len(sampler), width // 5)) > 0:
            text = Text.assemble(bar(done / max(settings.sweeps, 1), room, "draws"), " ", text)
        mark = Text(state, "chosen" if state == "paused" else "strong")
        if len(text) + len(mark) < width:
            rows = [left_and_right(text, mark, width)]
        else:
            rows = wrapped(Text.assemble(text, " ", mark), width)
        warning = found and final and mixing.warning(found)
        return rows + (wrapped(Text(warning, "chosen_bad"), width) if warning else [])
