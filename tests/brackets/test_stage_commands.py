import csv
import io
import json

import pytest
from django.core.management import CommandError

from brackets.actions.seeding import reseed
from brackets.actions.stages import undo_elimination
from brackets.actions.storing import WouldClear
from brackets.models import Bracket
from tests.factories import BracketFactory
from tests.helpers import changes_nothing, command

pytestmark = pytest.mark.django_db


@pytest.fixture
def create(saved):
    def created(entrants, *flags):
        names = saved("\n".join(f"P{seed}" for seed in range(1, entrants + 1)), "names.txt")
        command("create_bracket", "cup", "--entrants", names, *flags)
        return Bracket.objects.get()

    return created


def report_by_seed(bracket):
    for pairing in bracket.tournament().open:
        best = min(pairing.players, key=lambda entrant: entrant.seed)
        command("report_match", bracket.slug, pairing.number, "--winner", best.name)


def standings():
    return list(csv.reader(io.StringIO(command("bracket_standings", "cup", "--format", "csv"))))


def test_pools_with_a_draw_and_then_an_elimination(create):
    bracket = create(6, "--round-robin", "--pools", 2, "--advance", 2, "--match-points", "1,.5,0")
    said = command("report_match", "cup", 1, "--draw", "--score", "1-1")
    assert said == "Match 1: P4 drew with P5 1-1.\n"
    report_by_seed(bracket)
    header, *rows = standings()
    assert header[:8] == "pool,rank,entrant,played,won,drawn,lost,points".split(",")
    assert rows[1][:8] == ["A", "2", "P4", "2", "0", "1", "1", "0.5"]
    with changes_nothing(), pytest.raises(CommandError, match=r"P4 and P5 are level.*--choose"):
        command("start_elimination", "cup")
    assert command("start_elimination", "cup", "--choose", "p5") == "1. P1\n2. P2\n3. P5\n4. P3\n"
    with changes_nothing(), pytest.raises(CommandError, match="needs a winner"):
        command("report_match", "cup", 7, "--draw")
    while bracket.tournament().open:
        report_by_seed(bracket)
    exported = json.loads(command("export_bracket", "cup"))["tournament"]
    assert [m["match"]["suggested_play_order"] for m in exported["matches"]] == list(range(1, 13))
    assert [p["participant"]["final_rank"] for p in exported["participants"]] == [1, 2, 3, 5, 4, 6]

    with changes_nothing(), pytest.raises(WouldClear):
        undo_elimination(bracket, by="A test")
    undo_elimination(bracket, by="A test", confirm=True)
    assert (len(bracket.tournament().matches), bracket.reports.count()) == (6, 6)


def test_a_swiss_with_a_bye_and_a_late_entry(create):
    bracket = create(5, "--swiss", 2)
    with changes_nothing(), pytest.raises(CommandError, match="2 matches have no result"):
        command("pair_round", "cup")
    report_by_seed(bracket)
    assert "P4 has a bye" in command("pair_round", "cup")
    reseed(bracket, [f"P{seed}" for seed in range(1, 7)], by="A test")
    assert "P6" in command("pair_round", "cup", "--again")
    report_by_seed(bracket)
    assert bracket.tournament().is_over
    with changes_nothing(), pytest.raises(CommandError, match="Round 2 was the last"):
        command("pair_round", "cup")


def test_a_late_entry_to_pools_is_stored_with_every_result():
    bracket = BracketFactory(entrants=4, opens_with="round_robin")
    report_by_seed(bracket)
    reseed(bracket, ["P1", "P2", "P3", "P4", "Late"], by="A test", confirm=True)
    tournament = bracket.tournament()
    assert (len(tournament.reports), len(tournament.open)) == (6, 4)
    reseed(bracket, ["P1", "P2", "P3"], by="A test", confirm=True)
    assert bracket.tournament().champion.name == "P1"


@pytest.mark.parametrize(
    ("entrants", "flags", "cause"),
    [
        (5, "--round-robin --pools 3", "cannot fill 3 pools"),
        (5, "--round-robin --pools 0", "at least one pool"),
        (33, "--round-robin", "at most 32"),
        (7, "--round-robin --pools 2 --advance 4", "the smallest holds 3"),
        (7, "--round-robin --advance 1", "At least 2 must go on"),
        (7, "--round-robin --advance 2 --single --third-place", "at least 4"),
        (6, "--swiss 6", "1 to 5 rounds"),
        (3, "--swiss 1", "4 to 1,024"),
        (6, "--swiss 2 --advance 7", "cannot go on"),
        (6, "--swiss 2 --pools 2", "--round-robin"),
        (6, "--advance 2", "--round-robin or --swiss"),
        (6, "--swiss 2 --match-points 3,1", "a win, a draw and a loss"),
        (6, "--swiss 2 --tiebreaks luck", "not a tiebreak"),
    ],
)
def test_a_stage_that_cannot_be_played_is_refused(create, entrants, flags, cause):
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        create(entrants, *flags.split())


@pytest.mark.parametrize("name", ["pair_round", "start_elimination", "bracket_standings"])
def test_a_plain_bracket_says_that_it_has_no_stage(create, name):
    create(4)
    with pytest.raises(CommandError, match="no pools or Swiss rounds"):
        command(name, "cup")
