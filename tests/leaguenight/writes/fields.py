"""The writes of a night as one field."""

from league.actions import field
from league.models import Player
from tests.factories import drawn_field
from tests.leaguenight.writes.club import BY, write


@write
def run_a_field(club):
    running = drawn_field(club.season(), [person.name for person in Player.offered()[:4]])
    first, *others, _winner = running.play().chairs
    yield
    field.put_out(running, first, by=BY)
    yield
    for other in others:
        field.put_out(running, other, by=BY)
    yield
    field.undo(running, running.taps.last().number, by=BY)
    yield
    field.set_abandoned(running, True, by=BY)
