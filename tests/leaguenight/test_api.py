import pytest

from tests.factories import BracketFactory, TableFactory, player
from tests.helpers import win
from tests.leaguenight.routes import KEY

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


def test_every_route_is_described(client, organizer):
    assert organizer.post("/api/v1/seasons").status_code == 405
    paths = get(client, "openapi.json")["paths"]
    routes = [(method, route) for methods in paths.values() for method, route in methods.items()]
    assert {method for method, route in routes if "security" not in route} == {"get"}
    keyed = {route["operationId"] for _method, route in routes if "security" in route}
    assert keyed == {name.replace("api:", "leaguenight_api_") for name in KEY}
    assert all(path in client.get("/api/v1/docs").text for path in paths)


@pytest.mark.parametrize("path", ["", "seasons", "seasons/spring/standings?limit=1", "players/0"])
def test_another_site_may_ask_whether_an_answer_has_changed(client, season, path):
    asking = {
        "Origin": "https://overlay.example",
        "Access-Control-Request-Method": "GET",
        "Access-Control-Request-Headers": "if-none-match",
    }
    allowed = client.options(f"/api/v1/{path}", headers=asking)
    assert allowed.status_code == 204
    assert allowed["Access-Control-Allow-Origin"] == "*"
    assert allowed["Access-Control-Allow-Headers"] == "If-None-Match"


def test_head_is_a_get_without_its_body(client, season):
    TableFactory(season=season)
    url = "/api/v1/seasons/spring/standings?limit=1"
    head, whole = client.head(url), client.get(url)
    assert (head.status_code, head.content, head["ETag"]) == (200, b"", whole["ETag"])
    assert len(whole.json()["items"]) == 1
    unchanged = client.head(url, headers={"If-None-Match": head["ETag"]})
    assert (unchanged.status_code, unchanged["Access-Control-Allow-Origin"]) == (304, "*")
    assert client.post(url).status_code == 405
