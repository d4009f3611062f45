"""Whist schedules: in one cycle, everyone partners everyone once and opposes them twice."""

from collections.abc import Collection

from league.rules.seating import Sides

# By the number of players: the first round, four to a table, with partners opposite.
# Each was found by a backtracking search, and the tests check its whole cycle.
FIRST_ROUNDS = {
    4: "0 1 2 3",
    5: "1 2 4 3",
    8: "5 4 0 3 6 1 2 7",
    9: "8 6 4 3 2 5 1 7",
    12: "0 1 9 4 3 8 10 11 2 5 7 6",
    13: "4 2 1 8 10 5 9 7 3 6 12 11",
    16: "13 8 11 4 0 2 1 15 7 10 12 3 9 14 6 5",
    17: "9 1 13 6 12 11 5 3 7 14 10 8 15 4 16 2",
    20: "5 13 16 17 15 3 18 12 11 1 19 6 4 0 10 2 8 7 9 14",
    21: "16 10 6 19 8 9 4 11 15 2 14 5 17 7 3 1 18 12 13 20",
    24: "0 22 23 19 13 5 18 6 1 2 11 21 16 14 8 20 7 15 9 4 3 17 12 10",
    25: "1 10 17 21 7 13 11 14 18 20 12 8 5 6 3 16 19 2 22 9 4 23 24 15",
    28: "17 2 14 18 3 25 20 13 6 19 8 0 21 15 7 24 22 26 1 4 10 12 27 11 9 16 5 23",
    29: "3 27 22 23 10 24 18 2 25 26 12 8 1 19 16 13 21 14 20 11 28 6 4 15 5 9 17 7",
    32: "10 26 6 28 29 23 7 0 15 13 21 20 25 2 31 22 16 12 11 30 18 4 1 14 9 19 8 3 24 17 27 5",
    33: "3 8 2 15 22 20 28 7 10 12 18 1 13 16 11 4 26 19 9 23 24 25 29 6 30 5 27 14 17 31 32 21",
}


def _moved_on(number: int, steps: int, players: int) -> int:
    """Each round, everyone takes the next number's chair. Of an even number, the last stays put."""
    if players == 9:  # No ring of nine has a schedule, so they move on a grid of three by three.
        return (number // 3 + steps // 3) % 3 * 3 + (number + steps) % 3
    ring = players if players % 2 else players - 1
    return (number + steps) % ring if number < ring else number


def cycle(first_round: list[Sides], everyone: Collection[int]) -> list[list[Sides]]:
    """The rounds that begin with this one, or none if no schedule fits it.

    The first round says who has which number, so nothing else has to be remembered.
    """
    count = len(everyone)
    if count not in FIRST_ROUNDS or any(list(map(len, table)) != [2, 2] for table in first_round):
        return []
    # In an order that correcting a result cannot change.
    tables = sorted(sorted(map(sorted, table)) for table in first_round)
    seated = [player for (a, c), (b, d) in tables for player in (a, b, c, d)]
    numbers, left_over = list(map(int, FIRST_ROUNDS[count].split())), set(everyone) - set(seated)
    if len(seated) != len(numbers) or len(left_over) != count % 4:
        return []
    who = dict(zip(numbers, seated, strict=True))
    who |= dict(enumerate(left_over))  # Number 0 has the bye.
    rounds = []
    for steps in range(count if left_over else count - 1):
        chairs = [who[_moved_on(number, steps, count)] for number in numbers]
        fours = [chairs[start : start + 4] for start in range(0, len(chairs), 4)]
        rounds.append([[[a, c], [b, d]] for a, b, c, d in fours])
    return rounds
