"""However a season is changed, its stored points are those of a fresh replay."""

from collections import Counter, defaultdict
from decimal import Decimal
from fractions import Fraction

import pytest
from django.core.management import CommandError
from django.db import IntegrityError
from django.db.models import ProtectedError
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from league import ledger
from league.errors import Refused
from league.ledger import standings
from league.models import Adjustment, Result, Season, Standing, Table, writing
from league.rules import scoring, stakes
from league.rules.scoring import as_points
from tests.factories import AdjustmentFactory, SeasonFactory, TableFactory, day, player
from tests.helpers import changes_nothing, command, is_replayed, own_payouts, queries, totals
from tests.league.cases import each_case, entered, opened

pytestmark = pytest.mark.django_db
OPENING_NIGHT = {"Ada": "3.75", "Bram": "1.88", "Cleo": "-1.88", "Dario": "-3.75"}


@each_case
def test_each_worked_season(case):
    season = opened(case)
    tables = [entered(season, table) for table in case["tables"]]
    for table, expected in zip(tables, case["tables"], strict=True):
        table.refresh_from_db()
        assert table.ranked == expected["ranked"]
        assert table.weight == (expected["weight"] and Fraction(expected["weight"]))
        assert as_points(table.stake) == Decimal(expected["stake"])
        paid = {seat.player.name: str(as_points(seat.change)) for seat in table.seats}
        assert paid == expected["changes"]


def test_results_saved_one_by_one_count_once_the_table_is_valid(season):
    table = Table.objects.create(season=season)
    for place, name in enumerate(OPENING_NIGHT, 1):
        assert totals(season) == {}
        Result.objects.create(table=table, player=player(name), place=place)
    assert totals(season) == OPENING_NIGHT


@pytest.mark.parametrize("fields", [{"status": "open"}, {"status": "void"}, {"is_final": True}])
def test_only_a_finished_table_counts(season, fields):
    TableFactory(season=season, **fields)
    assert totals(season) == {}


def test_a_stale_instance_cannot_overwrite_the_ledger(season):
    later = TableFactory(season=season, played_at=day(7))
    result = later.seats[0]
    TableFactory(season=season, places="Dario Cleo Bram Ada")
    later.save()
    result.save()
    assert is_replayed()


def test_saving_one_field_of_a_stale_instance(season):
    stale = TableFactory(played_at=day(7))
    fresh = Table.objects.get()
    fresh.played_at = day(0)
    fresh.save()
    stale.season = season
    stale.save(update_fields=["season"])
    assert totals(season) == OPENING_NIGHT


def test_a_failed_replay_takes_the_save_with_it(season, monkeypatch):
    result = TableFactory(season=season).seats[0]
    monkeypatch.setattr(stakes, "replay", lambda *args: 1 / 0)
    result.place = 9
    with changes_nothing(), pytest.raises(ZeroDivisionError):
        result.save()


def test_a_batch_gives_one_replay(season, monkeypatch):
    replays, real = [], stakes.replay
    monkeypatch.setattr(stakes, "replay", lambda *args: replays.append(1) or real(*args))
    with writing():
        TableFactory.create_batch(3, season=season)
    season.tables.all().delete()
    assert len(replays) == 2


def test_the_database_refuses_a_player_twice_at_a_table():
    table = TableFactory()
    with pytest.raises(IntegrityError):
        Result.objects.bulk_create([Result(table=table, player=player("Ada"), place=5)])


def test_a_player_with_results_cannot_be_deleted_and_outlives_the_season(season):
    TableFactory(season=season)
    ada = player("Ada")
    with pytest.raises(ProtectedError):
        ada.delete()
    season.delete()
    assert player("Ada") == ada
    assert not Standing.objects.exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda season: TableFactory(season=season),
        lambda season: AdjustmentFactory(season=season, player=player("Ada")),
        lambda season: season.tables.get().delete(),
        lambda season: Result.objects.first().save(),
        lambda season: setattr(season, "floor_at_zero", True) or season.save(),
        lambda season: season.delete(),
    ],
)
def test_a_closed_season_is_locked_even_in_the_shell(season, change):
    TableFactory(season=season)
    season.is_closed = True
    season.save()
    with changes_nothing(), pytest.raises(Refused, match="closed"):
        change(season)


def test_the_newest_table_takes_no_more_queries_in_a_long_season(season):
    def cost(number):
        return queries(lambda: TableFactory(season=season, played_at=day(number)))

    costs = [cost(number) for number in range(40)]
    assert costs[-1] == costs[2]


@pytest.mark.parametrize(
    "damage",
    [
        lambda: Result.objects.filter(place=1).update(change=1),
        lambda: Table.objects.update(stake=1),
        lambda: Standing.objects.update(wins=7),
        lambda: Standing.objects.first().delete(),
    ],
)
def test_verify_finds_damage_and_repairs_it(season, damage):
    TableFactory(season=season)
    assert command("verify") == "spring: correct\n"
    damage()
    with pytest.raises(CommandError, match="--repair"):
        command("verify")
    assert "repaired" in command("verify", "--repair")
    assert command("verify") == "spring: correct\n"
    assert totals(season) == OPENING_NIGHT


def own_standings(season):
    """Each player's points and rank, by sorting and counting."""
    paid, placed, points = defaultdict(list), defaultdict(Counter), Counter()
    for table in season.tables.filter(status="finished"):
        seats = table.seats
        lacks_score = any(seat.score is None and not seat.did_not_finish for seat in seats)
        if not season.rules.allows(len(seats)) or ("score" in season.formula and lacks_score):
            continue
        places, details = [seat.order for seat in seats], [seat.details for seat in seats]
        payouts = own_payouts(season.rules, places, details, table.multiplier)
        for seat, payout in zip(seats, payouts, strict=True):
            paid[seat.player.name].append(payout)
            if len(set(places)) > 1 and not seat.did_not_finish:
                placed[seat.player.name][1 + sum(place < seat.order for place in places)] += 1
    for name, payouts in paid.items():
        points[name] = sum(sorted(payouts, reverse=True)[: season.best_results or None])
    for entry in season.adjustments.all():
        points[entry.player.name] += entry.hundredths
    merit = {name: [points[name], *(placed[name][n] for n in range(1, 9))] for name in points}
    return {
        name: (points[name], 1 + sum(other > merit[name] for other in merit.values()))
        for name in points
    }


def from_the_facts(season):
    """The totals by the plain function alone, sharing no code with the ledger."""
    season.refresh_from_db()
    if season.system == "own":
        return {name: points for name, (points, _) in own_standings(season).items()}
    games = [
        scoring.Game(table.played_at, [s.player.name for s in seats], [s.order for s in seats])
        for table in season.tables.filter(status="finished").order_by("id")
        if season.rules.allows(len(seats := table.seats))
    ]
    adjustments = [
        scoring.Adjusted(entry.played_at, entry.player.name, entry.hundredths)
        for entry in season.adjustments.all()
    ]
    stakes.replay(season.rules, board := stakes.Board(), games, adjustments)
    return board.points


# With a date that has no time, and the small hours after it, which are of the night before.
MOMENTS = [day(0), day(1), day(1, hours=5), day(1, hours=7), day(2)]
OWN = {"system": "own", "place_points": "3,1,0,-2"}
TIES = ["share", "best"]
FORMULAS = ["", "players - place", "knockouts / 3", "score / 7"]


def change_something(dice, seasons):
    def edit(rows, **fields):
        if rows := list(rows.order_by("id")):
            row = dice.choice(rows)
            for name, value in fields.items():
                setattr(row, name, value)
            row.save() if fields else row.delete()

    def score_a_table():
        for seat in Result.objects.filter(table=Table.objects.order_by("id").last()):
            seat.score = dice.randint(-20, 20)
            seat.save()

    season, moment, everyone = dice.choice(seasons), dice.choice(MOMENTS), list("ABCDEFGH")
    places = {name: dice.randint(1, 5) for name in dice.sample(everyone, dice.randint(3, 6))}
    someone, tables = player(dice.choice(everyone)), Table.objects.all()
    steps = [
        *[lambda: TableFactory(season=season, played_at=moment, places=places)] * 6,
        lambda: edit(Result.objects, place=dice.randint(1, 5)),
        lambda: edit(Result.objects.exclude(table__results__player=someone), player=someone),
        lambda: edit(Result.objects),
        lambda: edit(tables, played_at=moment),
        lambda: edit(tables, status=dice.choice(Table.Status.values)),
        lambda: edit(tables, season=season),
        lambda: edit(tables),
        lambda: tables.filter(played_at=moment).delete(),
        lambda: AdjustmentFactory(
            season=season, player=someone, played_at=moment, points=dice.randint(-9, 9)
        ),
        lambda: edit(Adjustment.objects, played_at=moment, season=season, player=someone),
        lambda: edit(Adjustment.objects),
        lambda: edit(Season.objects, floor_at_zero=dice.random() < 0.7),
        lambda: edit(Season.objects, min_seats=dice.randint(3, 5), minimum_share=10),
        lambda: edit(Season.objects, system=dice.choice(["stakes", "own"])),
        lambda: edit(Season.objects, best_results=dice.randrange(3)),
        lambda: edit(Season.objects, formula=dice.choice(FORMULAS), ties=dice.choice(TIES)),
        lambda: edit(Result.objects, did_not_finish=True),
        lambda: edit(Result.objects, knockouts=dice.randrange(4)),
        lambda: edit(tables, multiplier=dice.choice([0, 2, Decimal("0.5")])),
        score_a_table,
    ]
    dice.choice(steps)()


class TestAnySequence(TestCase):
    @settings(max_examples=15)
    @given(st.randoms(use_true_random=True))
    def test_leaves_each_season_equal_to_a_fresh_replay(self, dice):
        seasons = SeasonFactory(), SeasonFactory(**OWN, best_results=2)
        for _ in range(15):
            with writing():
                for _ in range(dice.choice([1, 1, 3])):
                    change_something(dice, seasons)
            for season in seasons:
                stored = {line.name: line.points for line in standings.leaderboard(season)}
                assert stored == from_the_facts(season)
                assert not ledger.wrong_rows(season)
                if season.system == "own":
                    ranks = dict(season.standings.values_list("player__name", "rank"))
                    assert ranks == {
                        name: rank for name, (_, rank) in own_standings(season).items()
                    }
