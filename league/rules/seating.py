"""Who sits where. Players are any ids; a seating is a list of tables, each a list of players.

A table is in the order of its seats. Sides take the seats in turn, so partners sit opposite.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from math import ceil

from league.rules.scoring import FEWEST_SEATS, Rules

Seating = list[list[int]]
Sides = list[list[int]]

# The methods that run a night as an event: they give byes, and the seats' numbers matter.
IN_ROUNDS = ("swiss", "partners")
# A result with more players is a field or a race: they did not all sit together.
LARGEST_TABLE = 20
MOST_SPLITS = 8


def sides_at(table: Sequence[int], side_size: int) -> Sides:
    count = ceil(len(table) / side_size)
    return [list(table[first::count]) for first in range(count)]


def round_the_table(sides: Iterable[Sequence[int]]) -> list[int]:
    return [player for player in chain(*zip_longest(*sides)) if player is not None]


def _counting_sides(rules: Rules) -> Rules:
    """The same limits, for seating each side as if it were one player."""
    fewest = max(ceil(rules.min_seats / rules.side_size), FEWEST_SEATS)
    return replace(
        rules, min_seats=fewest, max_seats=rules.max_seats // rules.side_size, side_size=1
    )


def fewest_seats(rules: Rules) -> int:
    return _counting_sides(rules).min_seats * rules.side_size


def splits(players: int, rules: Rules) -> list[list[int]]:
    """Every even way to seat them all, in whole sides: 17 is 6+6+5 or 5+4+4+4."""
    (sides, odd), limits = divmod(players, rules.side_size), _counting_sides(rules)
    found = []
    for tables in range(1, 0 if odd else sides + 1):
        size, larger = divmod(sides, tables)
        largest = size + 1 if larger else size
        if limits.allows(size) and limits.allows(largest):
            found.append([size + 1] * larger + [size] * (tables - larger))
    return [[size * rules.side_size for size in sizes] for sizes in found]


def usual_size(rules: Rules, table_size: int) -> float:
    """Midway between the limits, unless they allow more players than any table holds."""
    if rules.side_size > 1:
        return fewest_seats(rules)
    if (rules.min_seats, rules.max_seats) == (3, 4):  # Threes only make up the numbers.
        return 4
    if rules.max_seats > LARGEST_TABLE:
        return table_size
    return (rules.min_seats + rules.max_seats) / 2


def likeliest_splits(players: int, rules: Rules, usual: float) -> list[list[int]]:
    """Those nearest to tables of the usual size come first. Wide limits allow too many to offer."""
    found = splits(most_seated(players, rules), rules)
    found.sort(key=lambda sizes: abs(len(sizes) - players / usual))
    return found[:MOST_SPLITS] if rules.max_seats > LARGEST_TABLE else found


def most_seated(players: int, rules: Rules) -> int:
    """With tables of exactly 4, only 16 of 17 can play."""
    for count in range(players, 0, -1):
        if splits(count, rules):
            return count
    return 0


def in_order(players: Sequence[int], sizes: Sequence[int]) -> Seating:
    waiting = iter(players)
    return [[next(waiting) for _ in range(size)] for size in sizes]


def to_and_fro(players: Sequence[int], sizes: Sequence[int]) -> Seating:
    """Deals them out so that the first few go to different tables."""
    tables: Seating = [[] for _ in sizes]
    waiting = iter(players)
    order = list(range(len(sizes)))
    for _ in range(max(sizes)):
        order.reverse()
        for index in order:
            if len(tables[index]) < sizes[index]:
                tables[index].append(next(waiting))
    return tables


def swapped(tables: Seating, one: int, other: int) -> Seating:
    replacements = {one: other, other: one}
    return [[replacements.get(player, player) for player in table] for table in tables]


def swapped_whole(tables: Seating, one: int, other: int, side_size: int, fixed: Sides) -> Seating:
    """Fixed partners swap together, with the other's whole side. If there is none, nobody moves."""
    if not any(one in side or other in side for side in fixed):
        return swapped(tables, one, other)
    sides = [*fixed, *(side for table in tables for side in sides_at(table, side_size))]
    ones, others = (next((side for side in sides if p in side), []) for p in (one, other))
    if ones == others:
        return swapped(tables, one, other)
    for player, counterpart in zip(ones, others, strict=False):
        tables = swapped(tables, player, counterpart)
    return tables


def fixed_and_loose(players: Sequence[int], fixed: Sides) -> tuple[Sides, list[int]]:
    """The fixed sides that are whole among them, and everyone else."""
    here = set(players)
    whole = [side for side in fixed if here.issuperset(side)]
    taken = set(chain(*whole))
    return whole, [player for player in players if player not in taken]


def keeps_together(tables: Seating, side_size: int, fixed: Sides) -> bool:
    """Whether fixed partners are one side, wherever any of them sits."""
    side_of = {p: set(side) for t in tables for side in sides_at(t, side_size) for p in side}
    return all(side_of.get(player, set(side)) == set(side) for side in fixed for player in side)


def moved(before: Seating, after: Seating) -> list[int]:
    """Those who had a seat, and no longer sit at that table."""
    movers = []
    for old, new in zip(before, after, strict=False):
        movers += [player for player in old if player not in new]
    return movers


def _head_count(tables: Seating) -> int:
    return sum(len(table) for table in tables)


def _with_table_count(
    tables: Seating, waiting: Sequence[int], count: int, seated: int, rules: Rules
) -> Seating:
    tables = [list(table) for table in tables] + [[] for _ in range(count - len(tables))]
    by_size = sorted(tables, key=len, reverse=True)
    kept = by_size[:count]
    standing = []
    for table in by_size[count:]:
        standing += table
        table.clear()
    for table in kept:
        standing += table[rules.max_seats :]
        del table[rules.max_seats :]
    queue = [*standing, *waiting]
    free_seats = seated - _head_count(kept)
    for player in queue[:free_seats]:
        min(kept, key=len).append(player)
    while len(smallest := min(kept, key=len)) < rules.min_seats:
        largest = max(kept, key=len)
        smallest.append(largest.pop())
    return tables


def _reseat_singly(tables: Seating, waiting: Sequence[int], rules: Rules) -> Seating:
    def upheaval(after: Seating) -> tuple[int, int]:
        in_use = sum(1 for table in after if table)
        return len(moved(tables, after)), abs(in_use - len(tables))

    if not waiting and all(rules.allows(len(table)) for table in tables):
        return tables
    seated = most_seated(_head_count(tables) + len(waiting), rules)
    options = [
        _with_table_count(tables, waiting, len(sizes), seated, rules)
        for sizes in splits(seated, rules)
    ]
    return min(options, key=upheaval, default=[[] for _ in tables])


def _made_whole(sides: Sides, loose: list[int], size: int) -> Sides:
    """Fills the gaps in these sides from `loose`, or from each other. Gives the rest as new sides.

    Those who already have a seat keep one before anyone else gets one.
    """
    broken = [side for side in sides if 0 < len(side) < size]
    stranded = _head_count(broken)
    loose = loose[: max((stranded + len(loose)) // size * size - stranded, 0)]
    while broken:
        side = broken.pop(0)
        while len(side) < size and (giver := loose or next(filter(None, broken[::-1]), [])):
            side.append(giver.pop(0))
        if len(side) < size:
            side.clear()
    return in_order(loose, [size] * (len(loose) // size))


def reseat(
    tables: Seating,
    waiting: Sequence[int],
    rules: Rules,
    gone: Collection[int] = (),
    fixed: Sides | None = None,
) -> Seating:
    """Seats late arrivals and mends tables that someone has left, moving as few others as it can.

    Tables keep their places in the list. One that is broken up is left empty. A side moves whole.
    """
    size = rules.side_size
    staying = [
        [[player for player in side if player not in gone] for side in sides_at(table, size)]
        for table in tables
    ]
    arriving, loose = fixed_and_loose(waiting, fixed or [])
    arriving += _made_whole(list(chain(*staying)), loose, size)
    side_of = {side[0]: side for side in chain(arriving, *staying) if side}
    leaders = [[side[0] for side in table if side] for table in staying]
    after = _reseat_singly(leaders, [side[0] for side in arriving], _counting_sides(rules))
    return [round_the_table(side_of[leader] for leader in table) for table in after]
