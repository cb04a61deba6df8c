"""The class as a table, one row a group."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import classroom, evidence, verdict
from rps_tui.analysis.classroom import Group
from rps_tui.charts.gauges import bar, strip
from rps_tui.charts.layout import fit_width, left_and_right
from rps_tui.game.outcomes import OUTCOMES, tallies
from rps_tui.game.session import Session
from rps_tui.inference.pooled import Pooled


def name_width(games: Sequence[Session], width: int) -> int:
    longest_name = max((cell_len(game.name) for game in games), default=0)
    return min(max(longest_name, 5), max(width - 63, 10)) + 1


def groups_heading(longest_game: int, names: int, width: int) -> Text:
    pad, room = _sizes(longest_game, names, width)
    return Text.assemble(
        fit_width("Group", names),
        "Rounds",
        *((letter.rjust(pad), letter) for letter in OUTCOMES),
        "  ",
        left_and_right("Change: round 1", f"{longest_game:,}", room)
        if room > 19
        else fit_width("Change", room),
        " Evidence Bayes factor",
        style="strong",
    )


def group_row(group: Group, doubtful: bool, longest_game: int, names: int, width: int) -> Text:
    game, (pad, room) = group.session, _sizes(longest_game, names, width)
    counts = zip(OUTCOMES, tallies(game.outcomes), strict=True)
    row = Text.assemble(
        fit_width(fit_width(game.name, names - 1), names),
        f"{game.n:6}",
        *((f"{count:{pad}}", letter) for letter, count in counts),
        "  ",
    )
    if group.copy_of is not None:
        return row.append(f"not counted: a copy of {group.copy_of}", "bad")
    own_room = round(room * game.n / max(longest_game, 1))
    style = "draws" if group.level in evidence.REVEALED else ""
    factor = wording.bayes_factor(group.model.log10_bayes_factor) if game.n > 1 else ""
    return Text.assemble(
        row,
        fit_width(strip(group.model.k_pmf[:-1], own_room)[0], room),
        (f" {evidence.LABELS[group.level]:<11}", style),
        (" †" if doubtful else "  ", "bad"),
        (f"{factor:>8}", style),
    )


def brief_row(group: Group, names: int) -> Text:
    """For a narrow window."""
    found = "a copy" if group.copy_of is not None else evidence.LABELS[group.level]
    return Text.assemble(fit_width(group.session.name, names), f"{group.session.n:6}  {found}")


def holders_heading(names: int) -> Text:
    columns = f"{'Changed':>8}  {'If so, after round':<20}{'P(A is free)':<15}Guess Really"
    return Text.assemble(fit_width("Group", names), columns, style="strong")


def holder_row(group: Group, pooled: Pooled, place: int, told: str | None, names: int) -> Text:
    """What the whole class says of the group at this place among the counted ones."""
    p_a, change = pooled.group_p_a_free[place], verdict.summarise_k(pooled.group_k_pmf[place][:-1])
    guess = classroom.guess(p_a)
    where = f"{change.mode} ({change.low} to {change.high})" if change else ""
    result = Text()
    if told:
        outcome = ("right", "draws") if guess == told else ("wrong" if guess else "", "bad")
        result = Text.assemble((told, told), " ", outcome)
    return Text.assemble(
        fit_width(fit_width(group.session.name, names - 1), names),
        f"{wording.percent(pooled.group_p_change[place]):>8}  ",
        fit_width(where, 20),
        f"{wording.percent(p_a):>4} ",
        bar(p_a, 8, "A"),
        "    ",
        (guess or "-", guess or "faint"),
        "   ",
        result,
    )


def _sizes(longest_game: int, names: int, width: int) -> tuple[int, int]:
    """The width of a tally, and of the strip."""
    pad = len(str(longest_game)) + 1
    return pad, max(width - names - 3 * pad - 30, 0)
