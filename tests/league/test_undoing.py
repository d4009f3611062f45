"""An undo takes back what was done, and nothing else."""

import pytest

from league.actions import field, nights, players, seasons
from league.errors import Refused
from league.importing import undoing
from league.models import Field, Player, Season
from league.tonight import plan_of
from tests.factories import SeasonFactory, TableFactory, day, drawn_field, player
from tests.helpers import command, is_replayed, totals

SHEET = "Date,Ada,Bram,Cleo,Dario\n2026-02-02,1,2,3,4\n"


def undo_the_import():
    undoing.undo(undoing.last_import().pk, by="olive")


def test_undoing_an_import_keeps_a_field_that_was_started_in_its_season(db, saved):
    command("import_results", saved(SHEET), "--season", "new")
    running = drawn_field(Season.objects.get(), ["Ada", "Bram", "Elif", "Finn"])
    field.put_out(running, player("Ada").pk, by="sam")
    undo_the_import()
    assert not Season.objects.get().tables.exists()
    assert Field.objects.get().taps.count() == 5
    assert [p.name for p in Player.objects.all()] == ["Ada", "Bram", "Elif", "Finn"]


def test_undoing_an_import_removes_a_season_that_holds_nothing_else(db, saved):
    command("import_results", saved(SHEET), "--season", "new")
    undo_the_import()
    assert not Season.objects.exists()


def test_undoing_an_import_keeps_a_rule_that_was_changed_since(season, saved):
    rules = ["--rule", "points_per_seat=5", "--rule", "max_seats=9"]
    command("import_results", saved(SHEET), "--season", "spring", *rules)
    season.points_per_seat = 7
    seasons.change(season, ["points_per_seat"], by="olive")
    undo_the_import()
    season.refresh_from_db()
    assert (season.points_per_seat, season.max_seats) == (7, 8)


def test_undoing_a_merge_gives_back_a_field_that_ended_meanwhile(db):
    season = SeasonFactory(system="own", place_points="10, 4", min_seats=2)
    running = drawn_field(season, ["Al", "Bram"])
    merged = players.merge(player("Al"), player("Alan"), by="olive")
    field.put_out(running, player("Bram").pk, by="sam")
    players.undo_merge(merged, by="olive")
    assert totals(season) == {"Al": "10.00", "Bram": "4.00"}
    running.refresh_from_db()
    assert not field.is_corrected(running, running.play())
    assert is_replayed()


@pytest.mark.parametrize(("renames", "kept"), [(["Jon"], "John"), (["Jon", "Johnny"], "Johnny")])
def test_after_an_undone_merge_each_name_has_its_own_results(season, renames, kept):
    TableFactory(season=season, places="Jon A B C")
    TableFactory(season=season, places="A B C John", played_at=day(1))
    before, john = totals(season), player("John")
    merged = players.merge(player("Jon"), john, by="olive")
    for name in renames:
        players.rename(john, name, by="olive")
    players.undo_merge(merged, by="olive")
    assert (totals(season)["Jon"], totals(season)[kept]) == (before["Jon"], before["John"])


def test_only_a_player_who_has_nothing_can_be_deleted(season):
    TableFactory(season=season)
    season.members.create(player=player("Adda"))
    players.delete(player("Adda"), by="olive")
    with pytest.raises(Refused, match="Ada has results"):
        players.delete(player("Ada"), by="olive")
    assert (Player.objects.count(), season.members.count()) == (4, 0)


def test_undoing_a_merge_gives_back_a_seat_that_was_swapped_meanwhile(season):
    ids = [player(name).pk for name in ["Al", *"BCDEFGH"]]
    for pk in ids:
        nights.check_in(season, Player.objects.get(pk=pk), "here", by="sam")
    nights.open_round(season, [ids[:4], ids[4:]], by="sam")
    merged = players.merge(player("Al"), player("Alan"), by="olive")
    nights.swap(season, player("Alan").pk, ids[7], repr(plan_of(season).seated), by="sam")
    players.undo_merge(merged, by="olive")
    assert (player("Al").results.get().table.label, player("Alan").results.count()) == ("2", 0)
