"""Carries out keys in the order they were pressed, and recognises a paste that arrives as keys.

Textual runs a priority binding at once, but queues any other key for the focused widget. If quick
keys open or close a screen, later keys can overtake earlier ones and get lost. So here each key is
carried out to its end, including any dialog that it closes, before the next one begins.
"""

import asyncio
import re
import sys
import time
from typing import Protocol, runtime_checkable

from textual import events
from textual._keyboard_protocol import MODIFIER_FUNCTIONAL_KEYS
from textual.app import App
from textual.driver import Driver
from textual.keys import _character_to_key
from textual.widgets import Input

from rps_tui.errors import UserError
from rps_tui.game.session import one_line
from rps_tui.ui.lesson.pasting import looks_pasted

# Keys that come closer together than this were not typed by hand, nor by holding one down.
_PASTE_GAP_SECONDS = 0.02
_STALL_SECONDS = 0.1  # Once a paste has begun, a busy machine may pause it for this long.
_WHITESPACE = {"enter": "\n", "ctrl+j": "\n", "tab": "\t"}
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # What the driver makes of such a byte.

# A terminal with the kitty keyboard protocol reports keys that other terminals keep to themselves,
# and gives the keypad's signs names of their own.
_KEYS_TO_IGNORE = {
    *MODIFIER_FUNCTIONAL_KEYS,
    *("caps_lock", "num_lock", "scroll_lock", "print_screen"),
    *("lower_volume", "raise_volume", "mute_volume"),
}
_KEYPAD_SIGNS = {"subtract": "-", "add": "+", "multiply": "*", "divide": "/", "equal": "="}
_KEYPAD_SIGNS |= {"decimal": ".", "separator": ","}


@runtime_checkable
class TakesPastes(Protocol):
    """A screen that takes pasted text. The classic Windows console sends that as plain keys.

    It may set `quick_keys`: the characters that people really type quickly on that screen.
    """

    async def paste(self, text: str) -> None: ...


class KeyboardApp(App[None], inherit_bindings=False):
    """An app that holds characters back for a moment, to see whether they are a paste."""

    KEYS_NOT_TYPED = ""  # Characters that keep their binding inside a text field.

    def __init__(self, ansi_color: bool) -> None:
        super().__init__(ansi_color=ansi_color)
        self.last_input_at = 0.0  # By time.monotonic.
        self._held: list[events.Key] = []  # Keys that may turn out to be a paste.

    @property
    def is_quitting(self) -> bool:
        """Whether `exit` has been called. After that, Textual waits for ever for a new screen."""
        return self.return_code is not None

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from rps_tui.ui.posix_driver import PosixDriver

        return PosixDriver

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
            return
        if isinstance(event, events.Key):
            if event.key.rpartition("+")[2] in _KEYS_TO_IGNORE:
                return
            if sign := _KEYPAD_SIGNS.get(event.key):
                event.character = event.character or sign
                event.key = _character_to_key(event.character)
        if isinstance(event, events.Key) and self._may_be_pasted(event):
            if self._held and event.time - self._held[-1].time > self._longest_gap:
                await self.release_held_keys()
                await self.on_event(event)
                return
            self._held.append(event)
            asyncio.get_running_loop().call_later(
                self._longest_gap, self.call_later, self._release_if_last, event
            )
        else:
            await self.release_held_keys()
            await self.handle_input(event)

    @property
    def _longest_gap(self) -> float:
        return _PASTE_GAP_SECONDS if len(self._held) < 2 else _STALL_SECONDS

    def _may_be_pasted(self, key: events.Key) -> bool:
        is_text = key.is_printable or (key.key in _WHITESPACE and bool(self._held))
        is_text = is_text or bool(_NOT_UTF8.search(_text(key)))
        return is_text and isinstance(self.screen, TakesPastes)

    async def _release_if_last(self, key: events.Key) -> None:
        if self._held and self._held[-1] is key:
            await self.release_held_keys()

    async def release_held_keys(self) -> None:
        """Carry out the keys that were held back, as one paste or else one by one."""
        keys, self._held, screen = self._held, [], self.screen
        text = "".join(map(_text, keys))
        quick_keys = getattr(screen, "quick_keys", "")
        pasted = keys and isinstance(screen, TakesPastes) and looks_pasted(text, quick_keys)
        if pasted or _NOT_UTF8.search(text):
            await self.handle_input(events.Paste(text))
        else:
            for key in keys:
                await self.handle_input(key)

    async def handle_input(self, event: events.Key | events.Paste) -> None:
        """Carry out one key or paste, to its end."""
        if self.is_quitting:
            return
        self.last_input_at = time.monotonic()
        if _NOT_UTF8.search(_text(event)):
            self.bell()
            raise UserError("that text was ignored: the terminal did not send it as UTF-8")
        if isinstance(event, events.Key):
            await self._press(event)
        elif isinstance(self.screen, TakesPastes):
            await self.screen.paste(event.text)
        elif isinstance(field := self.focused, Input):
            field.replace(one_line(event.text), *field.selection)
        else:
            raise UserError("you cannot paste here")
        await self.deliver_results()

    async def press_key(self, key: str) -> None:
        """Carry out a key now, ahead of any that are waiting."""
        await self.handle_input(events.Key(key, None))

    async def deliver_results(self) -> None:
        """Run the callbacks of dismissed dialogs now. Textual has no public call for this."""
        while self._next_callbacks:
            await self._flush_next_callbacks()

    async def _press(self, key: events.Key) -> None:
        field = self.focused
        if isinstance(field, Input) and field.check_consume_key(key.key, key.character):
            field.replace(key.character or "", *field.selection)
            return
        if key.is_printable and key.character and key.character.isalpha():
            key.key = key.character.lower()  # The same with Caps Lock, or just after Escape.
        self.app_focus = True
        if not (await self._check_bindings(key.key, True) or await self._check_bindings(key.key)):
            key.stop()  # If it bubbled back up, it would be matched against a later screen's keys.
            await super().on_event(key)


def _text(event: events.Key | events.Paste) -> str:
    if isinstance(event, events.Paste):
        return event.text
    return _WHITESPACE.get(event.key) or event.character or ""
