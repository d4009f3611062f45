"""A live night on the home page, the leaderboard and the TV, and the round clock."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from brackets.actions.calls import name_stations
from brackets.models import Bracket
from league.actions import clock, field, nights
from league.errors import Refused
from league.models import RoundClock, Season
from tests.factories import BracketFactory, TableFactory, drawn_field, player
from tests.helpers import win

BOARD, TV = "/seasons/spring/", "/seasons/spring/screen/"
LIVE, BY = "Playing now", "olive"


@pytest.fixture(autouse=True)
def now():
    with time_machine.travel(datetime(2026, 2, 2, 20, tzinfo=UTC), tick=False) as traveller:
        yield traveller


def table_of(season, names, **more):
    return TableFactory(season=season, places=names, played_at=datetime.now(UTC), **more)


def playoff_of(season):
    BracketFactory(slug="cup", entrants=4, single=True)
    Bracket.objects.update(season=season)
    return Bracket.objects.get()


def live_on(client):
    return [page for page in ("/", BOARD, TV) if LIVE in client.get(page).text]


def test_open_tables_are_live_until_the_night_ends(client, season, now):
    assert live_on(client) == []
    table_of(season, "Dario Ada Cleo Bram", status="open", label="7")
    assert live_on(client) == ["/", BOARD, TV]
    assert f'href="{BOARD}nights/2026-02-02/"' in client.get("/").text
    now.shift(timedelta(days=1))
    assert live_on(client) == []


def test_the_night_still_leads_between_rounds(client, season, now):
    def leading():
        return [page for page in ("/", BOARD, TV) if 'is-live">Tonight' in client.get(page).text]

    table_of(season, "A B C D", status="void")
    assert leading() == []
    table_of(season, "Ada Bram Cleo Dario")
    assert (leading(), live_on(client)) == (["/", BOARD, TV], [])
    now.shift(timedelta(days=1))
    assert leading() == []


def test_what_is_private_is_not_announced(client, season):
    playoff_of(season)
    Bracket.objects.update(is_public=False)
    assert live_on(client) == []
    table_of(season, "A B C D", status="open")
    Season.objects.update(is_public=False)
    assert LIVE not in client.get("/").text


def test_a_bracket_is_live_on_the_nights_when_it_is_played(client, season, now):
    bracket = playoff_of(season)
    assert live_on(client) == ["/", BOARD, TV]
    now.shift(timedelta(days=1))
    assert live_on(client) == []
    win(bracket, 1, "P1")
    assert live_on(client) == ["/", BOARD, TV]
    win(bracket, 2, "P2")
    win(bracket, 3, "P1")
    assert live_on(client) == []


def test_calling_a_match_makes_a_bracket_live_and_the_tv_shows_its_station(client, season, now):
    bracket = playoff_of(season)
    now.shift(timedelta(days=1))
    name_stations(bracket, "Window, Bar", by=BY)
    assert "Window" in client.get(TV).text


def test_the_leaderboard_is_not_redrawn_by_reports_check_ins_or_the_clock(client, season):
    table_of(season, "Ada Bram Cleo Dario")
    bracket, running = playoff_of(season), drawn_field(season, ["Ada", "Bram", "Cleo", "Dario"])
    field.put_out(running, player("Ada").pk, by=BY)
    before = client.get(BOARD)
    assert "See who is still in" in before.text
    win(bracket, 1, "P1")
    nights.check_in(season, player("Ada"), "away", by=BY)
    clock.set_length(season, 30, by=BY)
    assert client.get(BOARD)["ETag"] == before["ETag"]
    assert "Still in: 3 of 4" in client.get(TV).text


def test_the_tv_lists_everyone_once_in_alphabetical_order(client, season):
    names = [f"P{number:02}" for number in range(48)]
    for number in range(12):
        table_of(season, " ".join(names[number::12]), status="open", label=str(number + 1))
    first, second = client.get(TV).context["seatings"]
    assert [place.name for place in first.places + second.places] == names
    assert (len(first.places), second.places[1].table) == (24, "2")


def test_movers_follow_once_no_table_is_open(client, season):
    table_of(season, "Ada Bram Cleo Dario")
    playing = table_of(season, "E F G H", status="open")
    page = client.get(TV).text
    assert "latest results" in page
    assert "Tonight's movers" not in page
    playing.delete()
    assert client.get(TV).context["movers"][0].after.name == "Ada"


def test_the_clock_runs_pauses_takes_extra_time_and_resets_with_its_round(season, now):
    with pytest.raises(Refused, match="no round clock"):
        clock.start(season, by=BY)
    table = table_of(season, "A B C D", status="open")
    clock.set_length(season, 30, by=BY)
    clock.start(season, by=BY)
    now.shift(timedelta(minutes=10))
    clock.start(season, by=BY)
    clock.pause(season, by=BY)
    now.shift(timedelta(minutes=7))
    assert RoundClock.of(season).face().digits == "20:00"
    clock.start(season, by=BY)
    clock.set_length(season, 35, by=BY)
    assert RoundClock.of(season).face().ends_at == datetime.now(UTC) + timedelta(minutes=25)
    table.delete()
    assert RoundClock.of(season).face() == (timedelta(minutes=35), None, False)
