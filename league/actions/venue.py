"""Where phones find the league."""

from league.history import events
from league.models import Venue, log, writing


def choose_address(address: str, *, by: str) -> None:
    """An empty address leaves the choice to the machine."""
    with writing():
        venue = Venue.current()
        before = venue.state()
        venue.address = address
        venue.save()
        log(by, events.ADDRESS_CHOSEN(), venue, before=before, after=venue.state())
