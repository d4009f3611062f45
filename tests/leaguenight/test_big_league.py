"""A league too big to list, with more players seated than a query may name."""

from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from django.contrib import admin
from django.urls import reverse

from league.models import Adjustment, Player, Season, Table
from league.web import picking
from tests.factories import crowd, phone_of, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing
from tests.leaguenight.routes import FIRST_RUN, ON_THE_WAY_IN, ONLY_POST, PLAYER, addresses


def test_every_route_opens_with_over_a_thousand_seated(organizer, oldest_sqlite):
    urls = addresses()
    season = Season.objects.get(slug="spring")
    crowd(season, 1040, rounds=["finished", "open"])
    night = season.tables.last().night
    left_out = [*ONLY_POST, *FIRST_RUN, *PLAYER, *ON_THE_WAY_IN, "backup", "published_copy"]
    pages = [url for name, url in urls.items() if name not in left_out]
    pages += [reverse("night", args=["spring", night])]
    pages += [f"{urls['leaderboard']}?after={night - timedelta(days=1)}"]
    for name in ["season_tables", "season_standings", "players"]:
        pages += [f"{urls[f'api:{name}']}?limit={limit}" for limit in (250, 500)]
    for model in admin.site._registry:
        at = f"/admin/{model._meta.label_lower.replace('.', '/')}/"
        pages += [at, f"{at}{model.objects.last().pk}/delete/"]
    assert [url for url in pages if organizer.get(url).status_code != 200] == []
    assert "Guest 1" in phone_of("Guest 0", season).get(urls["play"]).text
    organizer.post(f"/admin/league/season/{season.pk}/delete/", {"post": "yes"})
    assert not Table.objects.exists()


@pytest.fixture
def big(season, monkeypatch):
    monkeypatch.setattr(picking, "LISTED_WHOLE", 20)
    monkeypatch.setattr(picking, "MOST_SHOWN", 5)
    crowd(season, 40)
    return season


def listed(page):
    return [
        row["data-name"] for row in BeautifulSoup(page.text, "html.parser").select("[data-name]")
    ]


def search(client, page, text, **entered):
    with changes_nothing():
        found = send(client, form_on(page, "Search"), q=text, **entered)
    assert found.status_code == 200
    return found


def test_every_picker_lists_a_few_and_finds_the_rest(big, organizer):
    of_the_season = ["check_in", "new_table", "adjustments", "stakes"]
    pages = [reverse(name, args=[big.slug]) for name in of_the_season]
    for url in [*pages, reverse("new_season"), reverse("merge", args=[player("Guest 1").pk])]:
        assert len(listed(organizer.get(url))) == 5, url
        assert listed(organizer.get(url, {"q": "GUÉST 39"})) == ["Guest 39"], url
        assert listed(organizer.get(url, {"q": "guest 3"}))[0] == "Guest 3", url
        assert organizer.get(url, {"q": "\0", "player": "9" * 30}).status_code == 200, url


def test_places_survive_searches_without_scripts(big, organizer):
    page, order, typed = organizer.get(reverse("new_table", args=[big.slug])), [], {}
    for place, name in enumerate(["Guest 39", "Guest 27", "Guest 38", "Guest 26"], 1):
        page = search(organizer, page, name, **typed)
        typed = {f"place-{player(name).pk}": place}
        order.append(name)
    send(organizer, form_on(page, "Save"), **typed)
    assert [seat.player.name for seat in Table.objects.get().seats] == order


def test_an_adjustment_keeps_its_player_through_a_search(big, organizer):
    page = organizer.get(reverse("adjustments", args=[big.slug]))
    page = search(organizer, page, "nobody", player=player("Guest 39").pk, points="3")
    page = send(organizer, form_on(page, "Preview the change"), reason="Late")
    send(organizer, form_on(page, "Add the adjustment"))
    assert Adjustment.objects.get().player.name == "Guest 39"


def test_a_new_season_takes_everyone_but_those_left_out(big, organizer):
    url, leaver = reverse("new_season"), player("Guest 39")
    page = search(organizer, organizer.get(url), "Guest 1", left_out=leaver.pk, name="Summer")
    form = form_on(page, "Start the season")
    send(organizer, form)
    assert list(Player.objects.exclude(memberships__season__name="Summer")) == [leaver]

    stayer = player("Guest 38")
    send(
        organizer, form, token=None, name="Fall", everyone=None, left_out=None, returning=stayer.pk
    )
    assert list(Player.objects.filter(memberships__season__name="Fall")) == [stayer]


def test_a_seated_tables_form_does_not_list_the_whole_room(season, organizer, monkeypatch):
    monkeypatch.setattr(picking, "LISTED_WHOLE", 20)
    monkeypatch.setattr(picking, "MOST_SHOWN", 5)
    crowd(season, 40, rounds=["open"])
    page = organizer.get(reverse("edit_table", args=[season.slug, season.tables.first().pk]))
    assert 4 < len(listed(page)) <= 4 + 5
    assert "Guest 39" in listed(search(organizer, page, "guest 39"))


@pytest.mark.parametrize(
    ("status", "last"),
    [("open", "void_table"), ("finished", "void_table"), ("void", "restore_table")],
)
def test_a_cards_buttons_lead_to_its_tables_forms(season, organizer, status, last):
    crowd(season, 4, rounds=[status])
    table = season.tables.get()
    page = BeautifulSoup(organizer.get(table.get_absolute_url()).text, "html.parser")
    assert [link["href"] for link in page.select(".actions a.btn")] == [
        reverse(route, args=[season.slug, table.pk]) for route in ("edit_table", last)
    ]
