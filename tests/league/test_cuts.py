"""A night's standings on its pages, and finishing a night or a season at tables."""

from itertools import chain

import pytest
from django.core.management.base import CommandError
from django.urls import reverse
from django.utils import timezone

from league.actions import cuts, nights, tables
from league.errors import Refused, Unconfirmed
from league.ledger import standings
from league.models import Table
from league.models.moments import this_night
from league.rules import cut_tables
from league.tonight import plan_of
from leaguenight.club.careers import titles
from tests.factories import SeasonFactory, TableFactory, counting, phone_of, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, totals, words

NAMES = "A B C D E F G H I J K L".split()


@pytest.fixture
def season(db):
    """Tonight and in the season, A is first and L is last."""
    rules = {"system": "own", "place_points": "9, 6, 3, 0", "min_seats": 2, "max_seats": 4}
    season = SeasonFactory(slug="spring", **rules)
    for first, multiplier in enumerate(["1.2", "1.1", "1"]):
        places = " ".join(NAMES[first::3])
        TableFactory(season=season, played_at=timezone.now(), places=places, multiplier=multiplier)
    return season


def seated(table):
    return "".join(sorted(seat.player.name for seat in table.seats))


def report(table, result, **options):
    table.refresh_from_db()
    places = {player(name).pk: place for name, place in counting(result).items()}
    tables.report(table, table.played_at, places, table.version, by="olive", **options)


def top_10(season, **options):
    final = cuts.seat(season, 4, [player("J").pk], by="olive", top=10, **options)
    return final, *final.semi_finals.all()


@pytest.mark.parametrize("seats", range(2, 7))
def test_everyone_in_a_cut_waits_or_has_a_seat_and_the_final_fills(seats):
    for size in cut_tables.sizes(seats):
        waiting, semi_finals = cut_tables.deal(range(size), seats)
        assert sorted(chain(waiting, *semi_finals)) == list(range(size))
        assert len(waiting) + len(semi_finals) == seats
        assert all(len(table) == seats for table in semi_finals)


def test_a_top_10_is_dealt_to_and_fro():
    assert cut_tables.sizes(4) == [4, 7, 10, 13, 16]
    assert cut_tables.deal(range(1, 11), 4) == ([1, 2], [[3, 6, 7, 10], [4, 5, 8, 9]])


@pytest.mark.parametrize("ends_night", [False, True])
def test_winners_go_on_and_the_final_names_one(season, client, ends_night):
    before = totals(season)
    final, one, two = top_10(season, ends_night=ends_night)
    assert list(map(seated, [final, one, two])) == ["AB", "CFGJ", "DEHI"]
    assert player("A").pk not in plan_of(season).sitting_of
    night = reverse("night", args=["spring", this_night()])
    assert "Winner of Semi-final 2" in words(client.get(night))
    with changes_nothing(), pytest.raises(Refused, match="waiting for the results"):
        report(final, "A B")

    report(one, "J C F G")
    report(two, "I=E D H")
    assert seated(final) == "ABEJ"
    assert "E goes on to the final table, as the best seed in the draw" in words(client.get(night))
    assert plan_of(season).sitting_of[player("A").pk].table == final.pk
    assert standings.champions(season) == ""

    report(one, "G C F J")
    assert seated(final) == "ABEG"
    report(final, "G A B E")
    assert standings.champions(season) == ("" if ends_night else "G")
    assert ("Won the night: G" in words(client.get(night))) == ends_night
    assert [title.winners[0].name for title in titles.honours().titles] == ["G"] * (not ends_night)
    assert totals(season) == before


def test_a_played_final_keeps_its_players(season):
    final = cuts.seat(season, 2, by="olive", top=3)
    report(semi_final := final.semi_finals.get(), "B C")
    report(final, "B A")
    with changes_nothing(), pytest.raises(Unconfirmed, match="stays as it is"):
        report(semi_final, "C B")
    report(semi_final, "C B", confirm=True)
    assert seated(final) == "AB"


def test_voiding_the_final_voids_the_cut_and_restoring_brings_it_back(season):
    final = cuts.seat(season, 2, by="olive", top=4)
    one, two = final.semi_finals.all()
    with changes_nothing(), pytest.raises(Refused, match="already has a final"):
        cuts.seat(season, 2, by="olive")
    report(one, "D A")
    tables.set_void(final, True, by="olive")
    assert not Table.objects.filter(is_final=True).exclude(status="void")
    with changes_nothing(), pytest.raises(Refused, match="Restore that instead"):
        tables.set_void(two, False, by="olive")
    tables.set_void(final, False, by="olive")
    assert [table.status for table in final.semi_finals.all()] == ["finished", "open"]
    assert seated(final) == "D"


def test_the_admins_form_restores_a_final_that_has_nobody_yet(season, organizer):
    final = cuts.seat(season, 2, by="olive", top=4)
    for status in ("void", "open"):
        form = form_on(organizer.get(f"/admin/league/table/{final.pk}/change/"), "Save")
        send(organizer, form, status=status)
        assert [table.status for table in Table.objects.filter(is_final=True)] == [status] * 3


def test_a_full_final_of_the_largest_size_is_restored(season):
    for first in range(3):
        TableFactory(season=season, places=" ".join(f"{name}2" for name in NAMES[first::3]))
    level = standings.playoff_cut(season, 23)
    chosen = [line.player_id for line in level.level[: level.places_left]]
    final = cuts.seat(season, 12, chosen, by="olive", top=23)
    semi_final = final.semi_finals.get()
    report(semi_final, " ".join(seat.player.name for seat in semi_final.seats))
    for void in (True, False):
        tables.set_void(final, void, by="olive")
    assert len(plan_of(season).open_tables[0].players) == 12


def test_a_semi_final_that_was_called_off_stays_so_once_the_final_is_played(season):
    final, one, two = top_10(season)
    report(one, "J C F G")
    tables.set_void(two, True, by="olive")
    report(final, "J A B")
    with changes_nothing(), pytest.raises(Refused, match="final table has been played"):
        tables.set_void(two, False, by="olive")
    for void in (True, False):
        tables.set_void(final, void, by="olive")
    assert [table.status for table in final.semi_finals.all()] == ["finished", "void"]


def test_a_stand_in_is_asked_about_before_they_lose_their_seat_at_the_final(season):
    final, one, _two = top_10(season)
    with changes_nothing(), pytest.raises(Unconfirmed, match="already has a seat for A"):
        report(one, "J C F A", may_change_finalists=True)
    report(one, "J C F A", may_change_finalists=True, confirm=True)
    assert seated(final) == "BJ"


def test_tonight_offers_a_cut_only_while_it_has_none(season, organizer):
    def is_offered():
        return (
            "Finish tonight with a cut" in organizer.get(f"/organize/seasons/{season.slug}/").text
        )

    assert is_offered()
    final, *_semi_finals = top_10(season, ends_night=True)
    assert not is_offered()
    tables.set_void(final, True, by="olive")
    assert is_offered()


def test_a_night_and_the_season_each_have_their_own_final(season):
    cuts.seat(season, 4, by="olive", ends_night=True)
    cuts.seat(season, 4, by="olive")
    with changes_nothing(), pytest.raises(Refused, match="This night already has"):
        cuts.seat(season, 4, by="olive", ends_night=True)


@pytest.mark.parametrize(
    ("top", "ends_night", "cause"),
    [
        (8, True, "can have these sizes: 4, 7, 10, 13, 16"),
        (13, True, "A top 13 needs that many players. Still here with a result: 12"),
        (13, False, "Only 12 players"),
        (10, False, "are level"),
    ],
)
def test_a_cut_that_cannot_be_changes_nothing(season, top, ends_night, cause):
    with changes_nothing(), pytest.raises(Refused, match=cause):
        cuts.seat(season, 4, by="olive", top=top, ends_night=ends_night)


def test_the_page_passes_over_a_leaver_and_is_refused_once_stale(season, organizer):
    for name in NAMES[1:]:
        nights.check_in(season, player(name), "here", by="olive")
    url = reverse("night_cut", args=["spring"])
    stale = form_on(organizer.get(url), "Seat the cut")
    nights.check_in(season, player("C"), "away", by="olive")
    with changes_nothing():
        assert "The standings have changed" in words(send(organizer, stale))
    send(organizer, form_on(organizer.get(url), "Seat the cut"))
    assert seated(Table.objects.get(ends_night=True)) == "BDEF"


def test_a_season_with_a_cut_survives_the_admin_and_a_backup(season, organizer, tmp_path):
    final, one, _two = top_10(season)
    report(one, "J C F G")
    command("backup", str(tmp_path / "league.backup"))
    organizer.post(f"/admin/league/season/{season.pk}/delete/", {"post": "yes"})
    assert not Table.objects.exists()
    command("restore", str(tmp_path / "league.backup"), "--replace")
    assert (seated(final), final.awaits_semi_finals) == ("ABJ", True)


def test_the_standings_name_their_tiebreak_everywhere(season, client):
    said = "J by opponents' points: 7.20"
    for url in [
        reverse("night", args=["spring", this_night()]),
        reverse("season_screen", args=["spring"]),
    ]:
        assert said in words(client.get(url))
    assert "10th by opponents' points: 7.20" in words(phone_of("J", season).get("/play/"))
    lines = command("standings", "spring", "--night", str(this_night()), "--format=csv").split()
    assert lines[0].startswith("rank,player,points,")
    assert lines[10] == "10,J,0.00,1,0,7.20,opponents"


@pytest.mark.parametrize(("night", "cause"), [("soon", "not a date"), ("2020-01-01", "no result")])
def test_the_command_says_why_a_night_has_no_standings(season, night, cause):
    with pytest.raises(CommandError, match=cause):
        command("standings", "spring", "--night", night)
