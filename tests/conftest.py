import gc
import json
import os
import shutil
import socket
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from rps_tui.cli.main import main

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)  # As in the app. The default takes a seventh of a long UI test's time.
for name in ("NO_COLOR", "FORCE_COLOR"):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
SAMPLES = ROOT / "sample_data"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")

NEEDS = {
    "posix": (os.name == "posix", "needs a POSIX system"),
    "browser": (shutil.which("chromium") is not None, "needs Chromium"),
    "rscript": (shutil.which("Rscript") is not None, "needs R"),
    "nginx": (bool(NGINX and shutil.which("openssl")), "needs nginx and openssl"),
}


def pytest_runtest_setup(item):
    for marker, (available, reason) in NEEDS.items():
        if item.get_closest_marker(marker) and not available:
            pytest.skip(reason)


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    """Keeps phones' codes and the tour's progress out of the user's own state folder."""
    monkeypatch.setenv("RPS_TUI_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Keeps the phones' server off the network, even when a test's random keys start it."""
    create_server = socket.create_server

    def on_loopback(address, **options):
        host, port = address
        return create_server(("127.0.0.1" if host == "0.0.0.0" else host, port), **options)

    monkeypatch.setattr(socket, "create_server", on_loopback)


@pytest.fixture
def shared():
    """Outside reference data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("no ../shared folder")
    return SHARED


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def rps(folder, capsys):
    """Runs a command line in this process."""

    def run(*words):
        code = main([str(word) for word in words])
        return Result(code, *capsys.readouterr())

    return run


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)
