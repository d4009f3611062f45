"""Live pages, and requests that hang or fail."""

from contextlib import contextmanager

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from league.actions import nights
from league.models import Member
from tests.factories import BracketFactory, TableFactory, crowd, player
from tests.league.test_nights import come

TONIGHT = "/organize/seasons/spring/"


def opened(phone, url):
    phone.page.clock.install()
    phone.page.goto(url)
    return phone.page


@contextmanager
def answered(phone):
    """Waits until the page has dealt with the answer to a poll."""
    with phone.page.expect_response(phone.page.url):
        yield
    expect(phone.page.locator("[data-live].htmx-request")).to_have_count(0)


def set_public(shown, is_public):
    shown.is_public = is_public
    shown.save()


def is_cleared(phone):
    phone.sees("made it private or deleted it")
    expect(phone.page.locator("#trouble")).to_be_empty()
    everything = phone.page.content()
    return "Spring" not in everything and "Dario" not in everything


def forgive_404s(phone):
    phone.faults[:] = [fault for fault in phone.faults if "404" not in fault]


@pytest.mark.parametrize("kind", ["seasons", "brackets"])
@pytest.mark.parametrize("view", ["", "screen/", "embed/"])
def test_what_goes_private_is_cleared_and_comes_back(spectator, season, kind, view):
    TableFactory(season=season)
    bracket = BracketFactory(slug="spring", entrants=["Ada", "Dario"])
    shown = season if kind == "seasons" else bracket
    page = opened(spectator, f"/{kind}/spring/{view}")
    spectator.sees("Dario")

    set_public(shown, False)
    spectator.poll()
    assert is_cleared(spectator)
    with answered(spectator):
        spectator.poll()  # Also the screen's turn to the next slide.
    assert is_cleared(spectator)

    set_public(shown, True)
    spectator.poll()
    expect(page.locator("h1")).to_have_text("Spring")
    assert "Spring" in page.title()
    forgive_404s(spectator)


def test_what_is_deleted_is_cleared_even_while_its_text_is_selected(spectator):
    bracket = BracketFactory(slug="spring", entrants=["Ada", "Dario"])
    opened(spectator, "/brackets/spring/").locator("#live h2").first.select_text()
    bracket.delete()
    spectator.poll()
    assert is_cleared(spectator)
    forgive_404s(spectator)


@pytest.fixture
def swapping(phone, season):
    """The organizer's night page with two open tables, and its swap form unfolded."""
    now = {"season": season, "status": "open", "played_at": timezone.now()}
    tables = [TableFactory(places=dict.fromkeys(names), **now) for names in ("ABCD", "EFGH")]
    opened(phone, TONIGHT).get_by_text("Swap two players").tap()
    return tables


def rename(old, new):
    renamed = player(old)
    renamed.name = new
    renamed.save()


def test_a_refresh_goes_on_and_keeps_choices_even_those_made_while_it_was_on_its_way(
    phone, swapping
):
    one, other = phone.page.locator("[name=one]"), phone.page.locator("[name=other]")
    one.select_option(str(player("A").pk))
    rename("C", "Cleo")
    with phone.slow():
        phone.poll()
        phone.page.locator(".htmx-request").wait_for()
        other.press("H")
    phone.sees("Cleo", ".cards")
    expect(one).to_have_value(str(player("A").pk))
    expect(other).to_have_value(str(player("H").pk))
    expect(other).to_be_focused()
    expect(phone.page.locator("#trouble")).to_be_empty()


def test_a_choice_that_is_no_longer_on_offer_is_said_to_be_gone(phone, swapping):
    phone.page.locator("[name=one]").select_option(str(player("A").pk))
    swapping[0].delete()
    phone.poll()
    phone.sees("something that you chose is no longer on it", "#trouble")


def test_a_refresh_waits_for_an_open_list(phone, swapping):
    phone.page.locator("[name=one]").press("Space")
    rename("C", "Cleo")
    phone.poll()
    phone.sees("There is news", "#trouble")
    expect(phone.page.locator("#tonight")).not_to_contain_text("Cleo")
    phone.page.locator("h1").click()
    phone.poll()
    phone.sees("Cleo", ".cards")


def test_a_refresh_waits_for_selected_text(spectator, season):
    TableFactory(season=season)
    page = opened(spectator, "/seasons/spring/")
    page.get_by_role("link", name="Bram").select_text()
    rename("Ada", "Adeline")
    spectator.poll()
    spectator.sees("There is news", "#trouble")
    assert page.evaluate("getSelection().toString()") == "Bram"
    page.evaluate("getSelection().removeAllRanges()")
    spectator.poll()
    spectator.sees("Adeline")
    expect(page.locator("#trouble")).to_be_empty()


@pytest.fixture
def checking_in(phone, season):
    for name in ("Ada", "Bram"):
        Member.objects.create(season=season, player=player(name))
    return opened(phone, f"{TONIGHT}check-in/")


def test_every_request_has_a_timeout(phone, checking_in):
    checking_in.evaluate(
        '() => { htmx.on("htmx:beforeSend", ({ detail }) => (self.limit = detail.xhr.timeout)); }'
    )
    phone.finish("Ada")
    phone.sees("1 here")
    assert checking_in.evaluate("limit") == 20_000


def test_a_check_in_that_hangs_says_so_and_can_be_sent_again(phone, checking_in):
    # The browser's own timeout does not follow the test's clock.
    checking_in.evaluate("htmx.config.timeout = 3000")
    with phone.slow():
        phone.finish("Ada")
        checking_in.clock.run_for(4000)
        phone.sees("Still waiting", "#trouble")
        phone.sees("it may have been saved", "#trouble")
    phone.faults[:] = [fault for fault in phone.faults if not fault.startswith("htmx:")]
    checking_in.evaluate("htmx.config.timeout = 20000")
    phone.finish("Ada")
    phone.sees("1 here")
    expect(checking_in.locator("#trouble")).to_be_empty()


def test_one_check_in_does_not_hide_the_failure_of_another(phone, checking_in):
    with phone.offline():
        phone.finish("Ada")
        phone.sees("The connection is lost", "#trouble")
    phone.finish("Bram")
    phone.sees("1 here")
    phone.sees("The connection is lost", "#trouble")
    phone.finish("Ada")
    expect(checking_in.locator("#trouble")).to_be_empty()


def test_a_poll_does_not_hide_a_failed_request(spectator, season):
    TableFactory(season=season)
    page = opened(spectator, "/seasons/spring/")
    with spectator.offline():
        page.fill("[name=q]", "ada")
        spectator.sees("The connection is lost", "#trouble")
    rename("Ada", "Adeline")
    spectator.poll()
    spectator.sees("Adeline")
    spectator.sees("The connection is lost", "#trouble")


def scans(season, name):
    nights.check_in(season, player(name), "here", by="A test")


def test_check_in_follows_the_phones_and_keeps_its_order_and_typing(phone, season, checking_in):
    checking_in.fill("[name=name]", "Half a na")
    checking_in.fill("[data-filter]", "ra")
    scans(season, "Abra")
    phone.poll()
    phone.sees("1 here")
    expect(checking_in.locator(".person:visible .tap")).to_have_text(["Bram", "✓Abra"])
    expect(checking_in.locator("[name=name]")).to_have_value("Half a na")
    expect(checking_in.locator("[data-filter]")).to_be_focused()


def test_a_refresh_keeps_whom_a_search_of_a_long_list_found(phone, season):
    crowd(season, 450)
    page = opened(phone, f"{TONIGHT}check-in/")
    page.fill("[data-filter]", "449")
    phone.sees("Guest 449")
    scans(season, "Ada")
    phone.poll()
    phone.sees("1 here")
    expect(page.locator(".person:visible .tap")).to_have_text(["Guest 449"])


def test_an_older_refresh_does_not_undo_a_tap(phone, season, checking_in):
    held = []

    def hold_polls(route):
        if route.request.method == "GET" and not held:
            return held.append((route, route.fetch()))
        return route.fallback()

    scans(season, "Bram")
    checking_in.route("**/check-in/", hold_polls)
    phone.poll()
    while not held:
        checking_in.wait_for_timeout(20)
    phone.finish("Ada")
    phone.sees("2 here")
    checking_in.evaluate(
        "addEventListener('htmx:configRequest', (event) => event.preventDefault())"
    )
    with answered(phone):
        held[0][0].fulfill(response=held[0][1])
    phone.sees("2 here")


def test_a_deal_takes_in_a_late_scan_and_keeps_a_swap_and_half_of_another(phone, season):
    come(season, 11)
    page = opened(phone, f"{TONIGHT}seating/")
    first = page.locator(".table-card .chip:first-child")
    swapped = first.all_inner_texts()[::-1]
    first.nth(0).tap(), first.nth(1).tap()
    expect(first).to_have_text(swapped)
    first.nth(0).tap()
    scans(season, "Zoë")
    phone.poll()
    phone.sees("Zoë", ".cards")
    expect(first).to_have_text(swapped)
    expect(first.nth(0).locator("input")).to_be_checked()
    phone.send("Seat them")
    phone.sees("Zoë", ".cards")


def test_a_live_page_clears_an_old_message(phone, season):
    come(season, 4)
    page = opened(phone, f"{TONIGHT}seating/")
    phone.send("Seat them")
    with answered(phone):
        phone.poll()
    phone.sees("The round is seated")
    page.clock.run_for(10_000)
    expect(page.locator(".alert")).to_have_count(0)


def test_an_organizers_links_and_plain_forms_survive_no_signal(phone, season):
    TableFactory(season=season)
    phone.take_a_persons_time()
    phone.page.goto(TONIGHT)
    phone.survives_no_signal("Check in", "link")
    phone.survives_no_signal("Everyone is here")
    assert season.check_ins.count() == 4
    phone.survives_no_signal("Seat them", "link")
    phone.sees("Table 1")
