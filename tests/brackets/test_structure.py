from itertools import pairwise

import pytest

from brackets.engine import layout
from brackets.engine.structure import Format, build, drop, letter, seed_order
from league.errors import Refused


def run(first, last):
    return [*range(first, last + 1)] if first <= last else [*range(first, last - 1, -1)]


@pytest.mark.parametrize(
    ("p", "round", "order"),
    [
        # Eight matches, for each round modulo 4.
        (5, 2, [8, 7, 6, 5, 4, 3, 2, 1]),
        (6, 3, [4, 3, 2, 1, 8, 7, 6, 5]),
        (7, 4, [5, 6, 7, 8, 1, 2, 3, 4]),
        (8, 5, [1, 2, 3, 4, 5, 6, 7, 8]),
        # What clux observed in brackets of 64 and 256, where it is not above.
        (6, 2, run(16, 1)),
        (6, 4, [3, 4, 1, 2]),
        (8, 2, run(64, 1)),
        (8, 3, run(16, 1) + run(32, 17)),
        (8, 4, run(9, 16) + run(1, 8)),
        (8, 6, [4, 3, 2, 1]),
        (8, 7, [1, 2]),
        # A bracket of 32, and a round of one match.
        (5, 3, [2, 1, 4, 3]),
        (8, 8, [1]),
    ],
)
def test_drop_order(p, round, order):
    assert [drop(p, round, match) for match in run(1, len(order))] == order


def test_each_drop_is_a_permutation():
    for p in run(2, 12):
        for round in run(2, p):
            matches = run(1, 2 ** (p - round))
            assert sorted(drop(p, round, match) for match in matches) == matches


def test_even_seeds_are_not_moved_to_the_bottom():
    assert seed_order(3) == [1, 8, 4, 5, 2, 7, 3, 6]


def test_letters_go_on_past_z():
    assert [letter(index) for index in (0, 25, 26, 27, 702)] == ["A", "Z", "AA", "AB", "AAA"]


def test_five_entrants():
    assert [(m.number, m.letter, m.round, *map(str, m.slots)) for m in build(5)] == [
        (1, "A", 1, "Seed 4", "Seed 5"),
        (2, "C", 2, "Seed 2", "Seed 3"),
        (3, "B", 2, "Seed 1", "Winner of 1"),
        (4, "G", -1, "Loser of 2", "Loser of 1"),
        (5, "H", -2, "Loser of 3", "Winner of 4"),
        (6, "D", 3, "Winner of 3", "Winner of 2"),
        (7, "I", -3, "Loser of 6", "Winner of 5"),
        (8, "E", 4, "Winner of 6", "Winner of 7"),
        (9, "F", 4, "Winner of 8", "Loser of 8"),
    ]


def test_the_match_for_third_place_is_played_before_the_final_and_lettered_after_it():
    *_, third, final = build(4, Format(single=True, third_place=True))
    assert (third.number, third.letter, third.round) == (3, "D", 0)
    assert (final.number, final.letter, final.round) == (4, "C", 2)


@pytest.mark.parametrize("entrants", [1, 4097])
def test_sizes_past_the_limits_are_refused(entrants):
    with pytest.raises(Refused, match=f"2 to 4,096 entrants, and this has {entrants:,}"):
        build(entrants)


@pytest.mark.parametrize("format", [Format(), Format(single=True, third_place=True)])
def test_every_match_is_drawn_and_no_two_overlap(format):
    for entrants in [*run(4 if format.single else 2, 130), 257, 1000, 4096]:
        matches = build(entrants, format)
        panels = layout.panels(matches)
        assert sum(len(panel.positions) for panel in panels) == len(matches)
        for panel in panels:
            for (x, y), (next_x, next_y) in pairwise(sorted(panel.positions.values())):
                assert next_x - x > layout.WIDTH or (next_x == x and next_y - y > layout.HEIGHT)
