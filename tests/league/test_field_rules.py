"""A field in plain Python."""

from collections import Counter
from contextlib import suppress
from math import ceil
from random import Random

import pytest

from league.rules import field
from league.rules.field import Chair, Impossible, Kind, Play, Step
from league.rules.scoring import finishes


def drawn(players, size, dice):
    chairs = field.draw(range(1, players + 1), size, dice)
    return Play([Step(1, Kind.DRAW, player, chair) for player, chair in chairs.items()], size)


def then(play, *steps):
    return Play([*play.steps, *steps], play.table_size)


def sizes(play):
    return sorted(map(len, play.tables.values()))


def moved(play, number, dice):
    moves = play.advice(dice).moves
    return then(play, *(Step(number, Kind.MOVE, move.player, move.new) for move in moves))


def test_twenty_two_draw_three_tables_and_the_twenty_eighth_opens_a_fourth():
    assert sizes(drawn(22, 9, Random(1))) == [7, 7, 8]
    full = drawn(27, 9, Random(1))
    assert full.free_chair() == Chair(4, 1)
    late = then(full, Step(2, Kind.LATE, 28, full.free_chair()))
    assert sizes(moved(late, 3, Random(1))) == [7, 7, 7, 7]


def test_a_tie_shares_the_better_place_and_outlasts_a_re_entry():
    outs = Step(2, Kind.OUT, 1), Step(3, Kind.OUT, 2, tied_to=2), Step(4, Kind.OUT, 3, tied_to=3)
    play = then(drawn(6, 9, Random(1)), *outs)
    assert play.places == {1: 4, 2: 4, 3: 4}
    assert then(play, Step(5, Kind.AGAIN, 2, play.free_chair())).places == {1: 5, 3: 5}


@pytest.mark.parametrize("seed", range(60))
def test_any_night_keeps_its_books(seed):
    dice = Random(seed)
    size = dice.randint(2, 10)
    play, number = drawn(dice.randint(2, 30), size, dice), 1
    while not play.is_over:
        number, before = number + 1, play
        tap = dice.choice(["out"] * 5 + ["again", "late", "move", "undo"])
        if tap == "out":
            player, by = dice.sample(sorted(play.chairs), 2)
            tied_to = play.exits[-1].step.number if play.exits and dice.random() < 0.2 else None
            play = then(play, Step(number, Kind.OUT, player, by=by, tied_to=tied_to))
        elif tap == "again" and play.out:
            player = dice.choice(sorted(play.out))
            play = then(play, Step(number, Kind.AGAIN, player, play.free_chair()))
        elif tap == "late":
            play = then(play, Step(number, Kind.LATE, 100 + number, play.free_chair()))
        elif tap == "move":
            movers = [move.player for move in play.advice(dice).moves]
            assert len(set(movers)) == len(movers)
            play = moved(play, number, dice)
            assert len(play.tables) == ceil(len(play.chairs) / size)
            assert sizes(play)[-1] - sizes(play)[0] <= 1
            assert not play.advice(dice).moves
        elif tap == "undo":
            with suppress(Impossible):
                play = play.without(dice.randint(2, number))
        if tap != "undo":
            assert vars(play.without(number)) == vars(before)

        kinds = Counter(step.kind for step in play.steps)
        entered = kinds[Kind.DRAW] + kinds[Kind.LATE]
        assert len(play.chairs) == entered + kinds[Kind.AGAIN] - kinds[Kind.OUT]
        assert len(play.chairs) + len(play.out) == entered
        assert len(set(play.chairs.values())) == len(play.chairs)
        assert play.knockouts.total() == kinds[Kind.OUT]
        assert play.rebuys.total() == kinds[Kind.AGAIN]
    places = list(play.places.values())
    assert (len(places), places.count(1), finishes(places)) == (len(play.since), 1, places)
    last_out_first = sorted(play.out, key=play.since.get, reverse=True)
    assert list(play.places)[1:] == last_out_first
