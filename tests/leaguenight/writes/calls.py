"""The writes of a bracket's stations."""

from brackets.actions import calls
from brackets.engine.calls import players_of
from tests.leaguenight.writes.club import BY, write


@write
def run_stations(club):
    bracket = club.bracket()
    players = players_of(club.any(bracket.tournament().open))
    calls.name_stations(bracket, "", by=BY)
    yield
    calls.name_stations(bracket, "2", by=BY, by_itself=False)
    first, second = bracket.station_list()
    yield
    calls.call(bracket, players, first.id, by=BY)
    yield
    calls.set_held(bracket, players, True, by=BY)
    yield
    calls.set_closed(bracket, first.id, True, by=BY)
    yield
    calls.call(bracket, players, second.id, by=BY)
    yield
    calls.no_show(bracket, players, min(players), by=BY)
