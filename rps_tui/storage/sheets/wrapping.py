"""Whether unnamed lines of letters are a game each, or one game that goes on in the next line."""

from rps_tui.game.session import PLANNED

ROW_WIDTHS = (5, 10, 20, 25)  # The rows in which people write a game.
SHORTEST_GAME = 30  # A shorter line is a whole game only if `simulate` could have printed it.
WIDEST_WRAP = 80


def a_game_a_line(lengths: list[int], spaced: bool) -> bool:
    """`spaced` says that something stands between the letters, which `simulate` never prints."""
    width, total = lengths[0], sum(lengths)
    if len(set(lengths)) == 1 and not spaced:
        return width > 10 and total != PLANNED
    wrapped = set(lengths[:-1]) == {width} and lengths[-1] <= width
    if wrapped:
        return width == PLANNED or (width > WIDEST_WRAP and lengths[-1] >= 0.8 * width)
    return min(lengths[:-1]) >= SHORTEST_GAME and total > 1.1 * PLANNED
