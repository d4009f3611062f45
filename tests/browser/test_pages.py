import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from league.models import Season, writing
from leaguenight.play.views.doors import COOKIE
from tests.factories import AdjustmentFactory, TableFactory, phone_of, player
from tests.leaguenight.routes import (
    FILES,
    ONLY_POST,
    ORGANIZER,
    PLAYER,
    PUBLIC,
    SCOREKEEPER,
    addresses,
    with_reports,
)

COLOUR_RULES = "axe.run({runOnly: ['color-contrast', 'link-in-text-block']})"


def faults_of(page):
    """Only colours differ between the themes, so the dark one gets only axe's colour rules."""
    violations = Axe().run(page).response["violations"]
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-bs-theme", "dark")
    violations += page.evaluate(f"{COLOUR_RULES}.then(found => found.violations)")
    page.emulate_media(color_scheme="light")
    faults = [(found["id"], found["nodes"][0]["html"]) for found in violations]
    return faults + ["scrolls sideways"] * (
        page.evaluate("document.documentElement.scrollWidth") > 360
    )


@pytest.mark.parametrize(
    ("who", "names"),
    [("spectator", PUBLIC), ("phone", SCOREKEEPER), ("phone", ORGANIZER)],
    ids=["public", "scorekeeper", "organizer"],
)
def test_every_page_is_accessible_in_both_themes_and_fits_a_phone(live_server, request, who, names):
    urls, page, faults = addresses(), request.getfixturevalue(who).page, {}
    with_reports()
    urls["stakes"] += "?newcomers=4"
    for name in names:
        if name not in FILES + ONLY_POST:
            page.goto(urls[name])
            faults |= {name: found} if (found := faults_of(page)) else {}
    assert faults == {}


def test_every_players_page_is_accessible_and_fits_a_phone(live_server, spectator):
    urls, page, faults = addresses(), spectator.page, {}
    urls |= with_reports()
    secret = phone_of("Dario", Season.objects.get()).cookies[COOKIE].value
    page.context.add_cookies([{"name": COOKIE, "value": secret, "url": live_server.url}])
    for name in ["play", *PLAYER]:
        if name not in FILES + ONLY_POST:
            page.goto(urls[name])
            faults |= {name: found} if (found := faults_of(page)) else {}
    assert faults == {}


def test_search_and_paging_swap_only_the_board(spectator, season):
    with writing():
        for number in range(1, 61):
            AdjustmentFactory(season=season, player=player(f"Zoë {number}"), points=100 - number)
    page, rows = spectator.page, spectator.page.locator(".standings tbody tr")
    page.goto("/seasons/spring/")
    page.evaluate("window.stayed = true")
    spectator.tap("Next", "link")
    expect(rows).to_have_count(10)
    with spectator.slow():
        page.fill("[name=q]", "zoe")
        page.locator(".htmx-request").wait_for()
        page.fill("[name=q]", "zoe 6")
        page.wait_for_timeout(500)  # Past the pause before the next request.
    expect(rows).to_have_count(2)
    assert page.evaluate("window.stayed")


def test_the_big_screen_pages_says_when_it_is_out_of_date_and_recovers(spectator, season):
    for names in ["A B C D E F", "G H I J K L"]:
        TableFactory(season=season, places=names)
    spectator.page.clock.install()
    spectator.page.goto("/seasons/spring/screen/")
    spectator.sees("1 of 2")
    with spectator.offline():
        spectator.poll()
        spectator.sees("Out of date", "#trouble")
    TableFactory(season=season, places="M N O Straggler")
    spectator.poll()
    spectator.sees("2 of 2")
    spectator.sees("Straggler", ".slides")
    expect(spectator.page.locator("#trouble")).to_be_empty()


@pytest.mark.parametrize("code", ["de", "pt-br", "ja"])
def test_pages_are_accessible_and_fit_a_phone_in_each_language(live_server, phone, code):
    urls, page, faults = addresses(), phone.page, {}
    page.goto("/")
    with page.expect_navigation():
        page.locator(f"footer a[hreflang={code}]").click()
    for name in ["home", "leaderboard", "player", "bracket", "organize", "tonight", "new_table"]:
        page.goto(urls[name])
        expect(page.locator("html")).to_have_attribute("lang", code)
        faults |= {name: found} if (found := faults_of(page)) else {}
    assert faults == {}
