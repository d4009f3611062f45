from playwright.sync_api import expect

from league.models import Field, Member, Table
from tests.factories import SeasonFactory, drawn_field, player
from tests.helpers import totals

NAMES = """Ada Bram Cleo Dario Elif Finn Greta Hugo Inês Jonas Kaia Léon Mira Nils Oona Pavel Rúna
    Sami Tove Umar Vera Wim""".split()


def pub():
    rules = {"system": "own", "formula": "10 * sqrt(players / place) + knockouts"}
    return SeasonFactory(slug="pub", is_one_field=True, min_seats=2, max_seats=1024, **rules)


def test_a_field_of_twenty_two_from_check_in_to_leaderboard(phone):
    page, season = phone.page, pub()
    for name in NAMES:
        Member.objects.create(season=season, player=player(name))
    page.goto("/organize/seasons/pub/")
    phone.follow("Check in")
    phone.finish(*NAMES)
    expect(page.locator(".tap[aria-pressed=true]")).to_have_count(22)
    phone.follow("Draw the seats")
    phone.send("Draw the seats")
    phone.sees("Still in: 22 of 22")

    phone.take_a_persons_time()
    phone.finish("Ada")
    phone.tap("Undo : Ada is out")
    phone.sees("Still in: 22 of 22")
    phone.finish("Bram")
    phone.tap("Re-enter Bram")
    phone.sees("Bram re-enters", "#last-tap")

    for left in range(21, 1, -1):
        phone.finish(NAMES[left])
        phone.sees(f"Still in: {left} of 22")
        if left <= 5:
            phone.tap("By Ada")
            phone.sees(f"{NAMES[left]} is knocked out by Ada", "#last-tap")
        if page.locator("#moves").count():
            phone.tap("Make the move")
            expect(page.locator("#moves")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    phone.finish("Bram")
    phone.follow("See the leaderboard")
    phone.sees("51.90")
    seats = Table.objects.get().seats
    assert [seat.player.name for seat in seats] == NAMES
    assert (seats[0].knockouts, seats[1].rebuys, totals(season)["Wim"]) == (5, 1, "10.00")


def test_overlapping_double_and_stale_taps(phone):
    page, running = phone.page, drawn_field(pub(), NAMES[:6])
    page.goto(running.get_absolute_url())
    other = page.context.new_page()
    other.goto(running.get_absolute_url())
    other.route(f"**{running.get_absolute_url()}", lambda poll: poll.abort())

    with phone.slow():
        phone.finish("Ada", "Ada", "Bram")
    phone.sees("Still in: 4 of 6")
    other.locator(".tap", has_text="Ada").tap()
    expect(other.locator("#refusal")).to_contain_text("Ada is out")
    other.locator(".tap", has_text="Cleo").tap()
    expect(other.locator("#last-tap")).to_contain_text("Cleo is out")
    phone.sees("Still in: 3 of 6")
    assert len(Field.objects.get().play().exits) == 3
