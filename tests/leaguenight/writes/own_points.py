"""The writes that matter under a league's own points."""

from django.utils import timezone

from league.models import Season, Table
from tests.factories import TableFactory
from tests.leaguenight.writes.club import saved, write


def own_table(club):
    return club.any(Table.objects.filter(season__system="own", counts=True))


@write
def better_an_old_result(club):
    table = own_table(club)
    reversed_places = {seat.player.name: 100 - seat.finish for seat in table.seats}
    TableFactory(season=table.season, played_at=timezone.now(), places=reversed_places)


@write
def change_rebuys_without_moving_a_point(club):
    first, second, *_ = own_table(club).seats
    saved(first, rebuys=1)
    yield
    saved(second, rebuys=2)
    yield
    saved(second, rebuys=None)


@write
def say_what_else_happened(club):
    table = club.table()
    saved(table, game=club.name(), venue=club.name(), multiplier=2)
    yield
    saved(table.seats[-1], score=7, did_not_finish=True, place=None)


@write
def switch_the_point_system(club):
    season = club.any(Season.objects.filter(is_closed=False, system="stakes"))
    saved(season, system="own", place_points="3,1", best_results=2)
    yield
    saved(season, system="stakes")
