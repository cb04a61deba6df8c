"""How often observers who always guess round 50 do as well as the model, in simulated classes.

python -m benchmarks.closer
"""

import numpy as np

from benchmarks.class_power import Maker, changes, fitted, never
from rps_tui.classroom.answers.answer import model_guess
from rps_tui.classroom.answers.claims import Claims
from rps_tui.classroom.answers.three_answers import who_was_closer
from rps_tui.inference.pooled import pool

CLASSES = 100
KINDS = {
    "9 drop Paper after round 40 to 60, and 3 never change": [changes(first=40, last=60)] * 9,
    "9 drop Paper after round 15 to 69, and 3 never change": [changes()] * 9,
}


def model_fails_to_win(rng: np.random.Generator, makers: list[Maker]) -> bool:
    games, truths = zip(*(make(rng) for make in makers), strict=True)
    closer = who_was_closer(
        [
            Claims("", 100, observer=50, model=model_guess(group) or "none", truth=truth or "none")
            for group, truth in zip(pool(fitted(games)).groups, truths, strict=True)
        ]
    )
    return closer.observers >= closer.model


def main() -> None:
    print("| the class | always guessing 50 matches or beats the model |\n|---|--:|")
    for name, makers in KINDS.items():
        rng = np.random.default_rng(1)
        classes = sum(model_fails_to_win(rng, makers + [never] * 3) for _ in range(CLASSES))
        print(f"| {name} | in {classes} of {CLASSES} classes |", flush=True)


if __name__ == "__main__":
    main()
