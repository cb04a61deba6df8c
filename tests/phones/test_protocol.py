import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.files import phone_games, sessions
from rps_tui.game.session import Session, Undone
from rps_tui.phones.protocol import Log, apply_log, read_message

NEW = Session("Owls", phone="a1")
GOOD = {"secret": "0" * 32, "code": "", "name": "", "start": 0, "base": "", "taps": "AX<"}


class Network:
    """A phone that follows page/game.js, a session, and messages that arrive in any order.

    Nothing is ever taken off the network, so any request or reply can come late, twice or never.
    A reload and a second tab are just more of them. The laptop remembers only the file's bytes,
    as after a restart.
    """

    def __init__(self):
        self.file, self.log = sessions.dumps(NEW), Log()
        self.requests, self.replies = [], []
        self.tapped = []  # What an observer with pencil and paper would have.

    @property
    def session(self):
        return sessions.loads(self.file)

    def tap(self, tap):
        self.log = replace(self.log, taps=self.log.taps + tap)
        self.tapped = self.tapped[:-1] if tap == "<" else [*self.tapped, tap]
        self.requests.append(self.log)

    def deliver(self, number):
        if self.requests:
            sent = self.requests[~(number % len(self.requests))]
            self.file = sessions.dumps(apply_log(self.session, sent))
            self.replies.append((sent, self.session))

    def answer(self, number):
        if self.replies:
            sent, reply = self.replies[~(number % len(self.replies))]
            now = self.log
            ahead = reply.taps > now.total
            corrected = reply.taps == now.total and reply.outcomes != now.outcomes
            if (sent.start, sent.base) == (now.start, now.base) and (ahead or corrected):
                self.log = Log(reply.taps, reply.outcomes)

    def settle(self, _=None):
        self.requests.append(self.log)
        self.deliver(0)
        self.answer(0)

    def paste(self, _):
        line = self.log.outcomes
        if phone_games.continues(self.session, line) and len(line) > self.session.n:
            self.correct(line)

    def hand_over(self, _):
        self.settle()
        self.log, self.requests, self.replies = Log(), [], []
        self.settle()

    def correct(self, outcomes):
        self.file = sessions.dumps(replace(self.session, outcomes=outcomes))

    def run(self, steps):
        for step, value in steps:
            getattr(self, step)(value)


def steps(taps, *others):
    tap = st.tuples(st.just("tap"), st.sampled_from(taps))
    other = st.tuples(st.sampled_from(["deliver", "answer", *others]), st.integers(0, 8))
    return st.lists(tap | other, max_size=40)


@settings(max_examples=200)
@given(steps("AXB?<", "settle", "hand_over"))
def test_no_round_is_lost_or_doubled_whatever_the_network_does(events):
    network = Network()
    network.run(events)
    network.settle()
    assert network.session.outcomes == network.log.outcomes == "".join(network.tapped)


@given(steps("AXB?", "settle", "paste"))
def test_a_pasted_line_and_the_phone_that_reconnects_give_each_round_once(events):
    network = Network()
    network.run(events)
    network.settle()
    assert network.session == replace(NEW, outcomes="".join(network.tapped), taps=network.log.total)


@settings(max_examples=200)
@given(steps("AX<", "settle"), st.text("AX?", max_size=12), steps("B", "settle"))
def test_a_correction_stands_and_every_later_tap_is_kept_somewhere(before, correction, after):
    network = Network()
    network.run(before)
    network.settle()
    network.correct(correction)
    network.run(after)
    network.settle()
    session = network.session
    assert session.outcomes == network.log.outcomes
    assert session.outcomes.rstrip("B") == correction
    kept = session.outcomes + "".join(run.outcomes for run in session.undone)
    assert kept.count("B") == sum(step == "tap" for step, _ in after)


@given(steps("AX<"), st.text("AX", min_size=3, max_size=9), steps("AX"), st.integers(0, 8))
def test_a_mended_letter_survives_an_editor_that_saves_an_old_copy(before, taps, after, at):
    network = Network()
    network.run([*before, *(("tap", tap) for tap in taps), ("settle", 0)])
    opened = network.session
    network.run(after)
    at %= opened.n
    mended = opened.outcomes[:at] + "B" + opened.outcomes[at + 1 :]
    network.file = sessions.dumps(replace(opened, outcomes=mended))
    network.settle()
    network.tapped[at] = "B"
    assert network.session.outcomes == network.log.outcomes == "".join(network.tapped)


def test_a_copy_from_before_an_earlier_correction_gets_its_later_rounds_back():
    old = replace(NEW, outcomes="BXB", taps=3)
    assert apply_log(old, Log(5, "AXB?A", "X")).outcomes == "BXB?AX"


def test_rounds_that_a_phone_takes_back_are_kept():
    session = apply_log(apply_log(NEW, Log(taps="AXB")), Log(taps="AXB<<A"))
    assert (session.outcomes, session.undone) == ("AA", (Undone(1, "XB"),))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"taps": "A" * 2001}, "2,000 rounds"),
        ({"taps": "A<" * 2501}, "5,000 taps"),
        ({"start": 10**30}, "5,000 taps"),
        ({"start": -1}, "not a request"),
        ({"taps": "AQX"}, "not a request"),
        ({"base": "A<"}, "not a request"),
        ({"secret": ""}, "not a request"),
    ],
)
def test_bad_messages_are_refused(change, cause):
    with pytest.raises(UserError, match=cause):
        read_message(json.dumps(GOOD | change).encode())


@given(st.sampled_from(list(GOOD)), st.none() | st.booleans() | st.floats() | st.text())
def test_any_value_gives_a_session_that_opens_or_our_error(field, value):
    with suppress(UserError):
        message = read_message(json.dumps(GOOD | {field: value}).encode())
        assert type(apply_log(NEW, message.log).taps) is int
