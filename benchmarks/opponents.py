"""Play the opponents against the 43 RoShamBo competition bots, and print a Markdown table.

python -m benchmarks.opponents [--matches 10] [--seed 2024] [--by-bot] [PLAYER ...]
python -m benchmarks.opponents --habits
"""

import argparse
import ctypes
import sys
import time

import numpy as np

from benchmarks.machine import hardware
from rps_tui.game import opponents
from rps_tui.game.moves import MOVES

try:
    import pyspiel
except ImportError:
    sys.exit("This benchmark needs open_spiel. Install it with: pip install -e '.[benchmarks]'")

ROUNDS = 1000  # The bots are built for this length; another can crash them.
GAME = f"repeated_game(stage_game=matrix_rps(),num_repetitions={ROUNDS})"
PLAYERS = (*opponents.NAMES, "greenberg")

# Scripted people. From their last move and the opponent's, the moves that they pick among.
# Moves are 0, 1 and 2, and each beats the one before.
ANY = [0, 1, 2]
HABITS = {
    "favours Rock": lambda you, me: [0],
    "cycles": lambda you, me: [you + 1],
    "beats the opponent's last move": lambda you, me: [me + 1],
    "stays after a win, copies after a loss": lambda you, me: [ANY, [you], [me]][(you - me) % 3],
    "avoids repeating": lambda you, me: [you + 1, you + 2],
    "random": lambda you, me: ANY,
}
KEEPS = 0.7  # In the other rounds they move at random.
PEOPLE = 200


def play(player: str, bot_name: str, rng: np.random.Generator) -> tuple[float, float]:
    """One match: the player's wins less its losses, and its CPU seconds a move."""
    # The bots draw from the C library's generator, which open_spiel gives no way to seed.
    ctypes.CDLL(None).srandom(int(rng.integers(1, 2**31)))
    state = pyspiel.load_game(GAME).new_initial_state()
    bot = pyspiel.make_roshambo_bot(1, bot_name)
    ours = opponents.make(player, rng) if player in opponents.NAMES else None
    rival = None if ours else pyspiel.make_roshambo_bot(0, player)

    seconds = 0.0
    while not state.is_terminal():
        theirs = bot.step(state)
        start = time.process_time()
        if ours:
            own = MOVES.index(ours.choose())
            ours.observe(MOVES[own], MOVES[theirs])
        else:
            own = rival.step(state)
        seconds += time.process_time() - start
        state.apply_actions([own, theirs])
    return state.returns()[0], seconds / ROUNDS


def play_person(habit: str, rng: np.random.Generator) -> list[tuple[int, bool]]:
    """For each of 100 rounds: `adaptive`'s score, and whether it then names a habit."""
    opponent = opponents.make("adaptive", rng)
    you, me = rng.integers(3, size=2)
    rounds = []
    for _ in range(100):
        you = rng.choice(HABITS[habit](you, me) if rng.random() < KEEPS else ANY) % 3
        me = MOVES.index(opponent.choose())
        opponent.observe(MOVES[me], MOVES[you])
        rounds.append(((0, 1, -1)[(me - you) % 3], opponent.habit() is not None))
    return rounds


def habits_table(seed: int) -> None:
    print(
        f"adaptive against {PEOPLE} scripted people a row, seed {seed}.\n"
        f"{hardware('numpy', 'open_spiel')}.\n"
    )
    print("| person | score a round, 1-20 | 21-40 | named by round 40 | by 100 | rounds named |")
    print("|---|--:|--:|--:|--:|--:|")
    rng = np.random.default_rng(seed)
    for habit in HABITS:
        results = np.array([play_person(habit, each) for each in rng.spawn(PEOPLE)])
        scores, named = results[..., 0], results[..., 1]  # [person, round]
        print(
            f"| {habit} | {scores[:, :20].mean():+.2f} | {scores[:, 20:40].mean():+.2f} "
            f"| {named[:, :40].any(axis=1).mean():.0%} | {named.any(axis=1).mean():.0%} "
            f"| {named.mean():.1%} |",
            flush=True,
        )


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("players", nargs="*", metavar="PLAYER", help=", ".join(PLAYERS))
    parser.add_argument("--matches", type=int, default=10, help="against each bot; at least 2")
    parser.add_argument("--seed", type=int, default=2024)
    parser.add_argument("--by-bot", action="store_true", help="also print each bot's row")
    parser.add_argument("--habits", action="store_true", help="play scripted people, not the bots")
    args = parser.parse_args()
    if args.matches < 2:
        parser.error("a standard error needs --matches of at least 2")
    if args.seed < 0:
        parser.error("--seed cannot be negative")
    if not set(args.players) <= set(PLAYERS):
        parser.error(f"choose players from {', '.join(PLAYERS)}")
    return args


def bots_table(args: argparse.Namespace) -> None:
    bots = sorted(pyspiel.roshambo_bot_names())
    print(f"{len(bots)} bots, {args.matches} matches each of {ROUNDS:,} rounds, seed {args.seed}.")
    print(f"{hardware('numpy', 'open_spiel')}.\n")
    print("| player | wins less losses, a match | standard error | worst bot | CPU ms a move |")
    print("|---|--:|--:|---|--:|", flush=True)

    means = {}
    for player in args.players or PLAYERS:
        rng = np.random.default_rng(args.seed)
        results = np.array(
            [[play(player, bot, each) for each in rng.spawn(args.matches)] for bot in bots]
        )
        scores, seconds = results[..., 0], results[..., 1]  # [bot, match]
        means[player] = by_bot = scores.mean(axis=1)
        # The bots are a fixed field, so only the luck within each pairing is error.
        error = np.sqrt(scores.var(axis=1, ddof=1).mean() / scores.size)
        print(
            f"| {player} | {scores.mean():+.1f} | {error:.1f} "
            f"| {bots[by_bot.argmin()]} ({by_bot.min():+.0f}) | {1000 * seconds.mean():.2f} |",
            flush=True,
        )

    if args.by_bot:
        print(f"\n| bot | {' | '.join(means)} |\n|---|{'--:|' * len(means)}")
        for i, bot in enumerate(bots):
            print(f"| {bot} | {' | '.join(f'{each[i]:+.0f}' for each in means.values())} |")


def main() -> None:
    args = arguments()
    if args.habits:
        habits_table(args.seed)
    else:
        bots_table(args)


if __name__ == "__main__":
    main()
