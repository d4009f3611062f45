import pytest
from django.test import Client

from league.models import Change, Venue
from league.web import network
from league.web.sharing import EVERY_NETWORK, network_address
from tests.factories import BracketFactory
from tests.helpers import changes_nothing, words

CHOOSE = "/organize/address/"
ON_THE_LAPTOP = {"Host": "localhost:8000"}


@pytest.fixture(autouse=True)
def on_every_network(monkeypatch):
    monkeypatch.setenv(EVERY_NETWORK, "1")


def test_the_default_routes_address_comes_first_and_nothing_is_sent(laptop):
    assert network.addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]
    assert [call[0] for call in laptop.route.method_calls] == ["connect", "getsockname"]


def test_a_network_with_no_default_route_still_has_an_address(laptop):
    laptop.route.connect.side_effect = OSError("Network is unreachable")
    assert network_address() == "192.168.56.1"


def test_the_share_page_lists_the_others_and_only_an_organizer_may_choose(season, organizer):
    for visitor in (Client(), organizer):
        page = visitor.get("/seasons/spring/share/", headers=ON_THE_LAPTOP)
        assert "http://10.0.0.7:8000/seasons/spring/" in words(page)
        assert "may work: 192.168.56.1 172.17.0.1" in words(page)
        assert (CHOOSE in page.text) == (visitor is organizer)


def test_big_screens_follow_the_choice(client, season, organizer):
    screens = [f"{shared.get_absolute_url()}screen/" for shared in (season, BracketFactory())]
    for chosen, shown in [("", "10.0.0.7"), ("172.17.0.1", "172.17.0.1"), ("", "10.0.0.7")]:
        answer = organizer.post(f"{CHOOSE}?next=/seasons/spring/share/", {"address": chosen})
        assert answer.url == "/seasons/spring/share/"
        for screen in screens:
            assert f"http://{shown}:8000/" in words(client.get(screen, headers=ON_THE_LAPTOP))
    assert Change.objects.filter(who="olive").count() == 2


def test_a_chosen_address_that_is_gone_is_passed_over_and_refused(season, organizer, laptop):
    Venue(pk=1, address="172.17.0.1").save()
    laptop.addresses.remove("172.17.0.1")
    page = organizer.get("/seasons/spring/screen/", headers=ON_THE_LAPTOP)
    assert "http://10.0.0.7:8000/" in words(page)
    with changes_nothing():
        refusal = organizer.post(CHOOSE, {"address": "172.17.0.1"})
    assert "does not have that address now" in words(refusal)
