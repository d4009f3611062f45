import pytest

from brackets.actions import calls
from tests.brackets.test_calls import BY, called, pair, play, station, station_plan, weekly
from tests.factories import BracketFactory
from tests.forms import form_on, send
from tests.helpers import changes_nothing, words

pytestmark = pytest.mark.django_db
DESK, TV = "/organize/brackets/cup/", "/brackets/cup/screen/"


def press(client, button):
    return words(send(client, form_on(client.get(DESK), button)))


def test_the_desk_calls_holds_and_closes(organizer):
    cup = weekly("Stream, 2", by_itself=False)
    assert "P1 v P8 is called to Stream." in press(organizer, "Call P1 v P8")
    assert "P1 v P8 is called to Station 2." in press(organizer, "Move")
    assert "P1 v P8 is held back." in press(organizer, "Hold back")
    assert "no longer held back" in press(organizer, "Put back in the queue")
    assert "Stream is closed." in press(organizer, "Close the station")
    assert "Stream is open." in press(organizer, "Open the station")
    assert called(cup) == [None, None]


def test_a_stale_tap_displaces_no_match_that_it_did_not_show(organizer):
    cup = weekly()
    move = form_on(organizer.get(DESK), "Move")
    play(cup, 2)
    with changes_nothing():
        assert "Station 2 is not free: match 3" in words(send(organizer, move))


def test_a_match_from_the_queue_sends_another_back():
    cup = weekly()
    calls.call(cup, pair(cup, 4), station(cup, "1"), by=BY, instead_of=pair(cup, 1))
    assert called(cup) == [4, 2]
    assert station_plan(cup).queue[0].pairing.number == 1


@pytest.mark.parametrize("sent", [{}, {"close": "x"}, {"players": "1-2", "station": "9" * 30}])
def test_a_tap_that_makes_no_sense_changes_nothing(organizer, sent):
    weekly()
    with changes_nothing():
        assert "not understood" in words(organizer.post(f"{DESK}calls/", sent, follow=True))


def test_the_tv_shows_each_station_and_draws_every_called_match(client):
    cup = weekly("6", entrants=40)
    for _ in range(14):
        play(cup, min(called(cup)))
    page = client.get(TV)
    drawn = {m.pairing.number for part in page.context["parts"] for m in part.panel.matches}
    assert set(called(cup)) <= drawn
    assert len(drawn) < 40
    assert page.text.count("<time datetime") == 6
    assert f"Next up {station_plan(cup).queue[0].pairing.summary} Match" in words(page)


def test_the_tv_without_stations_lists_what_can_be_played_at_once(client):
    BracketFactory(slug="cup", entrants=8, opens_with="round_robin", pools=2)
    shown = words(client.get(TV))
    assert "Ready to play" in shown
    assert "Playing now" not in shown
    assert shown.count(" v ") == 4
    assert "Pool B Rank" in shown
