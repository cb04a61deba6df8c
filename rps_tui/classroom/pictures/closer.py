"""View 3: a scoreboard of who was closer, with a tile for every group under its winner."""

import math
from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len
from rich.text import Text

from rps_tui.classroom.answers.claims import Claims
from rps_tui.drawing.digits import large
from rps_tui.drawing.layout import Picture, centred, equal_columns, fit_width, wrapped

_SIDES = {  # By winner: its heading, its colour, and the style of a tile with a name on it.
    "model": ("The model", "draws", "on_draws"),
    "observers": ("The observers", "strong", "chosen"),
    "tie": ("A tie", "faint", "on_faint"),
}
_LEAST_NAME_WIDTH = 11  # A longer name may be cut to this. With less room, tiles have no names.
_WIDEST_TILE = 24
_WIDEST_BLOCK = 4


def scoreboard(groups: Sequence[Claims], width: int, height: int) -> Picture:
    """Draw each side's score in large digits. Until a group has a winner, the scores are "?"."""
    names = {side: [each.name for each in groups if each.winner == side] for side in _SIDES}
    most = max(map(len, names.values()))
    longest = max((cell_len(name) for side in names.values() for name in side), default=0)
    columns = [partial(_side, side, names[side], most, longest) for side in _SIDES]
    return [Text(), *equal_columns(columns, width, height - 1)][:height]


def _side(
    side: str, names: Sequence[str], most: int, longest_name: int, width: int, height: int
) -> Picture:
    """Draw one side. Every side sizes its tiles for the `most` that any side has."""
    heading, colour, tile_style = _SIDES[side]
    score = str(len(names)) if most else "?"
    digits = large(score, colour, width, max(height // 3, 5 * (height > 9)), len(str(most)))
    top = [centred(Text(heading, colour), width), *[Text()] * (height > 14), *digits, Text()]
    rows = height - len(top)
    if not most or min(rows, width) < 1:
        return top
    across = math.ceil(most / rows)
    tile_width = min((width + 1) // across - 1, max(longest_name + 2, 12), _WIDEST_TILE)
    if tile_width >= max(min(longest_name, _LEAST_NAME_WIDTH), 1):
        tiles = [Text.assemble(centred(name, tile_width), style=tile_style) for name in names]
        return top + _grid(tiles, across, " ", width)
    return top + _blocks(len(names), most, colour, width, rows)


def _blocks(groups: int, most: int, colour: str, width: int, rows: int) -> Picture:
    """Draw a block a group. If even the narrowest do not fit, each stands for several groups."""
    for block in range(_WIDEST_BLOCK, 0, -1):
        across = width // (block + 1)
        if across * rows >= most:
            return _grid([Text("▆" * block, colour)] * groups, across, " ", width)
    each = math.ceil(most / max(width * (rows - 1), 1))
    blocks = _grid([Text("▆", colour)] * math.ceil(groups / each), width, "", width)
    key = [centred(Text(f"{each} groups a block", "faint"), width)] if groups and each > 1 else []
    return blocks + key


def _grid(tiles: Sequence[Text], across: int, gap: str, width: int) -> Picture:
    """Lay tiles out from the left of a centred grid that is so many tiles across."""
    rows = [Text(gap).join(tiles[at : at + across]) for at in range(0, len(tiles), across)]
    return [centred(fit_width(row, rows[0].cell_len), width) for row in rows]


def other_scores_picture(scores: Sequence[str], width: int, height: int) -> Picture:
    """Draw what `i` shows in place of the scoreboard: a paragraph for each further score."""
    paragraphs = scores or ["There are no other scores until the players have told what happened."]
    return [row for text in paragraphs for row in (Text(), *wrapped(text, width))][:height]
