"""Runs rps-tui from this folder, with nothing installed but Python.

    python run.py [ARGUMENTS]   is   rps-tui [ARGUMENTS]
    python run.py --test        runs the tests

The first call makes a private environment in .venv, and installs what is needed there.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST = (3, 11)


def install(extra: str) -> None:
    """Unless it has been done for this version of pyproject.toml."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), HOME / f"installed{extra}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up in .venv, which takes a minute or two...", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extra}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Setting up failed; the reason is above. It needs the internet this once.")
    for done in (stamp, HOME / "installed"):
        done.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit("rps-tui needs Python 3.11 or later.")
    if arguments[:1] == ["--test"]:
        install("[test]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]]
    else:
        install("")
        # -P: a student's own random.py in the current folder must not stand in for Python's.
        command = [str(PYTHON), "-P", "-m", "rps_tui", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # So that signals reach the app itself.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
