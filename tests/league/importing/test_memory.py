"""A season remembers how its sheet is read, and next week's file is never misread for it."""

import json

import pytest
from django.core.management import CommandError

from league.actions import anonymizing, players
from league.importing import undoing
from league.models import Import, Player, Season
from tests.helpers import changes_nothing, command
from tests.league.importing.samples import xlsx

pytestmark = pytest.mark.django_db
ODD = "Outing,Who,Haul\n2026-01-05,Ada,3\n2026-01-05,Bram,5\n"
BY_HAND = ["--column=played_at=Outing", "--column=player=Who", "--column=score=Haul"]
WIDE = "Date,Ada,Bram,Cleo\n"
STANDARD = "date,player,score\n2026-01-05,Ada,3\n2026-01-05,Bram,5\n"


@pytest.fixture
def bring(saved):
    return lambda content, *options: command(
        "import_results", saved(content), "--season", "spring", "--rule=min_seats=2", *options
    )


def orders():
    """Each table's players, winner first."""
    return [
        " ".join(table.results.order_by("place", "id").values_list("player__name", flat=True))
        for table in Season.objects.get(slug="spring").tables.order_by("played_at", "id")
    ]


def test_roles_follow_their_headers(bring, capsys):
    bring(ODD, *BY_HAND, "--low-wins")
    bring("Week two\nHaul,Mood,Who,Outing\n9,ok,Ada,2026-01-12\n2,ok,Bram,2026-01-12\n")
    assert orders() == ["Ada Bram", "Bram Ada"]
    said = capsys.readouterr().err
    assert "Remembered: the columns, that the lowest score wins." in said
    assert "The column “Mood” is new" in said


def test_a_new_players_column_is_read_and_a_column_left_out_stays_out(bring):
    bring("Date,Ada,Bram,Kitty\n2026-01-05,30,20,99\n", "--ignore=Kitty")
    bring("Date,Ada,Bram,Cleo,Kitty\n2026-01-12,30,20,25,99\n")
    assert orders() == ["Ada Bram", "Ada Cleo Bram"]


def test_other_columns_do_not_inherit_that_the_lowest_wins_unasked(bring):
    bring(STANDARD, "--low-wins")
    other = WIDE + "2026-01-12,30,20,25\n"
    with changes_nothing(), pytest.raises(CommandError, match="Does that still hold"):
        bring(other)
    bring(other, "--answer=memory=drop")
    bring(other + "2026-01-19,10,20,15\n")
    assert orders() == ["Ada Bram", "Ada Cleo Bram", "Bram Cleo Ada"]


def test_the_seasons_own_rule_is_not_remembered(bring):
    bring(STANDARD, "--rule=lowest_score_wins=yes")
    bring(STANDARD.replace("01-05", "01-12"))
    Season.objects.update(lowest_score_wins=False)
    bring(STANDARD.replace("01-05", "01-19"))
    assert orders()[1:] == ["Ada Bram", "Bram Ada"]


def test_an_answer_is_given_again_and_doubted_where_the_file_speaks_against_it(bring, capsys):
    unclear = WIDE + "2026-01-05,1,2,3\n2026-01-06,7,2,1\n"
    with pytest.raises(CommandError, match="partly like places"):
        bring(unclear)
    bring(unclear, "--values=scores")
    bring(unclear + "2026-01-07,9,2,1\n")
    assert "As last time: “Scores”" in capsys.readouterr().err
    places = WIDE + "2026-02-01,1,2,3\n2026-02-02,2,1,3\n"
    with changes_nothing(), pytest.raises(CommandError, match="from row 2 on"):
        bring(places)
    bring(places, "--answer=memory=drop")
    assert orders()[2:] == ["Ada Bram Cleo", "Ada Bram Cleo", "Bram Ada Cleo"]


def test_overruling_the_file_is_said_once(bring):
    bring(WIDE + "2026-01-05,1,2,3\n", "--values=scores")
    bring(WIDE + "2026-01-12,2,3,1\n")
    assert orders() == ["Cleo Bram Ada", "Bram Ada Cleo"]


def test_dates_that_show_their_order_win(bring):
    bring(WIDE + "03/02/2026,30,20,10\n", "--dates=dmy")
    bring(WIDE + "04/04/2026,31,20,10\n")
    bring(WIDE + "06/05/2026,32,20,10\n")
    bring(WIDE + "06/20/2026,33,20,10\n")
    nights = Season.objects.get().tables.order_by("night").values_list("night", flat=True)
    assert [f"{night:%m-%d}" for night in nights] == ["02-03", "04-04", "05-06", "06-20"]


def test_a_year_is_only_that_of_its_first_date(bring):
    bring(WIDE + "4 March,30,20,10\n", "--year=2025")
    assert "1 table" in bring(WIDE + "4 March,30,20,10\n11 March,10,20,30\n")
    with pytest.raises(CommandError, match="--year"):
        bring(WIDE + "6 January,30,20,10\n")


def test_a_files_date_is_not_remembered(bring):
    bring("Place,Player\n1,Ada\n2,Bram\n", "--played-at=2026-01-05")
    with pytest.raises(CommandError, match="when was that"):
        bring("Place,Player\n1,Bram\n2,Ada\n")


def test_unicode_is_not_read_by_a_remembered_encoding(bring):
    sheet = "Date,1st,2nd\n2026-01-05,Анна,Борис\n"
    bring(sheet.encode("cp1251"), "--encoding=cp1251")
    bring(sheet.replace("01-05", "01-12").encode("cp1251"))
    bring(sheet.replace("01-05", "01-19"))
    assert orders() == ["Анна Борис"] * 3


def test_a_new_worksheet_is_not_passed_over(bring):
    header = ["Date", "Ada", "Bram"]
    first, second, third = ([header, [f"2026-01-0{day}", 30, 20]] for day in (1, 2, 3))
    bring(xlsx(first, second), "--sheet=Sheet2")
    assert "1 table" in bring(xlsx(first, [*second, third[1]]))
    with pytest.raises(CommandError, match="Which worksheet"):
        bring(xlsx(first, second, third))


def test_undoing_brings_the_earlier_memory_back(bring):
    bring(STANDARD, "--low-wins")
    bring(STANDARD.replace("01-05", "01-12"), "--forget")
    assert orders() == ["Ada Bram", "Bram Ada"]
    undoing.undo(Import.objects.last().pk, by="A test")
    bring(STANDARD.replace("01-05", "01-12"))
    assert orders() == ["Ada Bram", "Ada Bram"]


@pytest.mark.django_db(transaction=True)
def test_it_outlives_a_merge_and_a_restore(bring, tmp_path):
    bring(ODD, *BY_HAND, "--low-wins")
    bring(ODD.replace("01-05", "01-12").replace("Ada", "Adah"))
    players.merge(Player.objects.get(name="Adah"), Player.objects.get(name="Ada"), by="A test")
    command("backup", tmp_path / "league.backup")
    Import.objects.update(reading={}, players={})
    command("restore", tmp_path / "league.backup", "--replace")
    bring(ODD.replace("01-05", "01-19").replace("Ada", "Adah"))
    assert orders() == ["Ada Bram"] * 3


def test_it_holds_no_name_and_does_not_bring_an_anonymized_player_back(bring):
    sheet = "Date,Ada,Bram,Max\n2026-01-05,30,20,10\n"
    bring(sheet, "--answer=player.max=yes", "--column=played_at=Date")
    anonymizing.anonymize(Player.objects.get(name="Max"), by="A test")
    kept = json.dumps(list(Import.objects.values_list("reading", "players"))).lower()
    assert "max" not in kept
    assert "1 table and 0 new players" in bring(sheet + "2026-01-12,10,20,30\n")


def test_a_dry_run_prints_the_reading(bring, capsys):
    with changes_nothing():
        bring(ODD, *BY_HAND, "--dry-run")
    lines = [" ".join(line.split()) for line in capsys.readouterr().err.splitlines()]
    assert lines[1:4] == [
        "[Date] [Player's name] [Score]",
        "1 Outing Who Haul",
        "2 2026-01-05 Ada 3",
    ]
    assert any(line.endswith("1. Bram (5); 2. Ada (3)") for line in lines)
    assert "New players: Ada; Bram" in lines
