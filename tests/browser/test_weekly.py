"""Making and seeding brackets, and a season of them."""

from datetime import timedelta
from unittest import mock

from django.utils import timezone
from playwright.sync_api import expect

from brackets.models import Bracket
from league.actions import nights
from league.ledger import standings
from tests.browser.test_saving import refused
from tests.factories import SeasonFactory, player
from tests.helpers import win

TWELVE = "Ada Bram Cleo Dario Elif Finn Greta Hugo Ines Jonas Kira Lev".split()


def seeds(bracket):
    return [str(entrant) for entrant in bracket.entrants.all()]


def test_seeds_are_dragged_typed_and_moved_by_keyboard(phone):
    page = phone.page
    page.goto("/organize/new-bracket/")
    page.fill("[name=name]", "Cup")
    page.fill("[name=entrants]", "Ada\nBram\nCleo\nDario")
    expect(page.locator("[name=pools]")).to_be_hidden()
    phone.tap("Preview")
    phone.sees("4 seeds")
    page.get_by_role("radio", name="Pools").check()
    expect(page.locator("[name=pools]")).to_be_visible()
    expect(page.locator("[name=swiss_rounds]")).to_be_hidden()
    first_pool = page.locator(".dealt .panel").first.locator(".grow")
    expect(first_pool).to_have_text(["Ada", "Dario"])

    page.fill("[name=entrants]", "Ada\nBram\nCleo\nDario\nLate")
    page.locator("#seeds").evaluate("list => list.scrollIntoView({block: 'center'})")
    page.locator(".handle").nth(2).hover()
    page.mouse.down()
    top = page.locator(".handle").first.bounding_box()
    page.mouse.move(top["x"] + 10, top["y"] + 5, steps=12)
    expect(page.locator("#seeds .grow").first).to_have_text("Cleo")
    page.mouse.up()
    expect(first_pool).to_have_text(["Cleo", "Dario", "Late"])

    page.get_by_label("Seed of Cleo").fill("4")
    page.keyboard.press("Enter")
    expect(first_pool).to_have_text(["Ada", "Cleo", "Late"])
    page.get_by_label("Move Dario up").press("Enter")
    page.keyboard.press("Enter")
    expect(first_pool).to_have_text(["Dario", "Cleo", "Late"])
    phone.send("Make the bracket")
    assert seeds(Bracket.objects.get()) == ["Dario", "Ada", "Bram", "Cleo", "Late"]


def test_typing_the_pools_redraws_them_even_after_a_number_that_did_not_fit(phone):
    page = phone.page
    page.goto("/organize/new-bracket/")
    page.fill("[name=name]", "Cup")
    page.fill("[name=entrants]", "\n".join(TWELVE))
    page.get_by_role("radio", name="Pools").check()
    page.fill("[name=pools]", "9")
    with refused(phone):
        phone.tap("Preview")
    for pools in (4, 3):
        page.fill("[name=pools]", str(pools))
        expect(page.locator(".dealt .panel")).to_have_count(pools)
    expect(page.locator("#outcome")).to_be_empty()
    phone.send("Make the bracket")
    assert Bracket.objects.get().pools == 3


def make_tonights(phone, season, who, **entered):
    for name in who:
        nights.check_in(season, player(name), "here", by="A test")
    phone.page.goto("/organize/seasons/fights/")
    if not season.weeklies.exists():  # From then on it is the season's habit.
        phone.page.get_by_text("Other ways to play").tap()
    phone.follow("Tonight's bracket")
    expect(phone.page.locator("#seeds li")).to_have_count(12)
    for name, value in entered.items():
        phone.page.fill(f"[name={name}]", value)
    phone.send("Make the bracket")
    return Bracket.objects.latest("id")


def play(phone, bracket):
    """The later name in the alphabet wins. Two sets go through the desk."""
    stations = phone.page.locator("#stations .is-called")
    phone.take_a_persons_time()  # The next set's score comes up where the last one was.
    for _set in range(2):
        expect(stations).to_have_count(3)
        loser, winner = sorted(stations.first.locator(".who").all_inner_texts())
        phone.tap(f"{winner} won 2–1", "link")
        phone.sees(f"{winner} beat {loser} 2-1", "#sheet")
        phone.page.get_by_role("button", name="Save").press("Enter")
        phone.sees(f"{winner} beat {loser} 2-1", ".played")
    while waiting := bracket.tournament().open:
        calls = bracket.call_list()
        assert len(calls) == min(3, len(waiting))
        pairing = bracket.tournament().match(calls[0].number)
        win(bracket, pairing.number, max(entrant.name for entrant in pairing.players))


def test_two_weeks_on_three_stations(phone):
    points = "12,11,10,9,8,7,6,5,4,3,2,1"
    season = SeasonFactory(slug="fights", system="own", place_points=points, max_seats=64)
    with mock.patch.object(timezone, "now", return_value=timezone.now() - timedelta(days=7)):
        first = make_tonights(phone, season, TWELVE, stations="3")
        assert seeds(first) == TWELVE
        play(phone, first)
    after_one = [line.name for line in standings.leaderboard(season)]
    assert (after_one[:2], len(after_one)) == (["Lev", "Kira"], 12)

    second = make_tonights(phone, season, ["Newcomer", *TWELVE[1:]])
    assert seeds(second) == [name for name in after_one if name != "Ada"] + ["Newcomer"]
    phone.page.goto("/organize/seasons/fights/")
    phone.follow("Call and report its matches")
    play(phone, second)
    best = standings.leaderboard(season)[0]
    assert (best.name, best.points, best.tables) == ("Lev", 2300, 2)
    phone.page.goto("/seasons/fights/")
    expect(phone.page.locator("main tbody tr").first).to_contain_text("Lev")
