"""An import offers the games of a BG Stats export, and the rules in our own workbook."""

from decimal import Decimal

import pytest
from django.core.management import CommandError

from league.exporting import typed_rules
from league.models import Season
from tests.factories import SeasonFactory, TableFactory
from tests.helpers import changes_nothing, command, confirmed, totals, words
from tests.league.importing.test_bgstats import export, play

pytestmark = pytest.mark.django_db
PLAYS = export(play(), play(game=2), play(game=2, day=5), play(game=4))


@pytest.fixture
def own_season():
    rules = {"system": "own", "place_points": "10, 6, 3", "formula": "-place + players"}
    season = SeasonFactory(points_per_seat=Decimal("2.5"), floor_at_zero=True, **rules)
    TableFactory(season=season)
    return season


@pytest.fixture
def workbook(own_season, client, saved):
    return saved(client.get(f"/seasons/{own_season.slug}/results.xlsx").content, "results.xlsx")


def preview_of(organizer, path):
    with path.open("rb") as file:
        return organizer.post("/organize/import/", {"file": file}).url


def games_of(slug):
    return sorted(Season.objects.get(slug=slug).tables.values_list("game", flat=True))


def test_games_are_chosen_by_the_command_and_none_counts_twice(saved, capsys):
    file = saved(PLAYS, "export.json")
    command("import_results", file, "--season", "club", "--game", "Golf")
    assert games_of("club") == ["Golf", "Golf"]
    command("import_results", file, "--season", "club")
    assert games_of("club") == ["Golf", "Golf"], "The season remembers its games."
    command("import_results", file, "--season", "club", "--forget")
    assert games_of("club") == ["Golf", "Golf", "Lanterns"]
    assert "co-operative (1)" in capsys.readouterr().err
    with pytest.raises(CommandError, match="only for an export of BG Stats"):
        command("import_results", saved("A,B\n5,1\n"), "--season", "club", "--game", "Golf")


def test_games_are_chosen_on_the_page(organizer, saved):
    url = preview_of(organizer, saved(PLAYS, "export.json"))
    page = words(organizer.get(url))
    assert "Which games?" in page
    assert "co-operative (1)" in page
    confirmed(organizer, url, {"name": "Club", "game": ["Lanterns"]})
    assert games_of("club") == ["Lanterns"]


def test_the_command_offers_a_workbooks_rules(own_season, workbook, capsys):
    command("import_results", workbook, "--season", "plain")
    assert "--with-rules" in capsys.readouterr().err
    assert Season.objects.get(slug="plain").system == "stakes"
    command("import_results", workbook, "--season", "copy", "--with-rules")
    copy = Season.objects.get(slug="copy")
    assert (typed_rules(copy), totals(copy)) == (typed_rules(own_season), totals(own_season))


def test_the_page_offers_a_workbooks_rules(own_season, workbook, organizer):
    url = preview_of(organizer, workbook)
    assert "Use the file's rules" in words(organizer.get(url))
    confirmed(organizer, url, {"name": "Copy", "with_rules": "on"})
    assert typed_rules(Season.objects.get(slug="copy")) == typed_rules(own_season)


def test_a_csv_is_said_to_hold_no_rules(own_season, client, saved, capsys):
    assert "CSV holds no rules" in words(client.get(f"{own_season.get_absolute_url()}share/"))
    file = saved(command("export_results", own_season.slug))
    assert "no rules" in capsys.readouterr().err
    with changes_nothing(), pytest.raises(CommandError, match="holds no rules"):
        command("import_results", file, "--season", "copy", "--with-rules")
