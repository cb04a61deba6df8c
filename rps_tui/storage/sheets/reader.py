"""Score sheets: anything but a session that holds outcomes.

    bytes -> pages of text     grid.py, workbook.py; then printed.py takes off rules and the like
    page  -> games             console.py for R's output, letters.py for plain letters; otherwise
    page  -> rows of cells     grid.py, spaces.py
    rows  -> layout            table.py, with header.py, columns.py, layout.py and sides.py
    rows  -> games             long.py or wide.py, filling in rounds.py

Every word that is understood is in vocabulary.py.
"""

from collections import Counter

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.game.session import PLANNED, Session, one_line
from rps_tui.storage.sheets.console import read_console
from rps_tui.storage.sheets.grid import Page, page_of, pages_of, rows_of
from rps_tui.storage.sheets.letters import read_letters
from rps_tui.storage.sheets.messages import NoRounds, Notes, shown
from rps_tui.storage.sheets.printed import strip_decoration
from rps_tui.storage.sheets.results import NO_OPTIONS, Origin, Reading, ReadOptions
from rps_tui.storage.sheets.rounds import Game
from rps_tui.storage.sheets.table import read_table
from rps_tui.storage.sheets.vocabulary import DEFAULT_TAB

LONGEST_NAME = 200


def read_sheet(data: bytes, name: str, options: ReadOptions = NO_OPTIONS) -> Reading:
    """The games in a file, or a UserError. `name` is for games that the sheet does not name."""
    return _read(pages_of(data), name)


def read_text(text: str, name: str, options: ReadOptions = NO_OPTIONS) -> Reading:
    """The games in pasted or typed text, or a UserError."""
    limits.FILE_BYTES.check(len(text))
    return _read([page_of(text)], name)


def _read(pages: list[Page], name: str) -> Reading:
    pages = [page for page in pages if page.text.strip()]
    if not pages:
        raise UserError("it holds no rounds; write A, X or B for each round")
    notes = Notes()
    games: list[Game] = []
    for page in pages:
        try:
            bare = strip_decoration(page, notes)
            found = (
                read_console(bare, notes)
                or read_letters(bare, notes)
                or read_table(rows_of(bare), notes)
            )
        except UserError as error:
            if len(pages) == 1:
                raise
            if not isinstance(error, NoRounds):
                raise UserError(f"tab {shown(page.tab)}: {error}") from None
            notes.add(f"tab {shown(page.tab)} holds no rounds and was passed over", "tab")
            continue
        games += _named(found, name if DEFAULT_TAB.fullmatch(page.tab) else page.tab)
        limits.GROUPS.check(len(games))
    if not games:
        raise NoRounds
    sessions = (
        Session(game.name, game.outcomes, planned=max(PLANNED, len(game.outcomes)))
        for game in _distinct(games, notes)
    )
    origins = tuple(Origin(game.name, at) for at, game in enumerate(games))
    return Reading("", NO_OPTIONS, tuple(sessions), origins, (), notes.all())


def _named(games: list[Game], name: str) -> list[Game]:
    """Give each unnamed game `name`, followed by its position if there are several games."""
    return [
        Game(
            one_line(game.name[:LONGEST_NAME]) or (f"{name} {at}" if len(games) > 1 else name),
            game.outcomes,
        )
        for at, game in enumerate(games, 1)
    ]


def _distinct(games: list[Game], notes: Notes) -> list[Game]:
    """Keep every entry of a repeated name, since nothing tells which of them is the right one."""
    taken = {game.name for game in games}
    seen: Counter[str] = Counter()
    distinct = []
    for name, outcomes in games:
        seen[name] += 1
        if seen[name] > 1:
            while (free := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            notes.add(f"another game named {shown(name)} kept as {shown(free)}", "same name")
            name = free
        distinct.append(Game(name, outcomes))
    return distinct
