from decimal import Decimal

import pytest
from playwright.sync_api import expect

from league.models import Table
from tests.factories import SeasonFactory, TableFactory, player
from tests.league.test_result_details import FOUR, RIICHI, address, seated, stored
from tests.league.test_scores import QUESTIONED, READ


@pytest.fixture
def table(phone):
    table = seated(**RIICHI)
    phone.page.goto(address(table))
    return table


def type_scores(phone, **scores):
    for name, score in scores.items():
        phone.page.get_by_label(f"Score of {name}").press_sequentially(score)


def marks(phone):
    return expect(phone.page.locator(".is-playing .mark"))


def test_a_riichi_table_by_its_scores(phone, table):
    phone.tap("Plus or minus for Ada")
    type_scores(phone, Ada="2300", Bram="30,000", Cleo="30000")
    phone.page.reload()
    phone.sees("These are your earlier taps.")
    phone.tap("Use 62300")
    marks(phone).to_have_text(["4", "2", "2", "1"])
    phone.sees("+47.30", "[data-seats]")
    phone.tap("Put Cleo ahead")
    marks(phone).to_have_text(["4", "3", "2", "1"])
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
    phone.send("Save")
    assert stored(table, "payout") == [-4730, -500, 500, 4730]

    phone.page.goto(address(table))
    marks(phone).to_have_text(["1", "2", "3", "4"])
    expect(phone.page.get_by_label("Put Cleo ahead")).to_have_attribute("aria-pressed", "true")


def test_scores_that_do_not_add_up_at_a_table_with_no_seats(phone):
    season = SeasonFactory(**RIICHI)
    for name in FOUR:
        season.members.create(player=player(name))
    phone.page.goto(f"/organize/seasons/{season.slug}/tables/new/")
    phone.finish(*FOUR)
    type_scores(phone, Ada="1", Bram="2", Cleo="3", Dario="12,5")
    phone.sees("The scores add up to 18.5", "#preview")
    phone.tap("Save")
    phone.sees("Nothing is saved yet.")
    phone.send("Save anyway")
    assert stored(Table.objects.get(), "place") == [4, 3, 2, 1]
    phone.faults[:] = [fault for fault in phone.faults if "422" not in fault]


def test_the_phone_reads_scores_as_the_server_does(phone, table):
    read = phone.page.evaluate("typed => typed.map(Scores.read)", [*READ, *QUESTIONED])
    assert read == [Decimal(number) * 10000 for number in READ.values()] + [None] * len(QUESTIONED)


def test_one_name_is_moved_in_a_field_of_25(phone):
    season = SeasonFactory(system="own", place_points="9,6", max_seats=30, keeps_knockouts=True)
    field = [f"P{number:02}" for number in range(1, 26)]
    table = TableFactory(season=season, places=" ".join(field), venue="The Crown")
    table.results.filter(place=20).update(knockouts=2)
    phone.page.goto(address(table))
    phone.finish("P20")
    phone.page.get_by_label("To place").fill("2")
    phone.tap("Move")
    phone.page.locator("[data-unfinished]").get_by_label("P03").tap()
    phone.page.reload()
    expect(phone.page.locator("[data-seated]").nth(1)).to_contain_text("P20")
    phone.send("Save")
    table = Table.objects.get()
    others = [name for name in field[3:] if name != "P20"]
    assert [seat.player.name for seat in table.seats] == ["P01", "P20", "P02", *others, "P03"]
    assert table.seats[-1].did_not_finish
    assert (table.seats[1].knockouts, table.venue) == (2, "The Crown")
