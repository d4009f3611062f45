"""Merging and anonymizing."""

import pytest

from league import names
from league.actions import players
from league.models import Change, Merge
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.helpers import changes_nothing, confirmed, is_replayed, totals, words


def played(season, second_name):
    TableFactory(season=season)
    TableFactory(season=season, played_at=day(1), places=f"Cleo {second_name} Bram Elif")
    TableFactory(season=season, played_at=day(2), places=f"{second_name} Dario Bram Cleo")
    AdjustmentFactory(season=season, player=player(second_name), played_at=day(1), points=1)
    return totals(season)


def merge_url(name):
    return f"/organize/players/{player(name).pk}/merge/"


def test_a_merge_gives_what_one_name_would_have_and_can_be_undone(organizer, season):
    as_one, as_two = played(SeasonFactory(), "Ada"), played(season, "Adah")
    bracket = BracketFactory(entrants=["Adah", "Bram"])
    confirmed(organizer, merge_url("Adah"), {"kept": player("Ada").pk})
    assert totals(season) == as_one
    assert bracket.draw().match(1).summary == "Ada v Bram"
    confirmed(organizer, f"/organize/merges/{Merge.objects.get().pk}/undo/")
    assert totals(season) == as_two
    assert bracket.draw().match(1).summary == "Adah v Bram"
    assert is_replayed()


def test_a_merge_into_someone_with_a_closed_season_can_be_undone(season):
    old = TableFactory().season
    old.is_closed = True
    old.save()
    TableFactory(season=season, places="Adah B C D")
    players.undo_merge(players.merge(player("Adah"), player("Ada"), by="olive"), by="olive")
    assert totals(season)["Adah"] == "3.75"


def test_anonymizing_finds_an_earlier_entry_as_a_guest(db):
    bracket = BracketFactory(entrants=["Gina", "Bram"])
    players.anonymize(gina := player("gina"), by="olive")
    assert bracket.draw().match(1).summary == f"Anonymous {gina.pk} v Bram"


def test_two_who_sat_together_are_not_merged(organizer, season):
    TableFactory(season=season, label="7")
    with changes_nothing():
        page = organizer.post(merge_url("Ada"), {"kept": player("Bram").pk})
    assert "Ada and Bram sat together at Table 7 of 5 Jan 2026" in words(page)


def test_two_entrants_of_one_bracket_are_not_merged(organizer):
    ada, adah = player("Ada"), player("Adah")
    BracketFactory(name="The Cup", entrants=["Ada", "Adah"])
    assert "both in The Cup" in words(organizer.post(merge_url(adah.name), {"kept": ada.pk}))


def test_anonymizing_takes_the_name_out_and_moves_no_total(organizer, season):
    TableFactory(season=season, places={"Adda": 1, "Ada Lovelace": 2, "Cleo": 3, "Dario": 4})
    ada, before = player("Adda"), totals(season)
    players.rename(ada, "Ada", by="olive")
    Change.objects.create(who="olive", what="Entered a table", after="1. Ada, 2. Ada Lovelace")
    organizer.post(f"/organize/players/{ada.pk}/anonymize/")
    before[f"Anonymous {ada.pk}"] = before.pop("Adda")
    assert totals(season) == before
    history = words(organizer.get("/organize/history/"))
    assert f"1. Anonymous {ada.pk}, 2. Ada Lovelace" in history
    assert "Adda" not in history


@pytest.mark.parametrize("spelling", [" zoë  O'NEIL ", "Zoe\u0308 O’Neil", "Zoë\u00a0O'Neil"])
def test_spellings_of_one_name(spelling):
    assert names.key(spelling) == names.key("Zoë O'Neil") != names.key("Zoe O'Neil")


@pytest.mark.parametrize("slip", ["Ada", "ada l.", "Lovelace, Ada", "Ada Lovlace"])
def test_lookalikes(slip):
    assert names.Lookalikes(["Bram Stoker", "Ada Lovelace", "Ida Noddack"]).of(slip) == [
        "Ada Lovelace"
    ]
