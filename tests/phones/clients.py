"""A server on loopback, and phones to call it without a browser."""

import errno
import json
import secrets
import time
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection

from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.classroom import Classroom
from rps_tui.files import disk, phone_games, sessions
from rps_tui.game import late_changes
from rps_tui.phones.server import PhoneServer
from rps_tui.phones.store import ClassView

HOST = "127.0.0.1"


def saved_games(folder):
    games = []
    for path in sorted(folder.glob("phone-*.json")):
        with suppress(FileNotFoundError):  # The server may move an abandoned game meanwhile.
            games.append(sessions.loads(disk.read(path)))
    return games


def edit_by_hand(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")


def suggested(session):
    """The game that its oldest late changes would give, or None if it has none."""
    question = late_changes.first_question(session)
    return question and question.result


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


def class_id_at(port, code):
    """Read the class's id from its page, as a browser would."""
    return request(port, "GET", f"/{code}")[1].split("&quot;")[3]


class Phone:
    """Sends what the page would. It adopts the laptop's rounds whenever it is their owner."""

    def __init__(self, port, code, class_id, name="Owls", **fields):
        self.port = port
        self.message = {"secret": secrets.token_hex(16), "code": code, "classId": class_id}
        self.message |= {"name": name, "turn": 0, "sequence": 0, "rounds": "", "saved": ""} | fields

    def tap(self, taps):
        for tap in taps:
            rounds = self.message["rounds"]
            self.message["rounds"] = rounds[:-1] if tap == "<" else rounds + tap
            self.message["sequence"] += 1

    def post(self, body, headers):
        return request(self.port, "POST", "/sync", body, headers)

    def send(self, taps="", headers=None, **fields):
        """Add taps, of which < undoes. Send the game, and return the reply with its status."""
        self.tap(taps)
        self.message |= fields
        headers = {"Content-Type": "application/json"} | (headers or {})
        status, body, _ = self.post(json.dumps(self.message), headers)
        reply = json.loads(body)
        if reply["state"] == "owner":
            self.message |= {key: reply[key] for key in ("turn", "sequence", "rounds")}
            self.message |= {"saved": reply["rounds"], "asking": False, "renaming": False}
        return reply | {"status": status}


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

    def restart(self, folder=None):
        self.server.stop()
        self.folder = folder or self.folder
        self.server = PhoneServer(self.folder, HOST, self.port)

    def phone(self, name="Owls", code=None, **fields):
        access = self.store.access
        return Phone(self.port, code or access.code, access.class_id, name, **fields)

    def get(self, path):
        return request(self.port, "GET", path)

    def agree(self):
        """Agree to the one request for a hand-over."""
        wait_until(self.server.joining.requests)
        (asking,) = self.server.joining.requests()
        self.server.joining.agree(asking)

    def apply_late_changes(self):
        """Apply the oldest late changes of the first game."""
        asked = late_changes.first_question(self.games[0])
        phone_games.update(
            self.folder / "phone-01.json", partial(late_changes.applied, asked=asked)
        )

    def follow_class(self, decide=lambda classroom: None):
        """Do as the board does: read the class, make a decision, pool, and tell the store."""
        classroom = Classroom([self.folder], {})
        classroom.scan()
        decide(classroom)
        groups = {group.session.game_id: group for group in classroom.state.groups}
        self.store.view = ClassView(groups, analyse_class(*classroom.snapshot()))
