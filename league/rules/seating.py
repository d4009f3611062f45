"""Who sits where. Players are any ids; a seating is a list of tables, each a list of players."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

from league.rules.scoring import Rules

Seating = list[list[int]]
Meetings = Mapping[frozenset[int], int]

# What balanced seating weighs. A pair's second meeting of the night is the unit.
THIRD_MEETING = 50.0
RECENT_MEETING = 0.15
UNEVEN_STAKE = 20.0  # Times the square of a table's relative distance from the mean stake.
TRIES_A_PLAYER, MOST_TRIES = 250, 25_000
# A result with more players is a field or a race: they did not all sit together.
LARGEST_TABLE = 20
MOST_SPLITS = 8


def splits(players: int, rules: Rules) -> list[list[int]]:
    """Every even way to seat them all: 17 is 6+6+5 or 5+4+4+4."""
    found = []
    for tables in range(1, players + 1):
        size, larger = divmod(players, tables)
        largest = size + 1 if larger else size
        if rules.allows(size) and rules.allows(largest):
            found.append([size + 1] * larger + [size] * (tables - larger))
    return found


def usual_size(rules: Rules, table_size: int) -> float:
    """Midway between the limits, unless they allow more players than any table holds."""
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


def at_random(players: Sequence[int], sizes: Sequence[int], dice: Random) -> Seating:
    return in_order(dice.sample(players, len(players)), sizes)


def _snake(players: Sequence[int], sizes: Sequence[int]) -> Seating:
    """Deals them out to and fro, so that the first few go to different tables."""
    tables: Seating = [[] for _ in sizes]
    waiting = iter(players)
    order = list(range(len(sizes)))
    for _ in range(max(sizes)):
        order.reverse()
        for index in order:
            if len(tables[index]) < sizes[index]:
                tables[index].append(next(waiting))
    return tables


def _clashes(
    players: Collection[int], tonight: Meetings, recently: Meetings
) -> dict[int, dict[int, float]]:
    """What it costs to seat two players together, for those who have met."""
    clashes: dict[int, dict[int, float]] = {player: {} for player in players}
    for pair in tonight.keys() | recently.keys():
        if pair <= clashes.keys():
            one, other = pair
            met = tonight.get(pair, 0)
            cost = met if met < 2 else met * THIRD_MEETING
            cost += recently.get(pair, 0) * RECENT_MEETING
            clashes[one][other] = clashes[other][one] = cost
    return clashes


def _worthless(strengths: tuple[int, int]) -> int:
    """How many of these tables have no ranked player, and so nothing to play for."""
    return strengths.count(0)


def _squares(strengths: tuple[int, int]) -> int:
    """For one total, this is least when the two tables are even."""
    one, other = strengths
    return one**2 + other**2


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

    def strongest_first(players: Sequence[int]) -> list[int]:
        return sorted(players, key=lambda player: -strength[player])

    players = strongest_first(dice.sample(list(strength), len(strength)))
    tables = _snake(players, sizes)
    if len(tables) < 2:
        return tables
    clashes = _clashes(players, tonight, recently)

    def added_clash(table: list[int], leaving: int, arriving: int) -> float:
        old, new = clashes[leaving], clashes[arriving]
        return sum(new.get(mate, 0) - old.get(mate, 0) for mate in table if mate != leaving)

    sums = [sum(strength[player] for player in table) for table in tables]
    mean = max(sum(sums) / len(sums), 1)
    unevenness = UNEVEN_STAKE / mean**2
    seats = [(table, seat) for table, size in enumerate(sizes) for seat in range(size)]
    tries = min(TRIES_A_PLAYER * len(players), MOST_TRIES)
    tries = min(tries, MOST_TRIES * LARGEST_TABLE // max(sizes))  # A try costs a table's size.
    swaps = zip(dice.choices(seats, k=tries), dice.choices(seats, k=tries), strict=True)
    for (here, seat), (there, other_seat) in swaps:
        if here == there:
            continue
        one = tables[here][seat]
        other = tables[there][other_seat]
        gain = strength[other] - strength[one]
        before = sums[here], sums[there]
        after = sums[here] + gain, sums[there] - gain
        if _worthless(after) > _worthless(before):
            continue
        worse = unevenness * (_squares(after) - _squares(before))
        worse += added_clash(tables[here], leaving=one, arriving=other)
        worse += added_clash(tables[there], leaving=other, arriving=one)
        if worse <= 0:
            tables[here][seat] = other
            tables[there][other_seat] = one
            sums[here], sums[there] = after
    return [strongest_first(table) for table in tables]


def swapped(tables: Seating, one: int, other: int) -> Seating:
    replacements = {one: other, other: one}
    return [[replacements.get(player, player) for player in table] for table in tables]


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


def reseat(tables: Seating, waiting: Sequence[int], rules: Rules) -> Seating:
    """Seats late arrivals and mends tables that someone has left, moving as few others as it can.

    Tables keep their places in the list. One that is broken up is left empty.
    """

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
