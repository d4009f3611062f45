"""A night and a bracket, from the players' own phones."""

from playwright.sync_api import expect

from brackets.actions.calls import name_stations
from league.actions import nights
from league.models import Member
from leaguenight.play.actions import codes, reports
from leaguenight.play.models import PhoneAccess
from tests.browser.test_pages import faults_of
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    TableFactory,
    open_table,
    player,
    visit_as,
)
from tests.helpers import is_replayed, win

AT = "/organize/seasons/spring/"
EIGHT = "Ada Bram Cleo Dario Elif Finn Greta Hugo".split()
BUZZES = "window.buzzes = 0; navigator.vibrate = () => ++window.buzzes"


def checked_in(new_phone, live_server, name):
    own = new_phone(live_server.url)
    own.page.clock.install()
    own.page.add_init_script(BUZZES)
    own.page.goto(f"/play/in/#{PhoneAccess.objects.get().code}")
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


def confirms_in_one_tap(own, result):
    woken(own).sees(result, ".is-asking")
    expect(own.page.get_by_role("button", name="Confirm")).to_be_in_viewport()
    before = own.taps
    own.send("Confirm")
    own.sees("The result is in")
    assert own.taps == before + 1


def settle_a_dispute(organizer, witness, order):
    woken(witness).send("That is wrong")
    witness.follow("Report another result")
    witness.finish(order[1], order[0], order[2])
    witness.send("Send")
    witness.sees("The organizer will decide")
    organizer.sees(f"Reported by {order[1]}", "#needs")
    one, other = (side.bounding_box() for side in organizer.page.locator(".sides > div").all())
    assert one["y"] == other["y"]
    organizer.send(f"Approve {order[1]}")
    woken(witness).sees("1st")


def test_two_rounds_with_a_tv_and_eight_phones(phone, new_phone, live_server, season):
    season.max_seats, season.reporting = 4, "confirmed"
    season.save()
    for name in EIGHT:
        Member.objects.create(season=season, player=player(name))
    phone.page.goto(AT)
    phone.send("Open the night")
    tv = new_phone(live_server.url)
    tv.page.set_viewport_size({"width": 1280, "height": 720})
    tv.page.goto(f"/play/tv/#{PhoneAccess.objects.get().screen_code}")
    players = {name: checked_in(new_phone, live_server, name) for name in EIGHT}

    for has_dispute in (False, True):
        phone.page.goto(f"{AT}seating/")
        phone.send("Seat them")
        for table in list(season.tables.filter(status="open")):
            order = [seat.player.name for seat in table.seats]
            for seat, name in enumerate(order, 1):
                woken(players[name]).sees(f"Seat {seat}", ".is-call")
                expect(players[name].page).to_have_title(f"▶ {table.title} · Tonight")
            tv.page.reload()
            tv.sees(order[0])
            reporter, witness = players[order[0]], players[order[1]]
            reporter.follow("Report the result")
            reporter.finish(*order[:3])
            reporter.send("Send")
            reporter.sees("Waiting for another player")
            if has_dispute and table.label == "1":
                settle_a_dispute(phone, witness, order)
            else:
                confirms_in_one_tap(witness, f"1. {order[0]}")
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


def test_a_bracket_is_played_out_by_its_players(new_phone, live_server):
    cup = BracketFactory(entrants=EIGHT[:3], single=True, reporting="confirmed")
    codes.open_night(cup, by="A test")
    players = {name: checked_in(new_phone, live_server, name) for name in EIGHT[:3]}
    for winner, loser in [("Cleo", "Bram"), ("Cleo", "Ada")]:
        woken(players[winner]).follow(f"Report your match with {loser}")
        players[winner].send(f"{winner} won 2–1")
        confirms_in_one_tap(players[loser], f"{winner} beat {loser} 2-1")
    woken(players["Cleo"]).sees("You are the champion")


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
    codes.end_night(PhoneAccess.objects.get(), by="A test")
    woken(ada).sees("Scan tonight's QR code")


def test_every_tap_survives_no_signal(new_phone, live_server, season):
    season.reporting = "confirmed"
    season.save()
    table, bram = open_table(season, EIGHT[:4]), visit_as("Bram", season)
    places = {seat.player_id: place for place, seat in enumerate(table.seats, 1)}
    reports.report_table(bram, table.pk, places, {})
    ada = new_phone(live_server.url)
    ada.take_a_persons_time()
    ada.page.goto("/play/")
    ada.page.fill("[name=code]", bram.access.code)
    ada.survives_no_signal("Go in")
    ada.page.fill("[name=name]", "ada")
    ada.tap("Join")
    ada.sees("That name is on the list")
    ada.survives_no_signal("I am Ada")
    ada.survives_no_signal("Report another result", "link")
    ada.survives_no_signal("‹ Tonight", "link")
    ada.survives_no_signal("Confirm")
    ada.sees("The result is in")
    ada.survives_no_signal("Sit out")
    ada.survives_no_signal("I am not Ada")
    ada.sees("Who are you?")


def test_another_tap_after_a_lost_answer_is_told_what_was_saved(new_phone, live_server, season):
    TableFactory(season=season)
    codes.open_night(season, by="A test")
    ada = checked_in(new_phone, live_server, "Ada")
    ada.take_a_persons_time()
    ada.page.evaluate(
        """addEventListener("htmx:beforeOnLoad", (event) => {
          if (event.detail.xhr.status !== 422) event.preventDefault();
        })"""
    )
    with ada.page.expect_response("**/presence/"):
        ada.tap("Sit out")
    ada.tap("Leave for tonight")
    ada.sees("What you have changed since then was not saved", "#outcome")
    ada.faults[:] = [fault for fault in ada.faults if "422" not in fault]


def test_sound_that_is_on_asks_to_be_heard_through_a_silent_switch(new_phone, live_server, season):
    TableFactory(season=season)
    codes.open_night(season, by="A test")
    ada = checked_in(new_phone, live_server, "Ada")
    ada.page.add_init_script("navigator.audioSession = {type: 'auto'}")
    ada.page.reload()
    ada.tap("Ada", "heading")
    ada.sees("Sound is on")
    assert ada.page.evaluate("navigator.audioSession.type") == "playback"
    ada.tap("Sound is on")
    ada.sees("Sound is off")
    assert ada.page.evaluate("navigator.audioSession.type") == "ambient"
