"""The writes of a bracket that counts in a season."""

from brackets.actions import details, results
from league.models import Player
from tests.factories import BracketFactory
from tests.leaguenight.writes.club import BY, write


@write
def count_a_bracket_in_a_season(club):
    entrants = [*(person.name for person in Player.offered()[:3]), club.name()]
    bracket = BracketFactory(
        counts_in=club.season(), began_at=club.moment(), entrants=entrants, single=True
    )
    yield
    while waiting := bracket.tournament().open:
        results.report(bracket, waiting[0].number, club.any(waiting[0].players).id, by=BY)
    yield
    results.report(bracket, 3, bracket.tournament().match(3).loser.id, by=BY)
    yield
    results.report(bracket, 3, None, by=BY, confirm=True)
    yield
    results.report(bracket, 3, bracket.tournament().match(3).players[0].id, by=BY)
    details.delete(bracket, by=BY)
