"""What a sheet brought and now lacks is always shown, and the organizer says what became of it."""

import json

import pytest
from django.core.management import CommandError

from brackets.models import Bracket
from league.importing import undoing
from league.models import Import, Season, Table, Upload
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, is_replayed, totals, words
from tests.league.importing.test_kinds_of_sheet import FILES

pytestmark = pytest.mark.django_db
GAMES = ["05,41,32,23,14", "05,12,44,37,29", "12,26,18,47,35", "12,33,21,16,48", "19,45,27,36,11"]


def sheet(*games, dated=True):
    rows = (
        f"{n},2026-01-{game}" if dated else f"{n},{game[3:]}" for n, game in enumerate(games, 1)
    )
    return "\n".join([f"Game,{'Date,' * dated}Ada,Bram,Cleo,Dov", *rows])


@pytest.fixture
def bring(saved):
    def run(content, *options, into="spring"):
        return command("import_results", saved(content), "--season", into, *options)

    return run


@pytest.fixture
def preview(organizer, saved):
    def upload(content, name="results.csv", to="/organize/import/"):
        with saved(content, name).open("rb") as file:
            return organizer.post(to, {"file": file}, follow=True)

    return upload


def adas_scores():
    counting = Table.objects.filter(counts=True)
    return sorted(int(table.results.get(player__name="Ada").score) for table in counting)


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("deleted", range(3))
def test_a_deleted_game_is_removed_and_comes_back(bring, capsys, dated, deleted):
    bring(sheet(*GAMES[:2], dated=dated)), bring(sheet(*GAMES[:3], dated=dated))
    before, whole = totals(Season.objects.get()), adas_scores()
    shorter = sheet(*GAMES[:deleted], *GAMES[deleted + 1 : 3], dated=dated)
    with changes_nothing(), pytest.raises(CommandError):
        bring(shorter, "--take-changed")
    assert "is no longer in the file" in capsys.readouterr().err
    assert "Removed 1 table" in bring(shorter, "--answer", "missing=removed")
    assert set(whole) - set(adas_scores()) == {int(GAMES[deleted][3:5])}
    with changes_nothing():
        bring(shorter)
    bring(sheet(*GAMES[:3], dated=dated))
    assert adas_scores() == whole
    for _import in range(2):
        undoing.undo(undoing.last_import().pk, by="A test")
    assert totals(Season.objects.get()) == before
    assert is_replayed()


def test_a_table_that_stays_is_not_asked_about_again(bring):
    bring(sheet(*GAMES[:3]))
    bring(sheet(*GAMES[:2]), "--answer", "missing=kept")
    assert "Imported 1 table" in bring(sheet(*GAMES[:2], GAMES[4]))
    assert len(adas_scores()) == 4


@pytest.mark.parametrize("dated", [True, False])
def test_an_inserted_game_is_not_taken_for_the_corrected_one_that_it_renumbers(bring, dated):
    bring(sheet(*GAMES[:3], dated=dated))
    third = Table.objects.get(label="3")
    bring(sheet(*GAMES[:2], GAMES[3], "12,27,18,47,35", dated=dated), "--take-changed")
    assert third.results.get(player__name="Ada").score == 27
    assert adas_scores() == [12, 27, 33, 41]


def test_renumbered_undated_places_are_known_by_their_order(bring):
    games = ["A,B,C,D", "B,A,D,C", "C,D,A,B", "D,C,B,A", "A,C,B,D", "B,D,A,C", "C,A,D,B"]
    for some in (games[1:6], games):
        bring("\n".join(["Game,1st,2nd,3rd,4th", *(f"{n},{g}" for n, g in enumerate(some, 1))]))
    assert Table.objects.count() == 7


@pytest.mark.parametrize("corrected", ["05,11,22,33,44", "06,41,32,23,14"])
def test_a_sheets_only_game_is_corrected(bring, corrected):
    bring(sheet(GAMES[0]))
    with changes_nothing(), pytest.raises(CommandError, match="has changed"):
        bring(sheet(corrected))


def test_a_game_whose_name_alone_is_corrected(bring):
    named = "Date,Game,Ada,Bram,Cleo,Dov\n2026-01-05,Azull,41,32,23,14"
    bring(named)
    with changes_nothing(), pytest.raises(CommandError, match="has changed"):
        bring(named.replace("Azull", "Azul"))
    bring(named.replace("Azull", "Azul"), "--take-changed")
    assert Table.objects.get().game == "Azul"


def test_imports_of_release_2_are_one_sheet_by_their_players(bring):
    bring(sheet(*GAMES[:2])), bring(sheet(*GAMES[:3]))
    Import.objects.update(earlier=None)
    with changes_nothing():
        bring(sheet(*GAMES[:2]))
    with changes_nothing(), pytest.raises(CommandError, match="has changed"):
        bring(sheet(*GAMES[:2], GAMES[4]))


def test_each_table_has_its_own_choice_and_the_button_counts_them(organizer, bring, preview):
    bring(sheet(*GAMES[:4]))
    _first, second, third, fourth = (f"table.{table.pk}" for table in Table.objects.all())
    page = preview(sheet(GAMES[0], "05,13,44,37,29", "12,26,19,47,35"))
    assert "3 tables are different" in words(page)
    assert 'name="confirm"' not in page.text
    verdicts = {second: "corrected", third: "kept", fourth: "removed"}
    page = send(organizer, form_on(page, "Update the preview"), **verdicts)
    done = send(organizer, form_on(page, "Add 1 table, change 1, remove 1"))
    assert "Took the file's version of 1 table. Removed 1 table." in words(done)
    assert adas_scores() == [13, 26, 26, 41]


def test_a_closed_seasons_sheet_is_recognised_and_never_counts_twice(bring, preview):
    bring(sheet(*GAMES[:3]))
    Season.objects.update(is_closed=True)
    shown = words(preview(sheet(*GAMES[:3])))
    assert "Spring already has tables from this file" in shown
    assert "There is nothing new" in shown
    assert "Spring is closed. Reopen it" in words(preview(sheet(*GAMES)))
    with changes_nothing(), pytest.raises(CommandError, match="in Spring already"):
        bring(sheet(*GAMES[:3]), into="again")
    with changes_nothing(), pytest.raises(CommandError, match="has problems"):
        bring(sheet("05,14,32,23,41", *GAMES[1:]), into="summer")
    assert "Imported 2 tables" in bring(sheet(*GAMES), into="summer")
    assert "Imported 3 tables" in bring(sheet(*GAMES[:3]), "--answer=closed=add", into="copy")


def test_a_table_without_a_multiplier_takes_its_nights(bring, season):
    season.night_multipliers.create(night="2026-01-05", multiplier=2)
    rows = ["2026-01-05,,A,B,C,D", "2026-01-05,1,B,A,C,D", "2026-01-12,,C,B,A,D"]
    content = "\n".join(["Date,Multiplier,1st,2nd,3rd,4th", *rows])
    bring(content)
    assert [table.multiplier for table in Table.objects.all()] == [2, 1, 1]
    with changes_nothing():
        assert "Already there: 3" in bring(content)


@pytest.mark.parametrize(("column", "most"), [("Table", 40), ("Game", 80), ("Venue", 80)])
def test_text_that_is_too_long_is_never_cut(bring, capsys, column, most):
    content = f"Date,{column},1st,2nd,3rd,4th\n2026-01-05,{'a' * most}%s,A,B,C,D"
    with changes_nothing(), pytest.raises(CommandError):
        bring(content % "a")
    assert f"The most is {most}" in capsys.readouterr().err
    bring(content % "")
    assert "a" * most in Table.objects.values_list("label", "game", "venue").get()


def test_the_grid_strikes_out_what_is_left_out(preview):
    page = preview("Date,Ada,Bram,Notes\n2026-01-05,9,4,fun\nTotal,9,4,")
    assert all(f'<s class="quiet">{cell}</s>' in page.text for cell in ("Notes", "fun", "Total"))
    assert "<td>Ada</td>" in page.text


def test_one_upload_sends_each_kind_of_file_its_way(organizer, preview):
    tournament = json.loads((FILES / "second/challonge_ranked_by_points.json").read_text())
    page = preview(json.dumps(tournament), "cup.json")
    assert "cup.json is a Challonge tournament" in words(page)
    assert "Imported rr_points" in words(send(organizer, form_on(page, "Import it")))
    assert not Bracket.objects.get().is_public
    assert not Upload.objects.exists()
    assert "Plays from BG Stats" in words(preview((FILES / "bgstats.json").read_text()))
    assert "Import 5 tables" in words(preview(sheet(*GAMES), to="/organize/challonge/"))
    assert "imported already" in words(organizer.get("/organize/challonge/?upload=x", follow=True))


def test_a_table_whose_long_label_was_once_cut_is_still_there(bring):
    content = f"Date,Table,1st,2nd,3rd,4th\n2026-01-05,{'a' * 40}%s,A,B,C,D"
    bring(content % "")
    with changes_nothing():
        assert "Already there: 1" in bring(content % "a")
