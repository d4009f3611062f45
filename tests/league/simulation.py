"""A made-up season and made-up nights, to compare ways of seating."""

from collections import Counter
from random import Random
from statistics import mean
from typing import NamedTuple

from league.actions.dealing import RECENT_NIGHTS
from league.rules import dealing, scoring, seating, stakes

NIGHTS, ROUNDS, MEMBERS, PRESENT = 20, 3, 30, 16
# By players and rounds: EDH_matchmaker's repeated pairs and spread, and our most repeats.
PEER = {
    (16, 4): (6.1, 4.52, 3.5),
    (20, 4): (9.2, 4.37, 2),
    (32, 5): (10.7, 3.93, 0),
    (64, 5): (7.5, 1.96, 0),
}


class Figures(NamedTuple):
    repeated_pairs: int  # Meetings of two players who had already met that night.
    worthless_tables: int


def pairs_in(tables):
    return Counter(dealing.pairs_in(tables))


def simulated_season(method, seed):
    dice, rules, board, sizes = Random(seed), scoring.Rules(), stakes.Board(), [4] * (PRESENT // 4)
    nights, worthless = [], 0
    for _ in range(NIGHTS):
        came, tonight = dice.sample(range(MEMBERS), PRESENT), Counter()
        for _ in range(ROUNDS):
            if method == "random":
                tables = seating.in_order(dice.sample(came, PRESENT), sizes)
            else:
                strength = {p: stakes.reversed_rank(board.rank(p), board.ranked) for p in came}
                recently = sum(nights[-RECENT_NIGHTS:], Counter())
                tables = dealing.balanced(strength, sizes, tonight, recently, dice)
            games = [scoring.Game(0, table, dice.sample(range(4), 4)) for table in tables]
            worthless += sum(not price.stake for price in stakes.replay(rules, board, games).prices)
            tonight += pairs_in(tables)
        nights.append(tonight)
    return Figures(sum(night.total() - len(night) for night in nights), worthless)


class Event(NamedTuple):
    repeated_pairs: int
    spread: float  # A table's highest points less its lowest, from round 2 on.
    so_far: dealing.SoFar
    points: dict


def swiss_event(players, rounds, seed):
    """Fours, a win at 5, and 15% of tables drawn at 1."""
    dice, so_far, spreads = Random(seed), dealing.SoFar(), []
    points = dict.fromkeys(range(players), 0)
    for number in range(rounds):
        tables = dealing.Dealer("swiss", so_far, dice).deal(points, [4] * (players // 4))
        for table in tables:
            if number:
                spreads.append(max(map(points.get, table)) - min(map(points.get, table)))
            so_far.add(seating.sides_at(table, 1))
            paid = dict.fromkeys(table, 1) if dice.random() < 0.15 else {dice.choice(table): 5}
            points |= {player: points[player] + gain for player, gain in paid.items()}
    return Event(so_far.met.total() - len(so_far.met), mean(spreads), so_far, points)
