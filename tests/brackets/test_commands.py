import pytest
from django.core.management import CommandError

from brackets.models import Bracket
from tests.factories import BracketFactory, TableFactory, player
from tests.helpers import changes_nothing, command, totals, win

pytestmark = pytest.mark.django_db


def test_entrants_are_league_players_or_guests(saved):
    ada = player("Ada Quill")
    command("create_bracket", "cup", "--entrants", saved("ada quill\nGuest\n"), "--no-reset")
    bracket = Bracket.objects.get(slug="cup", reset=False)
    entrants = [(entrant.player, str(entrant)) for entrant in bracket.entrants.all()]
    assert entrants == [(ada, "Ada Quill"), (None, "Guest")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ada", "2 to 4,096 entrants, and this has 1"),
        ("Ada\nBram\nADA", "“ADA” is in the list twice"),
        ("\n".join(f"P{n}" for n in range(4097)), "this has 4,097"),
    ],
    ids=["one", "repeated", "too many"],
)
def test_a_bad_list_is_refused(saved, text, cause):
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        command("create_bracket", "cup", "--entrants", saved(text))


def test_a_playoff_takes_the_top_of_a_season_and_gives_no_points(season):
    TableFactory(season=season, places="Cleo Ada Dario Bram")
    before = totals(season)
    command("create_bracket", "cup", "--season", "spring", "--top", 3)
    assert command("report_match", "cup", 1, "--winner", "dario", "--score=-1-0") == (
        "Match 1: Dario beat Ada by disqualification.\n"
    )
    assert totals(season) == before


def test_a_tie_at_the_cut_is_refused_by_name(season):
    TableFactory(season=season, places="Ada Bram=Cleo Dario")
    with changes_nothing(), pytest.raises(CommandError, match="Bram and Cleo are level"):
        command("create_bracket", "cup", "--season", "spring", "--top", 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cup", 1, "--winner", "P2"], "P2 is not in match 1, which is P1 v P4"),
        (["cup", 4, "--winner", "P1"], "Match 4 is not ready"),
        (["cop", 1, "--winner", "P1"], "no bracket “cop”. The brackets are: cup"),
    ],
)
def test_a_bad_report_is_refused(words, cause):
    BracketFactory(slug="cup", entrants=4)
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        command("report_match", *words)


def test_a_correction_that_clears_results_lists_them_and_needs_yes():
    bracket = BracketFactory(slug="cup", entrants=4)
    for number, name in [(1, "P1"), (2, "P2"), (4, "P1")]:
        win(bracket, number, name)
    with changes_nothing(), pytest.raises(CommandError, match=r"(?s)Match 4: P1 beat P2.*--yes"):
        command("report_match", "cup", 1, "--winner", "P4")
    command("report_match", "cup", 1, "--winner", "P4", "--yes")
    assert [report.number for report in bracket.reports.order_by("number")] == [1, 2]


@pytest.mark.parametrize("stage", [{}, {"opens_with": "round_robin"}])
def test_a_score_that_favours_the_loser_needs_yes(stage):
    bracket = BracketFactory(slug="cup", entrants=["Ada", "Bo", "Cy", "Di"], **stage)
    report = "report_match", "cup", 1, "--winner", "Di"
    with changes_nothing(), pytest.raises(CommandError, match=r"Ada, then Di.*favours Ada.*--yes"):
        command(*report, "--score", "3-0")
    assert command(*report, "--score", "3-0", "--yes") == "Match 1: Di beat Ada 0-3.\n"
    with changes_nothing():
        command(*report)
    command(*report, "--score", "0-0")
    assert bracket.tournament().match(1).summary == "Di beat Ada 0-0"


def test_one_yes_is_asked_for_with_all_that_it_agrees_to():
    bracket = BracketFactory(slug="cup", entrants=4)
    for number, name in [(1, "P1"), (2, "P2"), (4, "P1")]:
        win(bracket, number, name)
    with pytest.raises(CommandError, match=r"(?s)favours P1.*Match 4: P1 beat P2"):
        command("report_match", "cup", 1, "--winner", "P4", "--score", "2-0")


def test_a_typed_score_corrects_a_no_show():
    win(BracketFactory(slug="cup", entrants=2), 1, "P1", forfeit=True)
    assert "2-1" in command("report_match", "cup", 1, "--winner", "P1", "--score", "2-1")
