"""Importing again never counts a game twice, and never makes two players of one."""

from pathlib import Path
from uuid import uuid4

import pytest
from django.core.management import CommandError
from django.utils import timezone

from league.actions import anonymizing, players, tables
from league.importing import storing, undoing
from league.importing.plan import Plan
from league.models import Import, Player, Result, Season, Table, writing
from tests.factories import TableFactory, day, player
from tests.helpers import changes_nothing, command, is_replayed, totals, words
from tests.league.importing.samples import read

pytestmark = pytest.mark.django_db
FILES = Path(__file__).parent / "files"
WEEK_1 = "Date,1st,2nd,3rd,4th\n2026-01-05,Ada,Bram,Cleo,Dov\n"
WEEK_2 = WEEK_1 + "2026-01-12,Dov,Ada,Cleo,Bram\n"
CORRECTED = WEEK_1.replace("Ada,Bram", "Bram,Ada")


@pytest.fixture
def bring(saved):
    def run(content, *options):
        path = content if isinstance(content, Path) else saved(content)
        return command("import_results", path, "--season", "spring", *options)

    return run


def spring():
    return Season.objects.get(slug="spring")


def orders():
    """Each table's players, winner first."""
    return [
        " ".join(table.results.order_by("place", "id").values_list("player__name", flat=True))
        for table in Table.objects.order_by("played_at", "id")
    ]


def undo():
    undoing.undo(undoing.last_import().pk, by="A test")


def test_a_changed_table_is_shown_taken_and_given_back(bring, capsys):
    bring(FILES / "corrected_1.csv")
    before = totals(spring())
    with changes_nothing(), pytest.raises(CommandError):
        bring(FILES / "corrected_2.csv")
    said = capsys.readouterr().err
    assert "In the season: 4 Mar 2026; 1. Ada; 2. Bram" in said
    assert "In the file:   4 Mar 2026; 1. Bram; 2. Ada" in said
    assert "--take-changed" in said

    assert "Took the file's version of 1 table" in bring(
        FILES / "corrected_2.csv", "--take-changed"
    )
    assert orders() == ["Bram Ada Cleo Dov"]
    assert totals(spring())["Bram"] == before["Ada"]
    with changes_nothing():
        assert "Already there: 1" in bring(FILES / "corrected_2.csv")

    undo()
    assert totals(spring()) == before
    assert "Already there: 1" in bring(FILES / "corrected_1.csv")
    assert is_replayed()


def test_the_page_offers_the_files_version(organizer, bring, saved):
    bring(WEEK_1)
    with saved(CORRECTED).open("rb") as file:
        url = organizer.post("/organize/import/", {"file": file}).url
    page = organizer.get(f"{url}season=spring")
    assert "In the season 5 Jan 2026 1. Ada 2. Bram" in words(page)
    assert "File, row 2 5 Jan 2026 1. Bram 2. Ada" in words(page)
    form = {"season": "spring", "token": uuid4()}
    page = organizer.post(url, form := form | {f"table.{Table.objects.get().pk}": "corrected"})
    assert "Add 0 tables, change 1, remove 0" in words(page)
    form |= {"confirm": page.context["confirm"]}
    assert "Took the file's version of 1 table" in words(organizer.post(url, form, follow=True))
    assert orders() == ["Bram Ada Cleo Dov"]


def test_a_file_in_which_every_table_changed(bring):
    bring(WEEK_2)
    changed = CORRECTED + "2026-01-12,Dov,Eve,Cleo,Bram\n"
    with changes_nothing(), pytest.raises(CommandError):
        bring(changed)
    bring(changed, "--take-changed")
    assert orders() == ["Bram Ada Cleo Dov", "Dov Eve Cleo Bram"]
    undo()
    assert orders() == ["Ada Bram Cleo Dov", "Dov Ada Cleo Bram"]
    assert not Player.objects.filter(name="Eve")
    assert is_replayed()


@pytest.mark.parametrize(
    "second",
    [
        WEEK_2.replace("01-12", "01-13"),
        WEEK_2.replace("Dov,Ada,Cleo,Bram", "Eve,Ada,Finn,Bram"),
        WEEK_2.replace("2026-01", "2026-02"),
    ],
)
def test_a_corrected_date_or_half_a_table(bring, second):
    player("Eve"), player("Finn")
    bring(WEEK_2)
    assert "Imported 0 tables" in bring(second, "--take-changed")
    with changes_nothing():
        assert "Already there: 2" in bring(second)


def test_a_corrected_date_in_the_only_table_of_last_weeks_import(bring):
    bring(WEEK_1)
    bring(WEEK_2)
    third = WEEK_2.replace("01-12", "01-13") + "2026-01-19,Ada,Bram,Cleo,Dov\n"
    assert "Imported 1 table" in bring(third, "--take-changed")
    assert [table.night.day for table in Table.objects.order_by("night")] == [5, 13, 19]


def test_another_rooms_file_and_a_repeated_result_are_new(bring):
    bring(WEEK_1)
    bring("Date,1st,2nd,3rd,4th\n2026-01-12,Eve,Finn,Gus,Ada\n")
    assert "Imported 1 table" in bring(WEEK_2)
    assert "Imported 1 table" in bring(WEEK_1.replace("01-05", "01-19"))


def test_a_file_read_the_other_way_round_is_not_added(bring):
    bring(FILES / "low_wins_1.csv", "--low-wins")
    sheet = read((FILES / "low_wins_2.csv").read_text())
    plan = Plan(sheet, spring())
    assert (len(plan.added), len(plan.differences)) == (1, 1)
    bring(FILES / "low_wins_2.csv")
    assert orders() == ["Ada Bram Cleo Dov"] * 2


def rename():
    players.rename(player("Ada"), "Countess", by="A test")


def merge():
    players.merge(player("Ada"), player("Countess"), by="A test")


def anonymize():
    anonymizing.anonymize(player("Ada"), by="A test")


@pytest.mark.parametrize("change", [rename, merge, anonymize])
@pytest.mark.parametrize("is_of_release_1", [False, True])
def test_a_player_under_another_name_stays_one(bring, change, is_of_release_1):
    bring(WEEK_1)
    if is_of_release_1:
        Import.objects.update(players={}, reading={})
    change()
    assert "1 table and 0 new players" in bring(WEEK_2)
    assert Result.objects.values("player").distinct().count() == 4
    assert "0 new players" in bring("Date,1st,2nd,3rd,4th\n2026-01-19,Cleo,Dov,Ada,Bram\n")


def test_a_name_that_is_the_same_as_a_players_stays_so(bring, season):
    with writing():
        plan = Plan(read(WEEK_1), season, same_as={"Ada": player("Ada Lovelace")})
        storing.carry_out(plan, "week 1.csv", by="A test")
    bring(WEEK_2)
    assert orders() == ["Ada Lovelace Bram Cleo Dov", "Dov Ada Lovelace Cleo Bram"]


@pytest.mark.parametrize("date", ["2026-01-05", ""])
def test_a_tie_that_release_1_left_unbroken(bring, date, capsys):
    """It did not read the winner's column, so it stored what the file without one gives."""
    rows = ["Game,Date,Name,Score", *(f"1,{date},{seat}" for seat in ["A,9", "B,9", "C,0", "D,-2"])]
    bring("\n".join(rows))
    Result.objects.update(score=None)
    Import.objects.update(players={}, reading={})
    marked = "\n".join(map(",".join, zip(rows, ["Winner", "", "x", "", ""], strict=True)))
    with changes_nothing():
        assert "Already there: 1" in bring(marked)
    assert "--take-changed" in capsys.readouterr().err
    bring(marked, "--take-changed")
    assert orders() == ["B A C D"]


def test_a_table_that_was_entered_here_is_not_added_from_a_file(bring, season):
    TableFactory(season=season, places="Ada Bram Cleo Dov")
    with changes_nothing(), pytest.raises(CommandError):
        bring(CORRECTED)
    assert "Already there: 1" in bring(WEEK_2)


def test_an_undo_leaves_a_table_that_was_entered_here_counting(bring, season):
    bring("Date,1st,2nd,3rd\n2026-01-05,Ada,Bram,Cleo\n", "--rule", "min_seats=3")
    places = {player(name).pk: place for place, name in enumerate(["Cleo", "Ada", "Bram"], 1)}
    entered = tables.enter(spring(), day(3), places, uuid4(), by="A test")
    undo()
    assert list(Table.objects.filter(counts=True)) == [entered]
    assert is_replayed()


def test_an_undo_keeps_the_points_of_a_table_without_scores(bring):
    scores = "Date,Ada,Bram,Cleo,Dov\n2026-01-05,40,30,20,10\n"
    bring(scores, "--rule", "system=own", "--rule", "formula=score")
    bring(scores + "2026-01-12,5,60,70,80\n", "--rule", "formula=10 - place")
    entered = TableFactory(season=spring(), played_at=timezone.now())
    undo()
    assert Table.objects.get(pk=entered.pk).counts
    assert is_replayed()
