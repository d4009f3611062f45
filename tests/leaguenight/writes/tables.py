"""Writes to tables, results and adjustments."""

from datetime import time, timedelta
from uuid import uuid4

from django.utils import timezone

from league import ledger
from league.actions import adjustments, cuts, nights, partners, seasons, tables
from league.models import Adjustment, Player, Result, Season, Table, writing
from league.models.moments import night_of
from league.rules import presets
from league.tonight import plan_of
from tests.factories import (
    AdjustmentFactory,
    SeasonFactory,
)
from tests.leaguenight.writes.club import BY, at, in_admin, room, saved, seated_at, write


@write
def enter_the_newest_table(club):
    tables.enter(club.season(), timezone.now(), club.places(), uuid4(), by=BY)


@write
def backdate_a_table(club):
    tables.enter(club.season(), club.moment(), club.places(), uuid4(), by=BY)


@write
def enter_tables_around_midnight(club):
    season = club.season()
    for clock in (time(0), time(0, 30)):
        tables.enter(season, at(6, clock), club.places(), uuid4(), by=BY)
        yield


@write
def correct_a_table_on_its_page(club):
    table = club.table()
    places = {f"place-{pk}": place for pk, place in club.places(seated_at(table)).items()}
    club.press(f"{room(table.season)}tables/{table.pk}/", "Save", **places)


@write
def correct_who_played_and_when(club):
    table = club.table()
    tables.report(table, club.moment(), club.places(), table.version, by=BY)


@write
def move_a_table_to_another_round(club):
    table = club.table()
    saved(table, played_at=table.played_at + timedelta(minutes=club.any([-10, 10])))


@write
def move_a_table_to_another_night(club):
    table = club.table()
    table.played_at = club.moment()
    table.save(update_fields=["played_at"])


@write
def move_a_table_to_another_season(club):
    table = club.table()
    other = club.any(Season.objects.exclude(pk=table.season_id))
    club.press(in_admin(table), "Save", season=other.pk)


@write
def label_a_table(club):
    club.press(in_admin(club.table()), "Save", label=club.name())


@write
def void_and_restore_a_table(club):
    table = club.table()
    club.press(f"{room(table.season)}tables/{table.pk}/void/", "Preview the change", "Void it")
    yield
    tables.set_void(table, False, by=BY)


@write
def delete_a_table(club):
    club.table().delete()


@write
def delete_a_table_in_the_admin(club):
    club.press(in_admin(club.table(), "delete"), "Yes")


@write
def delete_a_whole_night(club):
    table = club.table()
    table.season.tables.filter(night=table.night).delete()


@write
def replace_a_results_player(club):
    table = club.table()
    saved(club.any(table.seats), player=club.player(not_at=table))


@write
def remove_and_add_a_seat(club):
    table = club.table()
    club.any(table.seats).delete()
    yield
    table.results.create(player=club.player(not_at=table), place=1)


@write
def update_results_in_bulk(club):
    table = club.table()
    other = club.player(not_at=table)
    with writing():
        ledger.touch(table.season_id, table.played_at)
        Result.objects.filter(pk=club.any(table.seats).pk).update(player=other, place=1)


@write
def update_tables_in_bulk(club):
    table, moment = club.table(), club.moment()
    for fields in ({"label": club.name()}, {"played_at": moment, "night": night_of(moment)}):
        with writing():
            ledger.touch(table.season_id, min(moment, table.played_at))
            Table.objects.filter(pk=table.pk).update(**fields)
        yield


@write
def create_a_table_in_bulk(club):
    season, moment = club.season(), club.moment()
    with writing():
        ledger.touch(season.pk, moment)
        new = Table(season=season, played_at=moment, night=night_of(moment))
        [table] = Table.objects.bulk_create([new])
        places = club.places().items()
        Result.objects.bulk_create(Result(table=table, player_id=p, place=n) for p, n in places)


@write
def run_a_round_of_pairs_with_a_bye(club):
    season = SeasonFactory(**presets.BY_KEY["pods"].settings | {"side_size": 2})
    people = list(Player.offered()[:5])
    for person in people:
        nights.check_in(season, person, "here", by=BY)
    yield
    partners.check_in_together(season, people[:2], by=BY)
    yield
    [table] = nights.deal_and_open(season, "partners", by=BY).filter(is_bye=False)
    yield
    partners.split_up(season, people[0].pk, by=BY)
    yield
    tables.set_void(table, True, by=BY)


@write
def run_a_round(club):
    season = club.season()
    for person in Player.offered():
        nights.check_in(season, person, "here", by=BY)
    yield
    nights.open_round(season, [plan_of(season).free[:4]], by=BY)
    yield
    night = plan_of(season)
    leaver, stand_in = Player(pk=night.seated[0][0]), club.any(night.free)
    nights.check_in(season, leaver, "away", by=BY)
    nights.seat_stand_in(season, leaver.pk, stand_in, repr(night.seated), by=BY)
    yield
    table = season.tables.get(pk=plan_of(season).round[0].pk)
    tables.report(table, table.played_at, club.places(seated_at(table)), table.version, by=BY)


@write
def play_a_final(club):
    final = cuts.seat(club.season(), 2, (), by=BY)
    yield
    final.refresh_from_db()
    tables.report(final, final.played_at, club.places(seated_at(final)), final.version, by=BY)
    yield
    saved(final, status="void")


@write
def play_a_semi_final(club):
    final = cuts.seat(club.season(), 2, (), by=BY, top=3)
    yield
    table = final.semi_finals.get()
    tables.report(table, table.played_at, club.places(seated_at(table)), table.version, by=BY)
    yield
    tables.set_void(final, True, by=BY)


@write
def close_and_reopen_a_season(club):
    season = club.season()
    seasons.set_closed(season, True, by=BY)
    yield
    seasons.set_closed(season, False, by=BY)


@write
def adjust_on_its_page(club):
    entered = {"player": club.player().pk, "points": -5, "reason": "Late"}
    club.press(
        f"{room(club.season())}adjustments/", "Preview the change", "Add the adjustment", **entered
    )


@write
def change_an_adjustment(club):
    made = AdjustmentFactory(season=club.season(), player=club.player(), played_at=club.moment())
    yield
    saved(made, reason=club.name())
    yield
    saved(made, player=club.player(), season=club.season(), played_at=club.moment())


@write
def cancel_an_adjustment(club):
    adjustments.cancel_adjustment(club.any(Adjustment.objects.all()).pk, by=BY)
