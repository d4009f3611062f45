from playwright.sync_api import expect

from leaguenight.play.actions import links
from leaguenight.play.models import OpenNight
from tests.browser.test_pages import faults_of
from tests.factories import TableFactory, player


def test_from_opening_the_night_to_checking_in(live_server, phone, new_phone, season):
    TableFactory(season=season, places="Ada Bram Cleo Dario")
    phone.page.goto("/organize/seasons/spring/")
    phone.tap("Open the night to phones")
    phone.sees("The night is open")
    night, asked = OpenNight.objects.get(), []
    ada, other, tv = (new_phone(live_server.url) for _ in range(3))
    ada.page.on("request", lambda request: asked.append((request.url, request.headers)))

    for scanning in (ada, other):
        scanning.page.goto(f"/play/in/#{night.code}")
        scanning.sees("Who are you?")
        assert faults_of(scanning.page) == []
        scanning.tap("Ada", "radio")
        scanning.tap("Check in")
        scanning.page.wait_for_load_state()
    other.sees("the organizer must say yes")
    assert season.check_ins.get().player.name == "Ada"
    assert night.code not in str(asked)
    assert faults_of(other.page) == []

    other.page.goto(f"/play/link/#{links.make(night, player('Bram'), by='A test')}")
    other.tap("Use this phone")
    other.sees("Welcome, Bram")

    tv.page.goto(f"/play/tv/#{night.screen_code}")
    expect(tv.page).to_have_url(f"{live_server.url}/play/screen/")
