import pytest

from brackets import actions
from tests.factories import BracketFactory
from tests.helpers import win

pytestmark = pytest.mark.django_db
POOLS = {"opens_with": "round_robin", "pools": 2, "advance": 2}
SWISS = {"opens_with": "swiss", "swiss_rounds": 1, "advance": 4}


def play_out(bracket):
    for pairing in bracket.draw().open:
        win(bracket, pairing.number, min(pairing.players, key=lambda entrant: entrant.seed).name)


@pytest.mark.parametrize("stage", [POOLS, SWISS])
def test_every_page_shows_every_stage(organizer, stage):
    cup = BracketFactory(slug="cup", entrants=7, **stage)
    pages = [f"/brackets/cup/{page}" for page in ("", "embed/", "list/", "screen/", "bracket.svg")]

    def all_open():
        return all(organizer.get(page).status_code == 200 for page in pages)

    assert all_open()
    assert (
        'href="/organize/brackets/cup/matches/1/"' in organizer.get("/organize/brackets/cup/").text
    )
    assert "/matches/1/" not in organizer.get("/brackets/cup/").text
    play_out(cup)
    assert all_open()
    actions.start_elimination(cup, by="A test")
    assert all_open()
