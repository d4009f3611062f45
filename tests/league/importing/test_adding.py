"""What an import adds, from the command and the browser, and what an export gives back."""

import io
import json
import zipfile

import pytest
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from league import exporting
from league.errors import Refused
from league.importing import storing
from league.importing.memory import Reader
from league.importing.plan import Plan
from league.importing.reading import File
from league.importing.season_rules import season_for
from league.models import Import, Player, Season, Table, writing
from league.rules import names
from tests.factories import AdjustmentFactory, SeasonFactory, TableFactory, day, player
from tests.helpers import changes_nothing, command, confirmed, is_replayed, totals, words
from tests.league.importing.samples import SHAPES, read, text

pytestmark = pytest.mark.django_db
HEADER = "Date,1,2,3,4\n"
WEEK_ONE, WEEK_TWO = "2026-01-05,Ada,Bram,Cleo,Dario\n", "2026-01-12,Dario,Cleo,Bram,Ada\n"


@pytest.fixture
def bring(saved):
    return lambda content, *options: command(
        "import_results", saved(content), "--season", "spring", *options
    )


def imported(content, slug):
    content = content.encode() if isinstance(content, str) else content
    with writing():
        sheet = Reader(File(content), {}, season_for(slug, {})).reading.require_sheet()
        plan = Plan(sheet, season_for(slug, {}))
        storing.carry_out(plan, "file", by="A test")
    return plan.season


def test_a_bad_file_names_every_bad_row_and_changes_nothing(bring, capsys):
    rows = [list(row) for row in SHAPES["standard"]]
    rows[1][3], rows[3][2], rows[8][2] = "best", "", rows[7][2]
    with changes_nothing(), pytest.raises(CommandError, match="nothing was imported"):
        bring(text(rows))
    said = capsys.readouterr().err
    assert "Row 2: “best” is not a place." in said
    assert "Row 4: A name is missing." in said
    assert f"Row 9: {rows[7][2]} is at this table twice." in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--rule", "stakes=3"], "There is no rule “stakes”"),
        (["--rule", "min_seats=1"], "min_seats: Ensure this value"),
        (["--rule", "floor_at_zero"], "needs an equals sign"),
        (["--column", "captain=1"], "There is no role “captain”"),
        (["--season", "my season"], "slug"),
    ],
)
def test_a_bad_option_is_named(bring, options, cause):
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        bring(HEADER + WEEK_ONE, *options)


def test_a_dry_run_changes_nothing(bring):
    with changes_nothing():
        assert "Would import 1 table and 4 new players" in bring(HEADER + WEEK_ONE, "--dry-run")


def test_a_grown_file_adds_only_its_new_tables_and_keeps_identical_games(bring):
    bring(HEADER + WEEK_ONE)
    assert "Imported 2 tables" in bring(HEADER + WEEK_ONE * 2 + WEEK_TWO)
    assert Table.objects.count() == 3


def test_table_numbers_may_restart_in_each_weeks_file(bring):
    header, *rows = SHAPES["standard"]
    bring(text([header, *rows[:4]]))
    bring(text([header, *rows[4:]]))
    assert [table.label for table in Table.objects.all()] == ["1", "1"]


def test_an_undated_file_keeps_its_order_as_it_grows(bring):
    rows = ["1,2,3,4\n", "A,B,C,D\n", "B,A,C,D\n", "C,A,B,D\n"]
    bring("".join(rows[:3]))
    bring("".join(rows))
    assert [table.seats[0].player.name for table in Table.objects.all()] == ["A", "B", "C"]
    assert len({table.played_at for table in Table.objects.all()}) == 3


def test_a_table_that_was_voided_here_is_not_brought_back(bring):
    bring(HEADER + WEEK_ONE)
    table = Table.objects.get()
    table.status = "void"
    table.save()
    with changes_nothing():
        bring(HEADER + WEEK_ONE)


@pytest.mark.parametrize("dates", [[], ["--ignore", "Date"]])
@pytest.mark.parametrize(
    ("slip", "mended"), [("Dario,Cleo", "Cleo,Dario"), ("Bram,Ada\n", "Bram,Adah\n")]
)
def test_a_table_that_has_changed_in_the_file_is_not_counted_twice(
    bring, capsys, dates, slip, mended
):
    sheet = HEADER + WEEK_ONE * 2 + WEEK_TWO
    bring(sheet, *dates)
    with changes_nothing(), pytest.raises(CommandError):
        bring(sheet.replace(slip, mended), *dates)
    assert "has changed in row 4" in capsys.readouterr().err


@pytest.mark.parametrize("options", [["--dates", "mdy"], ["--dates", "dmy", "--low-wins"]])
def test_a_file_is_not_counted_twice_under_other_options(bring, options):
    sheet = "Date,A,B,C,D\n03/04/2026,10,20,30,40\n"
    bring(sheet, "--dates", "dmy")
    with changes_nothing(), pytest.raises(CommandError):
        bring(sheet, *options)


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("Date,1,2,3,4", "2026-01-05,A,B,C,D", "2026-01-12,A,B,C,D"),
        ("Week,A,B,C,D", "1,10,8,7,5", "2,12,9,4,3"),
        ("Game,1,2,3,4", "1,A,B,C,D", "2,A,B,C,D"),
        ("Date,Round,Table,1,2,3,4", "2026-01-05,1,1,A,B,C,D", "2026-01-05,2,1,B,A,C,D"),
    ],
)
def test_a_like_game_in_another_file_is_new(bring, header, first, second):
    bring(f"{header}\n{first}")
    assert "Imported 1 table" in bring(f"{header}\n{second}")


def test_a_file_that_starts_later_keeps_its_earlier_games_and_says_so(bring, capsys):
    weeks = [WEEK_ONE.replace("-05", f"-{day:02}") for day in range(1, 10)]
    bring(HEADER + "".join(weeks[:8]))
    with changes_nothing(), pytest.raises(CommandError):
        bring(HEADER + "".join(weeks[1:]))
    assert "Imported 1 table" in bring(HEADER + "".join(weeks[5:]))
    assert "The tables before its first stay: 5" in capsys.readouterr().err


def test_a_numbered_table_with_one_name_changed_is_asked_about(bring, capsys):
    sheet = "Table,Date,1,2,3,4\n1,2026-01-05,Ada,Bram,Cleo,Dairo"
    bring(sheet)
    with pytest.raises(CommandError):
        bring(sheet.replace("Dairo", "Dario"))
    assert "with --as-new" in capsys.readouterr().err
    assert "Imported 1 table" in bring(sheet.replace("Dairo", "Dario"), "--as-new")


def test_a_seasons_own_export_adds_nothing_to_it(bring, season):
    bring("Date,A,B,C,D\n2026-01-05,10,8,7,5")
    TableFactory(season=season)
    with changes_nothing():
        bring(command("export_results", "spring"))


def test_standings_in_each_format(season):
    TableFactory(season=season)
    lines = command("standings", "spring", "--format", "csv").splitlines()
    assert lines[0].startswith("rank,player,points,tables")
    assert lines[1::3] == ["1,Ada,3.75,1,1", ",Dario,-3.75,1,0"]
    assert json.loads(command("standings", "spring", "--format", "json"))[1]["points"] == "1.88"
    assert "-1.88" in command("standings", "spring")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_name_like_a_formula_stays_text_and_comes_back(client, season, kind):
    TableFactory(season=season, places={"=1+1": 1, "'=2": 2, "@home": 3, "-": 4, "007": 5})
    content = client.get(f"/seasons/spring/results.{kind}").content
    if kind == "csv":
        assert b",'=1+1," in content
    else:
        assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    assert totals(imported(content, "copy")) == totals(season)


def test_the_preview_offers_a_known_name_and_the_import_can_be_undone(organizer, season, saved):
    player("Darío")
    with saved(f"{HEADER}2026-01-05,Ada,Bram,Dario\n").open("rb") as file:
        url = organizer.post("/organize/import/", {"file": file}).url
    form = {"season": "spring"}
    with changes_nothing():
        assert "has 3 seats. If Ada, Bram and Dario are all people who played: Allow 3" in words(
            organizer.post(url, form)
        )
        sent = form | {"confirm": organizer.post(url, form).context["confirm"]}
        assert "nothing was imported" in words(organizer.post(url, sent))
        form["min_seats"] = 3
        assert "Dario is a new player is Darío" in words(organizer.post(url, form))
        form["same:Dario"] = "Darío"
        assert "1 Ada 2.81 – Bram 0.00 – Darío −2.81" in words(organizer.post(url, form))
    confirmed(organizer, url, form)
    assert totals(season) == {"Ada": "2.81", "Bram": "0.00", "Darío": "-2.81"}
    confirmed(organizer, f"/organize/import/{Import.objects.get().pk}/undo/")
    assert totals(season) == {}
    assert Season.objects.get().min_seats == 4
    assert [person.name for person in Player.objects.all()] == ["Darío"]


@st.composite
def damaged_sheets(draw):
    content = bytearray(text(draw(st.sampled_from(list(SHAPES.values())))).encode())
    scraps = st.sampled_from([b",", b";", b'"', b"\n", b"\0", b"9e99", b"-", b""]) | st.binary()
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(content)))
        content[at : at + draw(st.integers(0, 12))] = draw(scraps)
    return bytes(content)


any_name = st.text(min_size=1, max_size=8).filter(names.tidy)


class TestAnyFile(TestCase):
    @settings(max_examples=150)
    @given(damaged_sheets() | st.binary())
    def test_is_imported_whole_or_refused(self, content):
        try:
            season = imported(content, "any")
        except Refused:
            assert Season.objects.count() + Player.objects.count() == 0
        else:
            assert season.tables.filter(counts=True).count() == len(read(content).tables)
            assert is_replayed()

    @settings(max_examples=30)
    @given(st.lists(any_name, min_size=5, max_size=5, unique_by=names.key), st.randoms())
    def test_an_export_loses_nothing(self, everyone, dice):
        season = SeasonFactory()
        for _ in range(3):
            places = {name: dice.randint(1, 4) for name in dice.sample(everyone, 4)}
            TableFactory(season=season, places=places, played_at=day(0, dice.random() * 8000))
        AdjustmentFactory(season=season, player=player(everyone[0]), reason=names.tidy(everyone[1]))
        exported = exporting.as_csv(exporting.results_rows(season))
        copy = imported(exported, "copy")
        assert totals(copy) == totals(season)
        assert exporting.as_csv(exporting.results_rows(copy)) == exported
