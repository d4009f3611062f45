"""Writes that make, change and take away titles."""

from brackets.actions import results
from league.actions import seasons
from league.models import Player
from tests.factories import BracketFactory, SeasonFactory, TableFactory
from tests.leaguenight.writes.club import BY, write


def _four(club):
    return [person.name for person in Player.offered()[:4]]


@write
def win_a_bracket_and_lose_it_again(club):
    bracket = BracketFactory(began_at=club.moment(), entrants=_four(club), single=True)
    yield
    while waiting := bracket.tournament().open:
        results.report(bracket, waiting[0].number, club.any(waiting[0].players).id, by=BY)
        yield
    results.report(bracket, 3, bracket.tournament().match(3).loser.id, by=BY)
    yield
    bracket.reports.get(number=3).delete()  # As from the shell.


@write
def take_the_leaders_title_by_a_final_without_them(club):
    season, (leader, *others) = SeasonFactory(), _four(club)
    TableFactory(season=season, places={name: n for n, name in enumerate([leader, *others], 1)})
    seasons.set_closed(season, True, by=BY)
    yield
    places = {name: place for place, name in enumerate(others, 1)}
    final = TableFactory(season=season, is_final=True, places=places)
    yield
    first = final.results.get(place=1)
    first.place = 9
    first.save()
    yield
    final.delete()
