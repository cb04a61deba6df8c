"""Runs rps-tui from this folder, with nothing installed but Python.

    python run.py [ARGUMENTS]   is   rps-tui [ARGUMENTS]
    python run.py --test        runs the tests

The libraries go into a private environment, .venv, which is rebuilt whenever it does not work.
The app itself runs from this folder, so the folder can be moved or renamed.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 - Older Pythons must get as far as this message.
    sys.exit("rps-tui needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

import json
import os
import re
import shutil
import signal
import subprocess
import sysconfig
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECORD = VENV / "rps-tui.json"  # Written last, so only a set-up that finished has one.

# Prints the kind of Python that runs the environment, and then each thing installed in it.
LIST_CONTENTS = """
import os, sys, sysconfig
print(sys.implementation.cache_tag, getattr(sys, "abiflags", ""), sysconfig.get_platform())
for name in os.listdir(sysconfig.get_path("purelib")):
    if not name.endswith((".dist-info", "__pycache__", ".DS_Store")):
        print(ascii(name))
"""

# What pip prints, and what that means. The first match counts: with no network, pip also says
# that it found no matching distribution.
CAUSES = {
    r"No space left|Errno 28|quota exceeded": "the disk is full. It needs about 400 MB.",
    r"Long Path|WinError 206": "this folder's path is too long. Move it nearer to C:\\.",
    r"Permission denied|Access is denied|WinError 32|Read-only file": (
        "a file in .venv is in use or cannot be written. Close other copies of rps-tui."
    ),
    r"No matching distribution.*CERTIFICATE_VERIFY|CERTIFICATE_VERIFY.*No matching distribution": (
        "the package index's certificate was not accepted. Sign in to this network, or try another."
    ),
    r"Retrying.*No matching distribution|ReadTimeout|Connection(Reset)?Error|ProtocolError": (
        "the package index could not be reached. Setting up needs the internet, this once."
    ),
    r"No matching distribution|ResolutionImpossible": (
        "a library named above has no ready-made build for Python {version} on {platform}. "
        "Run this with a 64-bit Python 3.11 to 3.15; docs/install.md has more."
    ),
}


class SetupError(Exception):
    """Setting up failed. The message says why, and what to do."""


def requirements(with_tests: bool) -> list[str]:
    """The libraries that pyproject.toml asks for."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return project["dependencies"] + (
        project["optional-dependencies"]["test"] if with_tests else []
    )


def contents() -> list[str]:
    """What the environment holds now. Raises if its Python does not start."""
    command = [str(PYTHON), "-I", "-c", LIST_CONTENTS]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return done.stdout.decode().splitlines()


def installed() -> list[str] | None:
    """The requirements that the environment meets, or None if it is absent or damaged."""
    try:
        record = json.loads(RECORD.read_bytes())
        return record["requirements"] if set(record["contents"]) <= set(contents()) else None
    except (OSError, ValueError, KeyError, subprocess.CalledProcessError):
        return None


def create() -> None:
    """Make the environment afresh, with nothing in it but pip."""
    if VENV.is_dir() and VENV.samefile(sys.prefix):
        # An editor has picked its Python to run this script, and Windows would not delete that.
        RECORD.unlink(missing_ok=True)
        shutil.rmtree(sysconfig.get_path("purelib"), ignore_errors=True)
    else:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    call(["ensurepip"], "this Python has no pip. On Debian or Ubuntu, install python3-venv.")


def call(arguments: list[str], otherwise: str) -> None:
    """Run a module in the environment. If it fails, show its output and raise with the cause."""
    command = [str(PYTHON), "-I", "-X", "utf8", "-m", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        output = done.stdout.decode(errors="replace")
        print("\n".join(output.splitlines()), file=sys.stderr)
        raise SetupError(cause(output) or otherwise)


def cause(output: str) -> str | None:
    """Why pip failed, in a sentence, if its output shows that."""
    for pattern, meaning in CAUSES.items():
        if re.search(pattern, output, re.DOTALL):
            return meaning.format(version=sys.version.split()[0], platform=sysconfig.get_platform())
    return None


def set_up(wanted: list[str]) -> None:
    """Make sure that the environment works and meets these requirements."""
    if os.pathsep in str(ROOT):
        raise SetupError(f"Python cannot run from a path with {os.pathsep} in it. Rename {ROOT}.")
    met = installed()
    if met is not None and set(wanted) <= set(met):
        return
    print("Setting up in .venv, which takes a minute or two...", file=sys.stderr)
    if met is None:
        create()
    # Wheels only: a build from source would need a compiler, and hide the cause if it failed.
    options = ["--quiet", "--disable-pip-version-check", "--only-binary=:all:"]
    call(["pip", "install", *options, *wanted], "pip's reason is above.")
    RECORD.write_text(json.dumps({"requirements": wanted, "contents": contents()}), "utf-8")


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["--test"]
    try:
        set_up(requirements(testing))
    except (SetupError, OSError) as error:
        sys.exit(f"Setting up failed: {error}\nThe next start will try again.")
    except KeyboardInterrupt:
        sys.exit("Setting up was interrupted. The next start will try again.")
    os.environ["PYTHONPATH"] = str(ROOT)
    if testing:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]]
    else:
        # -P: a student's own random.py in the current folder must not stand in for Python's.
        command = [str(PYTHON), "-P", "-m", "rps_tui", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # So that signals reach the app itself.
    signal.signal(signal.SIGINT, lambda *_: None)  # The app gets ctrl+c too, and decides.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
