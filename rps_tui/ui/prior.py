"""The prior screen: five numbers, the sampler's settings, and what the numbers believe."""

from functools import partial
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Label

from rps_tui import parsing, wording
from rps_tui.charts.layout import wrapped
from rps_tui.charts.priors import priors
from rps_tui.errors import UserError
from rps_tui.inference.prior import (
    FIELDS,
    MEANINGS,
    Prior,
    broken_rules,
    format_number,
    with_defaults,
)
from rps_tui.inference.settings import SAMPLERS, Settings
from rps_tui.ui import saving
from rps_tui.ui.commands import Command
from rps_tui.ui.page import Page
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.form import Field, Form
from rps_tui.ui.widgets.text_panel import TextPanel

_SETTINGS = {
    "sampler": "paper is the three steps alone; gibbs starts every tenth sweep with a collapsed "
    "draw of k; collapsed starts every sweep so",
    "chains": "how many chains run side by side, from starts spread over the game",
    "draws": "how many draws each chain keeps, after the burn-in",
    "burn_in": "how many sweeps are left out at the start",
    "seed": "a whole number that makes every run the same",
}


class PriorPage(Page):
    LABEL = "Prior"
    ABOUT = (
        "What do you believe before seeing the rounds? θ1 holds the chances of A, X and B up to "
        "round k, and θ2 after it; the plots show A, and X and B are alike. Type over a number "
        "to change it. An empty field follows its default, which grows with the game."
    )

    def __init__(self) -> None:
        super().__init__()
        self._form = Form(
            *(Field(name, name) for name in FIELDS),
            *(
                Field(name, name.replace("_", "-"), options=SAMPLERS * (name == "sampler"))
                for name in _SETTINGS
            ),
        )
        self._meaning, self._chart = TextPanel("meaning", "fit"), Chart((42, 15))
        self._read: dict[str, str] = {}  # The form's text when it was last read.

    def body(self) -> ComposeResult:
        fields = list(self._form.fields.values())
        with Horizontal():
            with VerticalScroll(id="form", can_focus=False):
                yield Label("The prior", classes="heading")
                yield from fields[: len(FIELDS)]
                yield Label("The sampler", classes="heading")
                yield from fields[len(FIELDS) :]
                yield self._meaning
            yield self._chart

    def enter(self) -> None:
        if not self.desk.typo:
            self._fill()
        errors = self._errors()
        self._form.focus(errors[0].field if errors and errors[0].field else FIELDS[0])

    def commands(self) -> list[Command]:
        return [
            *self._form.commands(),
            Command("enter", lambda: self._form.step(1)),
            Command("ctrl+d", self._restore_defaults, "restore the defaults", "Defaults"),
            Command("ctrl+s", partial(saving.save, self.host), label="Keep in session"),
        ]

    def redraw(self) -> None:
        errors = self._errors()
        self._form.complain(errors)
        defaults = self._defaults()
        for name, text in self._form.values().items():
            if not text:
                self._form.fields[name].fill(self._form.fields[name].entry.value, defaults[name])
        self._explain()
        if wrong := [error.field for error in errors if error.field in FIELDS]:
            self._chart.show_words([f"Mend {wrong[0]} to see the prior."])
        else:
            game = self.desk.measure
            prior = Prior.for_game(game.n, self.desk.chosen())
            n = game.n if game.n > 1 else min(game.planned, prior.kmax)
            self._chart.show(partial(priors, prior, n))

    def on_descendant_focus(self) -> None:
        self._explain()

    def _explain(self) -> None:
        name = self._form.current.key
        text = Text(wording.sentence((MEANINGS | _SETTINGS)[name]), "faint")
        self._meaning.show(lambda width, _: wrapped(text, width))

    def _defaults(self) -> dict[str, str]:
        m = {name: value for name, value in self.desk.chosen().items() if name == "m" and value > 0}
        prior = {
            name: format_number(v) for name, v in with_defaults(self.desk.measure.n, m).items()
        }
        prior["m"] = format_number(with_defaults(self.desk.measure.n, {})["m"])
        usual = {name: str(getattr(Settings(), name)) for name in _SETTINGS}
        return prior | usual | {"seed": "new each run"}

    def _fill(self) -> None:
        chosen, defaults, settings = self.desk.chosen(), self._defaults(), self.desk.settings
        texts = {name: format_number(value) for name, value in chosen.items()}
        for name in _SETTINGS:
            if getattr(settings, name) != getattr(Settings(), name):
                texts[name] = str(getattr(settings, name))
        for name, field in self._form.fields.items():
            field.fill(texts.get(name, ""), defaults[name])
        self._read = self._form.values()

    def _restore_defaults(self) -> None:
        self.desk.tried, self.desk.settings, self.desk.typo = {}, Settings(), None
        self._fill()

    def _errors(self) -> list[UserError]:
        """Reads the form onto the desk, and returns all that is wrong with it."""
        texts = self._form.values()
        numbers, typos = _numbers(texts)
        chosen = {name: numbers[name] for name in FIELDS if name in numbers}
        # Merely looking at the form must not make the game's own prior follow us to other games.
        if any(texts[name] != self._read.get(name) for name in FIELDS):
            self.desk.tried = chosen
        self._read = texts
        try:
            given = {name: numbers[name] for name in _SETTINGS if name in numbers}
            self.desk.settings = Settings(texts["sampler"], **given)
        except UserError as error:
            typos.append(error)
        self.desk.typo = typos[0] if typos else None
        n = self.desk.measure.n
        return [*typos, *broken_rules(with_defaults(n, chosen), n)]


def _numbers(texts: dict[str, str]) -> tuple[dict[str, Any], list[UserError]]:
    numbers, typos = {}, []
    for name, text in texts.items():
        parse = parsing.number if name in ("d1", "d2", "m", "v") else parsing.whole
        try:
            if text and name != "sampler":
                numbers[name] = parse(text)
        except UserError as error:
            typos.append(UserError(str(error), name))
    return numbers, typos
