"""Who sits where. Players are any ids; a seating is a list of tables, each a list of players."""

from collections.abc import Mapping, Sequence
from random import Random

from league.scoring import Rules

Seating = list[list[int]]
Meetings = Mapping[frozenset[int], int]

# What balanced seating weighs. A pair's second meeting of the night is the unit.
THIRD_MEETING = 50.0
RECENT_MEETING = 0.15
UNEVEN_STAKE = 20.0  # Times the square of a table's relative distance from the mean stake.
TRIES_A_PLAYER, MOST_TRIES = 250, 25_000


def splits(players: int, rules: Rules) -> list[list[int]]:
    """Every even way to seat them all: 17 is 6+6+5 or 5+4+4+4."""
    found = []
    for tables in range(1, players + 1):
        size, larger = divmod(players, tables)
        if rules.allows(size) and rules.allows(size + bool(larger)):
            found.append([size + 1] * larger + [size] * (tables - larger))
    return found


def most_seated(players: int, rules: Rules) -> int:
    """With tables of exactly 4, only 16 of 17 can play."""
    return next((count for count in range(players, 0, -1) if splits(count, rules)), 0)


def in_order(players: Sequence[int], sizes: Sequence[int]) -> Seating:
    waiting = iter(players)
    return [[next(waiting) for _ in range(size)] for size in sizes]


def at_random(players: Sequence[int], sizes: Sequence[int], dice: Random) -> Seating:
    return in_order(dice.sample(players, len(players)), sizes)


def _snake(players: Sequence[int], sizes: Sequence[int]) -> Seating:
    """Deals them out to and fro, so that the first few go to different tables."""
    tables: Seating = [[] for _ in sizes]
    waiting, order = iter(players), list(range(len(sizes)))
    for _ in range(max(sizes)):
        order.reverse()
        for index in order:
            if len(tables[index]) < sizes[index]:
                tables[index].append(next(waiting))
    return tables


def balanced(
    strength: Mapping[int, int],
    sizes: Sequence[int],
    tonight: Meetings,
    recently: Meetings,
    dice: Random,
) -> Seating:
    """`strength` is each player's reversed rank, and a table's stake goes with their sum.

    It deals the ranked players out, then keeps each swap that makes nothing worse. No swap
    leaves one more table without a ranked player.
    """
    players = sorted(dice.sample(list(strength), len(strength)), key=lambda p: -strength[p])
    tables = _snake(players, sizes)
    if len(tables) < 2:
        return tables
    clash = {player: dict.fromkeys(players, 0.0) for player in players}
    for pair in tonight.keys() | recently.keys():
        if pair <= strength.keys():
            one, other = pair
            met = tonight.get(pair, 0)
            cost = (met if met < 2 else met * THIRD_MEETING) + recently.get(
                pair, 0
            ) * RECENT_MEETING
            clash[one][other] = clash[other][one] = cost

    sums = [sum(strength[player] for player in table) for table in tables]
    unevenness = UNEVEN_STAKE / max(sum(sums) / len(sums), 1) ** 2
    seats = [(t, s) for t, size in enumerate(sizes) for s in range(size)]
    tries = min(TRIES_A_PLAYER * len(players), MOST_TRIES)
    for (t, s), (u, v) in zip(
        dice.choices(seats, k=tries), dice.choices(seats, k=tries), strict=True
    ):
        one, other = tables[t][s], tables[u][v]
        gain = strength[other] - strength[one]
        here, there = sums[t] + gain, sums[u] - gain
        if t == u or (not here) + (not there) > (not sums[t]) + (not sums[u]):
            continue
        worse = unevenness * (here**2 + there**2 - sums[t] ** 2 - sums[u] ** 2)
        worse += sum(clash[other][p] - clash[one][p] for p in tables[t] if p != one)
        worse += sum(clash[one][p] - clash[other][p] for p in tables[u] if p != other)
        if worse <= 0:
            tables[t][s], tables[u][v], sums[t], sums[u] = other, one, here, there
    return [sorted(table, key=lambda p: -strength[p]) for table in tables]


def swapped(tables: Seating, one: int, other: int) -> Seating:
    return [[{one: other, other: one}.get(player, player) for player in table] for table in tables]


def moved(before: Seating, after: Seating) -> list[int]:
    """Those who had a seat, and no longer sit at that table."""
    return [p for old, new in zip(before, after, strict=False) for p in old if p not in new]


def _with_table_count(
    tables: Seating, waiting: Sequence[int], count: int, seated: int, rules: Rules
) -> Seating:
    tables = [list(table) for table in tables] + [[] for _ in range(count - len(tables))]
    by_size = sorted(tables, key=len, reverse=True)
    kept, standing = by_size[:count], []
    for table in by_size[count:]:
        standing += table
        table.clear()
    for table in kept:
        standing += table[rules.max_seats :]
        del table[rules.max_seats :]
    for player in [*standing, *waiting][: seated - sum(map(len, kept))]:
        min(kept, key=len).append(player)
    while len(short := min(kept, key=len)) < rules.min_seats:
        short.append(max(kept, key=len).pop())
    return tables


def reseat(tables: Seating, waiting: Sequence[int], rules: Rules) -> Seating:
    """Seats late arrivals and mends tables that someone has left, moving as few others as it can.

    Tables keep their places in the list. One that is broken up is left empty.
    """
    seated = most_seated(sum(map(len, tables)) + len(waiting), rules)
    options = [
        _with_table_count(tables, waiting, len(s), seated, rules) for s in splits(seated, rules)
    ]
    return min(
        options,
        key=lambda after: (len(moved(tables, after)), abs(sum(map(bool, after)) - len(tables))),
        default=[[] for _ in tables],
    )
