"""Where the headings leave something open, or the cells cast doubt on them. Here it only asks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from rps_tui.errors import UserError
from rps_tui.game.outcomes import LETTERS
from rps_tui.sheets import words
from rps_tui.sheets.columns import LONG_ROW, PRINTED_ROW, Plan, counts_rows, headed, mentioning
from rps_tui.sheets.messages import HOW_TO_WRITE, Doubt, NoRounds
from rps_tui.sheets.results import Choice
from rps_tui.sheets.table import Column, headings, holding, marginal, without
from rps_tui.sheets.times import in_time_order
from rps_tui.wording import shown

MOST_OFFERED = 3  # Columns that are each offered alone as the outcomes.
MANY_COLUMNS = 25  # More numbered columns than this are more likely rounds than groups.


def check(plan: Plan, lines: str | None) -> None:
    """Raise a Doubt, or a refusal, unless the plan is the only way to read its table."""
    _refuse_no_rounds(plan, lines)
    if not _is_settled(plan):
        raise _doubt("the headings do not say what each column holds", *_guesses(plan))
    if columns := _without_outcomes(plan):
        raise _doubt(f"no heading says what {columns[0].label} holds", *_guesses(plan))
    if columns := _with_outcomes(plan):
        answers = _guesses(plan)
        if not plan.table.holding("runs"):
            # The headings' plan is the likeliest, except that three such columns look like groups.
            answers.insert(int(len(columns) + len(plan.outcome) > 2), plan)
        raise _doubt(f"{columns[0].label} could hold outcomes too", *answers)
    _check_numbered_both_ways(plan)
    _refuse_totals(plan)
    _refuse_the_other_side(plan)
    if plan.runs_down or plan.in_labelled_rows:
        _check_rows_of_rounds(plan)
    elif not lines:
        _check_rows_of_games(plan)


def _check_numbered_both_ways(plan: Plan) -> None:
    """Ask about `Round,1,2,...,100` above a few numbered rows, which are more likely the groups."""
    wide = plan.across and len(plan.outcome) > max(MANY_COLUMNS, len(plan.table.lines))
    if wide and len(plan.round) == 1 and not plan.group and counts_rows(plan.round[0]):
        name = plan.table.name(plan.round[0])
        answers = [Choice(columns=((role, name),)) for role in ("group", "round")]
        raise Doubt(f"{plan.round[0].label} could number the groups or the rounds", answers)


def _check_rows_of_rounds(plan: Plan) -> None:
    """Ask about a column that could order the rounds, or part them into games."""
    if _took_turns(plan):
        why = f"{plan.round[0].label} does not start again for each name"
        raise _doubt(why, replace(plan, round=[]), replace(plan, group=[]))
    for column in plan.spare:
        if not plan.round and _could_order(column):
            ordered = replace(plan, round=[column])
            why = f"{column.label} could put the rounds in order"
            raise _doubt(why, _named(ordered), ordered, plan)
        if column.role != "notes" and _could_name_groups(plan, column):
            why = f"{column.label} could name groups"
            raise _doubt(why, replace(plan, group=[column]), plan, *_guesses(plan))


def _check_rows_of_games(plan: Plan) -> None:
    """Ask about a column that could name the games. On a form, "Name" may be the sender's."""
    for column in [] if mentioning(plan.group, "group") else headed(plan.spare, None):
        harmless = plan.runs if column.heading else counts_rows(column)
        after_ten = column.at >= len(plan.outcome) == PRINTED_ROW
        if after_ten and (column.is_marginal or column.holds == "numbers"):
            continue  # The printed sheet's notes or counts.
        if column.holds == "text" or not harmless:
            answers = [replace(plan, group=[column]).choice(), Choice("groups"), Choice("rounds")]
            raise Doubt(f"{column.label} could name groups", answers[: 2 if plan.runs else 3])


def _doubt(why: str, *answers: Plan) -> Doubt:
    return Doubt(why, [plan.choice() for plan in answers if plan.has_rounds])


def _is_settled(plan: Plan) -> bool:
    """Whether the roles make one of the layouts."""
    if len(plan.group) > 1 or not plan.has_rounds:
        return False
    if plan.a_row_a_round:
        blocks = len(plan.a or plan.outcome) // (3 if plan.ticks else 1)
        return max(len(plan.round), 1) == blocks
    if plan.in_labelled_rows:
        return True
    if plan.runs_down:  # A column a group.
        named = plan.outcome[0].heading and not mentioning(plan.outcome, "outcome")
        only_groups = not plan.round and mentioning(plan.outcome, "group") == plan.outcome
        return bool(named) and not plan.group and (len(plan.round) == 1 or only_groups)
    if words.span(plan.outcome[0].heading) and not plan.runs:  # One game, down each column.
        return not plan.group
    return (plan.across or len(plan.outcome) == 1) and not (plan.group and plan.round)


def _without_outcomes(plan: Plan) -> Sequence[Column]:
    """The columns that were taken for outcomes with no heading to say so, and hold none."""
    if len(plan.outcome) < 2 or plan.a_row_a_round or (plan.across and plan.table.header):
        return []
    # A name may look like letters, but is shorter than the game after it.
    first, *second = (len(column.cells[0]) for column in plan.outcome[:2])
    if plan.runs and [first] < second:
        return plan.outcome[:1]
    # In an only row, a bad cell after the first is a slip.
    judged = plan.outcome if len(plan.table.lines) > 1 else plan.outcome[:1]
    games = holding(judged, "runs" if plan.runs else "outcomes", "")
    return without(judged, games) + (marginal(judged) if plan.runs_down else [])


def _with_outcomes(plan: Plan) -> list[Column]:
    """The other columns that hold outcomes. Beside whole games, one may say who was free."""
    found = holding([*plan.spare, *plan.round], *words.VALUES)
    found = without(found, marginal(headed(found, "notes")))
    if plan.runs_down or plan.round:
        return found
    return [column for column in found if column.holds != "outcomes" or not column.heading]


def _took_turns(plan: Plan) -> bool:
    """Whether names that share no round may be observers. One stray name is a slip instead."""
    if not (plan.group and plan.round) or plan.round[0].repeats:
        return False
    names = plan.group[0].filled_down()
    in_blocks = len(list(groupby(names))) == len(set(names))
    return len(set(names)) > 1 and (in_blocks or plan.group[0].role != "group")


def _could_order(column: Column) -> bool:
    """Whether a column has times out of order, or numbers like those of rounds.

    Those fill most of 1 to n, mostly count up by one, or only rise or fall. Seconds taken do not.
    """
    if column.tells_time:
        return in_time_order(column.filled_down()) != list(range(len(column.cells)))
    if column.holds != "numbers" or counts_rows(column):
        return False
    numbers = [words.number(cell) or 0 for cell in column.cells]
    different = sorted(set(numbers))
    shuffled = len(different) == len(numbers) >= 0.8 * max(numbers)
    counting = 3 * sum(b == a + 1 for a, b in pairwise(numbers)) >= 2 * (len(numbers) - 1)
    return shuffled or counting or different in (numbers, numbers[::-1])


def _could_name_groups(plan: Plan, column: Column) -> bool:
    """Whether a column could tell apart games that nothing else does."""
    if plan.round:
        several = column.repeats and len(set(column.values)) > 1
        return several and plan.round[0].repeats and not plan.group
    # Names stand in blocks, take turns, or are each enough for a game. Times of day are no names.
    cells = column.filled_down()
    kinds, blocks = len(set(cells)), len(list(groupby(cells)))
    in_turn = cells[kinds : 3 * kinds] == cells[: 2 * kinds]
    like_names = 3 * blocks <= 2 * len(cells) or in_turn or len(cells) >= 60 * kinds
    return like_names and kinds > 1 and bool(re.fullmatch(r"[^:]+", cells[0]))


def _guesses(plan: Plan) -> list[Plan]:
    """Likely answers, going by the cells: all the columns of outcomes, or just one of them."""
    table, single = plan.table, plan.table.holding("outcomes")
    outcome = table.holding("runs") or without(single, marginal(single)) or single
    rounds = _likely_rounds(table.holding("numbers"), outcome)
    if len(plan.a) > len(rounds) == 1:  # Several games share the round numbers.
        return [replace(plan, a=[a], b=[b]) for a, b in zip(plan.a, plan.b, strict=True)]
    bases = [replace(plan, round=rounds) if plan.a else Plan(table, outcome, [], rounds)]
    # One column of many, or of whole games, would leave rounds out. Only tall ones are groups.
    if len(outcome) > LONG_ROW or table.holding("runs"):
        return [_named(bases[0]), *bases[: len(table.lines) // len(outcome)]]
    bases += [Plan(table, [column], [], rounds[-1:]) for column in outcome[:MOST_OFFERED]]
    bases.append(Plan(table, outcome[-1:]))
    return [*map(_named, bases), *bases]


def _likely_rounds(numbers: list[Column], outcome: list[Column]) -> list[Column]:
    """The columns headed as rounds, or one before each block, or one that keeps starting at 1."""
    counting = [column for column in numbers if "1" in column.cells[:2] and column.repeats]
    blocks = [column.at + 1 for column in numbers] == [column.at for column in outcome]
    return headed(numbers, "round") or (numbers if blocks and len(numbers) > 1 else counting[-1:])


def _named(plan: Plan) -> Plan:
    """The plan, with the spare column most like names as its group: headed so, or few values."""
    names = headed(plan.spare, None, "group", "name")
    if plan.runs_down and len(plan.outcome) <= LONG_ROW:
        names = [column for column in names if _could_name_groups(plan, column)]
    names.sort(key=lambda c: (c.holds != "text", len(set(c.values)) == 1, len(set(c.values))))
    likeliest = [*plan.group, *headed(plan.spare, "group"), *mentioning(names, "group"), *names]
    return replace(plan, group=likeliest[:1])


def _refuse_no_rounds(plan: Plan, lines: str | None) -> None:
    """Refuse a table without outcomes, one of bare 1, X and 2, and one that A,B may head."""
    table = plan.table
    first_row = [column.cells[0] for column in table.columns]
    if not table.header and re.fullmatch(r"(?=.*[12])[12X]{3,}", "".join(first_row[:200]), re.I):
        raise UserError(
            f"1 and 2 in line {table.lines[0]} could be outcomes or round numbers; put them "
            f"one a line under the heading outcome, or {HOW_TO_WRITE}"
        )
    if first_row == ["A", "B"] and not (table.header or lines):
        raise UserError(
            f"A and B in line {table.lines[0]} could be headings or a round; start the sheet with "
            "the groups' names, such as Group A,Group B"
        )
    kinds = {words.kind(cell) for column in table.columns[:200] for cell in column.values}
    if not (kinds & {*words.VALUES, "missed"} or plan.ticks or headed(plan.outcome, "outcome")):
        raise NoRounds(first_row, table.lines[0])


def _refuse_totals(plan: Plan) -> None:
    """Refuse a table that has each outcome's count, or one letter a person, as grades have."""
    table = plan.table
    if plan.a_row_a_round and len(table.lines) > 1 and not plan.round:
        totals = headed(plan.spare, "count", "total") and len(table.lines) <= len(LETTERS)
        if totals or any(len(set(column.values)) == len(table.lines) for column in plan.group):
            raise NoRounds


def _refuse_the_other_side(plan: Plan) -> None:
    """Refuse Win and Lose where a title, a heading or a column of players may make them B's."""
    wins = [c.heading for c in plan.outcome if any(map(words.is_win_or_loss, c.values))]
    signs = [text for text in [*plan.table.titles, *wins] if words.sides(text) == {"B"}]
    signs += headings(mentioning(plan.spare, "player"))
    if len(wins) <= 2 and not plan.across:  # One or two names may be the players'.
        signs += [
            text for text in wins if not (words.sides(text) or words.mentions(text, "outcome"))
        ]
    if wins and signs:
        raise UserError(
            f"Win and Lose are read from A's side, but {shown(signs[0])} may mean another's; "
            f"give A's results in one column headed result, or {HOW_TO_WRITE}"
        )
