from datetime import UTC, datetime

import pytest
import time_machine
from bs4 import BeautifulSoup

from leaguenight.server import error_pages
from tests.factories import BracketFactory, SeasonFactory, TableFactory, day, named_league
from tests.helpers import queries, words


def shown(client, selector):
    found = BeautifulSoup(client.get("/").text, "html.parser").select(selector)
    return [" ".join(element.text.split()) for element in found]


@pytest.mark.parametrize(
    ("today", "said"), [(12, "Tonight Monday 12 January"), (13, "Next night Monday 19 January")]
)
def test_it_leads_with_the_night_then_the_standings_and_the_results(client, season, today, said):
    named_league()
    TableFactory(season=season)
    with time_machine.travel(datetime(2026, 1, today, 18, tzinfo=UTC)):
        page = words(client.get("/"))
    assert page.index(said) < page.index("Standings 1 Ada") < page.index("Latest results Ada won")


def test_last_season_stays_up_until_the_new_one_has_a_result(client, db):
    TableFactory(season=SeasonFactory(slug="made-up", is_demo=True), played_at=day(30))
    old = TableFactory(season__slug="autumn").season
    old.is_closed = True
    old.save()
    new = SeasonFactory(slug="winter")
    assert shown(client, ".season-name a") == ["Autumn"]
    TableFactory(season=new, played_at=day(7))
    assert shown(client, ".season-name a") == ["Winter"]
    assert "Past seasons Autumn" in words(client.get("/"))


def test_the_latest_public_champions_follow_the_results(client, season):
    assert shown(client, ".champions") == []
    for night, winner in enumerate(["Ann", "Bea", "Cy", "Di", "Hidden"]):
        table = TableFactory(
            season__slug=f"s{night}",
            season__is_public=winner != "Hidden",
            played_at=day(night),
            places=f"{winner} X Y Z",
        )
        table.season.is_closed = True
        table.season.save()
    assert shown(client, ".halves + .champions li b") == ["Di", "Cy", "Bea"]


def test_of_two_running_seasons_the_one_played_last_leads(client, db):
    TableFactory(season__slug="poker", played_at=day(2))
    TableFactory(season__slug="riichi", played_at=day(1))
    TableFactory(season__slug="hidden", season__is_public=False, played_at=day(3))
    assert shown(client, ".season-name a") == ["Poker"]


def test_the_latest_results_are_those_that_count_newest_first(client, season):
    for number, places in enumerate(["A B C D E", "B=A C D", "A=B=C=D"]):
        TableFactory(season=season, played_at=day(number), places=places, label="1")
    for status in ("open", "void"):
        TableFactory(season=season, played_at=day(5), status=status)
    draw, shared, won = shown(client, ".glance + .glance li a")
    assert (draw, won) == ("A draw Table 1 · 4 players", "A won Table 1 · 5 players")
    assert "shared the win" in shared


def test_earlier_brackets_are_folded_away(client, db):
    for week in range(1, 8):
        BracketFactory(slug=f"week-{week}", entrants=2)
    assert shown(client, ".earlier") == ["1 earlier bracket Week 1 Double elimination, 2 entrants"]


def test_a_named_league_does_not_ask_its_visitors_to_set_it_up(client, organizer):
    assert "Set up the league" in words(client.get("/"))
    named_league()
    assert "Set up the league" not in words(client.get("/"))
    assert "Set up the league" in words(organizer.get("/"))


def test_the_page_for_a_fault_needs_no_database(db, rf):
    assert queries(lambda: error_pages.broken(rf.get("/"))) == 0
