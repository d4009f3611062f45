import pytest
from django.urls import reverse
from playwright.sync_api import expect

from league.models import CheckIn, Table
from league.web import picking
from tests.factories import crowd

FAR_DOWN = ["Guest 39", "Guest 27", "Guest 38", "Guest 26"]


@pytest.fixture
def big(phone, season, monkeypatch):
    monkeypatch.setattr(picking, "LISTED_WHOLE", 20)
    monkeypatch.setattr(picking, "MOST_SHOWN", 5)
    crowd(season, 40)
    return season


def find_and_tap(phone, name):
    with phone.page.expect_response(lambda answer: "?q=" in answer.url):
        phone.page.get_by_label("Find a name").fill(name)
    expect(phone.page.locator(".htmx-request, .htmx-added")).to_have_count(0)
    phone.page.locator(".tap, .chip", has_text=name).tap()


def test_taps_survive_searches_and_a_reload(phone, big):
    phone.page.goto(reverse("new_table", args=[big.slug]))
    for name in FAR_DOWN:
        find_and_tap(phone, name)
    phone.page.reload()
    phone.sees_the_points()
    phone.send("Save")
    assert [seat.player.name for seat in Table.objects.get().seats] == FAR_DOWN


def test_check_in_and_the_stakes_find_anyone(phone, big):
    phone.page.goto(reverse("check_in", args=[big.slug]))
    find_and_tap(phone, "Guest 39")
    phone.sees("1 here")
    assert CheckIn.objects.get().player.name == "Guest 39"

    phone.page.goto(reverse("stakes", args=[big.slug]))
    for name in FAR_DOWN:
        find_and_tap(phone, name)
    phone.sees("Guest 39", within="#forecast")
