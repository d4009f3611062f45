from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from league.rules import seating
from league.rules.scoring import Rules
from tests.league.simulation import pairs_in, simulated_season


def test_seventeen_split_two_ways():
    assert seating.splits(17, Rules()) == [[6, 6, 5], [5, 4, 4, 4]]


def test_tables_of_exactly_four_leave_one_of_seventeen_waiting():
    assert seating.most_seated(17, Rules(max_seats=4)) == 16


@pytest.mark.parametrize("ranked", [0, 3, 4, 8, 16])
@pytest.mark.parametrize("seed", range(4))
def test_no_pair_of_sixteen_meets_three_times_in_three_rounds(ranked, seed):
    dice, met = Random(seed), Counter()
    strength = {player: max(ranked - player, 0) for player in range(16)}
    for _ in range(3):
        tables = seating.balanced(strength, [4] * 4, met, {}, dice)
        assert sum(any(strength[p] for p in table) for table in tables) == min(ranked, 4)
        met += pairs_in(tables)
    assert max(met.values()) < 3


def test_over_a_season_balanced_seating_beats_random():
    balanced, at_random = (simulated_season(method, seed=1) for method in ("balanced", "random"))
    assert balanced.repeated_pairs < at_random.repeated_pairs
    assert balanced.worthless_tables < at_random.worthless_tables


def test_two_hundred_are_each_seated_once():
    tables = seating.balanced({p: p for p in range(200)}, [5] * 40, {}, {}, Random(0))
    assert sorted(player for table in tables for player in table) == list(range(200))
    assert {len(table) for table in tables} == {5}


def test_a_ninth_joins_two_tables_of_four_and_nobody_moves():
    after = seating.reseat([[1, 2, 3, 4], [5, 6, 7, 8]], [9], Rules())
    assert after == [[1, 2, 3, 4, 9], [5, 6, 7, 8]]


def test_a_table_that_someone_left_borrows_one_player():
    before = [[1, 2, 3], [4, 5, 6, 7, 8]]
    after = seating.reseat(before, [], Rules())
    assert list(map(len, after)) == [4, 4]
    assert len(seating.moved(before, after)) == 1


@given(sizes=st.lists(st.integers(0, 8), min_size=1, max_size=5), late=st.integers(0, 9))
def test_reseating_gives_legal_tables_and_loses_nobody(sizes, late):
    everyone = list(range(sum(sizes) + late))
    after = seating.reseat(seating.in_order(everyone, sizes), everyone[sum(sizes) :], Rules())
    assert all(Rules().allows(len(table)) for table in after if table)
    assert sorted(p for table in after for p in table) == (everyone if len(everyone) > 3 else [])
