"""A sheet that is split by year."""

import pytest
from django.core.management import CommandError

from league.importing import undoing
from league.models import Import, Player, Season, Table
from tests.factories import SeasonFactory, open_table
from tests.helpers import changes_nothing, command, confirmed, words
from tests.league.test_real_results import expected, file_of, standings_of

pytestmark = pytest.mark.django_db
SHEET = """Date,1,2,3,4
2021-03-01,Ada,Bram,Cleo,Dario
2021-12-20,Ada,Cleo,Bram,Dario
2022-05-02,Bram,Ada,Eve,Dario
2023-01-09,Eve,Bram,Cleo,Ada
"""
NEW_YEAR = "2023-12-18,Cleo,Ada,Eve,Bram\n2024-01-08,Finn,Ada,Eve,Bram\n"
FIRST = {"club-2021": (2, True), "club-2022": (1, True), "club-2023": (1, False)}


@pytest.fixture
def bring(saved):
    def run(content, *options, season="club"):
        return command("import_results", saved(content), "--season", season, *options)

    return run


def seasons():
    return {
        s.slug: (s.tables.filter(counts=True).count(), s.is_closed) for s in Season.objects.all()
    }


def undo():
    undoing.undo(undoing.last_import().pk, by="A test")


def reopen(slug):
    season = Season.objects.get(slug=slug)
    season.is_closed = False
    season.save()


def test_each_year_has_a_season_and_the_past_ones_a_champion(bring, client):
    with changes_nothing():
        bring(SHEET, "--split", "year", "--dry-run")
    bring(SHEET, "--split", "year")
    assert seasons() == FIRST
    assert Player.objects.count() == 5
    champions = words(client.get("/champions/"))
    assert "Club 2021" in champions
    assert "Club 2023" not in champions
    bring(SHEET, "--split", "year")
    assert (seasons(), Import.objects.count()) == (FIRST, 3)
    undo()
    assert not (Season.objects.exists())
    assert not (Player.objects.exists())


@pytest.mark.parametrize("again", [["club", "--split", "year"], ["club"], ["club-2023"]])
def test_a_new_year_starts_by_itself(bring, again):
    bring(SHEET, "--split", "year", "--private", "--rule", "points_per_seat=7", "--name", "Owls")
    bring(SHEET + NEW_YEAR, *again[1:], season=again[0])
    assert seasons() == FIRST | {"club-2023": (2, True), "club-2024": (1, False)}
    new = Season.objects.get(slug="club-2024")
    assert (new.name, new.is_public, new.points_per_seat) == ("Owls 2024", False, 7)
    undo()
    assert seasons() == FIRST
    assert not Player.objects.filter(name="Finn").exists()


def test_a_renamed_season_and_one_started_by_hand_are_found(bring):
    bring(SHEET, "--split", "year")
    Season.objects.filter(slug="club-2023").update(slug="last")
    SeasonFactory(slug="next", name="Club 2024")
    bring(SHEET + NEW_YEAR)
    assert (seasons()["last"], seasons()["next"], len(seasons())) == ((2, True), (1, False), 4)


def test_a_year_with_a_game_being_played_stays_open(bring):
    bring(SHEET, "--split", "year")
    open_table(Season.objects.get(slug="club-2023"), ["Ada", "Bram", "Cleo", "Eve"])
    bring(SHEET + NEW_YEAR)
    assert seasons()["club-2023"] == (2, False)


@pytest.mark.parametrize(
    ("changed", "tables"),
    [
        (SHEET.replace("Bram,Ada,Eve", "Ada,Bram,Eve"), (1, 1)),
        (SHEET + "2022-06-06,Dario,Cleo,Eve,Ada\n", (2, 1)),
        (SHEET.replace("2022-05-02", "2023-05-02"), (0, 2)),
        (SHEET.replace("2022-05-02,Bram,Ada,Eve,Dario\n", ""), (0, 1)),
    ],
)
def test_a_change_in_a_closed_year_waits_until_it_is_reopened(bring, changed, tables):
    bring(SHEET, "--split", "year")
    answers = "--take-changed", "--answer", "missing=removed"
    with changes_nothing():
        with pytest.raises(CommandError):
            bring(changed)
        with pytest.raises(CommandError, match="Club 2022 is closed"):
            bring(changed, *answers)
    reopen("club-2022")
    bring(changed, *answers)
    due = FIRST | {"club-2022": (tables[0], True), "club-2023": (tables[1], False)}
    assert seasons() == due
    bring(changed)
    assert seasons() == due
    undo()
    assert seasons() == FIRST | {"club-2022": (1, False)}


def test_a_closed_year_may_keep_what_the_file_has_lost(bring):
    bring(SHEET, "--split", "year")
    shorter = SHEET.replace("2022-05-02,Bram,Ada,Eve,Dario\n", "")
    bring(shorter, "--answer", "missing=kept")
    bring(shorter)
    assert seasons() == FIRST


def test_what_cannot_be_split(bring):
    with pytest.raises(CommandError, match="no dates"):
        bring("1,2,3,4\nAda,Bram,Cleo,Dario\n", "--split", "year")
    bring(SHEET)
    with pytest.raises(CommandError, match="one season already"):
        bring(SHEET, "--split", "year")


def test_in_the_browser(organizer, saved):
    def upload(content):
        with saved(content).open("rb") as file:
            return organizer.post("/organize/import/", {"file": file}).url

    url = upload(SHEET)
    assert "Make a season for each year" in words(organizer.get(url))
    confirmed(organizer, url, {"name": "Club", "split": "on"})
    assert seasons() == FIRST
    page = words(organizer.get(url := upload(SHEET + NEW_YEAR)))
    assert "Club 2024 1 new table Club 2023 will be closed 1 new table" in page
    confirmed(organizer, url, {"season": "club-2023"})
    assert Table.objects.count() == 6
    for left in (FIRST, {}):
        confirmed(organizer, f"/organize/import/{undoing.last_import().pk}/undo/")
        assert seasons() == left


@pytest.mark.parametrize(("split", "count"), [("", 1), ("on", len(FIRST))])
def test_the_browser_turns_on_a_new_seasons_rating(organizer, saved, split, count):
    def upload(content):
        with saved(content).open("rb") as file:
            return organizer.post("/organize/import/", {"file": file}).url

    url = upload(SHEET)
    assert 'name="rating"' in organizer.get(url).text
    confirmed(organizer, url, {"name": "Club", "split": split, "rating": "Riichi"})
    assert list(Season.objects.values_list("rating", flat=True)) == ["Riichi"] * count
    # What was typed for a new season does not reach one that is chosen instead.
    chosen = Season.objects.get(is_closed=False).slug
    confirmed(organizer, upload(SHEET + NEW_YEAR), {"season": chosen, "rating": "Other"})
    assert set(Season.objects.values_list("rating", flat=True)) == {"Riichi"}


def test_the_lists_fold_the_earlier_years(bring, organizer):
    rows = (f"{year}-03-01,Ada,Bram,Cleo,Dario\n" for year in range(2001, 2026))
    bring("Date,1,2,3,4\n" + "".join(rows), "--split", "year")
    for url in ("/", "/organize/"):
        shown, folded = words(organizer.get(url)).split("Earlier seasons")
        assert "Club 2019" in shown
        assert "Club 2018" not in shown
        assert "Club 2001" in folded


@pytest.mark.long_run
def test_a_clubs_whole_history():
    command("import_results", file_of("club_history"), "--season", "club", "--split", "year")
    assert standings_of("club-2024") == expected("club_2024")
    assert Season.objects.filter(is_closed=False).count() == 1
