"""A league's own points, through the plain function and through the signals."""

from decimal import Decimal
from uuid import uuid4

import pytest

from league.actions import preview, tables
from league.errors import Refused
from league.ledger import standings
from league.models.table import Occasion
from league.rules import own_points
from league.rules.scoring import DNF, NO_DETAILS, Details, Rules, as_points
from tests.factories import AdjustmentFactory, SeasonFactory, TableFactory, day, player
from tests.helpers import changes_nothing, is_replayed, own_payouts, totals

pytestmark = pytest.mark.django_db
RIICHI = {"place_points": "15,5,-5,-15", "formula": "(score - 30000) / 1000"}
SCORES = [Details(Decimal(score)) for score in (42300, 30000, 30000, 17700)]


def own_season(**rules):
    return SeasonFactory(**{"system": "own", "min_seats": 2, "max_seats": 1024} | rules)


def entry(places, details=None):
    ids = [player(f"P{seat}").pk for seat in range(len(places))]
    given = details or [NO_DETAILS] * len(ids)
    return dict(zip(ids, places, strict=True)), dict(zip(ids, given, strict=True))


def enter(season, places, details=None, multiplier=1, on=0):
    places, details = entry(places, details)
    more = {"details": details, "occasion": Occasion(Decimal(multiplier))}
    return tables.enter(season, day(on), places, uuid4(), by="A test", **more)


def ranks(season):
    return {line.name: line.rank for line in standings.leaderboard(season)}


@pytest.mark.parametrize(
    ("rules", "places", "details", "multiplier", "pays"),
    [
        ({"place_points": "10,6,4,2"}, [1, 2, 2, 4], None, 1, {0: 10, 1: 5, 2: 5, 3: 2}),
        (
            {"place_points": "10,6,4,2", "ties": "best"},
            *([1, 2, 2, 4], None, 1, {0: 10, 1: 6, 2: 6, 3: 2}),
        ),
        ({"formula": "players - place + 1"}, [1, 2, 3, DNF], None, 1, {0: 4, 1: 3, 2: 2, 3: 0}),
        (
            {"formula": "10 * sqrt(players / place) + knockouts"},
            *(range(1, 23), [Details(knockouts=5), *[NO_DETAILS] * 21], 1, {0: "51.9", 21: 10}),
        ),
        (RIICHI, [1, 2, 2, 4], SCORES, 1, {0: "27.3", 1: 0, 2: 0, 3: "-27.3"}),
        ({"place_points": "1,-1"}, [1, 2], None, "0.125", {0: "0.13", 1: "-0.13"}),
        ({"formula": "all_rebuys - rebuys"}, [1, 2], [Details(rebuys=2), NO_DETAILS], 1, {1: 2}),
        ({"formula": "1 / 3"}, [1, 2], None, "0.375", {0: "0.13"}),
    ],
)
def test_each_case(rules, places, details, multiplier, pays):
    expected = {seat: Decimal(points) for seat, points in pays.items()}
    paid = own_payouts(Rules(**rules), places, details, Decimal(multiplier))
    assert {seat: as_points(paid[seat]) for seat in pays} == expected

    enter(season := own_season(**rules), places, details, multiplier)
    assert {seat: Decimal(totals(season)[f"P{seat}"]) for seat in pays} == expected
    assert is_replayed()


def test_only_the_best_results_count_and_adjustments_always_do():
    best = own_points.BestResults(2)
    assert sum(best.add("Ada", payout) for payout in (900, 400, 600)) == 1500
    assert own_points.dropped([900, 400, 600], 2) == {1}

    season = own_season(place_points="9,6,4", best_results=2)
    for number, places in enumerate(["Ada B C", "B C Ada", "B Ada C"]):
        TableFactory(season=season, played_at=day(number), places=places)
    assert totals(season)["Ada"] == "15.00"
    AdjustmentFactory(season=season, player=player("Ada"), points=-1)
    season.tables.first().delete()
    assert totals(season)["Ada"] == "9.00"


def test_level_points_go_to_the_better_places_even_dropped_ones():
    season = own_season(place_points="5", best_results=1)
    TableFactory(season=season, places="Ada Bram Cleo Eli")
    TableFactory(season=season, places="Bram Dario Fay Ada", played_at=day(1))
    AdjustmentFactory(season=season, player=player("Gus"), points=-3)
    assert ranks(season) == {
        "Bram": 1,
        "Ada": 2,
        "Dario": 3,
        "Cleo": 4,
        "Fay": 4,
        "Eli": 6,
        "Gus": 7,
    }
    cut = standings.playoff_cut(season, 1)
    assert cut.tiebreak == "Bram is level on points with Ada, and took place 2 more often."
    assert [line.name for line in standings.playoff_cut(season, 4).level] == ["Cleo", "Fay"]


def test_a_draw_and_not_finishing_are_no_places():
    season = own_season()
    enter(season, [1, 1])
    enter(season, [DNF, DNF, 1], on=1)
    assert ranks(season) == {"P2": 1, "P0": 2, "P1": 2}
    assert [(line.tables, line.wins) for line in standings.leaderboard(season)] == [
        *[(1, 1), (2, 0), (2, 0)]
    ]


def test_under_stakes_those_who_did_not_finish_share_the_last_place(season):
    enter(season, [1, 2, DNF, DNF], multiplier=2)
    assert totals(season) == {"P0": "3.75", "P1": "1.88", "P2": "-2.82", "P3": "-2.82"}


def test_a_formula_that_fails_refuses_the_save_and_says_for_whom():
    season = own_season(formula="1 / (place - 2)")
    entry([1, 2])
    with changes_nothing(), pytest.raises(Refused, match=r"for P1, .* 5 Jan 2026.*divides by zero"):
        enter(season, [1, 2])


def test_a_formula_of_scores_needs_them_and_leaves_out_earlier_tables_without():
    season = own_season(place_points="1")
    earlier = enter(season, [1, 2, 3, 4])
    season.formula = RIICHI["formula"]
    season.save()
    earlier.refresh_from_db()
    assert totals(season) == {}
    assert "needs scores" in earlier.why_it_does_not_count
    with changes_nothing(), pytest.raises(Refused, match="scores"):
        enter(season, [1, 2, 3, 4], on=1)
    enter(season, [1, 2, 3, DNF], [*SCORES[:3], NO_DETAILS], on=1)
    assert totals(season)["P0"] == "13.30"


@pytest.mark.parametrize("on", [-1, 1, 5])
def test_the_preview_is_what_saving_does(on):
    season = own_season(place_points="9,6,4", formula="knockouts", best_results=2)
    for number, places in enumerate([[1, 2, 3], [3, 1, 2], [2, 3, 1]]):
        enter(season, places, on=2 * number)
    places, details = entry([2, 1, DNF], [Details(knockouts=4), NO_DETAILS, NO_DETAILS])
    foreseen = preview.of_result(
        lambda: tables.check_entry(season, day(on), places, uuid4(), details)
    )
    before = standings.leaderboard(season)
    table = tables.enter(season, day(on), places, uuid4(), by="A test", details=details)
    assert foreseen.effects.moves[season] == standings.moves(before, standings.leaderboard(season))
    assert [(seat.payout, seat.change) for seat in foreseen.seats] == [
        (seat.payout, seat.change) for seat in table.seats
    ]


@pytest.mark.parametrize("text", ["25,18,1.5", "25, 18, 1.5,", "25 18 1.5", "25; 18; 1,5"])
def test_points_by_place_as_people_type_them(text):
    assert own_points.read_place_points(text) == (25, 18, Decimal("1.5"))


@pytest.mark.parametrize("text", ["25,,15", "25,ten", "1e3", "NaN", "2000000", "1," * 1025])
def test_points_by_place_that_are_no_numbers_are_refused(text):
    with pytest.raises(Refused, match=r"(?i)place"):
        own_points.read_place_points(text)
