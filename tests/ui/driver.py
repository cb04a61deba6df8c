"""Runs the app under Textual's pilot, and reads its screen as a user would."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from rps_tui.inference.settings import Settings
from rps_tui.ui.app import RpsApp
from rps_tui.ui.lesson.state import Lesson
from rps_tui.ui.widgets.chart import Chart

PATIENCE = 3000  # Looks at the screen, over a minute or more: only a hang uses them up.
QUICK = Settings(draws=200, seed=1)


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.lesson = pilot, pilot.app, pilot.app.lesson
        self._clock = 0

    @property
    def text(self):
        rows = self.app.screen._compositor.render_strips()
        return "\n".join(row.text.rstrip() for row in rows)

    async def press(self, *keys, gap=0.1):
        """Queue keys all at once, stamped as pressed `gap` seconds apart. "a x f4" is three."""
        for i, key in enumerate(" ".join(keys).split()):
            character = key if len(key) == 1 else " " if key == "space" else None
            event = events.Key(_character_to_key(key) if len(key) == 1 else key, character)
            self._clock = event.time = self._clock + (gap if i else 1)
            self.app.post_message(event)
        await self._caught_up()

    async def type(self, text, gap=0.1):
        names = {" ": "space", "\n": "enter", "\t": "tab"}
        await self.press(*(names.get(letter, letter) for letter in text), gap=gap)

    async def paste_as_keys(self, text):
        """A paste as the classic Windows console sends it."""
        await self.type(text, gap=0)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self._caught_up()

    async def click(self, label):
        """Click the last place on the screen where this text stands."""
        await self.sees(label)
        y, row = [(y, row) for y, row in enumerate(self.text.splitlines()) if label in row][-1]
        await self.pilot.click(offset=(row.rindex(label), y))
        await self._caught_up()

    async def sees(self, *parts):
        await self.until(lambda: all(part in " ".join(self.text.split()) for part in parts))

    async def until(self, condition):
        for _ in range(PATIENCE):
            if condition():
                return
            assert not self.app.faults
            await asyncio.sleep(0.02)
        raise AssertionError(f"gave up waiting, with this on the screen:\n{self.text}")

    async def settles(self):
        """Until every chart and check is done."""
        for _ in range(2):
            await self.until(
                lambda: not any(chart.outdated for chart in self.app.screen.query(Chart))
            )
            await self.until(lambda: all(w.name in ("sampler", "phones") for w in self.app.workers))
            await self.pilot.pause(0.01)

    async def _caught_up(self):
        done = asyncio.Event()
        self.app.call_later(self.app.release_held_keys)
        self.app.call_later(done.set)
        await done.wait()
        if self.app.return_code is None:
            await self.pilot.pause(0.01)  # With no delay it would wait for the CPU to be idle.


@asynccontextmanager
async def running(path=None, size=(80, 24), settings=QUICK, prior=None, start=None, on_start=None):
    lesson = Lesson(Path.cwd(), prior or {}, settings)
    if path is None:
        lesson.look_for_unfinished()
    first = "observe" if path is None else lesson.open(Path(path))[0]
    async with using(RpsApp(lesson, start or first, on_start=on_start), size) as user:
        yield user


@asynccontextmanager
async def using(app, size=(80, 24)):
    async with app.run_test(size=size) as pilot:
        await pilot.pause(0.01)
        user = User(pilot)
        try:
            yield user
        finally:
            user.exit_lines = app.lesson.close()
    for fault in app.faults:
        raise fault
