"""The writes of pools and Swiss rounds."""

from brackets.actions import results
from brackets.actions.stages import pair_round, start_elimination, undo_elimination
from brackets.engine.opening import Kind
from tests.factories import BracketFactory
from tests.leaguenight.writes.club import BY, write


def staged(club, kind, **options):
    entrants = ["Ada", *(club.name() for _ in range(4))]
    return BracketFactory(entrants=entrants, opens_with=kind, **options)


def play_out(bracket):
    for pairing in bracket.tournament().open:
        better = min(pairing.players, key=lambda entrant: entrant.seed)
        results.report(bracket, pairing.number, better.id, by=BY)


@write
def play_pools_and_go_on(club):
    bracket = staged(club, Kind.ROUND_ROBIN, pools=2, advance=1)
    yield
    play_out(bracket)
    yield
    start_elimination(bracket, by=BY)
    yield
    undo_elimination(bracket, by=BY)
    yield
    bracket.delete()


@write
def pair_a_swiss_round(club):
    bracket = staged(club, Kind.SWISS, swiss_rounds=2)
    play_out(bracket)
    yield
    pair_round(bracket, by=BY)
    yield
    bracket.delete()
