"""An import is saved once, as it was previewed, and says what is odd about it."""

from datetime import date, datetime
from uuid import uuid4

import pytest
from django.core.management import CommandError
from django.utils import timezone

from league.models import Change, Import, Season, Standing, Table, Upload
from tests.factories import SeasonFactory, TableFactory
from tests.helpers import changes_nothing, command, confirmed, words

pytestmark = pytest.mark.django_db
SHEET = "Date,1,2,3,4\n2026-01-05,Ada,Bram,Cleo,Dario\n"


@pytest.fixture
def upload(organizer, saved):
    def send(content=SHEET, **fields):
        with saved(content).open("rb") as file:
            return organizer.post("/organize/import/", {"file": file, **fields})

    return send


def shown(page):
    return {"token": page.context["form"]["token"].value(), "confirm": page.context["confirm"]}


def test_a_file_sent_twice_is_kept_once(upload):
    token = uuid4()
    assert upload(token=token).url == upload(token=token).url
    assert "was not saved" in words(upload(SHEET.replace("Ada", "Eve"), token=token))
    assert Upload.objects.count() == 1


def test_an_import_sent_again_says_what_was_saved(organizer, upload):
    url = upload().url
    form = shown(organizer.get(url)) | {"name": "Winter"}
    organizer.post(url, form)
    saved = "Already saved. Imported results.csv into Winter: Added 1 table and 4 new players."
    with changes_nothing():
        assert saved in words(organizer.post(url, form, follow=True))
        assert saved in words(organizer.post(url, form | {"name": "Summer"}))
        assert "has been imported already" in words(organizer.get(url, follow=True))
    assert Change.objects.first().kind == "import.made"


def test_a_stale_preview_is_shown_again(organizer, upload, season):
    url = upload().url
    form = shown(organizer.get(f"{url}season=spring")) | {"season": "spring"}
    TableFactory(season=season, places="Eve Finn Gus Hana")
    with changes_nothing():
        again = organizer.post(url, form)
    assert "changed since the preview" in words(again)
    organizer.post(url, form | shown(again))
    assert season.tables.count() == 2


def test_back_after_an_undo(organizer, saved):
    command("import_results", saved(SHEET), "--season", "winter")
    url = f"/organize/import/{Import.objects.get().pk}/undo/"
    confirmed(organizer, url)
    assert "already been undone" in words(organizer.get(url, follow=True))
    history = words(organizer.get("/organize/history/?q=undid"))
    assert "Undid the import of results.csv into Winter" in history
    assert "Imported" not in history


@pytest.mark.parametrize(("asked", "is_public"), [({}, True), ({"audience": "private"}, False)])
def test_a_new_season_is_public_unless_asked(organizer, upload, asked, is_public):
    confirmed(organizer, upload().url, {"name": "Winter", **asked})
    assert Season.objects.get().is_public == is_public


def test_the_command_makes_a_private_season_and_never_fills_a_public_one(saved, season):
    command("import_results", saved(SHEET), "--season", "winter", "--private")
    assert not Season.objects.get(slug="winter").is_public
    with changes_nothing(), pytest.raises(CommandError, match="spring is public"):
        command("import_results", saved(SHEET), "--season", "spring", "--private")


def test_a_second_season_of_one_name_is_refused(organizer, upload, saved):
    SeasonFactory(name="Winter", slug="first")
    url = upload().url
    with changes_nothing():
        page = words(organizer.post(url, {"name": "WINTER", "confirm": ""}))
        with pytest.raises(CommandError, match=r"already a season called Winter.*--name"):
            command("import_results", saved(SHEET), "--season", "winter")
    assert "already a season with this name" in page
    assert "Import 1 table" in page
    command("import_results", saved(SHEET), "--season", "winter", "--name", "Winter II")
    assert Season.objects.get(slug="winter").name == "Winter II"


def test_a_season_without_a_name_stops_no_import(db, saved):
    Season.objects.create(slug="from-the-shell")
    command("import_results", saved(SHEET), "--season", "winter")
    assert Season.objects.get(slug="winter").tables.count() == 1


def test_a_date_in_the_future_is_a_problem(organizer, upload):
    assert "future" not in words(organizer.get(upload().url))
    said = words(organizer.get(upload(SHEET.replace("2026", "2062")).url))
    assert "Row 2: 5 Jan 2062 is in the future." in said


def test_made_up_times_around_midnight_stay_in_one_night(saved, monkeypatch):
    now = datetime(2026, 1, 6, 0, 0, 2, tzinfo=timezone.get_default_timezone())
    monkeypatch.setattr(timezone, "now", lambda: now)
    command("import_results", saved("1st,2nd,3rd,4th\n" + "A,B,C,D\n" * 4), "--season", "winter")
    assert {table.night for table in Table.objects.all()} == {date(2026, 1, 5)}
    assert len({table.played_at for table in Table.objects.all()}) == 4


def test_a_repair_is_an_event(season):
    TableFactory(season=season)
    Standing.objects.update(wins=9)
    command("verify", "--repair")
    change = Change.objects.first()
    assert change.kind == "season.repaired"
    assert change.words.before == "Wrong tables: 0, results: 0, standings: 4"
