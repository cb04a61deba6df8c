"""Sorts a column of dates or times."""

import re

from rps_tui.sheets import words


def in_time_order(times: list[str]) -> list[int]:
    """Return the positions of the times, oldest first: ["10:05", "10:01"] gives [1, 0].

    A date may have the day or the month first. If either reading leaves the column in order,
    forwards or backwards, that order is used.
    """
    places = list(range(len(times)))
    day_first, month_first = map(list, zip(*map(_numbers, times), strict=True))
    if sorted(day_first) == day_first or sorted(month_first) == month_first:
        return places
    if sorted(day_first)[::-1] == day_first or sorted(month_first)[::-1] == month_first:
        return places[::-1]
    impossible = any(time[1:2] > [12] for time in day_first)
    return sorted(places, key=(month_first if impossible else day_first).__getitem__)


def _numbers(cell: str) -> tuple[list[int], list[int]]:
    """Return a time's numbers from the year down: once with the day first, once with the month."""
    if clock := re.search(r"(\d\d?)(:\d\d[:.\d]*)\s*([ap])\.?m", cell, re.I):
        cell = f"{cell[: clock.start()]}{int(clock[1]) % 12 + 12 * (clock[3] in 'pP')}{clock[2]}"
    numbers = list(map(int, re.findall(r"\d{1,18}", cell[:100])))
    if month := words.month(cell):
        numbers = [max(numbers[:2]), month, min(numbers[:2]), *numbers[2:]]
    elif re.match(r"\d\d?[-/.]\d\d?[-/.]\d{2}", cell):
        first, second, year, *rest = numbers
        return [year, second, first, *rest], [year, first, second, *rest]
    return numbers, numbers
