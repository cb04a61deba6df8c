"""Finds the folder for what belongs to this user, and to no game or class."""

import os
from pathlib import Path

import platformdirs


def folder() -> Path:
    """The system's place for a program's state, unless RPS_TUI_STATE names another."""
    return Path(os.environ.get("RPS_TUI_STATE") or platformdirs.user_state_dir("rps-tui", False))
