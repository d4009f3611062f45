"""Merging, anonymizing and restoring players who are in cuts, pairs and ratings."""

import io

import pytest

from brackets.models import Bracket
from league.actions import nights, players
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.models import Season
from league.models.moments import this_night
from league.tonight import plan_of
from leaguenight.backups import archive
from tests.factories import (
    BracketFactory,
    player,
)
from tests.helpers import changes_nothing, command, is_replayed, win
from tests.leaguenight.club.copies import broken_links, published
from tests.leaguenight.together.nights import BY, PAIRS, play_a_round, report, seated

pytestmark = pytest.mark.django_db


def test_two_in_one_cut_are_not_merged(cut):
    with changes_nothing(), pytest.raises(Refused, match="both in a cut"):
        players.merge(player("Dario"), player("Ada"), by=BY)


def test_fixed_partners_are_not_merged(euchre):
    with changes_nothing(), pytest.raises(Refused, match="Ada and Bram have checked in together"):
        players.merge(player("Ada"), player("Bram"), by=BY)


def test_a_merge_does_not_leave_a_fixed_partner_alone(euchre):
    ada, adah = player("Ada"), player("Adah")
    nights.check_in(euchre, adah, "here", by=BY)
    with changes_nothing(), pytest.raises(Refused, match="Ada and Bram have checked in together"):
        players.merge(ada, adah, by=BY)
    nights.check_in(euchre, adah, "away", by=BY)
    players.merge(ada, adah, by=BY)
    assert {adah.pk, player("Bram").pk} in map(set, plan_of(euchre).partners)


def test_someone_whose_fixed_partner_has_left_can_be_merged(euchre):
    ada, adah = player("Ada"), player("Adah")
    nights.check_in(euchre, adah, "here", by=BY)
    nights.check_in(euchre, player("Bram"), "away", by=BY)
    players.merge(ada, adah, by=BY)
    assert adah.pk in plan_of(euchre).willing
    assert ada.pk not in plan_of(euchre).willing


def test_undoing_a_merge_gives_back_a_seat_that_was_won_meanwhile(cut):
    final, semi_final = cut
    merge = players.merge(player("Gita"), player("Ines"), by=BY)
    report(semi_final, "Ines Dario Elif Finn")
    players.undo_merge(merge, by=BY)
    assert seated(final) == ["Ada", "Bram", "Cleo", "Gita"]


@pytest.fixture
def everything(cut, euchre):
    """Gita is in a cut, a fixed pair, a doubles bracket that counts, and a rating."""
    report(cut[1], "Gita Dario Elif Finn")
    report(cut[0], "Gita Ada Bram Cleo")
    nights.check_in(euchre, player("Ines"), "here", by=BY)
    euchre.refresh_from_db()
    play_a_round(euchre)
    sides = [" & ".join(pair) for pair in PAIRS]
    cup = BracketFactory(slug="cup", entrants=sides, side_size=2, single=True, counts_in=euchre)
    while waiting := cup.tournament().open:
        win(cup, waiting[0].number, waiting[0].players[1].name)


def figures():
    of_seasons = [
        command(*asked, season.slug)
        for season in Season.objects.all()
        for asked in [["export_results"], ["standings", "--night", this_night()]]
    ]
    rest = command("export_ratings", "Cards"), command("export_bracket", "cup")
    return "\n".join([*of_seasons, *rest])


def test_a_merge_and_its_undo_and_a_restore_change_no_figure(everything):
    before, backup = figures(), io.BytesIO()
    archive.write(backup)
    merge = players.merge(player("Gita"), player("Zita"), by=BY)
    assert "Gita" not in figures()
    assert is_replayed()
    players.undo_merge(merge, by=BY)
    assert figures() == before
    with pytest.raises(Refused):
        players.delete(player("Gita"), by=BY)
    anonymize(player("Gita"), by=BY)
    assert "Gita" not in figures()
    backup.seek(0)
    archive.restore(backup, by=BY, replace=True)
    assert figures() == before
    assert len(plan_of(Season.objects.get(slug="euchre")).partners) == 4


def test_the_published_copy_has_no_broken_link_and_nothing_private(everything, tmp_path):
    anonymize(player("Gita"), by=BY)
    Season.objects.filter(slug="euchre").update(is_public=False)
    Bracket.objects.update(is_public=False)
    text = b"".join(published(tmp_path / "site").values())
    assert b"Semi-final" in text
    assert [word for word in (b"Gita", b"Euchre", b"Partners") if word in text] == []
    assert broken_links(tmp_path / "site") == []
