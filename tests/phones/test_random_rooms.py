"""The page's own rules against the real store, through random faults of every kind.

Nothing is ever taken off the network, so any request or reply can come late, twice or never.
"""

import json
import os
import random
from contextlib import suppress
from itertools import takewhile

import pytest

from rps_tui.errors import UserError
from rps_tui.files import phone_games, sessions
from rps_tui.phones import access, protocol
from rps_tui.phones.joining import Joining
from rps_tui.phones.page import observer_page
from rps_tui.phones.store import ClassView, PhoneStore
from tests.phones.clients import HOST, disk_full, edit_by_hand

ROOMS, STEPS = int(os.environ.get("RPS_TUI_ROOMS", 4)), 250
WEIGHTS = {"tap": 14, "mend": 2, "deliver": 9, "answer": 9, "poll": 4, "kill": 1, "ask": 2}
WEIGHTS |= {"hand_over": 2, "take": 0.4, "edit": 0.4, "paste": 0.5, "half_a_hand_over": 0.3}


def places(after, letters):
    return set(enumerate(letters, after))


def in_common(one, other):
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def new_places(rounds, old):
    start = in_common(rounds, old)
    end = in_common(rounds[start:][::-1], old[start:][::-1])
    return places(start, rounds[start : len(rounds) - end])


class Phone:
    def __init__(self, page, secret, asking):
        new = page.evaluate("NEW_GAME")
        self.game = new | {"secret": secret, "name": "Owls", "asking": asking}
        self.requests, self.replies = [], []
        self.accepted = ""  # Its last rounds that were really in the file, whatever it has heard.
        self.seen_in_file = set()  # The rounds that the file held whenever this phone called.

    @property
    def may_log(self):
        return self.game["status"] in ("owner", "retry") and not self.game["asking"]


class Room:
    def __init__(self, page, folder, seed, monkeypatch):
        self.page, self.folder, self.rng = page, folder, random.Random(seed)
        self.monkeypatch, self.path = monkeypatch, folder / "phone-01.json"
        self.start()
        self.phones = [Phone(page, str(i) * 32, asking=i > 0) for i in range(3)]
        self.owner, self.taken, self.pasted = self.phones[0], False, set()
        self.settle(self.owner)

    def start(self):
        self.store = PhoneStore(self.folder, lambda: None, ClassView())
        self.store.remember(port=1)
        self.joining = Joining(self.store)

    @property
    def session(self):
        return sessions.loads(self.path.read_bytes())

    @property
    def undone(self):
        return {place for run in self.session.undone for place in places(run.after, run.outcomes)}

    def latest(self, items):
        return items[-1] if self.rng.random() < 0.7 else self.rng.choice(items)

    # Phones and the network

    def change(self, phone, rounds):
        if phone.may_log:
            phone.game = phone.game | {"rounds": rounds, "sequence": phone.game["sequence"] + 1}
            self.poll(phone)

    def tap(self, phone):
        rounds, letter = phone.game["rounds"], self.rng.choice("AXB?<")
        self.change(phone, rounds[:-1] if letter == "<" else rounds + letter)

    def mended(self, rounds):
        at = self.rng.randint(0, len(rounds))
        return rounds[:at] + self.rng.choice(["", *"AXB"]) + rounds[at + self.rng.randint(0, 1) :]

    def mend(self, phone):
        self.change(phone, self.mended(phone.game["rounds"]))

    def ask(self, phone):
        if phone.game["status"] == "replaced":
            phone.game = phone.game | {"asking": True}

    def poll(self, phone):
        phone.requests.append(phone.game)

    def deliver(self, phone, sent=None):
        if not (sent := sent or (phone.requests and self.latest(phone.requests))):
            return
        body = self.page.evaluate("messageFor", sent) | {"code": self.store.access.code}
        message = protocol.read_message(json.dumps(body).encode())
        before = self.session if self.path.exists() else None
        undone = self.undone if before else set()
        try:
            game = self.store.game_of(message) or self.joining.join(message, HOST)
            reply = self.store.receive(game, message)
        except protocol.Refusal as refusal:
            reply = {"state": refusal.state, "error": str(refusal)}
        phone.replies.append((sent, reply))
        now = self.session.outcomes
        phone.seen_in_file |= places(0, now)
        assert undone <= self.undone
        if before and now != before.outcomes:
            assert (phone, self.taken, now) == (self.owner, False, sent["rounds"]), "mixed"
            assert (sent["turn"], sent["sequence"]) > self.last_written, "went back"
            assert new_places(before.outcomes, now) <= self.undone, "lost from the file"
        if not before or now != before.outcomes:
            self.last_written = sent["turn"], sent["sequence"]
        if now == sent["rounds"]:
            phone.accepted = now

    def answer(self, phone, exchange=None):
        if not phone.replies:
            return
        (sent, reply), before = exchange or self.latest(phone.replies), phone.game
        changes = self.page.evaluate("(all) => changesFrom(...all)", [reply, sent, before])
        phone.game = before | changes
        if phone.game["rounds"] != before["rounds"]:
            assert phone.game["turn"] > before["turn"] or phone.game["rounds"] in self.pasted
            self.check_kept(phone, before["rounds"])
            phone.accepted, phone.seen_in_file = phone.game["rounds"], set()

    def check_kept(self, phone, rounds):
        kept = self.undone | phone.seen_in_file
        assert new_places(rounds, phone.accepted) <= kept, "lost from a phone"

    def settle(self, phone):
        for _ in range(3):
            self.deliver(phone, phone.game)
            self.answer(phone, phone.replies[-1])

    # The laptop

    def kill(self, _):
        self.store.close()
        self.start()

    def hand_over(self, _):
        asking = next(iter(self.joining.requests()), None)
        if asking or self.taken:
            self.store.hand_over(self.session.phone, asking and asking.phone)
            self.follow_owner()

    def half_a_hand_over(self, phone):
        with self.monkeypatch.context() as patch, suppress(UserError):
            patch.setattr(phone_games, "update", disk_full)
            self.hand_over(phone)
        self.kill(phone)
        self.follow_owner()

    def follow_owner(self):
        digest = self.store.access.games[self.session.phone].phone
        self.owner = next(p for p in self.phones if access.digest(p.game["secret"]) == digest)
        self.taken = not phone_games.phone_owns(self.session)

    def take(self, _):
        phone_games.take(self.path)
        self.taken = True

    def edit(self, _):
        edited = self.mended(self.session.outcomes) + "?" * 3
        edit_by_hand(self.path, outcomes=edited)
        self.taken = True

    def paste(self, _):
        line = self.session.outcomes + self.rng.choice(["A", "XB"])
        self.pasted.add(phone_games.complete(self.path, line).outcomes)


@pytest.mark.browser
@pytest.mark.parametrize("seed", range(ROOMS))
def test_no_round_is_lost_or_mixed(chromium, class_folder, monkeypatch, seed):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_content(observer_page(100, "class"))
        room = Room(page, class_folder, seed, monkeypatch)
        for step in room.rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
            getattr(room, step)(room.rng.choice([room.owner, *room.phones]))
        if room.taken:
            room.hand_over(None)
        for phone in room.phones:
            room.settle(phone)
            if phone.game["status"] != "asking":
                room.check_kept(phone, phone.game["rounds"])
    assert room.owner.game["rounds"] == room.session.outcomes
    assert [phone for phone in room.phones if phone.may_log] == [room.owner]
    assert [path.name for path in class_folder.glob("*.json")] == ["phone-01.json"]
    room.store.close()
