"""A season's start, rules and end."""

from uuid import uuid4

from django.forms import model_to_dict

from league import standings
from league.models import Season
from tests.factories import SeasonFactory, TableFactory, player
from tests.helpers import changes_nothing, confirmed, totals, words

AT = "/organize/seasons/spring/"


def test_a_new_season_starts_from_the_last_ones_rules_and_players(organizer):
    TableFactory(season=SeasonFactory(minimum_share=10))
    form = organizer.get("/organize/new-season/").context["form"]
    drawn = {name: form[name].value() for name in form.fields}
    organizer.post("/organize/new-season/", drawn | {"name": "Autumn", "others": "1. Elif\n2. ADA"})
    autumn = Season.objects.get(slug="autumn")
    assert autumn.minimum_share == 10
    members = [line.name for line in standings.yet_to_play(autumn)]
    assert members == ["Ada", "Bram", "Cleo", "Dario", "Elif"]


def test_a_rule_change_is_previewed_and_replays_the_season(organizer, season):
    TableFactory(season=season)
    form = model_to_dict(season) | {"floor_at_zero": True}
    assert "Dario +3.75 0.00" in words(confirmed(organizer, f"{AT}settings/", form))
    assert totals(season)["Dario"] == "0.00"


def test_a_season_with_an_open_table_does_not_close(organizer, season):
    TableFactory(season=season, status="open")
    with changes_nothing():
        assert "has no result yet" in words(organizer.post(f"{AT}close/"))


def test_closing_locks_a_season_until_it_is_reopened(organizer, season):
    organizer.post(f"{AT}close/")
    assert "Spring is closed" in words(organizer.get(f"{AT}tables/new/"))
    organizer.post(f"{AT}reopen/")
    assert organizer.get(f"{AT}tables/new/").status_code == 200


def test_the_final_table_asks_about_a_tie_gives_no_points_and_names_the_champion(organizer, season):
    TableFactory(season=season, places="Ada Bram=Cleo Dario")
    before = totals(season)
    organizer.post(f"{AT}close/")
    assert "Bram and Cleo are level" in words(organizer.post(f"{AT}end/", {"size": 2}))
    organizer.post(f"{AT}end/", {"size": 2, "chosen": player("Cleo").pk})
    final = season.tables.get(is_final=True)
    places = {f"place-{player('Cleo').pk}": 1, f"place-{player('Ada').pk}": 2}
    organizer.post(f"{AT}tables/{final.pk}/", places | {"version": final.version, "token": uuid4()})
    assert "Champion Cleo" in words(organizer.get("/seasons/spring/"))
    assert totals(season) == before
