"""Sides, draws and byes as they are entered, corrected, shown and explained."""

import io
from decimal import Decimal

import pytest
from django.urls import reverse
from django.utils import timezone

from league.actions import players, seasons
from league.errors import Refused
from league.ledger import pairs
from league.models import Change, Result, Season, Table
from league.rules import examples, presets
from league.rules.scoring import Rules
from league.views import explaining
from leaguenight.backups import archive
from leaguenight.club.careers import all_time
from leaguenight.club.careers.career import Career
from leaguenight.club.publishing.pages import render_all
from tests.factories import ByeFactory, SeasonFactory, TableFactory, day, phone_of, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, is_replayed, totals, words
from tests.league import test_admin

pytestmark = pytest.mark.django_db
PAIRS = "Ada+Bram Cleo+Dario"
FOUR = ["Ada", "Bram", "Cleo", "Dario"]


def euchre(**rules):
    usual = {"system": "own", "place_points": "3, 1", "side_size": 2}
    return SeasonFactory(slug="euchre", **usual | rules)


def pods(**rules):
    return SeasonFactory(slug="pods", **presets.BY_KEY["pods"].settings | rules)


def seated(season, places=PAIRS):
    table = TableFactory(season=season, places=places, status="open")
    table.results.update(place=None)
    return table


def form_for(client, season, table=None):
    route = ["edit_table", season.slug, table.pk] if table else ["new_table", season.slug]
    return form_on(client.get(reverse(route[0], args=route[1:])), "Save")


def each(field, **values):
    return {f"{field}-{player(name).pk}": value for name, value in values.items()}


def page_of(client, season, name):
    return words(client.get(reverse("player", args=[season.slug, player(name).pk])))


def test_one_score_enters_a_seated_side(organizer):
    table = seated(euchre(place_points="", formula="score", table_total=16))
    form = form_for(organizer, table.season, table)
    saved = send(organizer, form, **each("score", Ada=5, Dario=11))
    assert "1. Cleo & Dario, 2. Ada & Bram." in words(saved)
    assert totals(table.season) == {
        "Ada": "5.00",
        "Bram": "5.00",
        "Cleo": "11.00",
        "Dario": "11.00",
    }


def test_a_new_tables_partners_are_chosen_in_its_form(organizer):
    season, sides = euchre(), each("side", Ada=7, Cleo=7, Bram=4, Dario=4)
    send(organizer, form_for(organizer, season), **sides, **each("place", Ada=1, Bram=2))
    assert Table.objects.get().in_short() == "1. Ada & Cleo, 2. Bram & Dario"
    assert set(Result.objects.values_list("side", flat=True)) == {1, 2}


def test_a_correction_keeps_the_sides_or_changes_them(organizer):
    table = TableFactory(season=euchre(), places=PAIRS)
    renumbered = each("side", Ada=2, Bram=2, Cleo=1, Dario=1)
    with changes_nothing():
        send(organizer, form_for(organizer, table.season, table), **renumbered)
    url = reverse("edit_table", args=["euchre", table.pk])
    organizer.post(url, each("place", Ada=2, Bram=2, Cleo=1, Dario=1))
    assert table.in_short() == "1. Cleo & Dario, 2. Ada & Bram"
    swapped = each("side", Bram=2, Cleo=1) | each("place", Bram=1, Cleo=2)
    send(organizer, form_for(organizer, table.season, table), **swapped)
    assert table.in_short() == "1. Bram & Dario, 2. Ada & Cleo"
    assert is_replayed()


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        ({"Ada": 1, "Bram": 1, "Cleo": 1, "Dario": 2}, "This one has Ada, Bram and Cleo."),
        ({}, "A side in this season has 2 players. This one has Ada."),
        ({"Ada": "left"}, "Ada: A side is a whole number from 1."),
    ],
)
def test_a_table_that_was_seated_without_partners_needs_them(organizer, sides, cause):
    table = seated(euchre(), "Ada Bram Cleo Dario")
    entered = each("side", **sides) | each("place", Ada=1, Bram=1, Cleo=1, Dario=2)
    with changes_nothing():
        assert cause in words(send(organizer, form_for(organizer, table.season, table), **entered))


def test_a_table_from_before_the_sides_is_still_corrected(organizer):
    table = TableFactory(season=euchre())
    send(organizer, form_for(organizer, table.season, table), **each("place", Ada=2, Bram=1))
    assert table.in_short() == "1. Bram, 2. Ada, 3. Cleo, 4. Dario"


@pytest.mark.parametrize(
    ("sides", "places", "cause"),
    [
        ([1, 1, 2, 2], [1, 1, 2, 2], ""),
        ([1, 1, 1, 2], [1, 1, 1, 2], "This one has Ada, Bram and Cleo."),
        ([1, 1, 2, 2], [1, 2, 3, 3], "Ada and Bram are partners, so they have one place"),
    ],
)
def test_the_admin_checks_sides(organizer, sides, places, cause):
    data = test_admin.form(euchre(), zip(FOUR, places, strict=True))
    data |= {f"results-{row}-side": side for row, side in enumerate(sides)}
    if cause:
        with changes_nothing():
            assert cause in words(organizer.post(test_admin.ADD, data))
    else:
        organizer.post(test_admin.ADD, data)
        assert "1. Ada & Bram, 2. Cleo & Dario" in words(organizer.get("/admin/league/table/"))


def test_partners_are_not_merged():
    TableFactory(season=euchre(), places=PAIRS)
    with changes_nothing(), pytest.raises(Refused, match="Ada and Bram were partners at Table"):
        players.merge(player("Ada"), player("Bram"), by="olive")


def test_a_backup_keeps_sides_and_byes():
    season = euchre(bye_points=2)
    TableFactory(season=season, places=PAIRS)
    ByeFactory(season=season)
    archive.write(backup := io.BytesIO())
    Result.objects.update(side=None)
    Table.objects.update(is_bye=False)
    backup.seek(0)
    archive.restore(backup, replace=True, by="olive")
    assert [table.in_short() for table in Table.objects.all()] == [
        "1. Ada & Bram, 3. Cleo & Dario",
        "Elif",
    ]


@pytest.mark.parametrize("system", ["own", "stakes"])
def test_partners_are_shown_together(client, system):
    season = euchre(system=system)
    table = TableFactory(season=season, places=dict.fromkeys(FOUR, 1))
    table.results.update(side=1)
    table.results.filter(player__name__in=["Bram", "Dario"]).update(side=2)
    for url in (table.get_absolute_url(), reverse("tables", args=["euchre"])):
        page = words(client.get(url))
        assert page.rindex("& Cleo") < page.rindex("1 Bram") < page.rindex("& Dario")


def test_a_sides_win_is_told_as_one(client):
    table = TableFactory(season=euchre(), places=PAIRS)
    assert "Ada & Bram won" in words(client.get("/"))
    assert "Places count sides" in words(client.get(table.get_absolute_url()))
    page = page_of(client, table.season, "Cleo")
    assert "2nd of 2" in page
    assert "with Dario" in page


def test_under_stakes_partners_are_not_said_to_have_tied(client):
    table = TableFactory(season=euchre(system="stakes"), places=PAIRS)
    page = words(client.get(table.get_absolute_url()))
    assert "Partners count as tied players" in page
    assert "Dario tied ." not in page
    assert "What if?" not in page


def pair_lines(season):
    lines = [line for line, _partners in pairs.leaderboard(season)]
    return [(line.rank, line.name, line.points, line.tables, line.wins) for line in lines]


def test_a_pair_is_its_players_in_any_order_and_a_table_counts_once(client):
    season = euchre(draw_points=2, bye_points=1)
    for night, result in enumerate([PAIRS, "Bram+Ada Dario+Cleo", "Ada+Cleo=Dario+Bram"]):
        TableFactory(season=season, played_at=day(night), places=result)
    TableFactory(season=season, places=PAIRS, status="void")
    ByeFactory(season=season, places="Cleo=Dario")
    ByeFactory(season=season, places="Elif")
    assert pair_lines(season) == [
        (1, "Ada & Bram", 600, 2, 2),
        (2, "Cleo & Dario", 300, 3, 0),
        (3, "Ada & Cleo", 200, 1, 0),
        (3, "Bram & Dario", 200, 1, 0),
    ]
    assert "1 Ada & Bram 6.00 2 2" in words(client.get("/seasons/euchre/pairs/"))


def test_a_pair_has_its_own_best_results():
    season = euchre(best_results=1)
    for night, result in enumerate(["Ada+Cleo Bram+Dario", PAIRS, "Cleo+Elif Ada+Bram"]):
        TableFactory(season=season, played_at=day(night), places=result)
    assert (1, "Ada & Bram", 300, 2, 1) in pair_lines(season)


def test_a_season_without_sides_shows_none_of_it(organizer, season):
    table = TableFactory(season=season)
    for url in [
        season.get_absolute_url(),
        reverse("rules", args=["spring"]),
        reverse("edit_table", args=["spring", table.pk]),
        reverse("player", args=["spring", player("Ada").pk]),
        test_admin.change_url(table),
    ]:
        said = set(words(organizer.get(url)).lower().split())
        assert not said & {"side", "sides", "pairs", "partners", "bye"}


def test_partners_are_apart_from_opponents(client):
    season = euchre(bye_points=1)
    for result in [PAIRS, "Cleo+Dario Bram+Ada", "Ada+Cleo=Bram+Elif"]:
        TableFactory(season=season, places=result)
    ByeFactory(season=season, places="Ada=Finn")
    career = Career(player("Ada"))
    assert [partner[1:] for partner in career.partners] == [("Bram", 2, 1), ("Cleo", 1, 0)]
    met = {
        one.name: (one.tables.won, one.tables.drawn, one.tables.lost) for one in career.opponents
    }
    assert met == {"Cleo": (1, 0, 1), "Dario": (1, 0, 1), "Bram": (0, 1, 0), "Elif": (0, 1, 0)}
    listed = "Partner Tables Wins Bram 2 1 Cleo 1 0"
    assert listed in words(client.get(reverse("career", args=[player("Ada").pk])))
    assert listed in page_of(client, season, "Ada")
    assert "Cleo 1 0 1 Dario 1 0 1 Bram 0 1 0" in page_of(client, season, "Ada")


@pytest.mark.parametrize(
    ("rules", "explained"),
    [
        ({}, "Points for a draw: 1 +1.00"),
        ({"formula": "players"}, "Points for a draw: 1 + 4 = 5.00"),
        ({"formula": "players", "place_points": ""}, "Points for a draw: 1 + 4 = 5.00"),
    ],
)
def test_a_draws_points_are_explained(client, rules, explained):
    table = TableFactory(season=pods(**rules), places="Ada=Bram=Cleo=Dario")
    page = words(client.get(table.get_absolute_url()))
    assert explained in page
    assert "Whoever shares first place has drawn, and gets 1" in page


@pytest.mark.parametrize("who", ["Elif", "Elif=Finn"])
def test_a_bye_is_no_win_no_draw_and_no_broken_table(client, who):
    season = pods(formula="place")
    TableFactory(season=season, places="Ada Bram Elif", played_at=day(-1))
    bye = ByeFactory(season=season, places=who, multiplier=2)
    own = [bye.get_absolute_url(), reverse("player", args=["pods", player("Elif").pk])]
    for url in own:
        assert "Points for a bye: 5 × 2 = 10.00" in words(client.get(url))
    night = reverse("night", args=["pods", bye.night])
    for url in [*own, night, "/", season.get_absolute_url()]:
        page = words(client.get(url))
        assert not any(said in page for said in ("draw", "does not count", "1 of 1", "Elif won"))
    for url in (own[0], night):
        assert "rank-1" not in client.get(url).text
    assert "Average finish 3.0" in page_of(client, season, "Elif")
    assert "○ a bye" in page_of(client, season, "Elif")
    assert Career(player("Elif")).at_tables.tables == 1
    assert [(line.tables, line.wins) for line in all_time.lines() if line.name == "Elif"] == [
        (1, 0)
    ]


def test_a_bye_without_points_says_only_that(client, season):
    bye = ByeFactory(season=season)
    assert "A bye gives no points in this season." in words(client.get(bye.get_absolute_url()))
    assert "does not count" not in words(client.get(reverse("tables", args=["spring"])))


def test_a_bye_is_given_to_someone_else(organizer):
    bye = ByeFactory(season=pods())
    finn = each("place", Finn=1)
    with changes_nothing():
        both = send(organizer, form_for(organizer, bye.season, bye), **finn)
    assert "A bye is for one player, or for one side." in words(both)
    send(organizer, form_for(organizer, bye.season, bye), **finn, **each("place", Elif=""))
    assert totals(bye.season) == {"Finn": "5.00"}
    assert Change.objects.get().after.endswith("finished: Finn")

    data = test_admin.form(bye.season, [("Gus", "")], Table.objects.get())
    assert organizer.post(test_admin.change_url(bye), data).status_code == 302
    assert totals(bye.season) == {"Gus": "5.00"}


def test_a_second_bye_in_one_round_gets_a_warning(organizer):
    bye = ByeFactory(season=pods())
    ByeFactory(season=bye.season, places="Finn")
    page = send(organizer, form_for(organizer, bye.season, bye), **each("place", Finn=1, Elif=""))
    assert "Finn is also at another table of this round" in words(page)


def test_a_phone_gives_a_bye_no_place():
    bye = ByeFactory(season=pods(), played_at=timezone.now())
    page = words(phone_of("Elif", bye.season).get("/play/"))
    assert "Your results tonight Bye +5.00" in page


def test_a_rule_change_says_why_a_bye_would_stop_counting():
    stored = ByeFactory(season=pods()).season
    changed = Season.objects.get()
    changed.bye_points = Decimal(0)
    [notice] = seasons.stops_counting(stored, changed)
    assert notice.startswith("A bye would give no points. 1 table would stop counting: Bye of")


def test_the_rules_page_tells_of_what_the_season_uses(client):
    euchre(draw_points=2, bye_points=1)
    page = words(client.get("/seasons/euchre/rules/"))
    for said in ("sides of 2", "has drawn, and gets 2", "bye , which pays 1", "& Player B +3.00"):
        assert said in page


def test_examples_and_forecasts_go_by_sides():
    own = examples.example_of(Rules(system="own", place_points="3, 1", side_size=2))
    assert [(line.place, line.payout) for line in own.lines] == [(1, 300), (2, 100)]
    season = euchre(system="stakes")
    pays = explaining.of(season).by_place(season, 4, 938, Decimal(1))["pays"]
    assert pays == [(1, 704), (2, -704)]


def test_the_published_copy_has_the_pairs():
    TableFactory(season=euchre(), places=PAIRS)
    files = {}
    render_all(files.__setitem__)
    assert b"Bram" in files["seasons/euchre/pairs/index.html"]
