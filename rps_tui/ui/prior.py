"""The Prior screen: five numbers, two ways to say them in words, and what they predict."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from statistics import median_low
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widgets import Label

from rps_tui import parsing, wording
from rps_tui.analysis import elicitation
from rps_tui.errors import UserError
from rps_tui.game.session import Change, Session
from rps_tui.inference.prior import FIELDS, Prior, broken_rules, format_number, with_defaults
from rps_tui.inference.settings import SAMPLERS, Settings
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.lesson.viewed import ViewedGroup
from rps_tui.ui.screen import LessonScreen
from rps_tui.ui.widgets.chart import Chart
from rps_tui.ui.widgets.fields import (
    FIELD_BINDINGS,
    ChoiceField,
    Field,
    TextField,
    focus_field,
    focus_next_field,
)
from rps_tui.ui.widgets.text_panel import TextPanel
from rps_tui.views import glossary
from rps_tui.views.priors import DOT, priors

_LABELS = {
    "d1": "How sure we are that A, X and B start equally likely",
    "d2": "How sure we are that they are equally likely after a change",
    "m": "The round after which the change comes, on average",
    "v": "How unsure we are of that round (its variance)",
    "kmax": "The latest round at which the change could come",
}
_IN_WORDS = ("about", "plus_or_minus", "chance")


class PriorScreen(LessonScreen):
    MODE = "prior"
    CSS_PATH = "prior.tcss"
    BINDINGS = [
        *FIELD_BINDINGS,
        Binding("enter", "next_field(1)", show=False, priority=True),
        Binding("ctrl+f", "fit", "Fit", tooltip="fit the predictions", priority=True),
        Binding("ctrl+d", "defaults", "Defaults", tooltip="restore the defaults", priority=True),
        Binding("ctrl+g", "sampler", "Sampler", tooltip="the sampler's settings"),
    ]

    def __init__(self) -> None:
        super().__init__()
        names = FIELDS + _IN_WORDS
        self._fields = {name: TextField(name, name, parse=partial(_parse, name)) for name in names}
        self._chart, self._error = Chart((66, 7)), TextPanel(id="error", classes="fit")
        self._filling = False
        self._last_good: Mapping[str, float] = {}  # The prior that holds while a field is wrong.
        self._edited: Field | None = None
        self._predicting: list[Session] = []  # The games under this prior that have a prediction.

    def compose_body(self) -> ComposeResult:
        about, plus_or_minus, chance = (self._fields[name] for name in _IN_WORDS)
        yield Label(glossary.PRIOR_QUESTION, classes="heading")
        for name, label in _LABELS.items():
            parts = Label(name, classes="name"), self._fields[name], Label(label)
            yield HorizontalGroup(*parts, classes="field")
        words = Label("Or: about round"), about, Label("plus or minus"), plus_or_minus
        never = Label("chance of no change"), chance
        yield HorizontalGroup(*words, *never, classes="field", id="words")
        yield self._error
        yield self._chart

    def on_mount(self) -> None:
        self._fields["chance"].placeholder = "e.g. 25%"
        for name, field in self._fields.items():
            # A watcher runs at once. Input.Changed is queued, and in a burst F4 would overtake it.
            self.watch(field, "value", partial(self._typed, name), init=False)

    def enter(self) -> None:
        viewed = self.lesson.viewed
        games = [viewed.session]
        if isinstance(viewed, ViewedGroup):
            games = [group.session for group in viewed.classroom.state.groups if group.counted]
        self._predicting = [game for game in games if game.prediction]
        self.refresh_bindings()
        if not self.lesson.prior_error:
            self._fill(dict.fromkeys(_IN_WORDS) | self._as_fields(viewed.chosen_prior))
        self._edited = None
        error = self._draw()
        focus_field(self._fields.get((error and error.field) or "", self._fields["d1"]))

    def help_text(self) -> str:
        return (
            f"{glossary.PRIOR_EXPLANATION}\n\nType over a number to change it. An empty field "
            "uses its default. A d1 of 100 makes us as sure as if we had seen A, X and B equally "
            "often in 100 rounds.\n\nThe last row sets m and v for you. Type the round that you "
            'expect and how far off you may be, or the chance of no change, as "1 in 3" or "25%".'
            "\n\nThe dots, if there are any, are the groups' predictions. ctrl+f picks the m and v "
            "that fit them best. It mixes in some of the default, so every round stays possible."
        )

    def caption(self) -> str:
        in_class = isinstance(self.lesson.viewed, ViewedGroup)
        return "The class's prior" if in_class else super().caption()

    def own_notices(self) -> list[Text]:
        if not self._predicting:
            return []
        # Only the simulator knows a game's true chances.
        simulated = all(game.truth and game.truth.theta1 for game in self._predicting)
        noun = "simulated prediction" if simulated else "prediction"
        count = wording.count(len(self._predicting), noun)
        them = "it" if len(self._predicting) == 1 else "them"
        return [Text(f"{DOT} {count}, made before play. ctrl+f fits the prior to {them}.")]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        in_class = isinstance(self.lesson.viewed, ViewedGroup)
        return action != "fit" or in_class or bool(self._predicting)

    def action_fit(self) -> None:
        if not self._predicting:
            raise UserError("no group has made a prediction. Phones ask for one on joining")
        viewed, n = self.lesson.viewed, self._predicted_rounds()
        chosen = dict(viewed.chosen_prior)
        if viewed.prior_defaults(chosen)["kmax"] < n:  # The games are still far from their end.
            chosen["kmax"] = with_defaults(n, {})["kmax"]
        kmax = int(viewed.prior_defaults(chosen)["kmax"])
        chosen |= elicitation.from_predictions(self._predictions(), n, kmax)
        viewed.set_prior(chosen)
        self.lesson.prior_error = None
        self.enter()
        self.app.say(f"The prior now fits what was predicted. Its mean is round {chosen['m']:,}.")

    def _predictions(self) -> list[Change]:
        return [game.prediction for game in self._predicting if game.prediction]

    def _predicted_rounds(self) -> int:
        """The length of game that the predictions are about, however far play has come."""
        return median_low(max(game.n, game.planned) for game in self._predicting)

    def action_next_field(self, step: int) -> None:
        focus_next_field(list(self._fields.values()), step)

    def action_defaults(self) -> None:
        self.lesson.settings, self.lesson.prior_error = Settings(), None
        self.lesson.viewed.set_prior({})
        self.enter()

    async def action_sampler(self) -> None:
        def keep(settings: Settings) -> None:
            self.lesson.settings = settings

        await self.app.ask(_sampler_dialog(self.lesson.settings), keep)

    def _as_fields(self, chosen: Mapping[str, float]) -> dict[str, float | None]:
        return {name: chosen.get(name) for name in FIELDS}

    def _fill(self, values: Mapping[str, float | None]) -> None:
        self._filling = True
        for name, value in values.items():
            self._fields[name].value = "" if value is None else format_number(value)
        self._filling = False

    def _number(self, name: str) -> float | None:
        field = self._fields[name]
        if field.error:
            raise field.error
        return _parse(name, field.value) if field.value.strip() else None

    def _typed(self, name: str) -> None:
        """Pass the form's values to the viewed game, or record what is wrong with them."""
        if self._filling:
            return
        viewed = self.lesson.viewed
        if self._edited is not self._fields[name]:
            self._edited, self._last_good = self._fields[name], viewed.chosen_prior
        try:
            if name in _IN_WORDS:
                self._fill_from_words(name)
            elif name in ("m", "v"):
                self._fill(dict.fromkeys(_IN_WORDS))
            chosen = {name: v for name in FIELDS if (v := self._number(name)) is not None}
            self._checked(chosen)
            self.lesson.prior_error = None
        except UserError as error:
            self.lesson.prior_error, chosen = error, dict(self._last_good)
        if chosen != viewed.chosen_prior:
            viewed.set_prior(chosen)
        self._draw()

    def _fill_from_words(self, edited: str) -> None:
        """Set m and v. "Plus or minus" and the chance both settle v, so one clears the other."""
        if other := {"plus_or_minus": "chance", "chance": "plus_or_minus"}.get(edited):
            self._fill({other: None})
        about, plus_or_minus, chance = map(self._number, _IN_WORDS)
        usual = self.lesson.viewed.prior_defaults({})
        if chance is not None:
            kmax = int(self._number("kmax") or usual["kmax"])
            self._fill(elicitation.from_no_change(chance, self._rounds(kmax), kmax, about))
        elif plus_or_minus is not None:
            self._fill(
                elicitation.from_spread(about or self._number("m") or usual["m"], plus_or_minus)
            )
        else:
            self._fill({"m": about, "v": None})

    def _checked(self, chosen: Mapping[str, float]) -> Prior:
        viewed = self.lesson.viewed
        for error in broken_rules(chosen):
            raise error
        return Prior.for_game(viewed.lengths[1], viewed.prior_defaults(chosen))

    def _rounds(self, kmax: int) -> int:
        """The game's length for the pictures. Early in a game, this is the planned length."""
        viewed = self.lesson.viewed
        if self._predicting:
            return min(self._predicted_rounds(), kmax)
        return viewed.lengths[0] if viewed.lengths[0] >= 10 else min(viewed.session.planned, kmax)

    def _draw(self) -> UserError | None:
        """Show the defaults and draw the prior. If it has a mistake, show and return that."""
        viewed, error = self.lesson.viewed, self.lesson.prior_error
        chosen = viewed.chosen_prior
        values = viewed.prior_defaults(chosen)
        for name in FIELDS:
            others = {key: value for key, value in chosen.items() if key != name}
            self._fields[name].placeholder = format_number(viewed.prior_defaults(others)[name])
        self._fields["about"].placeholder = f"{values['m']:.4g}"
        self._fields["plus_or_minus"].placeholder = f"{math.sqrt(values['v']):.3g}"
        try:
            prior = self._checked(chosen)
        except UserError as outgrown:
            error = error or outgrown
        self._error.show_text(Text(f"▲ {wording.sentence(str(error))}", "bad") if error else "")
        if error:
            self._chart.show_words(["Correct that to see the prior."])
        else:
            n = self._rounds(prior.kmax)
            self._chart.show(partial(priors, prior, n, predictions=self._predictions()))
        return error


def _parse(name: str, text: str) -> float:
    """The number in the text of the field that has this name."""
    return {"kmax": parsing.whole, "chance": _parse_chance}.get(name, parsing.number)(text)


def _parse_chance(text: str) -> float:
    """A chance as people say it: "1 in 3", "1/3", "33%" or "0.33"."""
    text = text.strip().lower()
    top, _, bottom = text.replace(" in ", "/").partition("/")
    try:
        if bottom:
            return parsing.number(top) / parsing.number(bottom)
        return parsing.number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (UserError, ZeroDivisionError):
        raise UserError('give the chance of no change by the end as "1 in 3" or "33%"') from None


def _sampler_dialog(settings: Settings) -> FormDialog[Settings]:
    def read(values: dict[str, str]) -> Settings:
        sampler = values.pop("sampler")
        numbers: dict[str, Any] = {k: parsing.whole(text) for k, text in values.items() if text}
        return Settings(sampler, **numbers)

    now, usual = asdict(settings), asdict(Settings()) | {"seed": "new each run"}
    labels = {"chains": "Chains", "draws": "Samples a chain", "burn_in": "Burn-in", "seed": "Seed"}
    fields: list[Field] = [ChoiceField("sampler", "Sampler", SAMPLERS, settings.sampler)]
    for name, label in labels.items():
        text = "" if now[name] in (usual[name], None) else str(now[name])
        fields.append(TextField(name, label, text, str(usual[name]), parsing.whole))
    about = (
        'The sampler "paper" uses only the three steps. So that no chain can get stuck, "gibbs" '
        'picks a fresh k before every tenth sweep, and "collapsed" before every sweep. The '
        "burn-in is how many first samples are dropped. A seed makes every run the same."
    )
    return FormDialog("The sampler's settings", about, fields, read)
