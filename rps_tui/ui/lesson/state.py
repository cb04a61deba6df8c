"""What the screens share: the logged game, the class, the viewed game and the settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.files.autosave import Autosaver
from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.phones.options import PhoneOptions
from rps_tui.sheets import opening
from rps_tui.sheets.opening import NO_OPTIONS, GameFile, ReadOptions
from rps_tui.ui.lesson.game_log import GameLog
from rps_tui.ui.lesson.viewed import LoggedGame, PriorTrial, ViewedGame, ViewedGroup

if TYPE_CHECKING:  # The observer screen starts sooner without these.
    from rps_tui.classroom.classroom import Classroom
    from rps_tui.classroom.groups import GroupId
    from rps_tui.game.match import Matches


class Lesson:
    def __init__(self, folder: Path, flags: Mapping[str, float], settings: Settings) -> None:
        self.folder, self.settings = folder, settings
        self._flags, self._trial = flags, PriorTrial(flags)
        self.log = GameLog(Session(), Autosaver(folder))
        self.viewed: ViewedGame = LoggedGame(self._trial, self.log)
        self.unfinished: GameFile | None = None  # A game to offer for resuming.
        self.matches: Matches | None = None
        self.prior_error: UserError | None = None  # What is wrong with the Prior screen's form.
        self.secret_shown = False  # The user has agreed to see what the restriction is.
        self.verdict_hidden = False
        self.phone_options = PhoneOptions()
        self.pooled_shown = False  # The instructor has looked at this class's pooled answer.
        self.unsaved_text: dict[str, str] = {}  # Typed work in no file, under a heading for each.
        self.exit_lines: list[str] = []  # To print once the app has closed.
        self._classroom: Classroom | None = None

    # The game that is logged

    def look_for_unfinished(self) -> None:
        self.unfinished = opening.unfinished_game(self.folder)

    def new_game(self) -> None:
        self._replace_log(
            GameLog(Session(planned=self.log.session.planned), Autosaver(self.folder))
        )

    def log_to(self, file: GameFile, game: Session, options: ReadOptions = NO_OPTIONS) -> None:
        """Make a game from a file the one that is logged."""
        if file.session_bytes is None:
            game = replace(game, from_sheet=game.outcomes)
        log = GameLog(game, file.autosaver())
        log.options, log.notes = options, file.notes
        self._replace_log(log)
        if game.prior:
            self._trial.typed = self.prior_error = None

    def move_log_to(self, place: Path) -> None:
        self.log.move_to(place)
        self.folder = place if place.is_dir() else place.parent

    def open(
        self, path: Path, group: str | None = None, options: ReadOptions = NO_OPTIONS
    ) -> tuple[str, str]:
        """Open a file or folder. Returns the screen that suits it, and a note of what was read."""
        with disk.naming_errors(path):
            is_new = path.suffix.lower() == ".json" and not path.exists()
            is_folder = path.is_dir()
        if is_new:
            disk.check_new(path, force=False)
            self._replace_log(GameLog(Session(path.stem), Autosaver(path.absolute().parent, path)))
            return "observe", ""
        if is_folder:
            read = opening.FolderScanner([path]).read(lambda _: options) if group else ()
        else:
            read = (opening.open_file(path, options),)
        found = [game for file in read for game in file.games]
        if group is None and (is_folder or len(found) > 1 or read[0].bad_rows):
            self.open_class([path], options=options)
            return "class", ""
        game = found[0] if group is None else opening.only_group(found, group)
        return self._open_game(next(file for file in read if game in file.games), game, options)

    def _open_game(self, file: GameFile, game: Session, options: ReadOptions) -> tuple[str, str]:
        self.log_to(file, game, options)
        if file.path and file.session_bytes is None:
            return "analyse" if game.n else "observe", f"Read {file.path.name}: {file.summary()}"
        return "analyse" if game.finished else "observe", ""

    def _replace_log(self, log: GameLog) -> None:
        """Start logging another game, unless the present one is in no file."""
        self.log.synchronise()
        if self.log.autosaver.problem:
            raise UserError("your game is not saved. First choose another place, with ctrl+s")
        self._close_log()
        self.log, self.unfinished = log, None
        self.view_logged_game()

    def _close_log(self) -> None:
        log, autosaver = self.log, self.log.autosaver
        if autosaver.problem:
            self.exit_lines += [
                f"NOT SAVED ({autosaver.problem}). Copy this:",
                log.session.outcomes,
            ]
        elif autosaver.origin and (log.changed or log.session.n):
            verb = "Saved in" if log.changed else "Unchanged in"
            self.exit_lines += [f"{verb} {autosaver.origin}", log.session.outcomes]
        autosaver.close()

    # The class

    @property
    def classroom(self) -> "Classroom":
        """The class that was opened, or else the current folder."""
        return self._classroom or self.open_class([self.folder])

    def open_class(
        self,
        paths: Sequence[Path],
        leave_out: Sequence[str] = (),
        options: ReadOptions = NO_OPTIONS,
    ) -> "Classroom":
        from rps_tui.classroom.classroom import Classroom

        for path in paths:
            with disk.naming_errors(path):
                path.stat()
        return self.use_class(Classroom(paths, self._flags, leave_out, options))

    def use_class(self, classroom: "Classroom") -> "Classroom":
        if self._classroom:
            self.exit_lines += self._classroom.unsaved_lines()
        self._classroom, self.pooled_shown = classroom, False
        return classroom

    # The game that is viewed

    def view_logged_game(self) -> None:
        self.viewed = LoggedGame(self._trial, self.log)

    def view_game(self, game: Session, back: str) -> None:
        """View a game that is in no file. Escape then returns to the screen `back`."""
        self.viewed = ViewedGame(self._trial, game, back)

    def view_group(self, group_id: "GroupId | None") -> None:
        """View a group of the class or, with None, only the class's prior."""
        self.viewed = ViewedGroup(self.classroom, group_id, self.pooled_shown)

    def prior(self) -> Prior:
        """The viewed game's prior. Raises while the form holds a mistake."""
        if self.prior_error:
            raise self.prior_error
        return self.viewed.prior()

    # The end

    def unsaved_warnings(self) -> list[str]:
        """A line for the game, and one for the class, while its file cannot be written."""
        warnings = []
        if problem := self.log.autosaver.problem:
            then = "Logging goes on; ctrl+s chooses another place."
            warnings.append(f"NOT SAVED: {problem.removesuffix('.')}. {then}")
        if self._classroom and (problem := self._classroom.problem):
            then = "Decisions about the class are printed when you quit."
            warnings.append(f"NOT SAVED: {problem.removesuffix('.')}. {then}")
        return warnings

    def close(self) -> list[str]:
        """Release the session, and return the lines to print: each game, and where it is."""
        self.log.synchronise()
        self._close_log()
        if self._classroom:
            self.exit_lines += self._classroom.unsaved_lines()
        for heading, text in self.unsaved_text.items():
            if text:
                self.exit_lines += [heading, text]
        for match in self.matches.played if self.matches else ():
            heading = f"Your match against {match.name} is in no file. You are A:"
            self.exit_lines += [heading, match.outcomes]
        return self.exit_lines
