from playwright.sync_api import expect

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
    assert bracket.draw().match(2).summary == "Cleo beat Zoë 2-1"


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
