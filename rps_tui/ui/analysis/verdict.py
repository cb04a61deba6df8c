"""The verdict above every view, and the dialog that explains it."""

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.reactive import var
from textual.worker import Worker

from rps_tui.analysis import evidence, verdict
from rps_tui.drawing.layout import Picture, centred_message, left_and_right, wrapped
from rps_tui.game.session import Truth
from rps_tui.inference.exact import Posterior
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.ui.workers import checkpoint
from rps_tui.views.verdict import truth_line, verdict_line

HIDDEN = "The verdict is hidden. Was there a change? Guess, then press v."


class VerdictPanel(TextPanel):
    """The verdict shows at once. The caveat that takes longer to check follows it."""

    model: var[Posterior | None] = var(None, init=False)
    caveats: var[tuple[str, ...]] = var((), init=False)
    truth: var[Truth | None] = var(None, init=False)
    prior_note = var("", init=False)  # Names the values that are not the defaults.
    hidden = var(False, init=False)

    def __init__(self) -> None:
        super().__init__(self._paint, id="verdict", classes="fit")
        self._checking: Worker[tuple[str, ...]] | None = None

    def watch_model(self, model: Posterior | None) -> None:
        self.caveats = ("never even",) if model and evidence.never_even(model) else ()
        self._checking = self._check(model) if model else None
        self._repaint()

    def _repaint(self) -> None:
        self.show(self._paint)

    watch_caveats = watch_truth = watch_prior_note = watch_hidden = _repaint

    @work(thread=True, exclusive=True, name="caveats", description="caveats", exit_on_error=False)
    def _check(self, model: Posterior) -> tuple[str, ...]:
        return verdict.caveats(model, checkpoint)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.worker is self._checking and event.worker.is_finished:
            if event.worker.error:
                self.app.report_error(event.worker.error)
            self.caveats = event.worker.result or self.caveats

    def _paint(self, width: int, height: int) -> Picture:
        if self.model is None:
            return []
        if self.hidden:
            rows = wrapped(Text(HIDDEN, "chosen"), width)
        else:
            rows = verdict_line(self.model, self.caveats, width)
        first, aside = rows[0].copy(), Text(self.prior_note or "i explains", "faint")
        first.rstrip()
        if first.cell_len + aside.cell_len < width and (self.prior_note or not self.hidden):
            rows[0] = left_and_right(first, aside, width)
        elif self.prior_note:
            rows += wrapped(aside, width)
        return rows + (wrapped(truth_line(self.truth), width) if self.truth else [])


class VerdictDialog(Dialog[None]):
    BINDINGS = [
        Binding("escape,enter,i", "cancel", "Close"),
        Binding("pagedown,down,space", "scroll_content(1)", show=False),
        Binding("pageup,up", "scroll_content(-1)", show=False),
    ]

    def __init__(self, model: Posterior) -> None:
        super().__init__("What the verdict means")
        self._model, self._text = model, TextPanel(classes="fit")

    def compose_body(self) -> ComposeResult:
        yield self._text

    def on_mount(self) -> None:
        self._text.show(lambda width, _: centred_message(["Working…"], width, 1))
        self._explain()

    @work(thread=True, name="explain", exit_on_error=False)
    def _explain(self) -> Text:
        model = self._model
        power = verdict.power(model.n, model.prior, checkpoint)
        paragraphs = verdict.explanation(model, verdict.caveats(model, checkpoint), power)
        headline = Text(evidence.headline(model.log10_bayes_factor), "strong")
        return Text("\n\n").join([headline, *map(Text, paragraphs)])

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.worker.error:
            self.app.report_error(event.worker.error)
        elif event.worker.result:
            self._text.show_text(event.worker.result)
