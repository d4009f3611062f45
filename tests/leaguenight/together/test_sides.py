"""Partners in cuts, in drawings and at the check-in."""

import re

import pytest
from django.utils import timezone

from league.actions import cuts, partners
from league.errors import Refused
from league.ledger import standings
from league.models import Table
from league.models.moments import this_night
from league.tonight import plan_of
from tests.factories import (
    BracketFactory,
    TableFactory,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, words
from tests.leaguenight.together.nights import BY, PAIRS, by_phones, in_admin, play_a_round, report

pytestmark = pytest.mark.django_db


def test_a_drawing_names_both_partners(client):
    sides = ["Oona Thorne & Pavel Rook", "Al & Bartholomew Featherstonehaugh"]
    BracketFactory(slug="cup", entrants=sides, side_size=2, single=True)
    drawn = words(client.get("/brackets/cup/bracket.svg"))
    assert re.search(r"Oona[\w ]*… & Pavel[\w ]*…", drawn)
    assert "Al & Bartholomew" in drawn


def test_fixed_partners_stay_together_at_the_final(euchre):
    play_a_round(euchre)
    final = cuts.seat(euchre, 4, by=BY, ends_night=True)
    sides = [sorted(seat.player.name for seat in side) for side in final.sides]
    assert len(sides) == 2
    assert all(side in PAIRS for side in sides)


def test_partners_who_are_not_fixed_are_not_offered_semi_finals(organizer, euchre):
    assert "6 or 8 players" in words(organizer.get("/organize/seasons/euchre/cut/"))
    euchre.check_ins.update(side=None)
    assert "semi-finals" not in words(organizer.get("/organize/seasons/euchre/cut/"))


@pytest.fixture
def ranked_pairs(euchre):
    """Tonight and in the season, they stand in the order of `PAIRS`."""
    for result, times in [("Ada+Bram Elif+Finn", 1.1), ("Cleo+Dario Gita+Hugo", 1)]:
        TableFactory(season=euchre, places=result, played_at=timezone.now(), multiplier=times)
    return euchre


def sides_at(table):
    return ["+".join(sorted(seat.player.name for seat in side)) for side in table.sides]


@pytest.mark.parametrize("where", ["cut", "end"])
def test_fixed_partners_play_semi_finals_and_go_on_together(organizer, ranked_pairs, where):
    form = form_on(organizer.get(f"/organize/seasons/euchre/{where}/"), "Seat the")
    send(organizer, form, size=4, top=8)
    final, one, two = Table.objects.filter(is_final=True)
    assert sides_at(one) == ["Ada+Bram", "Gita+Hugo"]
    assert sides_at(two) == ["Cleo+Dario", "Elif+Finn"]
    report(one, "Gita+Hugo Ada+Bram")
    by_phones(two, "Elif", "Cleo", **{f"place-{player(n).pk}": 1 for n in ("Elif", "Cleo")})
    assert sorted(sides_at(final)) == ["Cleo+Dario", "Gita+Hugo"]
    night = words(organizer.get(f"/seasons/euchre/nights/{this_night()}/"))
    assert "#4 Gita Goes on #4 Hugo Goes on #1 Ada #1 Bram" in night
    assert "Gita and Hugo go on to the final table." in night
    assert "Cleo and Dario go on to the final table, as the best seed in the draw." in night
    report(one, "Ada+Bram Gita+Hugo")
    report(final, "Cleo+Dario Ada+Bram")
    assert sides_at(final) == ["Cleo+Dario", "Ada+Bram"]
    assert standings.champions(ranked_pairs) == ("Cleo and Dario" if where == "end" else "")


def test_the_best_pair_waits_and_a_stand_in_goes_on_with_their_partner(organizer, ranked_pairs):
    final = cuts.seat(ranked_pairs, 4, by=BY, top=6, ends_night=True)
    assert sides_at(final) == ["Ada+Bram"]
    report(semi_final := final.semi_finals.get(), "Elif+Finn Cleo+Dario")
    in_admin(organizer, semi_final, **{"results-0-player": player("Ines").pk})
    assert sides_at(final) == ["Ada+Bram", "Finn+Ines"]


@pytest.mark.parametrize(
    ("seats", "top", "cause"),
    [
        (2, 2, "two or more whole sides of 2"),
        (5, 5, "two or more whole sides of 2"),
        (4, 7, "can have these sizes: 4, 6, 8"),
        (4, 8, "In this cut without theirs: Gita and Hugo"),
    ],
)
def test_a_cut_that_sides_cannot_play_changes_nothing(ranked_pairs, seats, top, cause):
    partners.split_up(ranked_pairs, player("Gita").pk, by=BY)
    with changes_nothing(), pytest.raises(Refused, match=cause):
        cuts.seat(ranked_pairs, seats, by=BY, top=top, ends_night=True)


def test_a_choice_at_the_cut_does_not_part_fixed_partners(euchre):
    for result in ["Ada+Bram Elif+Finn", "Cleo+Dario Gita+Hugo"]:
        TableFactory(season=euchre, places=result, played_at=timezone.now())
    chosen = [player("Elif").pk, player("Gita").pk]
    with changes_nothing(), pytest.raises(Refused, match="Elif and Finn have checked in together"):
        cuts.seat(euchre, 6, chosen, by=BY, ends_night=True)


def test_a_stale_tab_does_not_split_up_a_newer_pair(organizer, euchre):
    stale = form_on(organizer.get("/organize/seasons/euchre/check-in/"), "Split up Ada")
    partners.split_up(euchre, player("Ada").pk, by=BY)
    partners.check_in_together(euchre, [player("Ada"), player("Ines")], by=BY)
    send(organizer, stale)
    assert len(plan_of(euchre).partners) == 4
