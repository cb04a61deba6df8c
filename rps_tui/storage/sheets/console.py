"""Vectors as R's console prints them: each line starts with an index such as [19]."""

import re

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.storage.sheets import vocabulary
from rps_tui.storage.sheets.grid import Page, lines_of
from rps_tui.storage.sheets.messages import Notes, shown
from rps_tui.storage.sheets.rounds import Game, Tally, letters_in
from rps_tui.storage.sheets.spaces import spaced_cells

_FIRST_INDEX = re.compile(r"^(?:## )? {0,9}\[\d{1,9}\] ", re.M)
_INDEXED = re.compile(r"\[(\d{1,9})\] (.*)")
_NOT_OUTPUT = re.compile(r"[>+#]|\[\[\d+\]\]|(\d+ )?Levels:")


def read_console(page: Page, notes: Notes) -> list[Game]:
    """A game for each vector on the page, or none if it is not R's output."""
    if "] " not in page.text or not _FIRST_INDEX.search(page.text):
        return []
    tallies: list[Tally] = []
    name, seen = "", 0
    strings = False  # Whether each value of this vector is a whole game.
    for number, line in lines_of(page):
        text = line.removeprefix("## ").strip()  # R Markdown's mark before output.
        if indexed := _INDEXED.fullmatch(text):
            index = int(indexed[1])
            if index not in (1, seen + 1):
                raise UserError(
                    f"line {number} starts at [{index}], but {seen} values stand before it; "
                    "copy all of R's output"
                )
            cells = spaced_cells(indexed[2])
            if index == 1:
                strings = all(len(cell) > 2 and vocabulary.is_run(cell) for cell in cells)
            for at, cell in enumerate(cells, index):
                if at == 1 or strings:
                    limits.GROUPS.check(len(tallies) + 1)
                    tallies.append(Tally(name, notes))
                tally = tallies[-1]
                letters = (
                    letters_in(cell, 1, number) if strings else tally.outcome(cell, at, number)
                )
                tally.put(tally.next, letters, number)
            name, seen = "", index + len(cells) - 1
        elif text.startswith("$"):
            name = text.strip("$`")
        elif _NOT_OUTPUT.match(text):
            continue
        elif tallies or vocabulary.mostly_letters(text):
            raise UserError(f"line {number}, {shown(text)}, is not R's output; delete it")
        else:
            notes.add(f"title in line {number} passed over", "title")
    return [game for tally in tallies if (game := tally.game()).outcomes]
