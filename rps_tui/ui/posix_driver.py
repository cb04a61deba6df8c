"""Textual's driver for Linux and macOS, made to survive whatever a terminal sends or does.

Textual's own ends the app at a byte that is not UTF-8, or at a key code that it cannot parse.
Once the terminal has closed, its reader spins and its writer leaves the app waiting for ever.
"""

import codecs
import os
import re
import select
import signal
from contextlib import suppress
from typing import IO, Any

from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_WAIT_SECONDS = 0.1

# After a reload or a reattach, a terminal may report the mouse in its oldest form, as three raw
# bytes. Those can be any letter: the wheel is "a". Textual has no use for such a report.
_OLD_MOUSE_REPORT = re.compile(rb"\x1b\[M.{0,3}", re.DOTALL)
_UNFINISHED_REPORT = re.compile(rb"\x1b\[(M.{0,2})?\Z", re.DOTALL)


class PosixDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._file = _Output(self._file)  # type: ignore[arg-type, assignment]

    def run_input_thread(self) -> None:
        parser = XTermParser()
        while not self.exit_event.is_set():
            try:
                text = read_text(self.fileno)
            except (EOFError, OSError):
                os.kill(os.getpid(), signal.SIGHUP)  # Not every shell passes the hang-up on.
                return
            for character in text:
                try:
                    for message in parser.feed(character):
                        self.process_message(message)
                except (ValueError, OverflowError, RuntimeError):
                    parser = XTermParser()  # Only the sequence that broke it is lost.
            for message in parser.tick():
                self.process_message(message)


def read_text(terminal: int) -> str:
    """Read what a terminal sends within a moment. A byte that is not UTF-8 becomes a surrogate."""
    data = b""
    while select.select([terminal], [], [], _WAIT_SECONDS)[0]:
        if not (more := os.read(terminal, 4096)):
            raise EOFError
        data += more
        if not _is_cut_short(data):
            break
    return _OLD_MOUSE_REPORT.sub(b"", data).decode("utf-8", "surrogateescape")


def _is_cut_short(data: bytes) -> bool:
    """Whether these bytes stop in the middle of a mouse report or of a character."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    decoder.decode(_OLD_MOUSE_REPORT.sub(b"", data))
    waiting, _ = decoder.getstate()
    return bool(waiting or _UNFINISHED_REPORT.search(data))


class _Output:
    """A stream that drops what a closed terminal can no longer take."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._stream.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()
