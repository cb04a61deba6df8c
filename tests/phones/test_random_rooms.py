"""The page's own rules against the real store, through random faults of every kind.

The room knows which rounds were really played. The group logs each of them once: on one of three
phones, on the laptop or on paper. Nothing is ever taken off the network, so any request or reply
can come late, twice or never. The instructor applies every suggestion, except about rounds that a
pasted line has brought already, and the game must end exactly as it was played.
"""

import json
import os
import random
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pytest

from rps_tui.errors import UserError
from rps_tui.files import phone_games, sessions
from rps_tui.game import late_changes, turns
from rps_tui.game.session import Session
from rps_tui.phones import protocol
from rps_tui.phones.joining import Joining
from rps_tui.phones.page import observer_page
from rps_tui.phones.store import ClassView, PhoneStore
from tests.phones.clients import HOST, disk_full, edit_by_hand

ROOMS, STEPS = int(os.environ.get("RPS_TUI_ROOMS", 6)), 200
WEIGHTS = {"play": 14, "slip": 2, "correct": 2, "deliver": 5, "reply": 5, "poll": 2, "kill": 0.5}
WEIGHTS |= {"decide": 2, "hand_over": 1.2, "half_a_hand_over": 0.3, "log_on_laptop": 0.6}
WEIGHTS |= {"paste": 1}


class Phone:
    def __init__(self, page, number):
        new = page.evaluate("NEW_GAME")
        self.game = new | {"secret": str(number) * 32, "id": str(number) * 12, "name": "Owls"}
        self.requests, self.replies = [], []

    def change(self, rounds):
        self.game = self.game | {"rounds": rounds, "sequence": self.game["sequence"] + 1}
        self.requests.append(self.game)


class Room:
    def __init__(self, page, folder, seed, monkeypatch):
        self.page, self.folder, self.rng = page, folder, random.Random(seed)
        self.monkeypatch, self.path = monkeypatch, folder / "phone-01.json"
        self.start()
        self.phones = [Phone(page, number) for number in range(3)]
        self.in_use, self.played = self.phones[0], ""
        self.wrong = None  # A round that the phone in use has wrong: its place, and its letter.
        self.in_a_line = set()  # The turns whose rounds all came with a pasted line.
        self.settle(self.in_use)

    def start(self):
        self.store = PhoneStore(self.folder, lambda: None, ClassView())
        self.store.remember(port=1)
        self.joining = Joining(self.store)

    @property
    def session(self):
        return sessions.loads(self.path.read_bytes())

    def latest(self, items):
        return items[-1] if self.rng.random() < 0.7 else self.rng.choice(items)

    def next_rounds(self, most):
        rounds = "".join(self.rng.choices("AXB", k=self.rng.randint(1, most)))
        self.played += rounds
        return rounds

    # The group

    def play(self, _):
        assert self.in_use.game["status"] == "owner", "the phone in use has stopped"
        self.in_use.change(self.in_use.game["rounds"] + self.next_rounds(1))

    def slip(self, _):
        self.correct(_)
        rounds = self.in_use.game["rounds"]
        self.wrong = len(rounds), self.next_rounds(1)
        self.in_use.change(rounds + "?")

    def correct(self, _):
        if self.wrong:
            (at, letter), rounds, self.wrong = self.wrong, self.in_use.game["rounds"], None
            self.in_use.change(rounds[:at] + letter + rounds[at + 1 :])

    # The network

    def poll(self, phone):
        if phone.game["joined"]:
            phone.requests.append(phone.game)

    def deliver(self, phone, sent=None):
        if not (sent := sent or (phone.requests and self.latest(phone.requests))):
            return
        body = self.page.evaluate("messageFor", sent) | {"code": self.store.access.code}
        message = protocol.read_message(json.dumps(body).encode())
        try:
            game = self.store.game_of(message) or self.joining.join(message, HOST)
            reply = self.store.receive(game, message)
        except protocol.Refusal as refusal:
            reply = {"state": refusal.state, "error": str(refusal)}
        phone.replies.append((sent, reply))

    def reply(self, phone, exchange=None):
        if not phone.replies:
            return
        sent, reply = exchange or self.latest(phone.replies)
        if phone is self.in_use and reply.get("turn") != phone.game["turn"]:
            self.correct(phone)  # The room could not find that round again in a new turn.
        changes = self.page.evaluate("(all) => changesFrom(...all)", [reply, sent, phone.game])
        phone.game = phone.game | changes

    def settle(self, phone):
        for _ in range(3):
            self.deliver(phone, phone.game)
            self.reply(phone, phone.replies[-1])

    # The laptop

    def kill(self, _):
        self.store.close()
        self.start()

    def decide(self, _):
        if asked := late_changes.first_question(self.session):
            known = asked.turn.number in self.in_a_line
            answer = late_changes.dropped if known else late_changes.applied
            phone_games.update(self.path, partial(answer, asked=asked))

    def hand_over(self, phone, failing=False):
        if phone is self.in_use:
            return
        self.correct(phone)
        phone.game = phone.game | {"asking": True}
        self.settle(phone)
        (request,) = self.joining.requests()
        with self.monkeypatch.context() as patch, suppress(UserError):
            if failing:
                patch.setattr(phone_games, "update", disk_full)
            self.store.hand_over(request.game_id, request.secret_digest)
        self.in_use = phone
        self.settle(phone)

    def half_a_hand_over(self, phone):
        self.hand_over(phone, failing=True)

    def log_on_laptop(self, _):
        self.correct(_)
        if self.rng.random() < 0.5:
            edit_by_hand(self.path, outcomes=self.session.outcomes + self.next_rounds(4))
        else:
            phone_games.take(self.path)
            before = self.session
            after = replace(before, outcomes=before.outcomes + self.next_rounds(4))
            phone_games.update(self.path, lambda now: turns.with_edit(now, before, after))
        self.store.hand_over(self.session.game_id)
        self.settle(self.in_use)

    def paste(self, _):
        """Paste the whole game, to which the group may have added on paper."""
        self.correct(_)
        may_go_on = [turn.number for turn in turns.owners_turns(self.session)]
        on_paper = self.rng.random() < 0.5
        whole = self.in_use.game["rounds"] == self.played
        if not (whole and self.in_use.game["turn"] in may_go_on and not self.session.late_turns):
            return
        if self.played.startswith(self.session.outcomes):
            line = self.played + (self.next_rounds(9) if on_paper else "")
            self.in_a_line |= {t.number for t in self.session.received.turns} - set(may_go_on)
            phone_games.add_line(self.path, Session("Owls", line))
            if on_paper:
                self.settle(self.in_use)


@pytest.mark.browser
@pytest.mark.parametrize("seed", range(ROOMS))
def test_no_round_is_lost_or_doubled(chromium, class_folder, monkeypatch, seed):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_content(observer_page(1000, "class"))
        room = Room(page, class_folder, seed, monkeypatch)
        for step in room.rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
            getattr(room, step)(room.rng.choice([room.in_use, *room.phones]))
        room.correct(None)
        for phone in room.phones:
            if phone.game["joined"]:
                room.settle(phone)
        while room.session.late_turns:
            room.decide(None)
        room.settle(room.in_use)
    assert room.session.outcomes == room.in_use.game["rounds"] == room.played
    assert [phone for phone in room.phones if phone.game["status"] == "owner"] == [room.in_use]
    assert [path.name for path in class_folder.glob("*.json")] == ["phone-01.json"]
    room.store.close()
