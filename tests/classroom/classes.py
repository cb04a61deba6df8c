"""Games and class folders for tests."""

import random

from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.classroom import Classroom
from rps_tui.files import sessions
from rps_tui.game.session import Session


def rounds(seed, n=100):
    return "".join(random.Random(seed).choices("AXB", k=n))


def slip(outcomes, *places):
    """With another letter in each of these places."""
    other = {"A": "X", "X": "B", "B": "A"}
    return "".join(other[o] if i in places else o for i, o in enumerate(outcomes))


def swapped(outcomes):
    return outcomes.translate(str.maketrans("AB", "BA"))


def save(path, name, outcomes, **fields):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(sessions.dumps(Session(name, outcomes, **fields)))


def form(path, *rows):
    path.parent.mkdir(exist_ok=True)
    lines = ["Group,Outcomes", *(f"{name},{outcomes}" for name, outcomes in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def line(name, outcomes, number, v, answers=""):
    """A line as a phone's page writes it. `number` makes its id."""
    return f"{name}: {outcomes} # {answers} id={number:012x} v={v}"


def download(path, lines):
    rows = (f'2026/03/03 10:{i // 60:02}:{i % 60:02},"{text}"' for i, text in enumerate(lines))
    path.write_text("\n".join(["Timestamp,Your group's line", *rows, ""]), encoding="utf-8")


def chat(lines):
    return "".join(f"10:40:02 From S{i} to Everyone: {text}\n??\n" for i, text in enumerate(lines))


def opened(*paths, flags=None, **more):
    room = Classroom(paths, flags or {}, **more)
    room.scan()
    return room


def named(room, name):
    (group,) = (group for group in room.state.groups if group.name == name)
    return group


def counted(room):
    return [group.session.outcomes for group in room.state.groups if group.counted]


def factor(room):
    return analyse_class(*room.snapshot()).pooled.log10_bayes_factor
