"""Runs the app under Textual's pilot, and reads its screen as a user would."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from rps_tui.inference.settings import Settings
from rps_tui.ui.app import RpsApp
from rps_tui.ui.desk import Lesson

QUICK = Settings(draws=200, seed=1)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.desk = pilot, pilot.app, pilot.app.desk

    @property
    def text(self):
        rows = self.app.screen._compositor.render_strips()
        return "\n".join(row.text.rstrip() for row in rows)

    async def press(self, *keys):
        """In one burst, as a terminal delivers them. A string of several is "a x f4"."""
        for key in " ".join(keys).split():
            character = key if len(key) == 1 else " " if key == "space" else None
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, character))
        await self._caught_up()

    async def type(self, text):
        await self.press(*(letter.replace(" ", "space") for letter in text))

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self._caught_up()

    async def sees(self, *parts):
        await self.until(lambda: all(part in " ".join(self.text.split()) for part in parts))

    async def until(self, condition):
        for _ in range(3000):  # A minute: only a hang gets there.
            if condition():
                return
            assert not self.app.faults
            await asyncio.sleep(0.02)
        raise AssertionError(f"gave up waiting, with this on the screen:\n{self.text}")

    async def settles(self):
        """Until every chart and check is done."""
        for _ in range(2):
            await self.until(lambda: all(w.name == "sampler" for w in self.app.workers))
            await self.pilot.pause()

    async def _caught_up(self):
        done = asyncio.Event()
        self.app.call_later(done.set)
        await done.wait()
        await self.pilot.pause()


@asynccontextmanager
async def running(path=None, size=(80, 24), settings=QUICK, prior=None, start=None):
    desk = Lesson(Path.cwd(), prior or {}, settings)
    if path is None:
        desk.look_for_unfinished()
    first = "observe" if path is None else desk.open(Path(path))
    app = RpsApp(desk, start or first)
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        user = User(pilot)
        try:
            yield user
        finally:
            user.farewell = desk.close()
    for fault in app.faults:
        raise fault
