import pytest
from django.utils import timezone

from league.actions import cuts, nights, partners
from league.rules import presets
from tests.factories import (
    SeasonFactory,
    TableFactory,
    player,
)
from tests.leaguenight.together.nights import BY, NINE, PAIRS


@pytest.fixture
def pods():
    """Tonight, Ada is first and Hugo last. Ines has no result."""
    rules = presets.BY_KEY["pods"].settings | {"place_points": "9, 6, 3, 0", "rating": "Cards"}
    season = SeasonFactory(slug="pods", reporting="confirmed", **rules)
    for name in NINE:
        nights.check_in(season, player(name), "here", by=BY)
    now = timezone.now().replace(microsecond=0)
    for first, multiplier in enumerate(["1.1", "1"]):
        places = " ".join(NINE[first:8:2])
        TableFactory(season=season, played_at=now, places=places, multiplier=multiplier)
    return season


@pytest.fixture
def cut(pods):
    """Ada, Bram and Cleo wait for one of Dario, Elif, Finn and Gita."""
    final = cuts.seat(pods, 4, by=BY, top=7, ends_night=True)
    return final, final.semi_finals.get()


@pytest.fixture
def euchre():
    rules = {"system": "own", "place_points": "3, 1", "bye_points": 2, "max_seats": 8}
    season = SeasonFactory(
        slug="euchre", side_size=2, rating="Cards", reporting="confirmed", **rules
    )
    for pair in PAIRS:
        partners.check_in_together(season, list(map(player, pair)), by=BY)
    return season
