"""A night and a bracket, from the players' own phones."""

from playwright.sync_api import expect

from brackets.actions.calls import name_stations
from league.actions import nights
from league.models import Member
from leaguenight.play.actions import codes
from leaguenight.play.models import OpenNight
from tests.browser.test_pages import faults_of
from tests.factories import AdjustmentFactory, BracketFactory, TableFactory, player
from tests.helpers import is_replayed, win

AT = "/organize/seasons/spring/"
EIGHT = "Ada Bram Cleo Dario Elif Finn Greta Hugo".split()
BUZZES = "window.buzzes = 0; navigator.vibrate = () => ++window.buzzes"


def checked_in(new_phone, live_server, name):
    own = new_phone(live_server.url)
    own.page.clock.install()
    own.page.add_init_script(BUZZES)
    own.page.goto(f"/play/in/#{OpenNight.objects.get().code}")
    own.tap(name, "radio")
    own.send("Check in")
    assert own.taps == 2
    own.sees(name, ".me")
    return own


def woken(own):
    """Polls now, as a phone does when it is picked up."""
    with own.page.expect_response("**/play/"):
        own.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    return own


def test_two_rounds_with_a_tv_and_eight_phones(phone, new_phone, live_server, season):
    season.max_seats = 4
    season.save()
    for name in EIGHT:
        Member.objects.create(season=season, player=player(name))
    phone.page.goto(AT)
    phone.send("Open the night")
    tv = new_phone(live_server.url)
    tv.page.set_viewport_size({"width": 1280, "height": 720})
    tv.page.goto(f"/play/tv/#{OpenNight.objects.get().screen_code}")
    players = {name: checked_in(new_phone, live_server, name) for name in EIGHT}

    for _round in range(2):
        phone.page.goto(f"{AT}seating/")
        phone.send("Seat them")
        for table in list(season.tables.filter(status="open")):
            order = [seat.player.name for seat in table.seats]
            for seat, name in enumerate(order, 1):
                woken(players[name]).sees(f"Seat {seat}", ".is-call")
                expect(players[name].page).to_have_title(f"▶ {table.title} · Tonight")
            tv.page.reload()
            tv.sees(order[0])
            phone.page.goto(f"{AT}tables/{table.pk}/")
            phone.finish(*order[:3])
            phone.send("Save")
            woken(players[order[0]]).sees("You are checked in")
    expect(woken(players["Ada"]).page.locator(".place")).to_have_count(2)
    assert is_replayed()


def test_a_bracket_calls_its_players_to_their_station(new_phone, live_server):
    cup = BracketFactory(entrants=EIGHT[:4], single=True)
    name_stations(cup, "1", by="A test")
    codes.open_night(cup, by="A test")
    bram = checked_in(new_phone, live_server, "Bram")
    bram.sees("You are next in the queue")
    bram.tap("Bram", "heading")
    win(cup, 1, "Ada")
    bram.poll()
    bram.sees("Station 1", ".is-ringing .is-call")
    bram.page.wait_for_function("() => window.buzzes > 0")
    assert faults_of(bram.page) == []
    bram.tap("Bram", "heading")
    bram.page.reload()
    expect(bram.page.locator(".is-ringing")).to_have_count(0)


def test_a_rank_that_moves_is_sent_alone_and_once(new_phone, live_server, season):
    TableFactory(season=season)
    codes.open_night(season, by="A test")
    ada = checked_in(new_phone, live_server, "Ada")
    AdjustmentFactory(season=season, player=player("Bram"), points=900)
    woken(ada).sees("2nd", "#my-rank")
    with ada.page.expect_response("**/play/") as answer:
        ada.poll()
    assert answer.value.status == 304
    nights.check_in(season, player("Ada"), "sitting out", by="A test")
    woken(ada).sees("You are sitting out")
    codes.end_night(OpenNight.objects.get(), by="A test")
    woken(ada).sees("Scan tonight's QR code")
