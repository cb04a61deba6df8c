"""A server on loopback, and phones to call it without a browser."""

import errno
import json
import secrets
import time
from contextlib import closing
from http.client import HTTPConnection

from rps_tui.files import sessions
from rps_tui.phones.server import PhoneServer

HOST = "127.0.0.1"


def saved_games(folder):
    return [sessions.loads(path.read_bytes()) for path in sorted(folder.glob("phone-*.json"))]


def edit_by_hand(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)


def request(port, method, path, body=None, headers=None):
    with closing(HTTPConnection(HOST, port, timeout=20)) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


class Phone:
    def __init__(self, port, code, name="Owls"):
        self.port = port
        self.message = {"secret": secrets.token_hex(16), "code": code, "name": name}
        self.message |= {"start": 0, "base": "", "taps": ""}

    def send(self, taps="", headers=None):
        """Add taps, send them all, and return the reply with its status."""
        self.message["taps"] += taps
        headers = {"Content-Type": "application/json"} | (headers or {})
        status, body, _ = request(self.port, "POST", "/sync", json.dumps(self.message), headers)
        return json.loads(body) | {"status": status}


class Laptop:
    def __init__(self, folder):
        self.folder = folder
        self.server = PhoneServer(folder, HOST, 0)
        self.port = self.server.port

    @property
    def store(self):
        return self.server.store

    @property
    def games(self):
        return saved_games(self.folder)

    def restart(self):
        self.server.stop()
        self.server = PhoneServer(self.folder, HOST)

    def phone(self, name="Owls", code=None):
        return Phone(self.port, code or self.store.access.code, name)

    def get(self, path):
        return request(self.port, "GET", path)
