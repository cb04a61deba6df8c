"""Checks a table's plan against its cells, and asks or refuses where it could be wrong."""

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
from rps_tui.sheets.table import Column, headings, holding, sparse_or_constant, without
from rps_tui.sheets.times import in_time_order
from rps_tui.wording import shown

MOST_OFFERED = 3  # Columns that are each offered alone as the outcomes.
MANY_COLUMNS = 25  # More numbered columns than this are more likely rounds than groups.


def check(plan: Plan, lines_flag: str | None) -> None:
    """Raise a Doubt or a UserError, unless the plan is the only way to read its table."""
    _refuse_no_rounds(plan, lines_flag)
    _refuse_ticks_across(plan)
    if not _is_settled(plan):
        raise _doubt("the headings do not say what each column holds", *_likely_plans(plan))
    if columns := _doubtful_outcome_columns(plan):
        raise _doubt(f"no heading says what {columns[0].label} holds", *_likely_plans(plan))
    if columns := _other_outcome_columns(plan):
        answers = _likely_plans(plan)
        if not plan.table.holding("runs"):
            # The headings' plan is the likeliest, except that three such columns look like groups.
            answers.insert(int(len(columns) + len(plan.outcome) > 2), plan)
        raise _doubt(f"{columns[0].label} could hold outcomes too", *answers)
    _check_numbered_both_ways(plan)
    _refuse_totals(plan)
    _refuse_unclear_side(plan)
    if plan.runs_down or plan.in_labelled_rows:
        _check_rows_of_rounds(plan)
    elif not lines_flag:
        _check_rows_of_games(plan)


def _check_numbered_both_ways(plan: Plan) -> None:
    """Ask about `Round,1,2,...,100` above a few numbered rows, which are more likely the groups."""
    wide = plan.across and len(plan.outcome) > max(MANY_COLUMNS, len(plan.table.lines))
    if wide and len(plan.round) == 1 and not plan.group and counts_rows(plan.round[0]):
        name = plan.table.flag_name(plan.round[0])
        answers = [Choice(columns=((role, name),)) for role in ("group", "round")]
        raise Doubt(f"{plan.round[0].label} could number the groups or the rounds", answers)


def _check_rows_of_rounds(plan: Plan) -> None:
    """Ask about an unused column that could sort the rounds or divide them into games."""
    if _observers_took_turns(plan):
        why = f"{plan.round[0].label} does not start again for each name"
        raise _doubt(why, replace(plan, round=[]), replace(plan, group=[]))
    for column in plan.unused:
        if not plan.round and _could_order(column):
            ordered = replace(plan, round=[column])
            why = f"{column.label} could put the rounds in order"
            raise _doubt(why, _with_group_column(ordered), ordered, plan)
        if column.topic != "notes" and _could_name_groups(plan, column):
            why = f"{column.label} could name groups"
            raise _doubt(why, replace(plan, group=[column]), plan, *_likely_plans(plan))


def _check_rows_of_games(plan: Plan) -> None:
    """Ask about an unused column that could name the games, where each row is a game.

    A column headed `Name` does not settle it, since on a form that may be the sender's name.
    """
    for column in [] if mentioning(plan.group, "group") else headed(plan.unused, None):
        harmless = plan.runs if column.heading else counts_rows(column)
        after_ten = len(plan.outcome) == PRINTED_ROW and column.at >= PRINTED_ROW
        if after_ten and (column.is_sparse_or_constant or column.holds == "numbers"):
            continue  # The printed sheet's notes or counts.
        if column.holds == "text" or not harmless:
            answers = [replace(plan, group=[column]).choice(), Choice("groups"), Choice("rounds")]
            raise Doubt(f"{column.label} could name groups", answers[: 2 if plan.runs else 3])


def _doubt(why: str, *answers: Plan) -> Doubt:
    return Doubt(why, [plan.choice() for plan in answers if plan.has_rounds])


def _is_settled(plan: Plan) -> bool:
    """Say whether the roles fit one of the known layouts. Two columns of groups do not."""
    if len(plan.group) > 1 or not plan.has_rounds:
        return False
    if plan.a_row_a_round:
        blocks = len(plan.a or plan.outcome) // (3 if plan.ticks else 1)
        return max(len(plan.round), 1) == blocks
    if plan.in_labelled_rows:
        return True
    if plan.runs_down:
        return _has_a_column_a_group(plan)
    if words.span(plan.outcome[0].heading) and not plan.runs:  # One game, down each column.
        return not plan.group
    return (plan.across or len(plan.outcome) == 1) and not (plan.group and plan.round)


def _has_a_column_a_group(plan: Plan) -> bool:
    """Say whether the headings name groups, as in `round,Owls,Wrens` or `Group 1,Group 2`."""
    named = plan.outcome[0].heading and not mentioning(plan.outcome, "outcome")
    only_groups = not plan.round and mentioning(plan.outcome, "group") == plan.outcome
    return bool(named) and not plan.group and (len(plan.round) == 1 or only_groups)


def _doubtful_outcome_columns(plan: Plan) -> Sequence[Column]:
    """Return the columns that the plan reads as outcomes, but whose cells do not look like them.

    Under `round,Owls,seconds`, that is the column of seconds.
    """
    if len(plan.outcome) < 2 or plan.a_row_a_round or (plan.across and plan.table.header):
        return []
    # A name may look like letters, but is shorter than the game after it.
    first, second = (len(column.cells[0]) for column in plan.outcome[:2])
    if plan.runs and first < second:
        return plan.outcome[:1]
    # In a table of one row, a bad cell after the first is a typing error, and not another column.
    judged = plan.outcome if len(plan.table.lines) > 1 else plan.outcome[:1]
    games = holding(judged, "runs" if plan.runs else "outcomes", "")
    return without(judged, games) + (sparse_or_constant(judged) if plan.runs_down else [])


def _other_outcome_columns(plan: Plan) -> list[Column]:
    """Return the columns that hold outcomes, but that the plan does not read as outcomes.

    Beside whole games, a headed column of single letters is left out: it may say who was free.
    """
    found = holding([*plan.unused, *plan.round], *words.VALUES)
    found = without(found, sparse_or_constant(headed(found, "notes")))
    if plan.runs_down or plan.round:
        return found
    return [column for column in found if column.holds != "outcomes" or not column.heading]


def _observers_took_turns(plan: Plan) -> bool:
    """Say whether the names could be observers who took turns at logging one game.

    They could if Ann has rounds 1 to 50 and Ben has 51 to 100. One odd name in the middle of a
    column headed `group` is more likely a typing error.
    """
    if not (plan.group and plan.round) or plan.round[0].repeats:
        return False
    names = plan.group[0].filled_down()
    in_blocks = len(list(groupby(names))) == len(set(names))
    return len(set(names)) > 1 and (in_blocks or plan.group[0].topic != "group")


def _could_order(column: Column) -> bool:
    """Say whether a column could put the rounds in another order.

    Times that are out of order could. So could numbers that are a shuffled 1 to n, that mostly
    count up by one, or that only rise or fall. The seconds that each round took could not.
    """
    if column.tells_time:
        return in_time_order(column.filled_down()) != list(range(len(column.cells)))
    if column.holds != "numbers" or counts_rows(column):
        return False
    numbers = [words.number(cell) or 0 for cell in column.cells]
    different = sorted(set(numbers))
    shuffled = len(different) == len(numbers) and len(numbers) >= 0.8 * max(numbers)
    counting = 3 * sum(b == a + 1 for a, b in pairwise(numbers)) >= 2 * (len(numbers) - 1)
    return shuffled or counting or different in (numbers, numbers[::-1])


def _could_name_groups(plan: Plan, column: Column) -> bool:
    """Say whether a column could divide the rows into games, as `red,red,blue,blue` could."""
    if plan.round:
        several = column.repeats and len(set(column.values)) > 1
        return several and plan.round[0].repeats and not plan.group
    # Names come in blocks or in turns, or each has enough rows for a game. A time is no name.
    cells = column.filled_down()
    kinds, blocks = len(set(cells)), len(list(groupby(cells)))
    in_turn = cells[kinds : 3 * kinds] == cells[: 2 * kinds]
    like_names = 3 * blocks <= 2 * len(cells) or in_turn or len(cells) >= 60 * kinds
    return like_names and kinds > 1 and bool(re.fullmatch(r"[^:]+", cells[0]))


def _likely_plans(plan: Plan) -> list[Plan]:
    """Return the plans to offer as answers, judged by the cells and not the headings.

    They read all the columns that hold outcomes, or just one of them.
    """
    table, single = plan.table, plan.table.holding("outcomes")
    outcome = table.holding("runs") or without(single, sparse_or_constant(single)) or single
    rounds = _likely_rounds(table.holding("numbers"), outcome)
    if len(plan.a) > 1 and len(rounds) == 1:  # Several games share the round numbers.
        return [replace(plan, a=[a], b=[b]) for a, b in zip(plan.a, plan.b, strict=True)]
    bases = [replace(plan, round=rounds) if plan.a else Plan(table, outcome, [], rounds)]
    # With many columns, or whole games in cells, a single column would leave rounds out. The
    # columns are offered as groups only if the table is at least as tall as it is wide.
    if len(outcome) > LONG_ROW or table.holding("runs"):
        return [_with_group_column(bases[0]), *bases[: len(table.lines) // len(outcome)]]
    bases += [Plan(table, [column], [], rounds[-1:]) for column in outcome[:MOST_OFFERED]]
    bases.append(Plan(table, outcome[-1:]))
    return [*map(_with_group_column, bases), *bases]


def _likely_rounds(numbers: list[Column], outcome: list[Column]) -> list[Column]:
    """Return the columns of numbers that most likely number the rounds.

    Those are the ones headed so, or one before each column of outcomes, or one that starts again at
    1 for each group.
    """
    counting = [column for column in numbers if "1" in column.cells[:2] and column.repeats]
    blocks = [column.at + 1 for column in numbers] == [column.at for column in outcome]
    return headed(numbers, "round") or (numbers if blocks and len(numbers) > 1 else counting[-1:])


def _with_group_column(plan: Plan) -> Plan:
    """Return the plan with its groups taken from the unused column that looks most like names."""
    names = headed(plan.unused, None, "group", "name")
    if plan.runs_down and len(plan.outcome) <= LONG_ROW:
        names = [column for column in names if _could_name_groups(plan, column)]
    names.sort(key=lambda c: (c.holds != "text", len(set(c.values)) == 1, len(set(c.values))))
    likeliest = [*plan.group, *headed(plan.unused, "group"), *mentioning(names, "group"), *names]
    return replace(plan, group=likeliest[:1])


def _refuse_no_rounds(plan: Plan, lines_flag: str | None) -> None:
    """Refuse a table without outcomes, or whose first row could be either headings or rounds.

    Such rows are `1,X,2` and `A,B`.
    """
    table = plan.table
    first_row = [column.cells[0] for column in table.columns]
    if not table.header and re.fullmatch(r"(?=.*[12])[12X]{3,}", "".join(first_row[:200]), re.I):
        raise UserError(
            f"1 and 2 in line {table.lines[0]} could be outcomes or round numbers; put them "
            f"one a line under the heading outcome, or {HOW_TO_WRITE}"
        )
    if first_row == ["A", "B"] and not (table.header or lines_flag):
        raise UserError(
            f"A and B in line {table.lines[0]} could be headings or a round; start the sheet with "
            "the groups' names, such as Group A,Group B"
        )
    kinds = {words.kind(cell) for column in table.columns[:200] for cell in column.values}
    if not (kinds & {*words.VALUES, "missed"} or plan.ticks or headed(plan.outcome, "outcome")):
        raise NoRounds(first_row, table.lines[0])


def _refuse_totals(plan: Plan) -> None:
    """Refuse a table of totals, such as `A,40`, or a list of grades with one letter a person."""
    table = plan.table
    if plan.a_row_a_round and len(table.lines) > 1 and not plan.round:
        totals = headed(plan.unused, "count", "total") and len(table.lines) <= len(LETTERS)
        if totals or any(len(set(column.values)) == len(table.lines) for column in plan.group):
            raise NoRounds


def _refuse_ticks_across(plan: Plan) -> None:
    """Refuse rows such as A, X and B that hold only ticks, of which x would be read as a draw."""
    rounds = plan.outcome
    if not plan.group:  # The rows' labels may have no heading.
        rounds = plan.table.columns[1:]
        if len(rounds) <= len(LETTERS) or len(plan.table.lines) < 2:
            return
    marks = {value.upper() for column in rounds for value in column.values}
    only_ticks = len(marks) == 1 and not marks & {"A", "B"}
    has_gaps = any(len(column.values) < len(column.cells) for column in rounds)
    if len(rounds) > 1 and only_ticks and has_gaps:
        raise UserError(
            "its rows hold only ticks; write one row of letters under the round "
            "numbers, or put the ticks in three columns headed A, X and B"
        )


def _refuse_unclear_side(plan: Plan) -> None:
    """Refuse Win and Lose if they could be B's results, as under the heading `Player B`."""
    wins = [c.heading for c in plan.outcome if any(map(words.is_win_or_loss, c.values))]
    signs = [text for text in [*plan.table.titles, *wins] if words.sides(text) == {"B"}]
    signs += headings(mentioning(plan.unused, "player"))
    if len(wins) <= 2 and not plan.across:  # One or two names may be the players'.
        signs += [
            text for text in wins if not (words.sides(text) or words.mentions(text, "outcome"))
        ]
    if wins and signs:
        raise UserError(
            f"Win and Lose are read from A's side, but {shown(signs[0])} may mean B's side; "
            f"give A's results in one column headed result, or {HOW_TO_WRITE}"
        )
