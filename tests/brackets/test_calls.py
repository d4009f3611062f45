from random import Random

import pytest

from brackets.actions import calls, results
from brackets.actions.results import set_withdrawn
from brackets.actions.seeding import reseed
from brackets.actions.stages import pair_round, start_elimination
from brackets.engine.calls import players_of, read_names
from brackets.tonight import bracket_row
from brackets.views.screen import on_screen
from league.errors import Refused
from tests.factories import BracketFactory

pytestmark = pytest.mark.django_db
BY = "A test"


def weekly(stations="2", by_itself=True, **fields):
    bracket = BracketFactory(slug="cup", **fields)
    calls.name_stations(bracket, stations, by=BY, by_itself=by_itself)
    return bracket


def station_plan(bracket):
    return bracket_row(bracket).station_plan


def called(bracket):
    return [
        call and call.pairing.number for _station, call, _offered in station_plan(bracket).stations
    ]


def pair(bracket, number):
    return players_of(bracket.tournament().match(number))


def station(bracket, name):
    return bracket.stations.get(name=name).pk


def play(bracket, number, slot=0):
    winner = bracket.tournament().match(number).players[slot].id
    results.report(bracket, number, winner, by=BY, confirm=True)


def test_a_freed_station_takes_the_next_match_and_the_others_keep_their_call():
    cup = weekly()
    first = station_plan(cup).stations[0].call
    assert called(cup) == [1, 2]
    play(cup, 2)
    assert called(cup) == [1, 3]
    play(cup, 2, slot=1)
    assert station_plan(cup).stations[0].call == first._replace(pairing=cup.tournament().match(1))
    assert station_plan(cup).spot_of(min(pair(cup, 4))).place == 1


def test_on_a_tap_nothing_is_called_until_asked():
    cup = weekly(by_itself=False)
    assert [now.offered.pairing.number for now in station_plan(cup).stations] == [1, 2]
    calls.call(cup, pair(cup, 3), station(cup, "2"), by=BY)
    assert called(cup) == [None, 3]
    with pytest.raises(Refused, match="Station 2 is not free: match 3"):
        calls.call(cup, pair(cup, 1), station(cup, "2"), by=BY)
    play(cup, 3)
    assert called(cup) == [None, None]


def test_moving_holding_and_closing():
    cup = weekly()
    calls.call(cup, pair(cup, 1), station(cup, "2"), by=BY, instead_of=pair(cup, 2))
    assert called(cup) == [2, 1]
    calls.set_held(cup, pair(cup, 2), True, by=BY)
    assert called(cup) == [3, 1]
    calls.set_closed(cup, station(cup, "2"), True, by=BY)
    assert [spot.pairing.number for spot in station_plan(cup).queue] == [1, 4]
    with pytest.raises(Refused, match="Station 2 is closed"):
        calls.call(cup, pair(cup, 1), station(cup, "2"), by=BY)
    calls.set_held(cup, pair(cup, 2), False, by=BY)
    calls.set_closed(cup, station(cup, "2"), False, by=BY)
    assert called(cup) == [3, 1]
    assert [spot.pairing.number for spot in station_plan(cup).queue] == [2, 4]


def test_a_no_show_forfeits_one_match_and_plays_on():
    cup = weekly("8", entrants=4)
    players = pair(cup, 1)
    assert calls.no_show(cup, players, min(players), by=BY).forfeit
    with pytest.raises(Refused, match="has been played"):
        calls.no_show(cup, players, max(players), by=BY)
    play(cup, 2)
    assert station_plan(cup).spot_of(min(players)).station


def test_a_call_follows_its_players_through_a_late_entry():
    cup = weekly("3")
    before = station_plan(cup).stations[1].call
    reseed(cup, [f"P{seed}" for seed in range(1, 11)], by=BY)
    after = station_plan(cup).stations[1].call
    assert (after.key, after.since) == (before.key, before.since)
    assert after.pairing.number != before.pairing.number


def test_the_reset_is_a_new_call_at_the_same_station():
    cup = weekly(entrants=2)
    play(cup, 1)
    calls.call(cup, pair(cup, 2), station(cup, "2"), by=BY)
    play(cup, 2, slot=1)
    assert called(cup) == [None, 3]
    with pytest.raises(Refused, match="now play match 3"):
        calls.no_show(cup, pair(cup, 3), min(pair(cup, 3)), by=BY, number=2)


def test_renaming_keeps_a_call_and_removing_every_station_ends_them():
    cup = weekly()
    play(cup, 1)
    calls.name_stations(cup, "Stream, 2", by=BY)
    assert called(cup) == [3, 2]
    calls.set_held(cup, pair(cup, 4), True, by=BY)
    calls.name_stations(cup, "", by=BY)
    assert not station_plan(cup)
    assert not cup.calls.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("257", "at most 256"), ("a, A", "twice"), ("x" * 31, "30 characters"), ("9" * 5000, "30")],
)
def test_bad_names_are_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        read_names(text)


def any_change(cup, random):
    tournament = cup.tournament()
    entrant = random.choice(tournament.entrants)
    somewhere = random.choice(cup.station_list())
    done = [pairing for pairing in tournament.matches if pairing.report]
    kind = random.randrange(14)
    if kind == 0:
        set_withdrawn(cup, entrant.id, not entrant.withdrawn, by=BY, confirm=True)
    elif kind == 1:
        calls.set_closed(cup, somewhere.id, not somewhere.is_closed, by=BY)
    elif kind == 2 and random.random() < 0.4:
        late = f"Late {len(tournament.entrants)}"
        reseed(cup, [*(each.name for each in tournament.entrants), late], by=BY, confirm=True)
    elif kind == 3 and done:
        pairing = random.choice(done)
        winner = random.choice([None, *players_of(pairing)])
        results.report(cup, pairing.number, winner, by=BY, confirm=True)
    elif not tournament.open:
        if tournament.opening and tournament.has_rounds_to_pair:
            pair_round(cup, by=BY)
        elif tournament.opening:
            start_elimination(cup, by=BY)
    elif kind in (4, 5):
        there = [p for c in cup.call_list() if c.station == somewhere.id for p in c.players]
        players = players_of(random.choice(tournament.open))
        calls.call(cup, players, somewhere.id, by=BY, instead_of=there)
    elif kind == 6:
        calls.set_held(
            cup, players_of(random.choice(tournament.open)), random.random() < 0.6, by=BY
        )
    else:
        play(cup, random.choice(tournament.open).number, random.randrange(2))


FORMATS = [
    {},
    {"single": True, "third_place": True},
    {"opens_with": "round_robin", "pools": 2, "advance": 2},
    {"opens_with": "swiss", "swiss_rounds": 3, "advance": 4},
]


@pytest.mark.parametrize("seed", range(12))
def test_nobody_is_called_to_two_stations_and_no_station_idles(seed):
    random = Random(seed)
    by_itself = seed < 8
    cup = weekly("3", by_itself, entrants=random.randint(6, 9), **FORMATS[seed % len(FORMATS)])
    for _ in range(45):
        try:
            any_change(cup, random)
        except Refused:
            continue
        stored, now = cup.call_list(), station_plan(cup)
        at_stations = [player for call in stored if call.station for player in call.players]
        assert len(at_stations) == len(set(at_stations))
        open_matches = {(p.number, players_of(p)) for p in cup.tournament().open}
        assert len(open_matches & {(call.number, call.players) for call in stored}) == len(stored)
        assert not any(spot.station.is_closed for spot in now.called)
        assert not (by_itself and now.free and any(spot.is_ready for spot in now.queue))
        parts = on_screen(bracket_row(cup))["parts"]
        drawn = {match.pairing.number for part in parts for match in part.panel.matches}
        assert all(s.pairing.number in drawn or s.pairing.match.pool for s in now.called)
