"""What each release stored opens whole. Columns that came later are not compared."""

import csv
import gzip
import io
import json
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.needs import ROOT, long_run
from tests.processes.harness import PASSWORD

pytestmark = pytest.mark.unmigrated

FIRST = ROOT / "tests/leaguenight/released/version_1"
SECOND = FIRST.with_name("version_2")
TABLES = """
    auth_user league_adjustment league_change league_checkin league_import league_invitation
    league_member league_merge league_player league_result league_season league_standing
    league_table league_upload brackets_bracket brackets_entrant brackets_report
""".split()
ADDED_BY_THE_SECOND = """
    brackets_call brackets_fixture brackets_station brackets_underway chat_chat chat_line
    chat_message chat_permit club_club club_storedlogo keys_answer keys_apikey league_earlierseat
    league_earliertable league_entry league_evening league_field league_receipt league_roundclock
    league_scorekeeper league_tap league_venue play_opennight play_personallink play_phone
    play_playerreport play_tally
""".split()
NOT_IN_A_BACKUP = {"league_invitation", "league_upload"}

# The deliberate corrections. These players each sat at one table at which all tied.
DREW = {
    "spring": {"Ada Quill", "Bram Reed", "Cleo Marsh", "Finn Harrow"},
    "autumn": set(),
    "bell": {"Cleo Marsh", "Dario Venn"},
}
CONTROL_CHARACTERS = str.maketrans("", "", "\x07\x1b")


def connect(league):
    if url := league.environment.get("DATABASE_URL"):
        return closing(psycopg.connect(url, autocommit=True))
    return closing(sqlite3.connect(league.folder / "league.sqlite3"))


def put_released_database(league, release=FIRST):
    if "DATABASE_URL" in league.environment:
        [dump] = release.glob("postgresql.sql*")
        content = gzip.decompress(dump.read_bytes()) if dump.suffix == ".gz" else dump.read_bytes()
        with connect(league) as database:
            database.execute(content.decode())
    else:
        league.folder.mkdir()
        content = gzip.decompress((release / "league.sqlite3.gz").read_bytes())
        (league.folder / "league.sqlite3").write_bytes(content)


def remove_database(league):
    if "DATABASE_URL" in league.environment:
        with connect(league) as database:
            database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    else:
        (league.folder / "league.sqlite3").unlink()


def cleaned(value):
    return value.translate(CONTROL_CHARACTERS) if isinstance(value, str) else value


def stored(league, names=TABLES, **renamed):
    """Each table's rows by id, as the driver reads them but for control characters."""
    tables = {}
    with connect(league) as database:
        for table in names:
            cursor = database.execute(f"SELECT * FROM {renamed.get(table, table)}")
            columns = [name for name, *_ in cursor.description]
            rows = [dict(zip(columns, map(cleaned, row), strict=True)) for row in cursor]
            tables[table] = {row.get("id") or row["user_id"]: row for row in rows}
    return tables


def without_drawn_wins(tables):
    for standing in tables["league_standing"].values():
        season = tables["league_season"][standing["season_id"]]
        player = tables["league_player"][standing["player_id"]]
        if player["name"] in DREW[season["slug"]]:
            standing["wins"] -= 1
    return tables


def assert_rows_are_kept(released, now, but=()):
    for table in sorted(released.keys() - but):
        assert released[table], f"The released league has no {table}."
        for pk, row in released[table].items():
            kept = {column: now[table][pk][column] for column in row}
            assert kept == row, table
        # An upgrade or a restore may add a line to the history.
        if table not in ("league_change", "league.Change"):
            assert now[table].keys() == released[table].keys(), table


def printed(name, release=FIRST):
    return (release / "printed" / name).read_text(encoding="utf-8")


def by_player(text):
    return {row["player"]: row for row in csv.DictReader(io.StringIO(text))}


def assert_commands_print_the_same(league):
    assert sorted(league.run("verify").splitlines()) == [f"{s}: correct" for s in sorted(DREW)]
    for slug, drew in DREW.items():
        expected = by_player(printed(f"{slug}.standings.csv"))
        for name in drew:
            expected[name]["wins"] = str(int(expected[name]["wins"]) - 1)
        assert by_player(league.run("standings", slug, "--format", "csv")) == expected
        assert league.run("export_results", slug) == printed(f"{slug}.results.csv")
    for slug in ("spring-playoff", "cup", "replayed"):
        expected, now = map(
            json.loads, [printed(f"{slug}.json"), league.run("export_bracket", slug)]
        )
        for export in (expected, now):
            export["tournament"]["name"] = cleaned(export["tournament"]["name"])
        assert is_within(expected, now)


def signed_in(server, username):
    visitor = server.visitor()
    visitor.ask("/organize/sign-in/")
    account = {"username": username, "password": PASSWORD}
    assert visitor.ask("/organize/sign-in/", account).status == 302
    return visitor


def assert_rights_are_kept(server):
    visitors = [server.visitor(), *(signed_in(server, name) for name in ("sam", "olive", "orla"))]
    for path, statuses in {
        "/seasons/spring/": [200, 200, 200, 200],
        "/brackets/spring-playoff/": [200, 200, 200, 200],
        "/seasons/autumn/": [404, 200, 200, 200],
        "/brackets/cup/": [404, 200, 200, 200],
        "/organize/seasons/spring/tables/new/": [302, 200, 200, 200],
        "/organize/seasons/spring/settings/": [302, 403, 200, 200],
        "/organize/helpers/": [302, 403, 200, 200],
        "/admin/": [302, 302, 200, 200],
    }.items():
        assert [visitor.ask(path).status for visitor in visitors] == statuses, path
    return visitors[-1]


def assert_names_are_brought_up_to_date(league):
    players = stored(league)["league_player"].values()
    assert [row["name"] for row in players if row["is_anonymous"]] == ["Anonymous 7"]
    assert {row["name"]: row["bare_name"] for row in players}["Émile Roux"] == "emile roux"
    with connect(league) as database:
        for table in TABLES:
            for row in database.execute(f"SELECT * FROM {table}"):
                assert list(row) == list(map(cleaned, row)), table


def assert_the_league_goes_on(league):
    assert_names_are_brought_up_to_date(league)
    organizer = assert_rights_are_kept(league.serve())
    assert "Anonymized a player" in organizer.ask("/organize/history/?q=anonymized").text
    check_in = "/organize/seasons/spring/check-in/"
    assert organizer.ask(check_in, {"name": "Nils Fennick"}).status < 400
    assert "Nils Fennick" in [row["name"] for row in stored(league)["league_player"].values()]


def test_the_first_releases_database_opens_whole(league):
    put_released_database(league)
    released = without_drawn_wins(stored(league))
    assert_commands_print_the_same(league)
    assert_rows_are_kept(released, stored(league))
    assert_the_league_goes_on(league)


@long_run
def test_the_first_releases_backup_restores_whole(league):
    put_released_database(league)
    released = without_drawn_wins(stored(league))
    remove_database(league)
    league.run("restore", FIRST / "league.backup")
    assert_commands_print_the_same(league)
    assert_rows_are_kept(released, stored(league), but=NOT_IN_A_BACKUP)
    assert_the_league_goes_on(league)


def is_within(released, now):
    """A later export may say more."""
    if isinstance(released, dict):
        return all(is_within(value, now[key]) for key, value in released.items())
    if isinstance(released, list):
        return len(released) == len(now) and all(map(is_within, released, now))
    return released == now


def command_for(file_name):
    slug, kind, *_ = file_name.split(".")
    return {
        "json": ["export_bracket", slug],
        "standings": ["standings", slug, "--format", "csv"],
        "results": ["export_results", slug],
    }[kind]


def assert_commands_print_what_the_second_did(league):
    names = [path.name for path in (SECOND / "printed").iterdir()]
    for name, now in zip(names, league.run_each(list(map(command_for, names))), strict=True):
        expected = printed(name, SECOND)
        if name.endswith(".json"):
            assert is_within(json.loads(expected), json.loads(now)), name
        else:
            assert now == expected, name
    assert league.run("verify").count(": correct") == 8


def rows_in(backup):
    """Each model's rows by id."""
    lines = map(json.loads, gzip.decompress(backup.read_bytes()).splitlines()[1:-1])
    models = {}
    for section in lines:
        rows = [next(lines) for _ in range(section["rows"])]
        models[section["model"]] = {
            row[0]: dict(zip(section["columns"], row, strict=True)) for row in rows
        }
    return models


@long_run
def test_the_second_releases_database_opens_whole(league):
    put_released_database(league, SECOND)
    released = stored(league, TABLES + ADDED_BY_THE_SECOND)
    assert_commands_print_what_the_second_did(league)
    [answer] = released.pop("keys_answer").values()  # It is a receipt now.
    renamed = {"league_evening": "league_nightranks", "play_opennight": "play_phoneaccess"}
    renamed["chat_line"] = "chat_connection"
    now = stored(league, released, **renamed)
    for row in [*now["play_personallink"].values(), *now["play_tally"].values()]:
        row["night_id"] = row["access_id"]
    assert now["league_receipt"].popitem()[1]["answer"] == answer["body"]
    assert_rows_are_kept(released, now)
    key = {"Authorization": "Bearer ln_made-up", "Idempotency-Key": "once"}
    with closing(league.serve().visitor().connect()) as bot:
        bot.request("POST", "/api/v1/seasons/thursdays/check-ins", '{"player": "Jan"}', key)
        assert bot.getresponse().read().decode() == answer["body"]
    assert_the_league_goes_on(league)


@long_run
def test_the_second_releases_backup_restores_whole(league, tmp_path):
    league.run("restore", SECOND / "league.backup")
    league.run("backup", tmp_path / "again.backup")
    assert_rows_are_kept(rows_in(SECOND / "league.backup"), rows_in(tmp_path / "again.backup"))
    assert_commands_print_what_the_second_did(league)
    assert_the_league_goes_on(league)
