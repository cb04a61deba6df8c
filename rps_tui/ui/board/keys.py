"""The board's keys, the views in which each works, and each view's help."""

from textual.binding import Binding, BindingType

from rps_tui.ui.board.views import GROUPS, POOLED, RAW, RECKONING, TABLES
from rps_tui.ui.screen import unlisted

HELP = {
    GROUPS: "One row a group, under one prior. Files that arrive or grow appear by themselves, and "
    "are only read. What you decide is saved at once in rps-class.json. † marks a game with a "
    "caveat, and ‡ a long run of one outcome.",
    POOLED: "The class model lets each group change at its own round and in its own way, or never. "
    "The groups share two unknowns: how common a change is, and how common each way is. Every game "
    "says a little about both, which sharpens the answer for all the others. The model also asks "
    "whether play began evenly. The bars are the posterior of how many groups changed.",
    RECKONING: "Each observer's guess (O) and the model's (M), against what the players tell (T). "
    "The model's is the class's answer, from the rounds alone; its line is the 90% interval, if "
    "there was a change. Phones fill this in after e. For a paper group, use g, t, and a or b.",
    RAW: "Counting, with no model. Every game is seen from the side of the player who held the "
    "free card, and is cut at the round after which the players say that they changed.",
}
_MOVES = {"up": -1, "pageup": -12, "pagedown": 12, "home": -10_000, "end": 10_000}
VIEWS_OF_ACTIONS = {  # Those that belong to some views only.
    **dict.fromkeys(("add", "log", "leave_out", "rename", "count"), (GROUPS,)),
    **dict.fromkeys(("replay", "pause", "step"), (POOLED,)),
    **dict.fromkeys(("tell", "type_round"), (RECKONING,)),
    **dict.fromkeys(("move", "open", "order"), TABLES),
    "name_moves": (POOLED,),
}

BINDINGS: list[BindingType] = [
    *(unlisted(str(view), f"view({view})") for view in HELP),
    Binding("down", "move(1)", show=False, key_display="↑/↓", tooltip="pick a group"),
    *(unlisted(key, f"move({by})") for key, by in _MOVES.items()),
    Binding("a", "add", "Add", tooltip="type or paste groups"),
    Binding("g", "type_round(True)", "Guess", tooltip="type its observer's guess"),
    Binding("t", "type_round(False)", "Truth", tooltip="type its true round"),
    Binding("a", "tell('A')", "Free", key_display="a/b", tooltip="A was free"),
    unlisted("b", "tell('B')", "B was free"),
    unlisted("minus,backspace", "tell(None)", "take back a or b"),
    Binding("r", "replay", "Replay", tooltip="replay, a group at a time"),
    Binding("space", "pause", "Pause", tooltip="pause, or go on"),
    Binding("s", "step", "Step", tooltip="add one group"),
    Binding("e", "reveal", "Reveal", tooltip="begin the reveal"),
    Binding("enter", "open", "Open", tooltip="analyse or correct this row"),
    Binding("x", "leave_out", "Leave out", tooltip="leave it out, or put it back"),
    Binding("p", "phones", "Phones", tooltip="the address for phones"),
    Binding("w", "write_report", "Report", tooltip="write the class's report"),
    Binding("n", "rename", "Name", tooltip="rename it"),
    Binding("n", "name_moves", "Moves", tooltip="name the moves: the secret"),
    Binding("u,ctrl+z", "undo", "Undo", tooltip="undo your last decision"),
    Binding("l", "log", "Log", tooltip="log more rounds for it"),
    Binding("o", "order", "Order", tooltip="the next order of rows"),
    Binding("c", "write_csv", "CSV", tooltip="write the table as CSV"),
    unlisted("k", "count", "count the other copy, or both"),
    unlisted("d", "heading", "the class's title and date"),
    unlisted("v", "hide_verdicts", "hide or show the verdicts"),
]
