"""Black on white or white on black: a projector has no contrast to spare."""

from textual.theme import Theme

from rps_tui.charts.style import COLOURS, INK, PAPER, ChartStyle

THEMES = [
    Theme(
        name=name,
        primary=COLOURS["B"][light],
        foreground=INK[light],
        background=PAPER[light],
        surface=("#303030", "#e4e4e4")[light],
        panel=PAPER[light],
        dark=not light,
    )
    for light, name in enumerate(("rps-dark", "rps-light"))
]


def theme_for(look: ChartStyle, no_color: bool) -> str:
    """Under NO_COLOR, Textual's own themes leave the terminal's colours alone."""
    return ("ansi" if no_color else "rps") + ("-light" if look.light else "-dark")
