"""What a draw, a bye and a side are paid, and how they rank in a night's standings."""

from decimal import Decimal
from random import Random
from uuid import uuid4

import pytest

from league.actions import tables
from league.errors import Refused
from league.models import Table
from league.models.rows import standings_of, table_rows
from league.rules import presets
from league.rules.scoring import Details, Rules
from tests.factories import (
    START,
    ByeFactory,
    SeasonFactory,
    TableFactory,
    counting,
    day,
    player,
    sides_in,
)
from tests.helpers import changes_nothing, is_replayed, own_payouts, totals

DRAW_IS_1 = {"draw_points": Decimal(1)}
PAIRS = "Ada+Bram Cleo+Dario"
OWN_CASES = [
    ({"place_points": "3,1"}, PAIRS, [3, 3, 1, 1]),
    ({"place_points": "3", **DRAW_IS_1}, "Ada+Bram=Cleo+Dario", [1, 1, 1, 1]),
    ({"place_points": "3", **DRAW_IS_1}, PAIRS, [3, 3, 0, 0]),
    ({"place_points": "6,4,2"}, "Ada+Bram Cleo+Dario=Elif+Finn", [6, 6, 3, 3, 3, 3]),
    ({"formula": "10 * players + place"}, PAIRS, [41, 41, 42, 42]),
    ({"place_points": "5,3,2", **DRAW_IS_1}, "Ada=Bram Cleo Dario", [1, 1, 2, 0]),
    ({"place_points": "5,3,1", **DRAW_IS_1}, "Ada Bram=Cleo Dario", [5, 2, 2, 0]),
    ({"formula": "2", "ties": "best", **DRAW_IS_1}, "Ada=Bram=Cleo=Dario", [3, 3, 3, 3]),
    ({"place_points": "4", "draw_points": Decimal(0)}, "Ada=Bram=Cleo=Dario", [0, 0, 0, 0]),
]


def pods(**rules):
    return SeasonFactory(**presets.BY_KEY["pods"].settings | rules)


def enter(season, text, scores=()):
    sides, scores = sides_in(text), dict(scores)
    places = {player(name).pk: place for name, place in counting(text).items()}
    details = {
        player(name).pk: Details(scores.get(name), side=sides.get(name)) for name in counting(text)
    }
    return tables.enter(season, START, places, uuid4(), by="olive", details=details)


@pytest.mark.parametrize(("rules", "result", "paid"), OWN_CASES)
def test_own_points_by_the_rules_and_by_the_signals(db, rules, result, paid):
    places = counting(result)
    details = [Details(side=sides_in(result).get(name)) for name in places]
    by_the_rules = own_payouts(Rules(system="own", **rules), list(places.values()), details)
    assert by_the_rules == [100 * points for points in paid]

    season = SeasonFactory(system="own", **rules)
    TableFactory(season=season, places=result)
    assert totals(season) == {name: f"{n}.00" for name, n in zip(places, paid, strict=True)}


def test_under_stakes_partners_are_tied_players(db):
    season = SeasonFactory(side_size=2, opening_share=Decimal("62.5"))
    assert enter(season, PAIRS).season.tables.get().stake == 938
    assert totals(season) == {"Ada": "7.04", "Bram": "7.04", "Cleo": "-7.04", "Dario": "-7.04"}


def test_partners_share_a_score_which_counts_once_in_the_total(db):
    season = SeasonFactory(system="own", formula="score", side_size=2, table_total=16)
    scores = {"Ada": 11, "Bram": 11, "Cleo": 5, "Dario": 5}
    enter(season, PAIRS, {name: Decimal(score) for name, score in scores.items()})
    assert totals(season) == {name: f"{score}.00" for name, score in scores.items()}
    assert {line.player.name for line in season.standings.filter(wins=1)} == {"Ada", "Bram"}


@pytest.mark.parametrize(
    ("side_size", "result", "scores", "cause"),
    [
        (2, "Ada+Bram+Cleo Dario", {}, "has 2 players. This one has Ada, Bram and Cleo"),
        (2, "Ada Bram Cleo Dario", {}, "has 2 players. This one has Ada"),
        (1, PAIRS, {}, "not played in sides"),
        (2, PAIRS, {"Ada": Decimal(3), "Bram": Decimal(4)}, "one place and one score"),
    ],
)
def test_a_side_that_cannot_be_is_refused(db, side_size, result, scores, cause):
    season = SeasonFactory(side_size=side_size)
    for name in counting(result):
        player(name)
    with changes_nothing(), pytest.raises(Refused, match=cause):
        enter(season, result, scores)


def test_a_bye_pays_its_points_and_is_no_win(db):
    season = pods()
    bye = ByeFactory(season=season, multiplier=2)
    assert totals(season) == {"Elif": "10.00"}
    assert season.standings.values_list("tables", "wins", "places").get() == (1, 0, "")

    tables.report(bye, bye.played_at, {player("Finn").pk: 3}, bye.version, by="olive")
    assert totals(season) == {"Finn": "10.00"}
    tables.set_void(bye, True, by="olive")
    assert totals(season) == {}


@pytest.mark.parametrize("rules", [{"bye_points": 0}, {"system": "stakes"}])
def test_a_bye_that_pays_nothing_is_no_table_played(db, rules):
    bye = ByeFactory(season=pods(**rules))
    assert not bye.season.standings.exists()
    assert bye.why_it_does_not_count == "A bye gives no points in this season."


@pytest.mark.parametrize("system", ["own", "stakes"])
def test_the_ledger_equals_a_fresh_replay(db, system):
    dice, season = Random(system), pods(system=system, best_results=3, place_points="5, 2")
    shapes = ["{}+{} {}+{}", "{}+{}={}+{}", "{}={} {} {}", "{}={}={}={}", "{} {} {}", "{}", "{}+{}"]
    for _ in range(30):
        shape = dice.choice(shapes)
        made = ByeFactory if shape.count("{}") < 3 else TableFactory
        places = shape.format(*dice.sample("ABCDEF", 4))
        made(season=season, played_at=day(dice.randrange(3), dice.randrange(3)), places=places)
        if dice.random() < 0.3:
            tables.set_void(dice.choice(season.tables.all()), dice.random() < 0.7, by="olive")
        assert is_replayed()


def tonight():
    lines = standings_of(table_rows(Table.objects.all()))
    names = {seat.player_id: seat.player.name for t in Table.objects.all() for seat in t.seats}
    return {names[line.player]: line for line in lines}


def test_a_night_is_ranked_by_points_then_opponents_then_wins(db):
    season = pods(min_seats=2, best_results=1)
    for hour, result in enumerate(["A B", "A C", "B D"]):
        TableFactory(season=season, played_at=day(0, hour), places=result)
    ByeFactory(season=season, places="E")
    assert [(name, line.rank, line.decided_by) for name, line in tonight().items()] == [
        ("A", 1, ""),
        ("B", 2, "opponents"),
        ("E", 3, "opponents"),
        ("C", 4, "opponents"),
        ("D", 5, "opponents"),
    ]
    assert (tonight()["A"].hundredths, tonight()["A"].opponents) == (1000, 250)


def test_wins_decide_last_and_the_rest_share_a_rank(db):
    season = pods(min_seats=2)
    TableFactory(season=season, places="A+B C+D")
    ByeFactory(season=season, places="E")
    assert {name: (line.rank, line.decided_by) for name, line in tonight().items()} == {
        "A": (1, "wins"),
        "B": (1, "wins"),
        "E": (3, "wins"),
        "C": (4, ""),
        "D": (4, ""),
    }
