"""The real program in a pseudo-terminal, with an emulator to read its screen. POSIX only."""

import os
import select
import signal
import subprocess
import sys
import time

import pyte

KEYS = {"f2": "\x1bOQ", "f3": "\x1bOR", "f4": "\x1bOS", "f5": "\x1b[15~", "f10": "\x1b[21~"}
KEYS |= {"right": "\x1b[C", "left": "\x1b[D"}
APP = (sys.executable, "-m", "rps_tui")


class Terminal:
    def __init__(self, *command, cwd, size=(80, 24)):
        import pty
        import termios

        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._fd, child = pty.openpty()
        termios.tcsetwinsize(child, size[::-1])
        environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "", "LINES": ""}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), child)
        self.process = subprocess.Popen(command, cwd=cwd, env=environment, **streams)
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self._screen.display)

    def send(self, keys):
        os.write(self._fd, keys if isinstance(keys, bytes) else keys.encode())

    def receive(self, timeout=0.05):
        """The bytes that have arrived: none once the program has gone."""
        try:
            ready = select.select([self._fd], [], [], timeout)[0]
            return os.read(self._fd, 1 << 16) if ready else b""
        except OSError:
            return b""

    def read(self, timeout=0.05):
        """The same, and they are put on the screen."""
        self._stream.feed(data := self.receive(timeout))
        return data

    def wait_for(self, text):
        deadline = time.monotonic() + 90  # Only a hang gets there.
        while text not in self.text:
            self.read()
            assert time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"

    def resize(self, columns, rows):
        import termios

        self._screen.resize(rows, columns)
        termios.tcsetwinsize(self._fd, (rows, columns))
        self.process.send_signal(signal.SIGWINCH)

    def hang_up(self):
        if self._fd is not None:
            os.close(self._fd)
            self._fd = None
