"""The result form under double taps, lost answers and other people's changes."""

from contextlib import contextmanager

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from league.actions import tables
from league.models import Table, writing
from tests.factories import TableFactory, counting, day, player

AT = "/organize/seasons/spring/"
FOUR = ["Ada", "Bram", "Cleo", "Dario"]


def order_at(table):
    return " ".join(seat.player.name for seat in Table.objects.get(pk=table.pk).seats)


def someone_reports(table, order):
    places = {player(name).pk: place for name, place in counting(order).items()}
    tables.report(table, table.played_at, places, table.version, by="sam")


def swap_out(table, name, other):
    with writing():
        seat = table.results.get(player=player(name))
        seat.player = player(other)
        seat.save()


def marks(phone):
    return phone.page.locator("[data-seated] .mark")


def tap_and_preview(phone, *order):
    phone.finish(*order)
    phone.sees_the_points()


@contextmanager
def answer_lost(phone):
    """The server gets the request and does it. The phone hears nothing."""

    def lose(route):
        route.fetch()
        route.abort()

    faults = list(phone.faults)
    phone.page.route("**/tables/**", lose)
    yield
    phone.sees("The connection is lost", "#trouble")
    phone.page.unroute("**/tables/**")
    phone.faults[:] = faults


@contextmanager
def refused(phone):
    """Chromium logs a 422 as an error."""
    with phone.page.expect_response(lambda answer: answer.status == 422):
        yield
    expect(phone.page.locator("#outcome [role=alert], #outcome .alert").first).to_be_visible()
    phone.faults[:] = [fault for fault in phone.faults if "status of 422" not in fault]


@pytest.fixture
def table(phone, season):
    seated = TableFactory(season=season, status="open", places=dict.fromkeys(FOUR))
    phone.page.goto(f"{AT}tables/{seated.pk}/")
    return seated


@pytest.fixture
def one_table(phone, season):
    """The form for a new table, on a night with one round so far."""
    earlier = TableFactory(season=season, played_at=timezone.now())
    phone.page.goto(f"{AT}tables/new/")
    return earlier


def test_the_second_half_of_a_double_tap_on_save_moves_no_name(phone, table):
    tap_and_preview(phone, "Dario", "Cleo", "Bram")
    someone_reports(table, "Bram Ada Cleo Dario")
    spot = {"clientX": 100, "clientY": 100}
    with refused(phone):
        phone.page.get_by_role("button", name="Save").dispatch_event("click", spot | {"detail": 1})
    phone.sees("Replace theirs (sam)")
    phone.page.locator(".tap", has_text="Cleo").dispatch_event("click", spot | {"detail": 2})
    expect(marks(phone)).to_have_text(["3", "4", "2", "1"])  # Listed in their order.


def test_a_double_tap_does_not_replace_anothers_result(phone, table):
    page = phone.page
    tap_and_preview(phone, "Dario", "Cleo", "Bram")
    someone_reports(table, "Bram Ada Cleo Dario")
    page.clock.install()
    page.clock.pause_at(timezone.now().timestamp() + 60)
    with refused(phone):
        page.get_by_role("button", name="Save").dblclick(delay=150)
    replace = page.get_by_role("button", name="Replace theirs (sam)")
    expect(replace).to_be_disabled()
    page.clock.resume()
    with refused(phone):
        phone.tap("Save")
    assert order_at(table) == "Bram Ada Cleo Dario"
    expect(page.locator("[data-draft]")).to_be_hidden()
    phone.send("Replace theirs (sam)")
    assert order_at(table) == "Dario Cleo Bram Ada"


def test_the_second_half_of_a_double_tap_sends_nothing(phone, table):
    tap_and_preview(phone, "Dario", "Cleo", "Bram")
    phone.page.evaluate("addEventListener('submit', () => (window.wasSubmitted = true), true)")
    phone.page.get_by_role("button", name="Save").dispatch_event("click", {"detail": 2})
    assert not phone.page.evaluate("window.wasSubmitted")


def test_a_sent_form_is_drawn_afresh_after_back(phone, table):
    # Playwright turns the back-forward cache off, so its event is sent here.
    back = "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))"
    tap_and_preview(phone, "Dario", "Cleo", "Bram")
    with answer_lost(phone):
        phone.tap("Save")
    with phone.page.expect_navigation():
        phone.page.evaluate(back)
    phone.sees("Saved as 1. Dario")
    phone.sees("Already saved")
    expect(phone.page.locator("[data-dropped]")).to_be_hidden()


def test_keeping_theirs_forgets_the_taps(phone, table):
    tap_and_preview(phone, "Dario", "Cleo", "Bram")
    someone_reports(table, "Bram Ada Cleo Dario")
    with refused(phone):
        phone.tap("Save")
    phone.sees_the_points()
    phone.follow("Keep theirs")
    phone.sees("Saved as 1. Bram, 2. Ada")
    assert phone.page.evaluate("localStorage.length") == 0
    expect(phone.page.locator("[data-dropped]")).to_be_hidden()


def test_a_date_changed_after_a_lost_answer_is_said_not_to_be_saved(phone, one_table):
    tap_and_preview(phone, *FOUR)
    with answer_lost(phone):
        phone.tap("Save")
    phone.page.get_by_label("Played at").fill("2026-01-05T19:00")
    with refused(phone):
        phone.tap("Save")
    phone.sees("Already saved", "#outcome")
    phone.sees("What you have changed since then was not saved.")
    assert Table.objects.count() == 2
    assert not Table.objects.filter(played_at=day(0)).exists()


def test_a_reload_after_a_lost_answer_says_already_saved(phone, one_table):
    phone.tap("Start again")  # The token is then the script's own.
    tap_and_preview(phone, *FOUR)
    with answer_lost(phone):
        phone.tap("Save")
    phone.page.reload()
    phone.sees("Already saved")
    expect(phone.page.get_by_text("Already saved")).to_be_in_viewport()
    link = phone.page.get_by_role("link", name="See what was saved")
    expect(link).to_have_attribute("href", Table.objects.latest("pk").get_absolute_url())
    expect(phone.page.locator(".tap[aria-pressed=true]")).to_have_count(0)
    expect(phone.page.locator("[data-draft]")).to_be_hidden()
    phone.finish(*reversed(FOUR))
    phone.send("Save")
    assert Table.objects.count() == 3


@pytest.mark.parametrize("fate", ["voided", "deleted"])
def test_taps_outlast_their_table(phone, table, fate):
    tap_and_preview(phone, "Dario", "Cleo", "Bram")
    if fate == "voided":
        tables.set_void(table, True, by="sam")
    else:
        Table.objects.get().delete()
    with refused(phone):
        phone.tap("Save")
    phone.sees(f"Someone else has {fate} this table")
    phone.send("Enter it as a new table")
    entered = Table.objects.get(status="finished")
    assert (order_at(entered), entered.played_at) == ("Dario Cleo Bram Ada", table.played_at)


def test_taps_from_before_a_swap_are_dropped(phone, table):
    phone.finish("Ada", "Bram")
    swap_out(table, "Ada", "Elif")
    phone.page.reload()
    phone.sees("so they were dropped")
    expect(phone.page.locator(".tap[aria-pressed=true]")).to_have_count(0)


def test_a_player_swapped_out_while_the_form_is_open_stays_in_sight(phone, table):
    tap_and_preview(phone, "Ada", "Bram", "Cleo")
    swap_out(table, "Ada", "Elif")
    with refused(phone):
        phone.tap("Save")
    phone.sees("Someone else has changed this table")
    expect(phone.page.locator("#others .tap[aria-pressed=true]", has_text="Ada")).to_be_visible()


def test_a_draft_keeps_its_round(phone, one_table):
    phone.page.get_by_label("Round").select_option(index=1)
    phone.finish(*FOUR)
    phone.page.reload()
    phone.sees("These are your earlier taps")
    phone.sees("are also at other tables of this round", "#preview")
    phone.send("Save")
    assert Table.objects.filter(played_at=one_table.played_at).count() == 2


def test_a_winner_only_table_is_corrected_by_tapping_winner_first(phone, season):
    table = TableFactory(season=season, places="Ada Bram=Cleo=Dario")
    phone.page.goto(f"{AT}tables/{table.pk}/")
    phone.finish("Dario")
    expect(marks(phone)).to_have_text(["2", "2", "2", "1"])
    phone.page.reload()
    phone.sees("These are your earlier taps")
    phone.finish("Cleo", "Bram")
    expect(marks(phone)).to_have_text(["4", "3", "2", "1"])
    phone.send("Save")
    assert order_at(table) == "Dario Cleo Bram Ada"
