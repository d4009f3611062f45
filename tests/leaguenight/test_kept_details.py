"""Scores, knockouts and a table's occasion, through the admin, the API, a backup and a merge."""

import pytest

from league.actions import anonymizing, players, tables
from league.models import Season, Table
from league.models.table import Occasion
from league.rules.scoring import DNF, Details
from tests.factories import SeasonFactory, day, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, is_replayed, totals, words
from tests.league.test_admin import ADD, FOUR, change_url, form
from tests.leaguenight.test_backup import restore, taken

PAID = {"Ada": "104.00", "Bram": "52.00", "Dario": "0.00", "Cleo": "-10.00"}


@pytest.fixture
def table(db):
    rules = {"system": "own", "place_points": "10, 6", "formula": "score + knockouts"}
    season = SeasonFactory(slug="spring", table_total=55, keeps_knockouts=True, **rules)
    ada, bram, cleo, dario = (player(name).pk for name, _place in FOUR)
    return tables.enter(
        season,
        day(0),
        {ada: 1, bram: 2, cleo: 3, dario: DNF},
        "0" * 32,
        by="A test",
        details={ada: Details(40, 2, 1), bram: Details(20), cleo: Details(-5)},
        occasion=Occasion(2, "Hearts", "At Ada's"),
    )


def test_the_api_gives_them(client, table):
    season = client.get("/api/v1/seasons/spring").json()
    assert (season["rules"]["formula"], season["keeps_knockouts"]) == ("score + knockouts", True)
    given = client.get(f"/api/v1/seasons/spring/tables/{table.pk}").json()
    assert (given["multiplier"], given["game"], given["venue"]) == ("2", "Hearts", "At Ada's")
    names = ("score", "knockouts", "rebuys", "did_not_finish", "payout")
    first, *_others, last = ([seat[name] for name in names] for seat in given["results"])
    assert first == ["40", 2, 1, False, "104.00"]
    assert last == [None, None, None, True, "0.00"]


def test_a_backup_keeps_them(table):
    with changes_nothing():
        content = taken()
        Season.objects.get().delete()
        restore(content)
    assert totals(Season.objects.get()) == PAID


def test_merging_and_anonymizing_keep_the_points(table):
    players.merge(player("Bram"), player("Abraham"), by="A test")
    anonymizing.anonymize(player("Ada"), by="A test")
    assert list(totals(table.season).values()) == list(PAID.values())
    assert "Ada" not in Table.objects.get().venue
    assert is_replayed()


def test_the_admin_edits_them_without_a_word_of_stakes(organizer, table):
    page = organizer.get(change_url(table))
    for shown in (page, organizer.get("/admin/league/table/")):
        assert "stake" not in words(shown).lower()
    assert "Rank going in" not in words(page)
    assert "priced" not in words(page)
    send(organizer, form_on(page, "Save"), multiplier=1, **{"results-0-knockouts": 3})
    assert totals(table.season)["Ada"] == "53.00"


def test_the_admin_asks_for_the_scores_of_those_who_finished(organizer, table):
    post = form(table.season, [*FOUR[:3], ("Dario", "")]) | {"results-3-did_not_finish": "on"}
    with changes_nothing():
        page = organizer.post(ADD, post)
    errors = page.context["inline_admin_formsets"][0].formset.errors
    assert [list(row) for row in errors[:4]] == [["score"], ["score"], ["score"], []]
    organizer.post(ADD, post | {f"results-{row}-score": n for row, n in enumerate([30, 20, 5])})
    assert Table.objects.filter(counts=True).count() == 2
