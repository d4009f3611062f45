"""The writes that only a live night's pages show."""

from datetime import timedelta

from brackets.actions import results
from brackets.models import Bracket
from league.actions import clock
from league.models import Season
from tests.factories import BracketFactory, SeasonFactory, TableFactory
from tests.leaguenight.writes.club import BY, write


@write
def time_a_round(club):
    season = SeasonFactory()
    table = TableFactory(season=season, places="Ada Bram Cleo Dario", status="open")
    clock.set_length(season, 50, by=BY)
    yield
    clock.start(season, by=BY)
    yield
    clock.pause(season, by=BY)
    yield
    table.delete()
    yield
    clock.set_length(season, None, by=BY)


@write
def play_a_playoff_a_night_after_it_was_made(club):
    made = BracketFactory(entrants=3, single=True)
    Bracket.objects.filter(pk=made.pk).update(season=Season.objects.first())
    bracket = Bracket.objects.get(pk=made.pk)
    club.clock.shift(timedelta(days=1))
    while matches := bracket.tournament().open:
        yield
        results.report(bracket, matches[0].number, matches[0].players[0].id, by=BY)
