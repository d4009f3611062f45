from collections import Counter
from itertools import chain
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from league.rules import dealing, seating
from league.rules.scoring import Rules
from tests.league.simulation import PEER, pairs_in, simulated_season, swiss_event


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
        tables = dealing.balanced(strength, [4] * 4, met, {}, dice)
        assert sum(any(strength[p] for p in table) for table in tables) == min(ranked, 4)
        met += pairs_in(tables)
    assert max(met.values()) < 3


def test_over_a_season_balanced_seating_beats_random():
    balanced, at_random = (simulated_season(method, seed=1) for method in ("balanced", "random"))
    assert balanced.repeated_pairs < at_random.repeated_pairs
    assert balanced.worthless_tables < at_random.worthless_tables


def test_two_hundred_are_each_seated_once():
    tables = dealing.balanced({p: p for p in range(200)}, [5] * 40, {}, {}, Random(0))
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


PAIRS = Rules(min_seats=4, max_seats=4, side_size=2)


def sides_in(tables, size=2):
    return {frozenset(side) for table in tables for side in seating.sides_at(table, size)}


def test_tables_hold_whole_sides():
    assert seating.splits(14, Rules(side_size=2)) == [[8, 6], [6, 4, 4]]
    assert seating.most_seated(15, Rules(side_size=2)) == 14
    assert seating.most_seated(3, Rules(min_seats=2, side_size=2)) == 0


def test_a_leavers_partner_gets_whoever_waits_and_nobody_moves():
    after = seating.reseat([[1, 2, 3, 4], [5, 6, 7, 8]], [9], PAIRS, gone=[3])
    assert after == [[1, 2, 9, 4], [5, 6, 7, 8]]


def test_two_whose_partners_left_keep_their_seats_before_a_latecomer_gets_one():
    after = seating.reseat([[1, 2, 3, 4, 5, 6]], [9], Rules(side_size=2), gone=[4, 5])
    assert sides_in(after) == {frozenset({1, 2}), frozenset({3, 6})}


@given(st.data(), st.integers(2, 3), st.lists(st.integers(2, 3), max_size=4), st.integers(0, 7))
def test_reseating_keeps_sides_whole_and_seats_all_that_it_can(data, size, counts, late):
    rules, seated = Rules(min_seats=2, max_seats=3 * size, side_size=size), size * sum(counts)
    before = seating.in_order(range(seated), [size * count for count in counts])
    gone = data.draw(st.sets(st.sampled_from(range(seated + 1)))) - {seated}
    waiting = list(range(seated, seated + late))
    fixed = [waiting[-size:]] if late >= size else []
    after = seating.reseat(before, waiting, rules, gone, fixed)
    players = list(chain(*after))
    assert len(set(players) - gone) == len(players)
    assert len(players) == seating.most_seated(seated + late - len(gone), rules)
    assert all(len(table) in (0, 2 * size, 3 * size) for table in after)
    untouched = [list(side) for side in sides_in(before, size) if not side & gone]
    assert seating.keeps_together(after, size, untouched + fixed)


def test_fixed_partners_are_swapped_as_one():
    tables, fixed = [[1, 2, 3, 4], [5, 6, 7, 8]], [[1, 3]]
    assert seating.swapped_whole(tables, 3, 6, 2, fixed) == [[6, 2, 8, 4], [5, 1, 7, 3]]
    assert seating.swapped_whole(tables, 3, 9, 2, fixed) == tables
    assert seating.swapped_whole(tables, 2, 9, 2, fixed) == [[1, 9, 3, 4], [5, 6, 7, 8]]


def play(so_far, tables, size=1):
    sides = [seating.sides_at(table, size) for table in tables]
    so_far.first_round = so_far.first_round or sides
    for table in sides:
        so_far.add(table)


@pytest.mark.parametrize("count", [n for n in range(4, 34) if n % 4 < 2])
def test_in_a_cycle_everyone_partners_everyone_once_and_opposes_them_twice(count):
    dice, so_far = Random(count), dealing.SoFar()
    everyone, rounds = dice.sample(range(1000), count), count - 1 + count % 2
    for cycle in (1, 2) if count < 14 else (1,):
        byes = dice.sample(everyone, count)
        for number in range(rounds):
            waiting = [byes[number]] if count % 2 else []
            worth = {player: 0 for player in everyone if player not in waiting}
            dealer = dealing.Dealer("partners", so_far, dice, side_size=2)
            play(so_far, dealer.deal(worth, [4] * (count // 4), waiting), size=2)
        pairs = dealing.pairs_in([everyone])
        assert so_far.partnered == dict.fromkeys(pairs, cycle)
        assert so_far.opposed == dict.fromkeys(pairs, 2 * cycle)


def test_partners_stay_new_when_the_players_change():
    dice, so_far = Random(0), dealing.SoFar()
    for here in [range(12), range(12), range(16), range(16), range(4, 16), range(2, 14)]:
        dealer = dealing.Dealer("partners", so_far, dice, side_size=2)
        play(so_far, dealer.deal(dict.fromkeys(here, 0), [4] * (len(here) // 4)), size=2)
    assert max(so_far.partnered.values()) == 1


@pytest.mark.parametrize("method", ["swiss", "rank"])
def test_the_first_and_fourth_play_the_second_and_third(method):
    dealer = dealing.Dealer(method, dealing.SoFar(), Random(0), side_size=2)
    tables = dealer.deal({player: -player for player in range(1, 9)}, [4, 4])
    assert sides_in(tables) == set(map(frozenset, [(1, 4), (2, 3), (5, 8), (6, 7)]))


@pytest.mark.parametrize("method", ["balanced", "swiss", "rank", "random", "partners"])
@pytest.mark.parametrize("seed", range(6))
def test_everyone_is_seated_once_or_waits_and_fixed_partners_stay_together(method, seed):
    dice, so_far = Random(seed), dealing.SoFar()
    size, count = seed % 3 + 1, dice.randint(6, 30)
    rules = Rules(min_seats=3, max_seats=2 * size + 2, side_size=size)
    fixed = seating.in_order(range(count), [size] * dice.randint(0, count // size) * (size > 1))
    for _round in range(2):
        sizes = dice.choice(seating.splits(seating.most_seated(count, rules), rules))
        waiting = dealing.left_over(dice.sample(range(count), count), count - sum(sizes), fixed)
        worth = {player: dice.randint(0, 9) for player in range(count) if player not in waiting}
        tables = dealing.Dealer(method, so_far, dice, size, fixed).deal(worth, sizes, waiting)
        assert sorted(chain(waiting, *tables)) == list(range(count))
        assert list(map(len, tables)) == sizes
        assert seating.keeps_together(tables, size, fixed)
        play(so_far, tables, size)


def test_swiss_has_no_rematch_and_a_narrower_spread_than_the_peer():
    event = swiss_event(32, 5, seed=0)
    assert event.repeated_pairs == 0
    assert event.spread < PEER[32, 5][1]


def test_a_seating_without_a_rematch_is_found_where_swaps_miss_it(monkeypatch):
    monkeypatch.setattr(dealing, "_improved", lambda tables, *args, **kwargs: tables)
    assert swiss_event(16, 3, seed=0).repeated_pairs == 0


def test_the_first_seat_goes_round():
    dice, so_far = Random(0), dealing.SoFar()
    for _round in range(8):
        play(so_far, dealing.Dealer("swiss", so_far, dice).deal(dict.fromkeys(range(4), 0), [4]))
    assert [seats.count(1) for seats in so_far.seats.values()] == [2] * 4
