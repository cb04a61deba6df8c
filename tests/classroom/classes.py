"""Games and class folders for tests."""

import random

from rps_tui.classroom.classroom import Classroom
from rps_tui.classroom.results import analyse_class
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
