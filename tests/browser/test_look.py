"""The font, and what must fit in little room."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from league.models import writing
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    named_league,
    player,
)
from tests.helpers import win

LONG = "Maximiliana Featherstonehaugh-Cholmondeley"
# What reaches past the page's edge or a panel's, unless it can be scrolled to.
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((element) => {
    const box = element.getBoundingClientRect();
    const panel = element.parentElement.closest(".panel") ?? document.body;
    const frame = panel.getBoundingClientRect();
    const scrolls = element.parentElement.closest(".canvas, .cross, .visually-hidden");
    return box.width && !scrolls && (box.right > frame.right + 1 || box.left < frame.left - 1);
}).map((element) => element.outerHTML.slice(0, 80))"""


def test_embeds_fit_in_250_pixels(spectator, season):
    TableFactory(season=season, places={LONG: 1, "Ada": 2, "Bram": 3, "Cleo": 4}, is_final=True)
    with writing():
        for number in range(110):
            AdjustmentFactory(season=season, player=player(f"Bartholomew {number}"), points=1234)
    names = [LONG, "Ada", "Bram", "Cleo", "Dario"]
    win(BracketFactory(slug="cup", name=LONG, entrants=names), 1, "Cleo")
    BracketFactory(slug="pool", entrants=names, opens_with="round_robin")
    BracketFactory(slug="swiss", entrants=names, opens_with="swiss", swiss_rounds=3)
    page = spectator.page
    page.set_viewport_size({"width": 250, "height": 600})
    brackets = [f"/brackets/{slug}/embed/" for slug in ("cup", "pool", "swiss")]
    for path in [*brackets, "/seasons/spring/embed/?page=2"]:
        page.goto(path)
        assert page.evaluate(CUT_OFF) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") == 250, path
    # A name has room for a word, and is not broken into letters.
    assert page.locator(".who").first.bounding_box()["width"] > 100


def test_a_long_name_has_two_lines_of_a_phones_masthead(phone, season):
    named_league(name="The Greater Harbourside Tabletop and Card Players' Society")
    phone.page.goto("/seasons/spring/")
    assert phone.page.locator(".topbar").bounding_box()["height"] <= 56


def test_only_the_alphabets_on_a_page_are_fetched(spectator, season):
    def fetched(path):
        spectator.page.goto(path)
        loaded = "fonts => [...fonts].filter((face) => face.status === 'loaded').length"
        return spectator.page.evaluate(f"document.fonts.ready.then({loaded})")

    TableFactory(season=season)
    assert (fetched("/seasons/spring/screen/"), fetched("/admin/login/")) == (1, 1)
    TableFactory(season=season, places="Łucja Женя Ada Bram")
    assert fetched("/seasons/spring/") == 3


def test_a_date_takes_room_beside_the_search_only_when_asked_for(spectator, season):
    TableFactory(season=season)
    page = spectator.page
    page.goto("/seasons/spring/")
    assert page.get_by_label("Find a player").bounding_box()["width"] > 220
    page.get_by_text("Past date").tap()
    page.get_by_label("as of this date").fill("2026-01-05")
    spectator.sees("as they were after 5 January 2026")
    page.reload()
    expect(page.get_by_label("as of this date")).to_be_visible()


def test_a_laptop_shows_twelve_ranks_on_a_night_of_play(phone):
    season = SeasonFactory(slug="spring", playoff_size=8)
    with writing():
        for number in range(1, 17):
            AdjustmentFactory(season=season, player=player(f"Player {number}"), points=number)
    TableFactory(season=season, status="open", played_at=timezone.now())
    phone.page.set_viewport_size({"width": 1280, "height": 800})
    phone.page.goto("/seasons/spring/")
    for shown in (".live-now", ".cut", "tr:has(.rank-12)"):
        expect(phone.page.locator(shown)).to_be_in_viewport(ratio=1)


def test_the_tv_has_room_to_say_why_a_player_has_no_rank(spectator):
    season = SeasonFactory(slug="spring", playoff_size=3)
    for names in ("A B C D E F", "G H I J K L M N"):
        TableFactory(season=season, places=names, played_at=timezone.now())
    page = spectator.page
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("/seasons/spring/screen/")
    frame = page.locator(".slides").bounding_box()
    for key in ("movers", "standings-1"):
        slide = page.locator(f"[data-key={key}]")
        while not slide.is_visible():
            page.keyboard.press("ArrowRight")
        expect(slide).to_contain_text("A rank needs more than 0 points.")
        box = slide.bounding_box()
        assert box["y"] + box["height"] <= frame["y"] + frame["height"], key


def test_japanese_headings_of_the_all_time_table_keep_to_their_lines(
    new_phone, live_server, season
):
    TableFactory(season=season)
    page = new_phone(live_server.url, locale="ja").page
    page.goto("/players/")
    assert page.locator(".all-time thead").bounding_box()["height"] < 50


@pytest.mark.parametrize("locale", ["en", "de", "pt-BR", "ja"])
def test_every_figure_of_the_all_time_table_is_in_sight(new_phone, live_server, season, locale):
    TableFactory(season=season, places={LONG: 1, "Ada": 2, "Bram": 3, "Cleo": 4})
    win(BracketFactory(entrants=["Ada", "Bram"], single=True), 1, "Ada")
    page = new_phone(live_server.url, locale=locale).page
    page.goto("/players/")
    fits = """(cells) => cells.map((cell) =>
        cell.scrollWidth <= cell.clientWidth && cell.getBoundingClientRect().right < innerWidth)"""
    assert page.locator(".all-time :is(th, td)").evaluate_all(fits) == [True] * 5 * 9


def test_the_admins_list_of_tables_fits_a_phone(phone, season):
    TableFactory(season=season, places={LONG: 1, "Ada": 2, "Bram": 3, "Cleo": 4})
    phone.page.goto("/admin/league/table/")
    assert phone.page.locator(".results").evaluate("box => box.scrollWidth <= box.clientWidth")
    phone.sees(LONG, "#result_list")


def test_a_dark_phone_stays_dark_after_the_admin_site(phone):
    phone.page.emulate_media(color_scheme="dark")
    phone.page.goto("/admin/")
    phone.page.goto("/")
    expect(phone.page.locator("html")).to_have_attribute("data-bs-theme", "dark")
