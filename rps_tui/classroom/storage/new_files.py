"""Writes what was typed or pasted on the board into new files in the class's folder."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from rps_tui.files import disk, sessions
from rps_tui.game.session import Session
from rps_tui.sheets.phone_lines import PhoneLine


def save_sessions(folder: Path, games: Sequence[Session]) -> list[Path]:
    """Write each game to a file like group-owls.json. If one fails, none of the files is left."""
    paths: list[Path] = []
    with disk.naming_errors(folder.absolute()):
        try:
            for game in games:
                words = re.findall(r"\w+", game.name.lower().removeprefix("group"))
                path = next(disk.unused_paths(folder, "-".join(["group", *words])[:50], ".json"))
                data = sessions.dumps(replace(game, planned=max(game.n, 1)))
                disk.write_whole(path, [data], replace=False)
                paths.append(path)
        except OSError:
            for path in paths:
                path.unlink()
            raise
    return paths


def save_lines(folder: Path, lines: Sequence[PhoneLine]) -> list[Path]:
    """Write the phones' lines of one paste to the next of pasted-01.txt, pasted-02.txt...

    A file for each paste is never changed again, so a second app or a sync tool cannot lose a line.
    """
    names = (folder / f"pasted-{number:02}.txt" for number in count(1))
    # With a word before it, as in a chat, no name can make the file look like JSON or a workbook.
    text = "".join(f"pasted: {line.text()}\n" for line in lines)
    with disk.naming_errors(folder.absolute()):
        path = next(path for path in names if not path.exists())
        disk.write_whole(path, [text.encode()], replace=False)
    return [path]
