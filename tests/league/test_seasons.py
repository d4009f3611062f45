"""A season's start, rules and end."""

from uuid import uuid4

import pytest
from django.forms import model_to_dict

from league.actions import cuts, seasons
from league.ledger import standings
from league.models import RULE_NAMES, Adjustment, Season
from league.models.moments import this_night
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.forms import form_on, forms_on, send
from tests.helpers import changes_nothing, confirmed, totals, words

AT = "/organize/seasons/spring/"


def test_a_first_season_needs_only_its_players_and_has_no_playoff_cut(organizer):
    form = form_on(organizer.get("/organize/new-season/"), "Start the season")
    page = send(organizer, form, others="Ada\nBram")
    season = Season.objects.get()
    assert (season.name, season.playoff_size) == (f"Season {this_night().year}", 0)
    assert "Everyone is here" in words(page)
    again = form_on(organizer.get("/organize/new-season/"), "Start the season")
    with changes_nothing():
        assert "required" in words(send(organizer, again))


def test_a_new_season_starts_from_the_last_ones_rules_and_players(organizer):
    TableFactory(season=SeasonFactory(minimum_share=10, playoff_size=8, seating_method="rank"))
    form = organizer.get("/organize/new-season/").context["form"]
    drawn = {name: form[name].value() for name in form.fields}
    organizer.post("/organize/new-season/", drawn | {"name": "Autumn", "others": "1. Elif\n2. ADA"})
    autumn = Season.objects.get(slug="autumn")
    assert (autumn.minimum_share, autumn.playoff_size, autumn.seating_method) == (10, 8, "rank")
    members = [line.name for line in standings.yet_to_play(autumn)]
    assert members == ["Ada", "Bram", "Cleo", "Dario", "Elif"]


def test_a_rule_change_is_previewed_and_replays_the_season(organizer, season):
    TableFactory(season=season)
    form = model_to_dict(season, exclude=["table_total", "draw_points"]) | {"floor_at_zero": True}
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


def previewed(client, url, **entered):
    """The form under its preview, ready to be confirmed."""
    preview = send(client, form_on(client.get(url), "Preview the change"), **entered)
    [form] = forms_on(preview, "main")
    form.pressed = list(form.buttons)[-1]
    return form


def test_a_second_tab_does_not_make_a_private_season_public_again(organizer, season):
    renaming = previewed(organizer, f"{AT}settings/", name="Spring 2026")
    send(organizer, previewed(organizer, f"{AT}settings/", is_public=None))
    with changes_nothing():
        assert "Someone else has changed this season" in words(send(organizer, renaming))


@pytest.mark.parametrize(("ticked", "status"), [({}, 404), ({"hide_playoffs": None}, 200)])
def test_going_private_offers_to_hide_the_playoff(organizer, client, season, ticked, status):
    BracketFactory(slug="cup", season=season)
    send(organizer, previewed(organizer, f"{AT}settings/", is_public=None, **ticked))
    assert client.get("/brackets/cup/").status_code == status


def test_the_admin_offers_to_hide_the_playoff_too(organizer, client, season):
    BracketFactory(slug="cup", season=season)
    page = organizer.get(f"/admin/league/season/{season.pk}/change/")
    send(organizer, form_on(page, "Save"), is_public=None)
    assert client.get("/brackets/cup/").status_code == 404


def test_a_private_seasons_players_are_not_shown_without_asking(organizer, client):
    TableFactory(season=SeasonFactory(is_public=False))
    form = form_on(organizer.get("/organize/new-season/"), "Start")
    with changes_nothing():
        assert "Tick this" in words(send(organizer, form, name="Autumn", is_public="on"))
    send(organizer, form, name="Autumn", is_public="on", show_returning="on")
    assert "Ada" in words(client.get("/seasons/autumn/"))


def test_two_seasons_cannot_have_one_name(organizer, season):
    form = form_on(organizer.get("/organize/new-season/"), "Start")
    with changes_nothing():
        assert "already a season with this name" in words(send(organizer, form, name=" SPRING"))


def test_a_void_is_previewed_again_when_other_totals_would_follow(organizer, season):
    first, second = (TableFactory(season=season, played_at=day(number)) for number in (0, 1))
    confirmation = previewed(organizer, f"{AT}tables/{first.pk}/void/")
    send(organizer, previewed(organizer, f"{AT}tables/{second.pk}/void/"))
    with changes_nothing():
        again = send(organizer, confirmation)
    assert "This is the new one" in words(again)
    send(organizer, form_on(again, "Void"))
    assert totals(season) == {}


def test_an_adjustment_changed_after_a_lost_answer_says_what_was_saved(organizer, season):
    entered = {"player": player("Ada").pk, "points": "-5", "reason": "Late"}
    form = previewed(organizer, f"{AT}adjustments/", **entered)
    send(organizer, form)
    answer = words(send(organizer, form, points="-50"))
    assert "Already saved" in answer
    assert "-5.00 for Ada" in answer
    assert Adjustment.objects.get().points == -5


def test_back_after_cancelling_an_adjustment_is_no_404(organizer, season):
    url = f"{AT}adjustments/{AdjustmentFactory(season=season).pk}/cancel/"
    send(organizer, previewed(organizer, url))
    assert "already been cancelled" in words(organizer.get(url, follow=True))


def test_a_tie_at_the_cut_is_no_longer_open_once_it_is_settled(organizer, client):
    season = SeasonFactory(slug="tied", playoff_size=2)
    TableFactory(season=season, places="Ada Bram=Cleo Dario")
    pages = [(client, "/seasons/tied/"), (organizer, "/organize/seasons/tied/end/")]

    def asks():
        said = [words(reader.get(page)) for reader, page in pages]
        return ["is left for them" in said[0], "you will be asked to choose" in said[1]]

    assert asks() == [True, True]
    cuts.seat(season, 2, [player("Cleo").pk], by="olive")
    assert asks() == [False, False]
    rows = client.get("/seasons/tied/?q=").context["rows"]
    assert [(row.line.name, row.is_last_in) for row in rows[1:3]] == [
        ("Cleo", True),
        ("Bram", False),
    ]


def test_a_closed_seasons_forms_do_not_look_editable(organizer, season):
    AdjustmentFactory(season=season)
    seasons.set_closed(season, True, by="olive")
    page = organizer.get("/organize/seasons/spring/adjustments/")
    assert ('name="points"' in page.text, "/cancel/" in page.text) == (False, False)
    page = organizer.get("/organize/seasons/spring/settings/")
    assert all(page.context["form"].fields[rule].disabled for rule in RULE_NAMES)
    form = form_on(send(organizer, form_on(page, "Preview"), name="Old Spring"), "Save")
    send(organizer, form)
    assert Season.objects.get().name == "Old Spring"
