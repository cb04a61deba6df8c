"""Presses every bound key and every navigation key, on every screen and dialog that keys reach.

Nothing here lists the screens or their keys. A place is explored when a key first leads to it, so
new screens, views, dialogs and bindings are covered as they are added.
"""

import asyncio
from collections import deque
from contextlib import AsyncExitStack, suppress
from itertools import count
from typing import NamedTuple

import pytest
from textual import events
from textual._xterm_parser import XTermParser
from textual.keys import key_to_character

from rps_tui.files import user_state
from rps_tui.inference.settings import Settings
from rps_tui.phones.options import PhoneOptions
from rps_tui.ui.app import RpsApp
from rps_tui.ui.dialogs.dialog import ConfirmDialog, Dialog
from rps_tui.ui.dialogs.form import FormDialog
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.tour.panel import TourApp
from rps_tui.ui.tour.tour import Tour
from tests.phones.clients import HOST, Laptop, edit_by_hand
from tests.ui.driver import running, using

NAVIGATION = ["up", "down", "left", "right", "pageup", "pagedown", "home", "end"]
NAVIGATION += ["tab", "shift+tab", "space", "enter", "escape"]
FEW_DRAWS = Settings(draws=10, burn_in=0, chains=1, seed=1)
HANG_SECONDS = 60


def new_lesson(folder):
    lesson = Lesson(folder, {}, FEW_DRAWS)
    lesson.phone_options = PhoneOptions(HOST, 0)
    return lesson


def with_nothing(folder):
    return RpsApp(new_lesson(folder))


def with_games(folder):
    laptop = Laptop(folder)
    (owls := laptop.phone("Owls")).send("AXBBXA" * 3, guess=9)
    laptop.phone("Bats").send("BBX?AXAB" * 2)
    edit_by_hand(folder / "phone-01.json", outcomes="XXBBXA" * 3)
    owls.send("AB")  # These are late changes.
    laptop.server.stop()
    lesson = new_lesson(folder)
    lesson.log.log("AXB?AAXAAB")
    return RpsApp(lesson)


def on_tour(folder):
    lesson = new_lesson(folder)
    return TourApp(lesson, Tour(lesson, user_state.folder() / folder.name))


class Place(NamedTuple):
    kind: str  # The class of the screen or dialog.
    heading: str
    view: int | None


class Explorer:
    """Finds places by pressing keys. A route is the keys that lead to a place from a new app."""

    def __init__(self, new_app, folder, monkeypatch):
        self._new_app, self._monkeypatch = new_app, monkeypatch
        self._folders = (folder / str(number) for number in count())
        self._running, self._user = AsyncExitStack(), None
        self._tried = set()
        self.routes = {}

    async def explore(self, only_through=None):
        """Try every key in each place found or, with `only_through`, found by those keys."""
        async with self._running:
            await self._restart()
            self.routes[self._place()] = ()
            waiting = deque(self.routes)
            while waiting:
                await self._go_to(place := waiting.popleft())
                for key in self._untried_keys():
                    await self._go_to(place)
                    await self._press(key, self.routes[place])
                    found = self._place()
                    if found and found not in self.routes and key in (only_through or [key]):
                        self.routes[found] = (*self.routes[place], key)
                        waiting.append(found)

    def _place(self):
        """The screen or dialog that shows, with its heading or view. None once the app quits."""
        if self._user.app.is_quitting:
            return None
        screen = self._user.app.screen
        heading = screen._heading if isinstance(screen, FormDialog | ConfirmDialog) else ""
        return Place(type(screen).__name__, heading, getattr(screen, "view", None))

    def _untried_keys(self):
        """The place's keys. The app's own actions are tried once on each kind of screen."""
        app, place, keys = self._user.app, self._place(), []
        for key in dict.fromkeys([*NAVIGATION, *app.screen.active_bindings]):
            active = app.screen.active_bindings.get(key)
            attempts = {(place, key)}
            if active and active.node is app:
                attempts = {key, (place.kind, active.binding.action)}
            if not attempts <= self._tried:
                self._tried |= attempts
                keys.append(key)
        return keys

    async def _go_to(self, place):
        """Return to a place by a short way or, if earlier keys have closed that, in a new app."""
        app, route = self._user.app, self.routes[place]
        if self._new_app is with_nothing and app.lesson.log.changed:
            await self._restart()
        if self._place() not in (place, None) and isinstance(self._user.app.screen, Dialog):
            await self._press("escape", route)
        if here := self._place():
            await self._follow(self._short_way(here, place), place)
        if self._place() != place:
            await self._restart()
            await self._follow(route, place)
        assert self._place() == place, route

    def _short_way(self, here, place):
        route, done = self.routes[place], self.routes.get(here)
        view = (str(place.view),) if place.view else ()
        if here.kind == place.kind and view:
            return view
        if done is not None and route[: len(done)] == done:
            return route[len(done) :]
        return ("f2", *route, *view)

    async def _follow(self, keys, place):
        for key in keys:
            if self._place() not in (place, None):
                await self._press(key, keys)

    async def _press(self, key, route):
        app, done = self._user.app, asyncio.Event()
        app.post_message(events.Key(key, key_to_character(key)))
        app.call_later(app.release_held_keys)
        app.call_later(done.set)
        with suppress(TimeoutError):  # An app that has crashed never gets there.
            await asyncio.wait_for(done.wait(), HANG_SECONDS)
        await asyncio.sleep(0)
        outcome = app.faults, app._exception, done.is_set()
        assert outcome == ([], None, True), f"{key} after {route}"

    async def _restart(self):
        await self._running.aclose()
        (folder := next(self._folders)).mkdir()
        self._monkeypatch.chdir(folder)
        self._user = await self._running.enter_async_context(using(self._new_app(folder)))


@pytest.mark.parametrize("new_app", [with_nothing, with_games])
async def test_no_key_crashes_or_hangs_the_app(folder, monkeypatch, new_app):
    monkeypatch.setattr("pyperclip.copy", lambda text: None)
    explorer = Explorer(new_app, folder, monkeypatch)
    await explorer.explore()
    kinds = {place.kind for place in explorer.routes}
    assert kinds >= {"AnalysisScreen", "BoardScreen", "JoiningScreen", "Browser", "Editor", "Menu"}


async def test_no_key_crashes_or_hangs_the_tour(folder, monkeypatch):
    explorer = Explorer(on_tour, folder, monkeypatch)
    await explorer.explore(only_through=("enter", "greater_than_sign"))
    assert {place.kind for place in explorer.routes} >= {"FormDialog", "RiggedScreen"}


@pytest.mark.parametrize("key", ["f5", "f1", "ctrl+o", "ctrl+g"])
async def test_a_key_just_after_quitting_opens_nothing(folder, key):
    async with running() as user, asyncio.timeout(HANG_SECONDS):
        await user.press("f10", key)
        assert (user.app.current_mode, len(user.app.screen_stack)) == ("observe", 1)


async def send_from_kitty(user, *codes):
    """Send keys as a terminal with the kitty protocol does: "number;modifiers;text"."""
    for code in codes:
        for event in XTermParser().feed(f"\x1b[{code}u"):
            user.app.post_message(event)
        await user.press()


async def test_kittys_lone_modifiers_are_not_reported_and_its_keypad_works(folder, monkeypatch):
    shift, control, caps_lock, num_lock = "57441;2", "57442;5", "57358;2", "57360;129"
    minus, minus_with_text, six, zero = "57412", "57412;129;45", "57405;129", "57399;129;48"
    async with running() as user:
        bells = []
        monkeypatch.setattr(user.app, "bell", lambda: bells.append(1))
        await send_from_kitty(user, shift, "97;2;65", control, caps_lock, num_lock)
        await send_from_kitty(user, minus, minus_with_text, "57418")  # The last is its right arrow.
        assert (user.lesson.log.session.outcomes, bells) == ("A??B", [])
        await user.press("ctrl+g")
        await send_from_kitty(user, six, minus, zero, "57409", "57414")  # A point, and Enter.
        assert user.lesson.log.session.name == "6-0."
