import re

import pytest
from playwright.sync_api import expect

from brackets import ratings
from league.rules.rating import chance
from tests.helpers import command
from tests.leaguenight.routes import addresses


@pytest.fixture
def site(db, tmp_path, settings):
    settings.DATA_DIR = tmp_path
    addresses()
    command("publish", tmp_path / "our site")
    return tmp_path / "our site"


def test_a_published_copy_works_from_a_disk(new_phone, site):
    phone = new_phone(f"{site.as_uri()}/")
    page = phone.page
    page.on("requestfailed", lambda request: phone.faults.append(request.url))
    page.clock.install()
    # One page of each kind.
    kinds = {re.sub(r"\d+", "N", str(path)): path for path in site.rglob("*.html")}
    assert len(kinds) > 10
    for path in kinds.values():
        page.goto(path.as_uri())
        page.evaluate("document.fonts.ready.then(() => true)")
        phone.poll()
        phone.sees("Published on")
    assert page.evaluate("[...document.fonts].some((font) => font.status === 'loaded')")
    assert page.locator(".brand img").evaluate("(logo) => logo.naturalWidth")

    page.goto("index.html")
    phone.follow("Cup")
    page.get_by_label("Follow a player").select_option(label="Guest")
    phone.sees("Guest plays", within="#whereabouts")
    expect(page.locator(".slot.lit").first).to_be_visible()
    phone.follow("As a list")
    page.get_by_label("Find a name").fill("nobody")
    phone.sees("No match has that name.")


def test_a_published_copy_gives_any_two_players_their_odds(new_phone, site):
    [lines] = [rating.lines for rating in ratings.current().values()]
    best, *_others, worst = lines.values()
    phone = new_phone(f"{site.as_uri()}/")
    phone.page.goto(f"players/{worst.player_id}/index.html")
    phone.follow("Odds against any player")
    phone.page.get_by_label("Opponent").select_option(label=best.player)
    odds = chance(worst.rating, best.rating)
    assert odds < 0.45
    expect(phone.page.locator("#odds output")).to_have_text([f"{odds:.0%}", f"{1 - odds:.0%}"])
