"""The board's keys, the views in which each works, and each view's help."""

from textual.binding import Binding, BindingType

from rps_tui.ui.board.views import ANSWERS, CLOSER, GROUPS, HOW_MANY, RAW, TABLES, TABS, WHEN
from rps_tui.ui.screen import unlisted

HELP = {
    GROUPS: "Each row is one group, judged on its own game alone. New files and new rounds appear "
    "by themselves. What you decide, such as leaving a group out, is saved at once in "
    "rps-class.json. † marks a game that the model fits badly, and ‡ a long run of one outcome.",
    HOW_MANY: "This view pools the games: it looks at all of them together. Each group may change "
    "at its own round and in its own way, or never. But all the games help to show how common a "
    "change is, what it looks like and when it tends to come, and that makes each game easier to "
    "judge. The bars give the chance of each number of groups that changed.",
    CLOSER: "In each group, the observer and the model both guessed the round of the change. The "
    'one nearer to the round that the players give wins that group. "No change" counts as the '
    "game's last round. The model sees only who won each round, in all the games, and never a "
    "guess or what the players say.",
    ANSWERS: "Each row has a group's answers, beside the model's guess and its 90% interval if "
    "there was a change. Phones fill in their own rows. For a group on paper, pick its row with "
    "the arrow keys and type its answers. The free player is the one whose card allows every move.",
    RAW: "This view only counts, and uses no model. Every game is seen from the side of the free "
    'player, whose card allows every move. "Before" and "after" are split at the round that '
    "each group's players give.",
    WHEN: "The top row is what the class expected before it played: its prior. The middle row is "
    "what the model makes of the games: its posterior. The bottom row is what the players say "
    'happened. Each median leaves out the groups under "no change". With enough games, the data '
    "overrule a prediction that was wrong.",
}
_MOVES = {"up": -1, "pageup": -12, "pagedown": 12, "home": -10_000, "end": 10_000}
VIEWS_OF_ACTIONS = {  # Those that belong to some views only.
    **dict.fromkeys(("add", "log", "leave_out", "rename", "count", "late_changes"), (GROUPS,)),
    **dict.fromkeys(("replay", "pause", "step", "name_moves"), (HOW_MANY,)),
    **dict.fromkeys(("tell", "type_round", "close_answers"), (ANSWERS,)),
    **dict.fromkeys(("move", "open", "order"), TABLES),
    "open_answers": (CLOSER,),
    "details": (HOW_MANY, CLOSER),
}

BINDINGS: list[BindingType] = [
    *(unlisted(key, f"view({key})") for key in TABS),
    Binding("down", "move(1)", show=False, key_display="↑/↓", tooltip="pick a group"),
    *(unlisted(key, f"move({by})") for key, by in _MOVES.items()),
    Binding("a", "add", "Add", tooltip="type or paste groups"),
    Binding("r", "type_round('prediction')", "Prediction", tooltip="type its prediction"),
    Binding("g", "type_round('guess')", "Guess", tooltip="type its observer's guess"),
    Binding("t", "type_round('truth')", "Truth", tooltip="type its true round"),
    Binding("a", "tell('A')", "Free", key_display="a/b", tooltip="A was free"),
    unlisted("b", "tell('B')", "B was free"),
    unlisted("minus,backspace", "tell(None)", "take back a or b"),
    Binding("tab", "open_answers", "Table", key_display="Tab", tooltip="each group's answers"),
    Binding("tab", "close_answers", "Back", key_display="Tab", tooltip="back to the scoreboard"),
    # With no row in sight, the table's keys only bring it up.
    unlisted("up,down,r,g,t,a,b", "open_answers"),
    Binding("r", "replay", "Replay", tooltip="replay, a group at a time"),
    Binding("i", "details", "Details", tooltip="show or hide the details"),
    Binding("e", "reveal", "Reveal", tooltip="begin the reveal"),
    Binding("space", "pause", "Pause", tooltip="pause or continue the replay"),
    Binding("s", "step", "Step", tooltip="add one group to the replay"),
    Binding("enter", "open", "Open", tooltip="analyse or correct this row"),
    Binding("x", "leave_out", "Leave out", tooltip="leave it out, or put it back"),
    Binding("p", "phones", "Phones", tooltip="show the address for phones"),
    Binding("w", "write_report", "Report", tooltip="write the class's report"),
    Binding("n", "rename", "Name", tooltip="rename it"),
    Binding("n", "name_moves", "Moves", tooltip="name the moves (the secret)"),
    Binding("u,ctrl+z", "undo", "Undo", tooltip="undo your last decision"),
    Binding("l", "log", "Log", tooltip="log more rounds for it"),
    Binding("o", "order", "Order", tooltip="sort the rows another way"),
    Binding("c", "write_csv", "CSV", tooltip="write the table as CSV"),
    unlisted("m", "late_changes", "see a phone's late changes"),
    unlisted("k", "count", "count the other copy, or both"),
    unlisted("d", "heading", "set the title and date"),
    unlisted("v", "hide_verdicts", "hide or show the verdicts"),
]
