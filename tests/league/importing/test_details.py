"""Scores, knockouts, multipliers and fields, through an import and an export."""

import shlex
from itertools import islice, product

import pytest
from django.core.management import CommandError

from league.actions import tables
from league.importing import undoing
from league.models import Import, Result, Season, Table
from league.models.table import Occasion
from league.rules.scoring import DNF
from tests.helpers import changes_nothing, command, is_replayed, standings_of, totals, words
from tests.league.importing.samples import read

pytestmark = pytest.mark.django_db
OWN = ["--rule", "system=own", "--rule", "min_seats=2"]
BY_SCORE = [*OWN, "--rule", "formula=score"]
SCORES = "Date,Ada,Bram,Cleo,Dario\n2026-01-05,40,30.5,20,-10\n"
EVERYTHING = """table,played_at,player,place,score,knockouts,rebuys,multiplier,game,venue
1,2026-01-05 19:00,Ada,1,42.125,2,0,1.5,1830,'=Crown
1,2026-01-05 19:00,Bram,2,-3,,1,1.5,1830,'=Crown
1,2026-01-05 19:00,Cleo,DNF,,1,,1.5,1830,'=Crown
1,2026-01-05 19:00,Dario,DNF,0,,,1.5,1830,'=Crown
2,2026-01-12 19:00,Dario,1,9,,,1,,
2,2026-01-12 19:00,Cleo,2,8,,,1,,
2,2026-01-12 19:00,Bram,2,8,,,1,,
2,2026-01-12 19:00,Ada,4,1,,,1,,
"""
DETAILS = ["score", "knockouts", "rebuys", "multiplier", "game", "venue"]


@pytest.fixture
def bring(saved):
    return lambda content, *options, into="spring": command(
        "import_results", saved(content), "--season", into, *options
    )


def spring():
    return Season.objects.get(slug="spring")


def only_table(content):
    [table] = read(content).tables
    assert not table.problems
    return table


@pytest.mark.parametrize(
    "content",
    [
        "Date,Name,Score\n2026-01-05,Ada,9.5\n2026-01-05,Bram,-2",
        "Date;Name;Place;Score\n2026-01-05;Ada;1;9,5\n2026-01-05;Bram;2;-2",
        "Date,Ada,Bram\n2026-01-05,9.5,-2",
        "Date,Ada,Ada score,Bram,Bram score\n2026-01-05,1,9.5,2,-2",
        "player1,p1_pts,player2,p2_pts\nAda,9.5,Bram,-2",
        "player1,p1_place,p1_score,player2,p2_place,p2_score\nAda,1,9.5,Bram,2,-2",
        "Date,1st,1st score,2nd,2nd score\n2026-01-05,Ada,9.5,Bram,-2",
        "Date,1st,Score,2nd,Score\n2026-01-05,Ada,9.5,Bram,-2",
    ],
)
def test_every_shape_keeps_its_scores(content):
    assert only_table(content).seats == [(1, "Ada", "9.5"), (2, "Bram", "-2")]


@pytest.mark.parametrize(
    "content",
    [
        "Date,Name,Place\n2026-01-05,Cleo,dsq\n2026-01-05,Ada,1\n2026-01-05,Bram,2",
        "Date,Name,Score\n2026-01-05,Cleo,DQ\n2026-01-05,Ada,-1\n2026-01-05,Bram,-2",
        "Date,Name,Place,Score\n2026-01-05,Cleo,DNF,9\n2026-01-05,Ada,,2\n2026-01-05,Bram,,1",
        "Date,Cleo,Ada,Bram\n2026-01-05,DNF,1,2",
        "Date,1st,2nd,DNF\n2026-01-05,Ada,Bram,Cleo",
        "player1,p1_pts,player2,p2_pts,player3,p3_pts\nCleo,DNF,Ada,9,Bram,2",
    ],
)
def test_every_shape_takes_did_not_finish(content):
    table = only_table(content)
    assert dict(zip(table.names, table.orders, strict=True)) == {"Ada": 1, "Bram": 2, "Cleo": DNF}


def test_a_games_spelling_does_not_part_a_table():
    games = ["Azul", "Azul", "AZUL.", ""]
    rows = [f"1,2026-01-05,P{place},{place},{game}" for place, game in enumerate(games, 1)]
    table = only_table("\n".join(["table,played_at,player,place,game", *rows]))
    assert (table.places, table.game) == ([1, 2, 3, 4], "Azul")


def test_places_under_players_names_are_no_scores():
    assert only_table("Date,Ada,Bram\n2026-01-05,1,2").seats == [(1, "Ada", ""), (2, "Bram", "")]


def test_a_row_that_is_a_table_has_its_details():
    header = "Date,Game,Location,Multiplier,player1,p1_pts,p1_kos,player2,p2_pts,p2_kos"
    table = only_table(f"{header}\n2026-01-05,Azul,The Crown,x2,Ada,9,1,Bram,2,0")
    assert table.details == [(9, 1, None, None), (2, 0, None, None)]
    assert (table.multiplier, table.game, table.venue) == (2, "Azul", "The Crown")


@pytest.mark.parametrize(
    ("cell", "game"), [("3", ""), ("Game 3", ""), ("G3", ""), ("7 Wonders", "7 Wonders")]
)
def test_game_is_a_number_or_a_name(cell, game):
    rows = f"Date,Game,Name,Score\n2026-01-05,{cell},Ada,9\n2026-01-05,{cell},Bram,2"
    assert only_table(rows).game == game


@pytest.mark.parametrize(
    "rules",
    [
        [],
        [*OWN, "--rule", "formula=Score / 3 + knockouts - all_rebuys", "--rule", "table_total=26"],
    ],
)
def test_an_export_is_the_file_again_and_names_its_rules(bring, capsys, rules):
    bring(EVERYTHING, *rules)
    capsys.readouterr()
    assert command("export_results", "spring") == EVERYTHING
    bring(EVERYTHING, *shlex.split(capsys.readouterr().err.partition("with:")[2]), into="copy")
    assert Season.objects.get(slug="copy").rules == spring().rules
    assert standings_of("copy") == standings_of("spring")
    assert is_replayed()


def test_an_export_has_only_the_columns_in_use(bring):
    bring(SCORES)
    assert command("export_results", "spring").startswith("table,played_at,player,place,score\n")


def test_importing_again_fills_in_and_can_be_undone(bring, capsys):
    bring(EVERYTHING, *[f"--ignore={column}" for column in DETAILS])
    bare, stakes = command("export_results", "spring"), totals(spring())
    rules = [*BY_SCORE, "--rule", "table_total=26"]
    with changes_nothing():
        assert "Would fill in scores" in bring(EVERYTHING, "--dry-run", "--forget", *rules)
    assert "1. Ada 64.19; 2. Dario 9.00; 3. Cleo 8.00" in capsys.readouterr().err
    assert "the game and the venue at 2 earlier tables" in bring(EVERYTHING, "--forget", *rules)
    assert command("export_results", "spring") == EVERYTHING
    assert totals(spring())["Ada"] == "64.19"
    assert is_replayed()
    with changes_nothing():
        assert "Filled" not in bring(EVERYTHING, *rules)
    undoing.undo(Import.objects.last().pk, by="A test")
    assert (command("export_results", "spring"), totals(spring())) == (bare, stakes)
    assert spring().table_total is None


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (SCORES, "ebe94921db1692893fa00654481231c8"),
        (
            SCORES.replace("Date,", "").replace("2026-01-05,", ""),
            "a5fdce7b79b5bb6d20d80654481231c8",
        ),
    ],
)
def test_a_table_from_the_first_release_gets_its_scores(bring, settings, content, key):
    """The keys are those that the first release stored for these files."""
    settings.TIME_ZONE = "UTC"
    bring(content)
    assert Table.objects.get().import_key == key
    Result.objects.update(score=None)
    assert "Filled in scores at 1 earlier table." in bring(content)
    assert [seat.score for seat in Table.objects.get().seats] == [40, 30.5, 20, -10]


def test_filling_in_overwrites_nothing(bring, capsys):
    bring(EVERYTHING)
    table = Table.objects.first()
    places = {seat.player_id: seat.order for seat in table.seats}
    mended = Occasion(1, "Azul", "The Swan")
    tables.report(table, table.played_at, places, table.version, by="Olive", occasion=mended)
    with changes_nothing():
        bring(EVERYTHING)
    assert "has changed in row 2 (kept)" in capsys.readouterr().err


def test_tables_without_the_scores_that_the_formula_needs_are_told(bring, capsys):
    unscored = "Date,1,2,3,4\n2026-01-01,Ada,Bram,Cleo,Dario"
    with changes_nothing(), pytest.raises(CommandError):
        bring(unscored, *BY_SCORE)
    assert "Row 2: The season's formula needs scores" in capsys.readouterr().err
    bring(unscored)
    bring(SCORES, *BY_SCORE, "--rule", "table_total=100", "--yes")
    said = capsys.readouterr().err
    assert "The formula needs scores. 1 table would stop counting" in said
    assert "do not add up to 100: 1. The first starts in row 2, and has 80.5." in said


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (",lots,2,0,1.5", "“lots” is not a score"),
        (",1e20,2,0,1.5", "“1e20” is not a score"),
        (",42,-1,0,1.5", "“-1” is not a whole number"),
        (",42,2,0,double", "“double” is not a multiplier"),
        (",42,2,0,2", "A table has one multiplier"),
    ],
)
def test_a_bad_cell_stops_only_the_points_that_depend_on_it(bring, capsys, slip, cause):
    content = EVERYTHING.replace(",42.125,2,0,1.5", slip)
    with changes_nothing(), pytest.raises(CommandError):
        bring(content, *OWN, "--rule", "formula=score + knockouts")
    assert cause in capsys.readouterr().err
    bring(content)
    assert cause in capsys.readouterr().err


def test_thousands_with_a_point_are_asked_about(bring):
    content = "Date;Ada;Bram\n2026-01-05;42.300;17.700"
    with changes_nothing(), pytest.raises(CommandError, match="--decimal"):
        bring(content, *BY_SCORE)
    bring(content, *BY_SCORE, "--decimal", "comma")
    assert totals(spring())["Ada"] == "42300.00"


@pytest.mark.parametrize("dry", [[], ["--dry-run"]])
@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("system=elo", "“elo” is not one of stakes, own"),
        ("ties=split", "“split” is not one of share, best"),
        ("place_points=9,six", "place_points: Place 2 has “six”"),
        ("formula=scor", "formula: .*scor"),
        ("formula=1 / (place - 2)", "cannot be worked out for Bram"),
        ("best_results=-1", "best_results: "),
        ("table_total=many", "table_total: "),
        ("max_seats=1025", "max_seats: .*1024"),
        ("points=3", "bye_points and side_size"),
    ],
)
def test_a_bad_rule_is_named(bring, rule, cause, dry):
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        bring(SCORES, *OWN, "--rule", rule, *dry)


@pytest.mark.parametrize(
    ("shape", "size"),
    [("rows", 100), ("rows", 1024), ("places", 1024), ("players", 1024), ("pairs", 100)],
)
def test_a_large_field_ranks_rightly(bring, shape, size):
    spellings = product("BDFGKLMN", "aeio", "lmnrstvz", "aeio", "x")  # So none is Name or Date.
    field = list(enumerate(map("".join, islice(spellings, size)), 1))
    if shape == "rows":
        lines = ["table,player,place", *(f"1,{name},{place}" for place, name in field)]
    else:
        columns = {
            "places": field,
            "players": [(name, place) for place, name in field],
            "pairs": [(f"player{n},p{n}_pts", f"{name},{-n}") for n, name in field],
        }[shape]
        lines = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    bring("\n".join(lines), *OWN, "--rule=formula=players - place + 1", "--rule=max_seats=1024")
    due = {name: (str(place), f"{size - place + 1}.00", "1") for place, name in field}
    assert standings_of("spring") == due


def test_a_column_that_numbers_the_rows_is_no_player():
    rows = "".join(f"{number},{number % 3 * 4 + 30},{number % 4 + 20}\n" for number in range(1, 15))
    assert read(f"Lfd,Ada,Bram\n{rows}").tables[0].names == ["Ada", "Bram"]


def test_large_fields_get_one_remedy(bring, capsys):
    rows = [f"{size},P{place},{place}" for size in (20, 26, 22) for place in range(1, size + 1)]
    with pytest.raises(CommandError):
        bring("\n".join(["table,player,place", *rows]))
    said = capsys.readouterr().err
    assert said.count("--rule") == said.count("--rule max_seats=26") == 1


@pytest.fixture
def uploaded(organizer, saved):
    def send(content):
        with saved(content).open("rb") as file:
            return organizer.post("/organize/import/", {"file": file}).url

    return send


def test_the_page_tries_each_preset_and_imports_with_one(organizer, uploaded):
    url = uploaded("Date,Ada,Bram,Cleo,Dario\n2026-01-05,42300,30000,30000,17700")
    shown = words(organizer.get(url))
    assert all(f"1 Ada {points}" in shown for points in ("3.75", "20.00", "27.30", "10.00", "3.00"))
    form = {"name": "Spring", "preset": "riichi"}
    organizer.post(url, form | {"confirm": organizer.post(url, form).context["confirm"]})
    assert totals(spring())["Ada"] == "27.30"
    assert spring().keeps_scores


def test_the_page_fills_in_and_sets_no_preset_on_an_old_season(organizer, uploaded, bring):
    bring(SCORES)
    Result.objects.update(score=None)
    url, form = uploaded(SCORES), {"season": "spring", "preset": "riichi"}
    page = organizer.post(url, form)
    assert "Add 0 tables, change 1, remove 0" in words(page)
    done = organizer.post(url, form | {"confirm": page.context["confirm"]}, follow=True)
    assert "Filled in scores at 1 earlier table." in words(done)
    assert spring().system == "stakes"


def test_a_long_file_tries_each_preset_when_asked(organizer, uploaded):
    url = uploaded("Date,1,2,3,4\n" + "2026-01-05,Ada,Bram,Cleo,Dario\n" * 60)
    assert not any(trial.leaders for trial in organizer.get(url).context["trials"])
    assert organizer.post(url, {"compare": "on"}).context["trials"][0].leaders[0].name == "Ada"
