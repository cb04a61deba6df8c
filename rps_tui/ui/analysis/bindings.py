"""The Analysis screen's keys. Where two share a key, the first that applies gets it."""

from textual.binding import Binding, BindingType

from rps_tui.ui.analysis.views import View
from rps_tui.ui.lesson.pace import SPEEDS
from rps_tui.ui.screen import unlisted

BINDINGS: list[BindingType] = [
    *(unlisted(str(view.value), f"view({view.value})") for view in View),
    Binding("a", "outcome(0)", "Outcome", key_display="a/x/b", tooltip="the outcome shown"),
    unlisted("x", "outcome(1)"),
    unlisted("b", "outcome(2)"),
    Binding("m", "next_sampler", "Sampler", tooltip="the next sampler"),
    Binding("down", "pick(1)", "Pick", key_display="↑/↓", tooltip="pick another value"),
    unlisted("up", "pick(-1)"),
    Binding("right", "turn(1)", "Change", key_display="←/→", tooltip="change it"),
    unlisted("left", "turn(-1)"),
    Binding("enter", "keep_nudge", "Keep", tooltip="keep the changed prior"),
    Binding("enter", "show_secret", "Show", tooltip="show the secret"),
    Binding("escape", "drop_nudge", "Drop", tooltip="drop the changed prior"),
    Binding("escape", "back", "Back", tooltip="go back"),
    Binding("space", "pause", "Pause", tooltip="pause, or go on"),
    Binding("s", "step", "Step", tooltip="one sweep; in view 4, one step"),
    Binding("r", "restart", "Restart", tooltip="run again from the start"),
    Binding("t", "reveal", "Truth", tooltip="reveal or hide the truth"),
    unlisted("plus,equals_sign", "faster(1)", "faster"),
    unlisted("minus,underscore", "faster(-1)", "slower"),
    unlisted("f", f"faster({len(SPEEDS)})", "full speed"),
    unlisted("i", "explain", "what the verdict means"),
    unlisted("v", "hide_verdict", "hide or show the verdict"),
    unlisted("e", "enter_truth", "enter the truth"),
    unlisted("w", "write_report", "write a report"),
    unlisted("d", "demonstrate", "a demonstration game"),
]

VIEWS_OF_ACTIONS = {  # For the actions that belong to some views only.
    "outcome": {View.THETA},
    "next_sampler": {View.MIXING},
    "pick": {View.PRIORS, View.WHAT_IF},
    "turn": {View.PRIORS, View.WHAT_IF},
    "keep_nudge": {View.PRIORS},
    "drop_nudge": {View.PRIORS},
    "show_secret": {View.WHAT_IF},
}
