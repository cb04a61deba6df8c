"""The verdict above every view, and the dialog that explains it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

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
from rps_tui.inference.prior import Prior
from rps_tui.ui.dialogs.dialog import Dialog
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.ui.workers import checkpoint
from rps_tui.views.verdict import labelled, truth_line, verdict_rows

if TYPE_CHECKING:  # One game's analysis opens sooner without the class.
    from rps_tui.classroom.answers.results import ClassResult
    from rps_tui.classroom.groups import ClassState, GroupId

HIDDEN = "The verdict is hidden. Was there a change? Guess, then press v."
_LABEL_WIDTH = 16


@dataclass(frozen=True)
class ClassAnswer:
    """What the class model says of the viewed group, in words."""

    said: str
    interval: str
    advice: str  # Which of the two answers to believe...
    why: str  # ...and why they differ.


class VerdictPanel(TextPanel):
    """The verdict shows at once. The slower caveat and the class's answer follow it."""

    model: var[Posterior | None] = var(None, init=False)
    caveats: var[tuple[str, ...]] = var((), init=False)
    in_class: var[ClassAnswer | None] = var(None, init=False)
    truth: var[Truth | None] = var(None, init=False)
    prior_note = var("", init=False)  # Names the values that are not the defaults.
    hidden = var(False, init=False)

    def __init__(self) -> None:
        super().__init__(self._paint, id="verdict", classes="fit")
        self._checking: Worker[tuple[str, ...]] | None = None
        self._pooling: Worker[ClassAnswer | None] | None = None
        self._class: ClassResult | None = None  # Kept, so that the next group need not wait.

    def show_class(self, place: "tuple[ClassState, GroupId] | None") -> None:
        """Work out the class's answer for this group under the model's prior, or show none."""
        self.workers.cancel_group(self, "pooling")
        self.in_class = None
        self._pooling = self._pool(*place, self.model.prior) if place and self.model else None

    @work(thread=True, group="pooling", name="pooling", description="pooling", exit_on_error=False)
    def _pool(self, state: "ClassState", group_id: "GroupId", prior: Prior) -> ClassAnswer | None:
        from rps_tui.classroom.answers import answer, results

        if not any(group.counted and group.id == group_id for group in state.groups):
            return None
        fitted = results.fit_class(state, prior, checkpoint, self._class)
        self._class = found = results.pool_class(fitted, checkpoint, self._class)
        group = found.by_id[group_id].pooled
        if found.pooled is None or group is None:
            return None
        why = f"{answer.why_they_differ(found.pooled)} {answer.ROUND_SUMMARIES}"
        said, interval = answer.group_answer(group), answer.group_interval(group)
        return ClassAnswer(said, interval, answer.BELIEVE_THE_CLASS, why)

    def watch_model(self, model: Posterior | None) -> None:
        self.caveats = ("never even",) if model and evidence.never_even(model) else ()
        self._checking = self._check(model) if model else None
        self._repaint()

    def _repaint(self) -> None:
        self.show(self._paint)

    watch_caveats = watch_in_class = watch_truth = watch_prior_note = watch_hidden = _repaint

    @work(thread=True, exclusive=True, name="caveats", description="caveats", exit_on_error=False)
    def _check(self, model: Posterior) -> tuple[str, ...]:
        return verdict.caveats(model, checkpoint)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        worker = event.worker
        if worker not in (self._checking, self._pooling) or not worker.is_finished:
            return
        if worker.error:
            self.app.report_error(worker.error)
        elif worker is self._checking:
            self.caveats = worker.result or self.caveats
        else:
            self.in_class = worker.result

    def _paint(self, width: int, height: int) -> Picture:
        if self.model is None:
            return []
        if self.hidden:
            rows = wrapped(Text(HIDDEN, "chosen"), width)
        elif self.in_class:
            lines = Text(self.in_class.said, "strong"), Text(self.in_class.advice)
            rows = labelled("With the class".ljust(_LABEL_WIDTH), lines, width)
            rows += verdict_rows(self.model, self.caveats, width, "On its own".ljust(_LABEL_WIDTH))
        else:
            rows = verdict_rows(self.model, self.caveats, width)
        if self.prior_note:
            note = Text(self.prior_note, "faint")
            rows = _beside(rows, note, width) or rows + wrapped(note, width)
        if not self.hidden:
            rows = _beside(rows, Text("i explains", "faint"), width) or rows
        return rows + (wrapped(truth_line(self.truth), width) if self.truth else [])


def _beside(rows: Picture, aside: Text, width: int) -> Picture | None:
    """Put a text at the right of the first row that has room for it, if one has."""
    for i, row in enumerate(rows):
        used = row[: len(row.plain.rstrip())]
        if used.cell_len + aside.cell_len + 1 < width:
            return [*rows[:i], left_and_right(used, aside, width), *rows[i + 1 :]]
    return None


class VerdictDialog(Dialog[None]):
    BINDINGS = [
        Binding("escape,enter,i", "cancel", "Close"),
        Binding("pagedown,down,space", "scroll_content(1)", show=False),
        Binding("pageup,up", "scroll_content(-1)", show=False),
    ]

    def __init__(self, model: Posterior, in_class: ClassAnswer | None) -> None:
        super().__init__("What the verdict means")
        self._model, self._in_class, self._text = model, in_class, TextPanel(classes="fit")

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
        opening = [headline]
        if self._in_class:
            said = Text(f"With the class. {self._in_class.said}", "strong")
            said = Text.assemble(said, f" {self._in_class.interval}".rstrip())
            opening = [said, Text(self._in_class.why), Text("On its own. ", "strong") + headline]
        return Text("\n\n").join([*opening, *map(Text, paragraphs)])

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.worker.error:
            self.app.report_error(event.worker.error)
        elif event.worker.result:
            self._text.show_text(event.worker.result)
