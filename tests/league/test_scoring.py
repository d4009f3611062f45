from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from league.rules import qualifying, stakes
from league.rules.qualifying import BoardLine
from league.rules.scoring import Adjusted, Game, Rules, as_hundredths, as_points
from league.rules.stakes import Board
from tests.factories import day
from tests.league.cases import each_case, moment_of, rules_of


@each_case
def test_each_worked_season(case):
    board = Board({name: as_hundredths(points) for name, points in case["opening"].items()})
    games = [Game(moment_of(t), [*t["places"]], [*t["places"].values()]) for t in case["tables"]]
    replayed = stakes.replay(rules_of(case), board, games)
    for table, price, payment in zip(case["tables"], *replayed, strict=True):
        assert price.ranked == table["ranked"]
        assert price.weight == (table["weight"] and Fraction(table["weight"]))
        assert as_points(price.stake) == Decimal(table["stake"])
        paid = [str(as_points(change)) for change in payment.changes]
        assert dict(zip(table["places"], paid, strict=True)) == table["changes"]


@pytest.mark.parametrize(
    ("seats", "shares"),
    [
        (4, "1 1/2 -1/2 -1"),
        (5, "1 1/2 0 -1/2 -1"),
        (6, "1 1/2 1/3 -1/3 -1/2 -1"),
        (7, "1 1/2 1/3 0 -1/3 -1/2 -1"),
        (8, "1 1/2 1/3 1/4 -1/4 -1/3 -1/2 -1"),
    ],
)
def test_shares(seats, shares):
    assert stakes.shares(seats) == tuple(map(Fraction, shares.split()))


@given(stake=st.integers(0, 10**6), seats=st.integers(2, 12))
def test_a_table_without_ties_sums_to_zero(stake, seats):
    assert sum(stakes.payouts(stake, seats)) == 0


def test_equal_points_share_the_better_rank_and_zero_has_none():
    board = Board({"A": 9, "B": 5, "C": 5, "D": 1, "E": 0, "F": -1})
    assert [board.rank(name) for name in "ABCDEF"] == [1, 2, 2, 4, None, None]


def test_an_adjustment_follows_the_tables_of_its_moment_and_is_never_floored():
    board = Board()
    games = [Game(day(n), "ABCD", [1, 2, 3, 4]) for n in (0, 1)]
    adjustments = [Adjusted(day(0), "C", 5000), Adjusted(day(0), "D", -700)]
    (first, second), _ = stakes.replay(Rules(floor_at_zero=True), board, games, adjustments)
    assert first.ranks == [None] * 4
    assert second.ranks == [2, 3, 1, None]
    assert board.points["D"] == -700


@given(points=st.lists(st.integers(-300, 900), min_size=7, max_size=7), floor=st.booleans())
def test_a_forecast_spans_exactly_the_ranks_that_can_happen(points, floor):
    rules, before, players = Rules(floor_at_zero=floor), dict(enumerate(points)), [0, 1, 2, 3]
    stake = stakes.price(rules, Board(before), players).stake
    seen = [set() for _ in players]
    for places in permutations(range(4)):
        board = Board(before)
        change = stakes.pay(rules, board, players, places, stake).changes[0]
        seen[places[0]].add((change, board.rank(0)))
    expected = [(*min(outcomes), max(outcomes)[1]) for outcomes in seen]
    assert stakes.prospects(rules, Board(before), players, 0, range(len(players))) == expected


@pytest.mark.parametrize(
    ("rival", "tiebreak"),
    [
        ({"points": 400, "tables": 9, "wins": 9}, ""),
        ({"points": 500, "tables": 9, "wins": 1}, "ahead on tables won."),
        ({"points": 500, "tables": 3, "wins": 2}, "ahead on tables played."),
    ],
)
def test_the_cut_goes_by_points_then_wins_then_tables(rival, tiebreak):
    cut = qualifying.cut([BoardLine(1, "Bram", **rival), BoardLine(2, "Ada", 500, 4, 2)], 1, 0)
    assert [line.name for line in cut.through] == ["Ada"]
    assert cut.tiebreak == (tiebreak and f"Ada is level on points with Bram, and {tiebreak}")


def test_too_few_tables_keep_a_leader_out_and_let_an_unranked_player_in():
    lines = [BoardLine(1, "Ada", 900, 2), BoardLine(2, "Bram", -100, 3)]
    assert [line.name for line in qualifying.cut(lines, 1, 3).through] == ["Bram"]
