"""Cuts and byes in the admin."""

import pytest
from django.urls import reverse

from league.models import Season, Table
from tests.factories import (
    ByeFactory,
    SeasonFactory,
)
from tests.helpers import changes_nothing, totals, words
from tests.leaguenight.together.nights import in_admin, report, seated

pytestmark = pytest.mark.django_db


def test_the_admin_does_not_open_a_bye(organizer, euchre):
    bye = ByeFactory(season=euchre)
    with changes_nothing():
        assert "Select a valid choice" in words(in_admin(organizer, bye, status="open"))


def test_the_admin_voids_and_restores_a_cut_whole(organizer, cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    warning = words(organizer.get(reverse("void_table", args=["pods", final.pk])))
    assert "Its semi-finals are voided with it" in warning
    for status, due in [("void", "void"), ("open", "finished")]:
        in_admin(organizer, final, status=status)
        assert final.semi_finals.get().status == due
    both = {"_selected_action": [final.pk, semi_final.pk]}
    for action, due in [("void", "void"), ("restore", "finished")]:
        organizer.post("/admin/league/table/", both | {"action": action})
        assert final.semi_finals.get().status == due


def test_the_admin_keeps_a_semi_final_in_its_cut(organizer, pods, cut):
    report(cut[1], "Gita Dario Elif Finn")
    other, before = SeasonFactory(), totals(pods)
    Season.objects.update(is_closed=True)
    in_admin(organizer, cut[1], is_final=None, season=other.pk, venue="Upstairs")
    stored = Table.objects.get(pk=cut[1].pk)
    assert (stored.is_final, stored.season, stored.venue) == (True, pods, "Upstairs")
    assert totals(pods) == before


def test_the_admin_asks_before_it_changes_who_won_a_semi_final(organizer, cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    report(final, "Gita Ada Bram Cleo")
    with changes_nothing():
        page = in_admin(organizer, semi_final, **{"results-0-place": 2, "results-1-place": 1})
    assert "played without this winner" in words(page)


def test_deleting_a_semi_final_takes_its_winner_from_the_final(organizer, cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    organizer.post(f"/admin/league/table/{semi_final.pk}/delete/", {"post": "yes"})
    assert (seated(final), final.semi_finals.count()) == (["Ada", "Bram", "Cleo"], 0)


def test_the_admin_deletes_a_cut_whole(organizer, cut):
    report(cut[1], "Gita Dario Elif Finn")
    chosen = {"_selected_action": [table.pk for table in cut], "action": "delete_selected"}
    organizer.post("/admin/league/table/", chosen | {"post": "yes"})
    assert not Table.objects.filter(is_final=True)
