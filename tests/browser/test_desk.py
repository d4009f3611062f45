from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from brackets.actions.calls import name_stations
from tests.factories import BracketFactory
from tests.helpers import win

AT = "/organize/brackets/cup/"


def test_two_taps_report_a_set_while_the_list_moves(phone):
    bracket, page = BracketFactory(slug="cup", entrants=["Ada", "Zoë", "Cleo", "Dev"]), phone.page
    page.clock.install()
    page.goto(AT)
    page.get_by_label("Find a name").fill("zoe")
    expect(page.locator(".open-matches .who:visible")).to_have_text(["Zoë", "Cleo"])

    phone.tap("Cleo won 2–1", "link")
    phone.sees("Cleo beat Zoë 2-1", "#sheet")
    win(bracket, 1, "Ada")
    phone.poll()
    expect(page.locator("#match-1.reported")).to_be_attached()
    page.get_by_role("button", name="Save").dblclick()

    phone.sees("Match 2: Cleo beat Zoë 2-1.", "#said")
    expect(page.locator(".open-matches .who:visible")).to_have_text(["Dev", "Zoë"])
    phone.sees("Zoë plays Dev now", ".found")
    expect(page.get_by_label("Find a name")).to_have_value("zoe")
    expect(page.locator("#sheet")).to_be_hidden()
    assert bracket.tournament().match(2).summary == "Cleo beat Zoë 2-1"


def test_a_lost_answer_is_sent_again_and_saved_once(phone):
    bracket, page = BracketFactory(slug="cup", entrants=4), phone.page
    page.goto(AT)
    phone.tap("P1 won 2–0", "link")
    phone.sees("P1 beat P4 2-0", "#sheet")
    page.route("**/matches/**", lambda route: (route.fetch(), route.abort()), times=1)
    phone.tap("Save")
    phone.sees("The connection is lost", "#sheet")
    phone.faults.clear()
    page.get_by_role("button", name="Save").press("Enter")  # A tap so soon would be a double tap.
    phone.sees("Already saved", "#said")
    phone.sees("P1 beat P4 2-0", ".played")
    assert bracket.reports.count() == 1


def test_a_laptop_shows_the_stations_beside_the_queue_and_wraps_a_long_name(phone):
    entrants = ["Wolfeschlegelsteinhausenbergerdorff", *(f"P{seed}" for seed in range(2, 33))]
    name_stations(BracketFactory(slug="cup", entrants=entrants), "4", by="A test")
    page = phone.page
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(AT)
    for part in ("#stations > :last-child", "#queue > :first-child"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    name = page.locator("#stations .who").first
    expect(name).to_have_text(entrants[0])
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    assert name.evaluate("name => name.scrollHeight <= name.clientHeight")


def test_a_call_says_how_long_ago_it_was_by_the_servers_clock(phone):
    bracket, page = BracketFactory(slug="cup", entrants=4), phone.page
    name_stations(bracket, "2", by="A test")
    bracket.calls.filter(number=1).update(at=timezone.now() - timedelta(minutes=7))
    page.clock.install(time=timezone.now() + timedelta(hours=1))
    page.goto(AT)
    phone.poll()
    expect(page.locator("#stations time")).to_have_text(["7 min ago", "just now"])

    page.route(f"**{AT}", lambda poll: None)  # With no more answers, it counts on by itself.
    page.clock.fast_forward("02:00")
    expect(page.locator("#stations time")).to_have_text(["9 min ago", "2 min ago"])


def test_a_name_finds_a_match_that_a_large_desk_does_not_list(phone):
    bracket = BracketFactory(slug="cup", entrants=64, opens_with="round_robin", pools=2)
    [last] = [pairing for pairing in bracket.tournament().open if pairing.summary == "P2 v P3"]
    page = phone.page
    page.goto(AT)
    expect(page.locator(f"a[href='{AT}matches/{last.number}/']")).to_have_count(0)
    page.get_by_label("Find a name").fill("P3")
    page.locator(f"a[href^='{AT}matches/{last.number}/?result']").first.click()
    phone.tap("Save")
    phone.sees("P2 beat P3 2-0", ".played")
    expect(page.locator(".open-matches .who:text-is('P3')")).to_have_count(30)
    expect(page.get_by_label("Find a name")).to_have_value("P3")
