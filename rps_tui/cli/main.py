"""Picks the command, and turns a user's mistake into a message and exit code 2."""

import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rps_tui import __version__
from rps_tui.cli.arguments import Parser
from rps_tui.cli.output import note
from rps_tui.errors import UserError

# Each command's module is imported only when it runs, so that the app starts at once.
COMMANDS = {
    "analyze": ("analyze", "print the verdict, plots or JSON for games in files"),
    "class": ("classroom", "open the board of all groups, or print it as JSON"),
    "report": ("report", "write a printable report on a game or a class"),
    "export": ("export", "write the rounds and groups as CSV, and the figures as SVG"),
    "kit": ("kit", "write the printable cards and score sheets"),
    "samples": ("samples", "copy the sample games and class into this folder"),
    "simulate": ("simulate", "make up games"),
    "check": ("check", "compare your own sampler's draws with the exact answer"),
    "homework": ("homework", "set a game for each student, and mark their samplers"),
    "learn": ("learn", "a tour of the lesson for a student alone (spoils the game)"),
    "play": ("play", "play against a Bayesian opponent"),
    "hmc": ("hmc", "check Hamiltonian Monte Carlo against an exact answer"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit code."""
    # Our matrices are small. More threads would only spin beside the one that draws the screen.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Textual shows a change at its next frame. At its usual 60 a second, a key waits up to 17 ms.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    if argv is None:
        # Imports make many objects and little garbage. Searching them for it, as they are made and
        # again on exit, took a fifth of the time of `analyze`.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except UserError as error:
        note(f"rps-tui: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes stdout once more on its way out, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return 0
        note(f"rps-tui: {error}")
        return 2
    return code


def _is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of our output has gone. Windows calls that an invalid argument."""
    if os.name == "nt" and error.errno == errno.EINVAL:
        return error.filename is None and getattr(error, "winerror", None) is None
    return isinstance(error, BrokenPipeError)


def _run(words: list[str]) -> int:
    name = words[0].replace("analyse", "analyze") if words else ""
    if name in COMMANDS:
        module = import_module(f"rps_tui.cli.{COMMANDS[name][0]}")
        parser = Parser(f"rps-tui {name}", module.__doc__)
        words = words[1:]
    else:
        module = import_module("rps_tui.cli.app")
        listed = "".join(f"\n  {name:<10}{about}" for name, (_, about) in COMMANDS.items())
        parser = Parser("rps-tui", module.__doc__, f"commands (each has its own --help):{listed}")
        parser.add_argument("--version", action="version", version=f"rps-tui {__version__}")
    module.add_arguments(parser)
    return module.run(parser.parse_intermixed_args(words))
