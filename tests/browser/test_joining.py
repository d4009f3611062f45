from django.utils import timezone
from playwright.sync_api import expect

from league.actions import nights
from leaguenight.play.actions import codes, phones
from leaguenight.play.models import PhoneAccess
from tests.browser.test_pages import faults_of
from tests.factories import TableFactory, player


def test_from_opening_the_night_to_checking_in(live_server, phone, new_phone, season):
    TableFactory(season=season, places="Ada Bram Cleo Dario")
    phone.page.goto("/organize/seasons/spring/")
    phone.tap("Open the night to phones")
    phone.sees("The night is open")
    night, asked = PhoneAccess.objects.get(), []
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

    other.page.goto(f"/play/link/#{phones.make_link(night, player('Bram'), by='A test')}")
    other.tap("Use this phone")
    other.sees("Welcome, Bram")

    tv.page.goto(f"/play/tv/#{night.screen_code}")
    expect(tv.page).to_have_url(f"{live_server.url}/play/screen/")


def test_news_clears_an_old_message_and_a_lost_rank_can_be_read(spectator, season):
    TableFactory(season=season, places="Ada Bram Cleo Dario")
    for _ in range(2):
        TableFactory(season=season, places="Dario Cleo Bram Ada", played_at=timezone.now())
    page = spectator.page
    page.goto(f"/play/in/#{codes.open_night(season, by='A test').code}")
    spectator.tap("Ada", "radio")
    spectator.send("Check in")
    spectator.sees("Unranked", "#my-rank")
    assert page.get_by_text("1st before tonight").bounding_box()["height"] < 50

    spectator.send("Leave for tonight")
    spectator.sees("You are checked out.")
    nights.check_in(season, player("Ada"), "here", by="A test")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    spectator.sees("You are checked in")
    expect(page.get_by_text("You are checked out.")).to_have_count(0)
