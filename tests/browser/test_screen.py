"""The TV's rotation and its round clock."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from league.actions import clock
from tests.factories import TableFactory

TV = "/seasons/spring/screen/"


def turn(page):
    page.keyboard.press("ArrowRight")
    return page.locator(".slide:visible").get_attribute("data-key")


def test_the_top_ten_come_back_and_news_keeps_the_turn(spectator, season):
    for table in range(8):
        TableFactory(season=season, places=" ".join(f"P{table}{seat}" for seat in "abcd"))
    page = spectator.page
    page.clock.install()
    page.goto(TV)
    assert [turn(page) for _ in range(3)] == ["standings-2", "standings-1", "standings-3"]
    TableFactory(season=season, places="A B C Straggler", played_at=timezone.now())
    spectator.poll()
    expect(page.locator("[data-key=results]")).to_contain_text("Straggler")
    expect(page.locator("[data-key=standings-3]")).to_be_visible()
    assert [turn(page) for _ in range(3)] == ["standings-1", "standings-4", "standings-1"]


def test_names_that_begin_alike_are_shown_whole(spectator, season):
    names = ["Maria Fernanda Oliveira Santos", "Maria Fernanda Oliveira Souza", "Ada", "Bram"]
    TableFactory(
        season=season, places=dict.fromkeys(names), played_at=timezone.now(), status="open"
    )
    page = spectator.page
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(TV)
    # Letters may reach a little past their line, so a hidden line is more than a few pixels.
    fits = "it => it.scrollWidth <= it.clientWidth && it.scrollHeight < it.clientHeight + 8"
    assert [name.evaluate(fits) for name in page.locator("[data-fit]").all()] == [True] * 4


def test_the_clock_counts_by_the_servers_time(spectator, season):
    clock.set_length(season, 30, by="olive")
    clock.start(season, by="olive")
    page = spectator.page
    page.clock.install(time=timezone.now() + timedelta(hours=3))
    page.goto(TV)
    expect(page.locator(".clock time")).to_contain_text("29:")
    with spectator.offline():
        page.clock.fast_forward("31:00")
        expect(page.locator(".clock time")).to_have_text("Time")
    clock.pause(season, by="olive")
    spectator.poll()
    spectator.sees("Paused", ".clock")
