"""Starts a class's server when the instructor asks, and keeps it running on every screen."""

import asyncio
import threading
from typing import TYPE_CHECKING

from rps_tui.files import disk
from rps_tui.ui.base_app import LessonApp
from rps_tui.ui.dialogs.dialog import ConfirmDialog
from rps_tui.ui.phones.link import BoardLink

if TYPE_CHECKING:  # The board opens sooner without the web server.
    from rps_tui.phones.server import PhoneServer
    from rps_tui.phones.store import ClassView

_TELL_EVERY_SECONDS = 0.15  # If it were shorter, redrawing the board would hold up its keys.


class PhoneControl:
    """The phones of the board's class. Nothing listens until `show` is called."""

    def __init__(self, app: LessonApp, board: BoardLink) -> None:
        self._app, self._board, self._folder = app, board, board.classroom.folder
        self._options = app.lesson.phone_options
        self._server: PhoneServer | None = None

    @property
    def running(self) -> bool:
        return self._server is not None

    async def show(self, ask: bool = True) -> None:
        """Show the joining screen. With `ask`, ask first if the server is not running yet."""
        if ask and not self.running:
            where = "without encryption, on this laptop's network"
            if self._options.url:
                where = f"for your proxy or tunnel at {self._options.url}"
            question = (
                "Observers will scan a code and log on their phones. This starts a small web "
                f"server, {where} until you quit. Their games are saved in "
                f"{disk.display_path(self._folder.absolute())}."
            )
            dialog = ConfirmDialog("Let phones join?", question)
            await self._app.ask(dialog, lambda _: self.show(ask=False))
            return
        from rps_tui.ui.phones.screen import JoiningScreen

        server = self._server or self._start()
        await self._app.push_screen(JoiningScreen(server, self._board))

    def stop(self) -> None:
        if server := self._server:
            self._server = None
            server.stop()

    def _start(self) -> "PhoneServer":
        from rps_tui.phones.server import PhoneServer

        changed, chosen = threading.Event(), self._options
        server = PhoneServer(
            self._folder, chosen.host, chosen.port, changed.set, self._view(), chosen.url
        )
        self._server = server
        self._app.run_worker(self._pass_on_changes(server, changed), "phones", exit_on_error=False)
        if chosen.rounds:
            with self._app.reporting_errors():
                server.store.set_planned(chosen.rounds)
        return server

    def _view(self) -> "ClassView":
        from rps_tui.phones.store import ClassView

        board, named = self._board, self._app.lesson.secret_shown
        return ClassView(board.groups_by_phone(), board.pooled(), named, board.copies_by_phone())

    async def _pass_on_changes(self, server: "PhoneServer", changed: threading.Event) -> None:
        """Give the server the board's decisions, and tell the board when a game has changed.

        This runs for as long as the server does. Quitting cancels it, which stops the server.
        """
        try:
            while self._server is server:
                server.store.view = self._view()
                if changed.is_set():
                    changed.clear()
                    with self._app.reporting_errors():
                        self._board.on_change()
                await asyncio.sleep(_TELL_EVERY_SECONDS)
        finally:
            if self._server is server:
                self.stop()
