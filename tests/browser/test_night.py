import pytest
from playwright.sync_api import expect

from league.actions import tables
from league.models import Season, Table
from league.tonight import plan_of
from tests.factories import TableFactory, player
from tests.helpers import is_replayed, totals
from tests.league.test_nights import come

AT = "/organize/seasons/spring/"
SEVENTEEN = (
    "Ada Bram Cleo Dario Elif Finn Greta Hugo Inês Jonas Kaia Léon Mira Nils Oona Pavel Rúna"
)


def names_at(table):
    return [seat.player.name for seat in Table.objects.get(pk=table.pk).seats]


def finishes(table):
    return [seat.finish for seat in Table.objects.get(pk=table.pk).seats]


@pytest.fixture
def table(phone, season):
    seated = TableFactory(season=season, status="open", places=dict.fromkeys(SEVENTEEN.split()[:4]))
    phone.page.goto(f"{AT}tables/{seated.pk}/")
    return seated


def test_quick_taps_check_in_two_neighbours_and_a_double_tap_only_one(phone, table):
    phone.page.goto(f"{AT}check-in/")
    for name, count, top in [("Ada", 1, 100), ("Bram", 2, 150), ("Bram", 3, 180)]:
        tap = {"detail": count, "clientX": 100, "clientY": top}
        phone.page.locator(".tap", has_text=name).dispatch_event("click", tap)
        expect(phone.page.locator(".htmx-request")).to_have_count(0)
    expect(phone.page.locator(".tap[aria-pressed=true]")).to_have_text(["✓Ada", "✓Bram"])


def test_a_night_of_seventeen(phone):
    page = phone.page
    page.goto("/organize/new-season/")
    page.fill("[name=name]", "Spring")
    page.fill("[name=others]", SEVENTEEN.replace(" ", "\n"))
    phone.send("Start the season")
    phone.take_a_persons_time()
    phone.finish(*SEVENTEEN.split())
    expect(page.locator(".tap[aria-pressed=true]")).to_have_count(17)
    phone.follow("Seat them")
    expect(page.get_by_label("6+6+5")).to_be_checked()
    phone.send("Seat them")

    phone.follow("Check in")
    page.fill("[name=name]", "Zoë")
    phone.send("Add")
    phone.follow("Back to the tables")
    phone.sees("Zoë joins Table 3.")
    phone.send("Change the seats")
    one, two, three = Table.objects.all()

    order, phone.taps = names_at(one)[::-1], 0
    phone.follow("Enter the result of Table 1")
    phone.finish(*order[:5])
    phone.sees("+5.63", "[data-seats]")
    assert page.locator("main").inner_text().count("5.63") == 2  # The winner's, and the loser's.
    phone.send("Save")
    assert phone.taps <= 8
    assert names_at(one) == order

    phone.follow("Enter the result of Table 2")
    page.get_by_label("As they go out").tap()
    order = names_at(two)
    phone.finish(*order[:5])
    phone.tap(f"Tie {order[1]}")
    phone.send("Save")
    assert (names_at(two)[0], finishes(two)) == (order[5], [1, 2, 3, 4, 5, 5])

    phone.follow("Enter the result of Table 3")
    page.get_by_label("Winner only").tap()
    phone.finish(names_at(three)[0])
    phone.send("Save")
    phone.follow("Correct Table 3")
    phone.finish("Zoë")
    phone.sees("What will move")
    phone.send("Save")
    assert finishes(three) == [1, 2, 2, 2, 2, 2]
    assert totals(Season.objects.get())["Zoë"] == "5.63"
    assert is_replayed()


def test_a_lost_connection_and_a_reload_keep_the_taps(phone, table):
    phone.finish("Dario", "Cleo", "Bram")
    phone.sees_the_points()
    with phone.offline():
        phone.tap("Save")
        phone.sees("The connection is lost", "#trouble")
    phone.page.reload()
    phone.sees("These are your earlier taps")
    with phone.page.expect_navigation():
        phone.page.get_by_role("button", name="Save").dblclick()
    assert names_at(table) == ["Dario", "Cleo", "Bram", "Ada"]


def test_a_late_preview_is_not_shown_for_another_order(phone, table):
    preview, under_way = phone.page.locator("#preview"), phone.page.locator(".htmx-request")
    with phone.slow():
        phone.finish("Dario", "Cleo", "Bram")
        under_way.wait_for(state="attached")
        phone.tap("Start again")
    expect(preview).to_be_empty()
    with phone.slow():
        phone.finish("Dario", "Cleo", "Bram")
        under_way.wait_for(state="attached")
        phone.tap("Tie Cleo")
        phone.page.wait_for_timeout(300)  # Past the pause before the next request.
    expect(preview.locator(".lines .rank")).to_have_text(["1", "1", "3", "4"])


def test_a_correction_starts_a_new_order_and_a_draft_can_be_discarded(phone, season):
    table = TableFactory(season=season, places="Ada Bram=Cleo Dario")
    marks = phone.page.locator("[data-seated] .mark")
    phone.page.goto(f"{AT}tables/{table.pk}/")
    phone.page.get_by_label("As they go out").tap()
    expect(marks).to_have_text(["1", "2", "2", "4"])
    phone.finish("Ada")
    expect(marks).to_have_text(["4", "", "", ""])
    phone.page.reload()
    phone.send("Discard them")
    expect(marks).to_have_text(["1", "2", "2", "4"])


@pytest.mark.parametrize("way", ["Winner first", "As they go out", "Winner only"])
def test_a_draw_is_one_tap(phone, table, way):
    phone.page.get_by_label(way).tap()
    phone.finish("Cleo")
    phone.tap("A draw")
    phone.send("Save")
    assert finishes(table) == [1, 1, 1, 1]


def test_a_name_after_a_draw_starts_a_new_order(phone, table):
    phone.tap("A draw")
    phone.finish("Cleo")
    expect(phone.page.locator("[data-seated] .mark")).to_have_text(["", "", "1", ""])


def test_a_name_on_a_tables_card_is_the_first_tap_of_a_new_order(phone, table):
    marks = phone.page.locator("[data-seated] .mark")
    phone.finish("Ada", "Bram")
    phone.page.goto(AT)
    phone.follow("Cleo")
    expect(marks).to_have_text(["", "", "1", ""])
    phone.finish("Ada")
    phone.page.reload()
    expect(marks).to_have_text(["2", "", "1", ""])


def test_a_name_on_an_outdated_card_leaves_the_saved_result(phone, table):
    phone.page.goto(AT)
    link = phone.page.get_by_role("link", name="Cleo").get_attribute("href")
    places = {player(name).pk: place for place, name in enumerate(SEVENTEEN.split()[:4], 1)}
    tables.report(table, table.played_at, places, table.version, by="sam")
    phone.page.goto(link)
    expect(phone.page.locator("[data-seated] .mark")).to_have_text(["1", "2", "3", "4"])


def test_a_result_by_keyboard_alone(phone, table):
    keys, wanted = phone.page.keyboard, ["Bram", "Cleo", "Dario", "Save"]
    with phone.page.expect_navigation():
        for _ in range(30):
            keys.press("Tab")
            if phone.page.evaluate("document.activeElement.textContent") == wanted[0]:
                keys.press("Enter")
                if wanted.pop(0) == "Save":
                    break
    assert names_at(table) == ["Bram", "Cleo", "Dario", "Ada"]


def test_a_result_without_javascript(new_phone, live_server, phone, table):
    plain = new_phone(live_server.url, java_script_enabled=False)
    plain.page.context.add_cookies(phone.page.context.cookies())
    plain.page.goto(phone.page.url)
    for place, name in enumerate(["Cleo", "Ada", "Dario", "Bram"], 1):
        plain.page.fill(f"[name=place-{player(name).pk}]", str(place))
    plain.send("Save")
    assert names_at(table) == ["Cleo", "Ada", "Dario", "Bram"]


def test_a_swap_that_fails_offline_is_applied_with_the_seating(phone, season):
    come(season, 12)
    phone.page.goto(f"{AT}seating/")
    one, other = (card.locator(".chip").first for card in phone.page.locator(".table-card").all())
    moved = int(other.locator("input").input_value())
    with phone.offline():
        one.tap()
        other.tap()
        expect(phone.page.locator("#trouble")).not_to_be_empty()
    phone.send("Seat them")
    assert moved in plan_of(season).seated[0]


def test_a_double_tap_on_a_name_checks_it_in(phone, season):
    player("Ada")
    phone.page.goto(f"{AT}check-in/")
    phone.page.locator(".tap").dblclick(delay=80)
    phone.sees("1 here", "#count")
    phone.page.wait_for_load_state("networkidle")
    assert plan_of(season).free == [player("Ada").pk]


def test_a_double_tap_in_the_admin_adds_one_table(phone, season):
    phone.page.goto("/admin/league/table/add/")
    phone.page.select_option("[name=status]", "void")
    sent = phone.page.evaluate(
        """async () => {
          const form = document.getElementById("table_form");
          const send = () => fetch(location, {method: "POST", body: new FormData(form)});
          return (await Promise.all([send(), send()])).map((answer) => answer.status);
        }"""
    )
    assert (sent, Table.objects.count()) == ([200, 200], 1)
