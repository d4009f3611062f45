import pytest

from tests.factories import BracketFactory, TableFactory, player
from tests.helpers import win

pytestmark = pytest.mark.django_db


def get(client, path, **query):
    return client.get(f"/api/v1/{path}", query).json()


def test_standings_are_paged_and_exact(client, season):
    TableFactory(season=season)
    bram = {"rank": 2, "player_id": player("Bram").pk, "player": "Bram", "points": "1.88"}
    assert get(client, "seasons/spring/standings", limit=1, offset=1) == {
        "items": [bram | {"tables": 1, "wins": 0}],
        "count": 4,
    }
    assert get(client, f"players/{bram['player_id']}")["seasons"][0]["points"] == "1.88"
    assert client.get("/api/v1/players", {"limit": 501}).status_code == 422


def test_a_table_has_its_working(client, season):
    TableFactory(season=season)
    [table] = get(client, "seasons/spring/tables", night="2026-01-05")["items"]
    assert (table["stake"], table["ranked"]) == ("3.75", 0)
    assert [seat["change"] for seat in table["results"]] == ["3.75", "1.88", "-1.88", "-3.75"]
    assert get(client, "seasons/spring")["rules"]["points_per_seat"] == "3.75"


def test_a_bracket(client):
    win(BracketFactory(slug="cup", entrants=3, single=True), 1, "P3", "0-2")
    assert [e["final_rank"] for e in get(client, "brackets/cup")["entrants"]] == [None, 3, None]
    [match] = get(client, "brackets/cup/matches", state="open")["items"]
    assert (match["round_name"], match["slots"]) == ("Final", ["P1", "P3"])


def test_it_is_read_only_and_described(client, organizer):
    assert organizer.post("/api/v1/seasons").status_code == 405
    paths = get(client, "openapi.json")["paths"]
    assert {method for methods in paths.values() for method in methods} == {"get"}
    assert all(path in client.get("/api/v1/docs").text for path in paths)
