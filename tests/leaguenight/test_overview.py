"""The organizer's home and tabs: each season's state, a new league's next step, and roles."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from brackets.models import UnderWay
from brackets.views.forms import state_of
from league.actions import nights
from league.models import Player, Season
from tests.factories import BracketFactory, SeasonFactory, TableFactory, day, named_league, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, queries, win, words
from tests.leaguenight import routes

HOME = "/organize/"


def next_step(client):
    step = client.get(HOME).context["next_step"]
    return step and step.title


def test_a_new_league_is_led_to_its_first_night_and_then_to_a_name(organizer):
    TableFactory(season=SeasonFactory(is_demo=True), places="A B C D")
    Player.objects.update(is_demo=True)
    assert next_step(organizer) == "Set up a season"
    season = SeasonFactory()
    assert next_step(organizer) == "Add your players"
    send(organizer, form_on(organizer.get(f"{HOME}players/add/"), "Add"), names="Ada\nBram")
    assert next_step(organizer) == "Play the first night"
    TableFactory(season=season, places="Ada Bram Cleo Dario")
    assert next_step(organizer) == "Name your league"
    assert "Get your league going" in words(organizer.get(HOME))
    named_league()
    assert "Get your league going" not in words(organizer.get(HOME))


def test_a_league_of_brackets_alone_is_not_asked_for_a_season(organizer):
    named_league()
    bracket = BracketFactory(entrants=["Ada", "Bram"])
    assert next_step(organizer) == "Play the first night"
    win(bracket, 1, "Ada")
    assert next_step(organizer) is None


def test_adding_players_counts_only_the_new_ones(organizer):
    player("Ada")

    def add(names):
        form = form_on(organizer.get(f"{HOME}players/add/"), "Add")
        return words(send(organizer, form, names=names))

    with changes_nothing():
        assert "nobody was added" in add("ADA")
    assert "2 players are added" in add("ada\nBram\nCleo")


def test_a_season_shows_its_state_at_home_and_above_its_tabs(organizer):
    season = SeasonFactory(name="Spring", slug="spring", is_public=False)

    def shows(state):
        pages = [HOME, f"{HOME}seasons/spring/results/"]
        return all(f"{state} Private" in words(organizer.get(page)) for page in pages)

    assert shows("Not started")
    TableFactory(season=season, places="A B C D", played_at=day(0))
    assert shows("Running")
    nights.check_in(season, player("A"), "here", by="olive")
    assert shows("Live tonight")
    Season.objects.update(is_closed=True)
    assert shows("Ended")


def test_a_brackets_state_follows_its_matches(db):
    bracket = BracketFactory(entrants=["Ada", "Bram", "Cleo", "Dario"], single=True)

    def state():
        bracket.refresh_from_db()
        return state_of(bracket).label

    assert state() == "Live tonight"
    UnderWay.objects.update(night=day(0).date())
    assert state() == "Not started"
    win(bracket, 1, "Ada")
    UnderWay.objects.all().delete()  # As in a database from the first release.
    assert state() == "Running"
    win(bracket, 2, "Bram")
    win(bracket, 3, "Ada")
    assert state() == "Ended"


def test_the_home_page_asks_no_more_of_a_long_history(organizer):
    def add(count):
        for _ in range(count):
            TableFactory(season=SeasonFactory(), places="A B C D")
            BracketFactory(entrants=["Ada", "Bram"])
        return queries(lambda: organizer.get(HOME))

    assert add(7) == add(3)


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_scorekeeper_is_shown_no_link_that_they_may_not_follow(scorekeeper, is_closed):
    addresses, linked = routes.addresses(), set()
    Season.objects.update(is_closed=is_closed)
    for name in set(routes.SCOREKEEPER) - {*routes.ONLY_POST, *routes.FILES}:
        page = scorekeeper.get(addresses[name]).text
        for url in re.findall(r'<(?:a|form) [^>]*(?:href|action)="(/[^"]*)"', page):
            linked.add(resolve(urlsplit(url).path).view_name)
    assert "season_results" in linked
    assert {name for name in linked if name in routes.ORGANIZER or "admin:" in name} == set()
