import io
import json
import sqlite3
from decimal import Decimal
from uuid import uuid4

import pytest
from django.db import OperationalError

from league.actions import tables
from league.actions.anonymizing import anonymize
from league.models import Change, Player, Receipt, Table, WriteLock, versions
from league.tonight import plan_of
from leaguenight.backups import archive
from leaguenight.keys.models import ApiKey
from tests.factories import (
    BracketFactory,
    ByeFactory,
    SeasonFactory,
    TableFactory,
    bot,
    open_table,
    player,
)
from tests.helpers import changes_nothing, command, is_replayed, totals, win

pytestmark = pytest.mark.django_db
TABLES, CHECK_INS = "POST seasons/spring/tables", "POST seasons/spring/check-ins"
FIRST_MATCH = "PUT brackets/cup/matches/1"
FOUR = "Ada Bram Cleo Dario"


@pytest.fixture
def key(db):
    return bot()


def call(client, route, body, label="", **headers):
    """A new table gets an Idempotency-Key of its own, unless `label` says otherwise."""
    method, path = route.split()
    if label or (label == "" and route.endswith("tables")):
        headers["Idempotency-Key"] = label or str(uuid4())
    text = body if isinstance(body, str | bytes) else json.dumps(body)
    return client.generic(method, f"/api/v1/{path}", text, "application/json", headers=headers)


def saved(*sent, **options):
    answer = call(*sent, **options)
    assert answer.status_code in (200, 201), answer.text
    return answer.json()


def refused(status, code, *sent, **options):
    with changes_nothing():
        answer = call(*sent, **options)
    assert (answer.status_code, answer.json()["code"]) == (status, code), answer.text
    return answer.json()


def order(text=FOUR, **more):
    return {
        "results": [{"player": name, "place": n} for n, name in enumerate(text.split(), 1)]
    } | more


def with_seat(**seat):
    return {"results": [{"player": "Ada"} | seat, *order()["results"][1:]]}


def by_name(table, field):
    return {seat["player"]: seat[field] for seat in table["results"]}


def test_a_table_is_entered_as_on_a_page(key, season, client):
    player("Ada")
    answer = call(key, TABLES, order("ADA Bram Cleo Dario", played_at="2026-01-05T19:00:00Z"))
    table = answer.json()
    assert answer.status_code == 201
    assert (table.pop("new_players"), table.pop("warnings")) == (["Bram", "Cleo", "Dario"], [])
    assert table == client.get(f"/api/v1/seasons/spring/tables/{table['id']}").json()
    assert table["played_at"] == "2026-01-05T19:00:00Z"
    assert totals(season) == {"Ada": "3.75", "Bram": "1.88", "Cleo": "-1.88", "Dario": "-3.75"}
    change = Change.objects.first()
    assert (change.actor, change.what) == ("API: Desk bot", "Entered a table")
    assert ApiKey.objects.get().wrote_at
    assert is_replayed()


def test_scores_give_the_places_and_a_correction_keeps_what_it_leaves_out(key):
    season = SeasonFactory(slug="spring", system="own", place_points="10,5,2", formula="knockouts")
    seats = [
        {"player": "Ada", "score": 12.1},
        {"player": "Bram", "score": "42.300", "knockouts": 2, "rebuys": 1},
        {"player": "Cleo", "score": -3},
        {"player": "Dario", "place": "DNF"},
    ]
    table = saved(key, TABLES, {"results": seats, "multiplier": 2, "game": "Go", "venue": "Pub"})
    assert by_name(table, "score") == {"Bram": "42.3", "Ada": "12.1", "Cleo": "-3", "Dario": None}
    assert by_name(table, "did_not_finish")["Dario"]
    assert totals(season) == {"Bram": "24.00", "Ada": "10.00", "Cleo": "4.00", "Dario": "0.00"}

    seats = [{"player": "Ada", "score": 50}, {"player": "Bram", "rebuys": None}, *seats[2:]]
    after = saved(key, f"PUT seasons/spring/tables/{table['id']}", {"results": seats, "venue": ""})
    assert totals(season) == {"Ada": "20.00", "Bram": "14.00", "Cleo": "4.00", "Dario": "0.00"}
    assert (after["game"], after["venue"], after["played_at"]) == ("Go", "", table["played_at"])
    assert by_name(after, "rebuys")["Bram"] is None


def test_scores_that_do_not_add_up_need_confirming(key):
    SeasonFactory(slug="spring", table_total=Decimal(100))
    body = {"results": [{"player": name, "score": 20} for name in FOUR.split()]}
    assert (
        "80, which is 20 less than 100" in refused(409, "wrong_total", key, TABLES, body)["message"]
    )
    assert set(by_name(saved(key, TABLES, body | {"confirm": True}), "place").values()) == {1}


def test_a_retry_gets_the_first_answer_even_after_a_correction(key, season):
    first = call(key, TABLES, order(game="Go"), "one")
    saved(key, f"PUT seasons/spring/tables/{first.json()['id']}", order("Bram Ada Cleo Dario"))
    with changes_nothing():
        again = call(key, TABLES, json.dumps({"game": "Go"} | order(), indent=2), "one")
    assert (again.status_code, again.content) == (201, first.content)
    assert (first.get("Idempotent-Replayed"), again["Idempotent-Replayed"]) == (None, "true")

    SeasonFactory(slug="autumn")
    refused(422, "idempotency_key_reused", key, TABLES, order(), "one")
    refused(
        422, "idempotency_key_reused", key, "POST seasons/autumn/tables", order(game="Go"), "one"
    )
    saved(key, TABLES, order(game="Go"), "two")
    saved(bot("Door bot"), TABLES, order(game="Go"), "one")
    assert Table.objects.count() == 3


def test_a_refusal_does_not_use_up_its_idempotency_key(key, season):
    refused(422, "refused", key, TABLES, order("Ada Bram"), "one")
    saved(key, TABLES, order(), "one")


def test_a_retry_after_a_restore_saves_only_what_the_backup_lacks(key, season):
    saved(key, TABLES, order(), "before")
    archive.write(file := io.BytesIO())
    saved(key, TABLES, order(), "after")
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by="olive")
    saved(key, TABLES, order(), "before")
    assert Table.objects.count() == 1
    saved(key, TABLES, order(), "after")
    assert Table.objects.count() == 2


def test_no_kept_answer_outlives_an_anonymized_name(key, season):
    saved(key, TABLES, order(), "one")
    anonymize(player("Ada"), by="olive")
    assert "Ada" not in str(list(Receipt.objects.values()))
    refused(409, "already_saved", key, TABLES, order(), "one")


def test_a_key_that_is_revoked_while_it_waits_saves_nothing(key, season, monkeypatch):
    monkeypatch.setattr(WriteLock, "take_lock", ApiKey.objects.all().delete)
    refused(401, "unauthorized", key, TABLES, order())


def test_a_stale_correction_is_refused(key, season, client):
    route = f"PUT seasons/spring/tables/{open_table(season, FOUR.split()).pk}"
    [seen] = client.get("/api/v1/seasons/spring/tables").json()["items"]
    first = saved(key, route, order(version=seen["version"]))
    assert first["status"] == "finished"
    assert saved(key, route, order(version=seen["version"])) == first
    other = order("Nia Bram Cleo Dario")
    stale = refused(409, "stale", key, route, other | {"version": seen["version"]})
    assert "1. Ada" in stale["message"]
    assert saved(key, route, other | {"version": stale["version"]})["new_players"] == ["Nia"]


def test_what_a_scorekeeper_may_not_do_a_key_may_not(key, season):
    final = TableFactory(season=season, is_final=True)
    route = f"PUT seasons/spring/tables/{final.pk}"
    said = refused(422, "refused", key, route, order("Nia Bram Cleo Dario"))
    assert "Only an organizer" in said["message"]
    season.is_closed = True
    season.save()
    refused(409, "season_closed", key, TABLES, order())
    refused(409, "season_closed", key, CHECK_INS, {"player": "Nia"})


def test_what_is_saved_but_odd_is_warned_of(key, season):
    table = TableFactory(season=season)
    [twice] = saved(key, TABLES, order(played_at=table.played_at.isoformat()))["warnings"]
    assert "two results" in twice
    tables.set_void(table, True, by="olive")
    void, doubled = saved(key, f"PUT seasons/spring/tables/{table.pk}", order(multiplier=2))[
        "warnings"
    ]
    assert ("is void" in void, "own points" in doubled) == (True, True)


def test_checking_in_and_out(key, season):
    assert saved(key, CHECK_INS, {"player": "Nia"})["new_players"] == ["Nia"]
    assert plan_of(season).sits_out == {player("Nia").pk: False}
    assert saved(key, CHECK_INS, {"player": "nia", "state": "sitting_out"})["player"] == "Nia"
    assert plan_of(season).sits_out == {player("Nia").pk: True}
    saved(key, CHECK_INS, {"player": "Nia", "state": "away"})
    assert plan_of(season).sits_out == {}
    refused(422, "refused", key, CHECK_INS, {"player": "Noor", "state": "away"})


def test_a_key_writes_to_what_is_private_and_reads_none_of_it(key, client):
    SeasonFactory(slug="spring", is_public=False)
    saved(key, TABLES, order())
    assert key.get("/api/v1/seasons/spring/tables").status_code == 404
    hidden = refused(401, "unauthorized", client, TABLES, order())
    assert hidden == refused(401, "unauthorized", client, "POST seasons/none/tables", order())


def test_a_match_is_reported_and_corrected(key):
    bracket = BracketFactory(slug="cup", entrants=4, single=True)
    refused(409, "match_not_playable", key, "PUT brackets/cup/matches/3", {"winner": "P1"})
    refused(404, "not_found", key, "PUT brackets/cup/matches/4", {"winner": "P1"})
    for body in [{"winner": "P2"}, {"draw": True}, {"winner": "P1", "score": "lots"}]:
        refused(422, "refused", key, FIRST_MATCH, body)
    for body in [{}, {"winner": "P1", "draw": True}]:
        refused(422, "invalid", key, FIRST_MATCH, body)
    first = saved(key, FIRST_MATCH, {"winner": "p1", "score": "2-1"})
    assert (first["state"], first["score"], first["warnings"]) == ("reported", "2-1", [])
    assert Change.objects.first().who == "API: Desk bot"
    win(bracket, 2, "P2")
    win(bracket, 3, "P1")
    with changes_nothing():
        assert saved(key, FIRST_MATCH, {"winner": "P1"}) == first

    warning = refused(409, "would_clear", key, FIRST_MATCH, {"winner": "P4"})
    assert [match["number"] for match in warning["cleared"]] == [3]
    assert "Match 3: P1 beat P2" in warning["message"]
    body = {"winner": "P4", "score": "2-0", "version": first["version"]}
    doubt = refused(409, "score_disagrees", key, FIRST_MATCH, body)
    assert ("favours P1" in doubt["message"], doubt["cleared"]) == (True, warning["cleared"])
    assert saved(key, FIRST_MATCH, body | {"confirm": True})["score"] == "2-0"
    assert bracket.tournament().match(3).labels == ["P4", "P2"]
    refused(409, "stale", key, FIRST_MATCH, {"winner": "P1", "version": first["version"]})
    refused(409, "stale", key, "PUT brackets/cup/matches/3", {"winner": "P1", "version": "1:2:0:"})


def test_a_bracket_that_counts_gets_its_result_which_no_key_edits(key, season, tmp_path):
    (entrants := tmp_path / "names.txt").write_text("\n".join(FOUR.split()))
    command("create_bracket", "cup", "--entrants", entrants, "--single", "--counts-in", "spring")
    for number, winner in enumerate(["Ada", "Bram", "Bram"], 1):
        saved(key, f"PUT brackets/cup/matches/{number}", {"winner": winner})
    assert next(iter(totals(season))) == "Bram"
    warning = refused(409, "would_clear", key, FIRST_MATCH, {"winner": "Dario"})
    assert "would leave the leaderboard" in warning["message"]
    refused(
        409, "table_locked", key, f"PUT seasons/spring/tables/{season.tables.get().pk}", order()
    )


def test_a_draw(key, tmp_path):
    (entrants := tmp_path / "names.txt").write_text("Ada\nBram\nCleo\n")
    command("create_bracket", "cup", "--entrants", entrants, "--round-robin")
    refused(409, "score_disagrees", key, FIRST_MATCH, {"draw": True, "score": "2-1"})
    match = saved(key, FIRST_MATCH, {"draw": True, "score": "1-1"})
    assert (match["state"], match["winner_id"], match["score"]) == ("reported", None, "1-1")


def raw_seat(text):
    return json.dumps(with_seat(place=1, score="?")).replace('"?"', text)


BAD_BODIES = [
    ("", "malformed_json", "empty"),
    ('{"results": [', "malformed_json", "column 13"),
    (b"\xff\xfe", "malformed_json", "not JSON"),
    ("[" * 100_000, "malformed_json", "recursion"),
    (raw_seat("NaN"), "malformed_json", "not JSON"),
    (raw_seat("9" * 5000), "malformed_json", "out of range"),
    (with_seat(player="\ud800"), "malformed_json", "escape"),
    (" " * 1_000_001, "too_large", "1,000,000"),
    (" " * 30_000_000, "too_large", "1,000,000"),
    ("[]", "invalid", "JSON object"),
    ("null", "invalid", "JSON object"),
    (raw_seat("1e999"), "invalid", "results.0.score"),
    (raw_seat("0.00001"), "invalid", "4 decimals"),
    (raw_seat("true"), "invalid", "results.0.score"),
    (with_seat(place=10**30), "invalid", "from 1 to 1024"),
    (with_seat(place=True), "invalid", "results.0.place"),
    (with_seat(place=1, knockout=1), "invalid", "results.0.knockout"),
    (with_seat(player="A\0"), "invalid", "NUL"),
    (with_seat(player="A" * 201), "invalid", "200 characters"),
    (order("A " * 1025), "invalid", "1024 items"),
    (order(multiplier=-1), "invalid", "0 to 1000"),
    (order(played_at="2026-01-05T19:00"), "invalid", "with its zone"),
    (order(played_at=1767639600), "invalid", "with its zone"),
    (order(played_at="0001-01-01T00:00+23:00"), "invalid", "1900"),
    (order(played_at="2199-01-01T00:00Z"), "invalid", "future"),
    (with_seat(player="\u200b", place=1), "refused", "name is missing"),
    (with_seat(player="bram", place=1), "refused", "bram is at this table twice"),
    (with_seat(), "refused", "Give a place to Ada"),
    (order("Ada Bram"), "refused", "this one has 2"),
]


def test_bad_input_is_named_in_english_and_saves_nothing(key, season):
    statuses = {"malformed_json": 400, "too_large": 413, "invalid": 422, "refused": 422}
    for body, code, cause in BAD_BODIES:
        said = refused(statuses[code], code, key, TABLES, body, **{"Accept-Language": "de"})
        assert cause in said["message"]
    assert not Player.objects.exists()


def test_every_other_error_has_a_code_too(key, season):
    refused(400, "idempotency_key_missing", key, TABLES, order(), None)
    refused(400, "idempotency_key_invalid", key, TABLES, order(), "x" * 256)
    refused(400, "bad_request", key, TABLES, order(), Host="other.example")
    for route in ["POST seasons/none/tables", f"PUT seasons/spring/tables/{'9' * 30}", "POST no"]:
        refused(404, "not_found", key, route, order())
    assert refused(404, "not_found", key, "GET seasons/none", "")["detail"] == "Not Found"
    [problem] = refused(422, "invalid", key, "GET players?limit=0", "")["detail"]
    assert problem["loc"] == ["query", "limit"]
    for route in ["DELETE seasons/spring/tables", "GET brackets/cup/matches/1", "POST docs"]:
        refused(405, "method_not_allowed", key, route, "")
    assert key.delete("/api/v1/seasons/spring/tables")["Allow"] == "GET, HEAD, OPTIONS, POST"


def test_a_failed_database_and_a_bug_are_told_apart(key, season, monkeypatch):
    def busy(*arguments):
        error = OperationalError()
        error.sqlite_errorcode = sqlite3.SQLITE_BUSY
        raise error

    monkeypatch.setattr(
        "leaguenight.server.middleware.connection", io.StringIO()
    )  # The test's stays open.
    monkeypatch.setattr(WriteLock, "take_lock", busy)
    monkeypatch.setattr(versions, "read", busy)
    for route in (TABLES, "GET seasons"):
        assert "is busy" in refused(503, "unavailable", key, route, order())["message"]
    monkeypatch.setattr(WriteLock, "take_lock", lambda: 1 / 0)
    key.raise_request_exception = False
    refused(500, "server_error", key, TABLES, order())


def in_sides(*sides, **first):
    """Each side is its label and its names. Only its first player gets a value from `first`."""
    results = []
    for index, (label, *who) in enumerate(sides):
        results += [{"player": name, "side": label} for name in who]
        results[-len(who)] |= {field: values[index] for field, values in first.items()}
    return {"results": results}


def test_a_side_has_any_label_and_needs_one_score(key):
    SeasonFactory(slug="spring", side_size=2)
    sent = in_sides(("North", "Ada", "Bram"), (0, "Cleo", "Dario"), score=[11, 5])
    sent["results"][1]["side"] = "NORTH"
    table = saved(key, TABLES, sent)
    assert by_name(table, "side") == {"Ada": 1, "Bram": 1, "Cleo": 2, "Dario": 2}
    assert by_name(table, "score") == {"Ada": "11", "Bram": "11", "Cleo": "5", "Dario": "5"}
    assert table["bye"] is False

    stand_in = [{"player": "Elif", "side": 2, "score": 12}, {"player": "Cleo"}]
    corrected = {"results": [*stand_in, {"player": "Ada"}, {"player": "Bram"}]}
    saved(key, f"PUT seasons/spring/tables/{table['id']}", corrected)
    assert Table.objects.get().in_short() == "1. Cleo & Elif, 2. Ada & Bram"


@pytest.mark.parametrize(
    ("sides", "code", "cause"),
    [
        ([(1, "Ada", "Bram"), (2, "Ada", "Cleo")], "refused", "Ada is on two sides."),
        ([(1, "Ada", "Bram", "Cleo"), (2, "Dario")], "refused", "season has 2 players"),
        ([(True, "Ada", "Bram"), (2, "Cleo", "Dario")], "invalid", "A side is a whole number"),
        ([(" ", "Ada", "Bram"), (2, "Cleo", "Dario")], "invalid", "A side is a whole number"),
    ],
)
def test_sides_that_cannot_be_are_refused(key, sides, code, cause):
    SeasonFactory(slug="spring", side_size=2)
    assert cause in refused(422, code, key, TABLES, in_sides(*sides, place=[1, 2]))["message"]


def test_a_bye_is_flagged_and_corrected(key, client):
    bye = ByeFactory(season=SeasonFactory(slug="spring", system="own", bye_points=5))
    path = f"seasons/spring/tables/{bye.pk}"
    assert client.get(f"/api/v1/{path}").json()["bye"] is True
    table = saved(key, f"PUT {path}", {"results": [{"player": "Finn"}]})
    assert (table["bye"], by_name(table, "change")) == (True, {"Finn": "5.00"})
    refused(422, "refused", key, f"PUT {path}", order())
