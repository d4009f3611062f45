"""Partners and byes, in the ways that clubs write them down."""

import json

import pytest
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from league import exporting
from league.actions import tables
from league.importing import storing, undoing
from league.importing.memory import Reader
from league.importing.options import Question, merged
from league.importing.plan import Plan
from league.importing.reading import File
from league.importing.season_rules import season_for
from league.models import Import, Player, Result, Season, writing
from league.models.rows import table_rows
from tests.factories import ByeFactory, SeasonFactory, TableFactory, day
from tests.helpers import changes_nothing, command, is_replayed, standings_of, totals
from tests.league.importing import samples
from tests.league.importing.test_bgstats import export, play

ONE = "Ada & Bo, Cy & Di"
NAMED = "Round,Name,Partner,Opponent 1,Opponent 2,Points"
FIRST = "1,Ada,Bo,Cy,Di,9 | 1,Bo,Ada,Di,Cy,9 | 1,Cy,Di,Ada,Bo,5 | 1,Di,Cy,Bo,Ada,5"
STANDARD = "table,played_at,player,place,side"
OWN = [
    "--rule=system=own",
    "--rule=place_points=3,1",
    "--rule=draw_points=2",
    "--rule=bye_points=3",
]


def lines(sheet):
    return sheet.replace(" | ", "\n")


def told(sheet, *flags):
    """Each table's sides in order, after these answers."""
    said = {}
    for flag in flags:
        [choice] = [c for c in asked(sheet, **said).choices if c.flag == flag]
        said = merged(said, choice.said)
    tables = samples.read(lines(sheet), **said).tables
    assert [problem for table in tables for problem in table.problems] == []
    return "; ".join(
        "bye " * table.is_bye + ", ".join(names for _place, names, _score in table.seats)
        for table in tables
    )


def asked(sheet, **said):
    refusal = samples.reading(lines(sheet), **said).refusal
    assert isinstance(refusal, Question)
    return refusal


READ = {
    "Game,Name,Side,Score | 1,Cy,EW,5 | 1,Ada,NS,9 | 1,Di,ew,5 | 1,Bo,NS,9": ONE,
    "Round,Team,Name,Score | 1,1,Ada,9 | 1,1,Bo,9 | 1,2,Cy,6 | 1,2,Di,6": ONE,
    "Game,Name,Team,Result | 1,Ada,Red,W | 1,Bo,Red,W | 1,Cy,Blue,L | 1,Di,Blue,L": ONE,
    "Game,Name,Side,Score | 1,Ada,A,9 | 1,Bo,A, | 1,Cy,B,5 | 1,Di,B,": ONE,
    "Round,Name,With,Score | 1,Ada,Bo,9 | 1,Bo,Ada,9 | 1,Cy,Di,6 | 1,Di,Cy,6": ONE,
    "Round,Table,Player,Partner,Points | 1,1,Ada,Bo,9 | 1,1,Bo,Ada,9 | 1,1,Cy,Di,6": ONE,
    f"{NAMED} | {FIRST} | 1,Eli,,,,": ONE,
    "Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2,Team 1 Score,Team 2 Score"
    " | Cy,Di,Ada,Bo,5,9": ONE,
    "Player 1,Player 2,Score,Player 3,Player 4,Score | Cy,Di,5,Ada,Bo,9": ONE,
    "Player 1,Partner 1,Score 1,Player 2,Partner 2,Score 2 | Cy,Di,5,Ada,Bo,9": ONE,
    "Home 1,Home 2,Away 1,Away 2,Score | Cy,Di,Ada,Bo,5-9": ONE,
    "North,East,South,West,Score 1,Score 2 | Ada,Cy,Bo,Di,9,5": ONE,
    "Home,Away,Score | Ada and Bo,Cy/Di,9-5 | Bo/Cy,Di + Ada,1-2": f"{ONE}; Di & Ada, Bo & Cy",
    f"{NAMED},Opponent points | 1,Ada,Bo,Cy,Di,9,5 | 2,Bo,Ada,Eli,Fay,1,2": (
        f"{ONE}; Eli & Fay, Bo & Ada"
    ),
    # These only look like sides.
    "Game,Name,Side,Score | 1,Ada,White,1 | 1,Bo,Black,0": "Ada, Bo",
    "Race,Date,Name,Team,Place | 1,2026-03-04,Ada,Red,1 | 1,2026-03-04,Bo,Red,2"
    " | 1,2026-03-04,Cy,Blue,3": "Ada, Bo, Cy",
    # Byes.
    f"{NAMED} | {FIRST} | 1,Eli,Fay,Bye,Bye,7 | 1,Fay,Eli,BYE,BYE,7": f"{ONE}; bye Eli & Fay",
    f"{NAMED} | 1,Eli,Bye,Bye,Bye, | 1,Fay,Bye,,,0 | {FIRST}": f"bye Eli; bye Fay; {ONE}",
    f"{NAMED} | {FIRST} | 1,Eli,Fay,Bye 1,Bye 2,7 | 1,Bye 1,Bye 2,Eli,Fay,0": (
        f"{ONE}; bye Eli & Fay"
    ),
    "Round,Home 1,Home 2,Away 1,Away 2,Score | 1,Ada,Bo,Cy,Di,9-5 | 1,Eli,Fay,Bye,Bye,"
    " | 2,Ada,Bo,Bye,Bye, | 2,Cy,Di,Eli,Fay,": f"{ONE}; bye Eli & Fay",
    "Week,Name,Partner,Versus,Points | 1,Ada,Bo,Cy & Di,9 | 1,Bo,Ada,Cy & Di,9 | 1,Cy,Di,Bo/Ada,5"
    " | 1,Ada,Bo,Bye,7 | 1,Ada,Bo,Bye,7": f"{ONE}; bye Ada & Bo; bye Ada & Bo",
    "White,Black,Result | Ada,Bo,1-0 | Cy,BYE,1-0": "Ada, Bo; bye Cy",
    "Game,Name,Place | 1,Ada,1 | 1,Bo,2 | 2,Cy,1 | 2,Bye,2 | 3,Di,bye": "Ada, Bo; bye Cy; bye Di",
}


@pytest.mark.parametrize("sheet", READ)
def test_it_is_read_without_a_question(sheet):
    assert told(sheet) == READ[sheet]


FOUR = "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2 | Ada,Bo,Cy,Di,9,5"
DIFFERING = f"{NAMED} | {FIRST}".replace("Cy,9", "Cy,8")


@pytest.mark.parametrize(
    ("sheet", "flag", "expected"),
    [
        (FOUR, "--column 'partner=Player 2' --column 'partner=Player 4'", ONE),
        (FOUR, "--column 'partner=Player 3' --column 'partner=Player 4'", "Ada & Cy, Bo & Di"),
        ("Game,Name,Partner,Score | 1,Ada,Bo,9 | 1,Cy,Di,5", "--column partner=Partner", ONE),
        (f"{NAMED} | {FIRST}".replace("Points", "Made"), "--column score=Made", ONE),
        (DIFFERING, "--answer partners=best", ONE),
        (DIFFERING, "--answer partners=alone", "Ada, Bo, Cy, Di"),
        (
            "Round,Name,Partner,Points | 1,Ada,Bo,9 | 1,Bo,Ada,9 | 1,Cy,Di,5 | 1,Di,Cy,5"
            " | 1,Eli,Fay,7 | 1,Fay,Eli,7 | 1,Gus,Hal,2 | 1,Hal,Gus,2",
            "--answer tables=4",
            f"{ONE}; Eli & Fay, Gus & Hal",
        ),
        (
            "Round,Name,Met,Points | 1,Ada,Bo,3 | 1,Cy,Di,2 | 1,Bo,Ada,0 | 1,Di,Cy,1",
            "--column opponent=Met",
            "Ada, Bo; Cy, Di",
        ),
    ],
)
def test_it_is_asked_about(sheet, flag, expected):
    assert told(sheet, flag) == expected


def test_a_name_with_a_sign_is_never_split_unasked():
    def names(sheet, **said):
        return samples.read(lines(sheet), **said).tables[0].names

    assert names("Home,Away,Score | Fox & Hounds,Owls,3-1 | Elks,Owls,1-2")[0] == "Fox & Hounds"
    pubs = "Home,Away,Score | Fox & Hounds,Rose and Crown,3-1"
    several, one = asked(pubs).choices
    assert names(pubs, **one.said) == ["Fox & Hounds", "Rose and Crown"]
    assert names(pubs, **several.said) == ["Fox", "Hounds", "Rose", "Crown"]


def test_opponents_who_name_each_other_need_no_question():
    sheet = "Round,Name,Opponent,Points | 1,Ada,Bo,3 | 1,Cy,Di,2 | 1,Bo,Ada,0 | 1,Di,Cy,1"
    assert told(f"{sheet} | 1,Eli,Bye,3") == "Ada, Bo; Cy, Di; bye Eli"


def test_an_opponent_whom_no_row_bears_out_is_a_problem():
    tables = samples.read(lines(f"{NAMED} | {FIRST}".replace("Di,Cy,9", "Di,Zy,9"))).tables
    assert any("“Zy” at one table" in p.text for table in tables for p in table.problems)


def in_teams(teams, scores, **more):
    played = play(scores, usesTeams=True, **more)
    for entry, team in zip(played["playerScores"], teams, strict=True):
        entry["team"] = team
    return played


def test_plays_in_teams_may_be_uneven_and_say_their_result_once():
    plays = in_teams("0011", [5, "", 9, 9]), in_teams([0, 1, 1, 1], [""] * 4, winners="Cleo")
    assert told(export(*plays)) == "Cleo & Dov, Ada & Bram; Bram & Cleo & Dov, Ada"
    differing = export(in_teams("0011", [5, 12, 9, 9]))
    assert told(differing, "--answer partners=best") == "Ada & Bram, Cleo & Dov"


@pytest.fixture
def bring(db, saved):
    return lambda sheet, *flags: command(
        "import_results", saved(lines(sheet)), "--season=club", *flags
    )


def standard(*tables):
    """From `"Ada:1:a Bo:1:a"`, each a name, a place and a side."""
    rows = [
        f"{number},2026-03-0{number},{seat.replace(':', ',')}"
        for number, table in enumerate(tables, 1)
        for seat in table.split()
    ]
    return " | ".join([STANDARD, *rows])


WON, DRAWN = "Ada:1:a Bo:1:a Cy:2:b Di:2:b", "Ada:1:a Bo:1:a Cy:1:b Di:1:b"


def stored_sides():
    tables = table_rows(Season.objects.get().tables.all())
    return [
        sorted("+".join(sorted(seat.player.name for seat in side)) for side in table.sides)
        for table in tables
    ]


def test_a_night_with_a_bye_is_paid_and_makes_no_player_of_it(bring):
    night = f"{NAMED} | {FIRST} | 1,Eli,Fay,Bye,Bye,7 | 1,Fay,Eli,Bye,Bye,7"
    bring(night, *OWN)
    season = Season.objects.get()
    assert season.side_size == 2
    assert {name: int(float(points)) for name, points in totals(season).items()} == {
        **dict.fromkeys(["Ada", "Bo", "Eli", "Fay"], 3),
        **dict.fromkeys(["Cy", "Di"], 1),
    }
    assert Player.objects.count() == 6
    with changes_nothing():
        bring(night)


@pytest.mark.parametrize(
    ("sheet", "flags"),
    [(standard(WON, "Ada:1:a Bo:2:b Cy:2:b Di:2:b"), []), (standard(WON), ["--rule=side_size=1"])],
)
def test_uneven_sides_or_a_rule_leave_a_new_season_without_a_size(bring, sheet, flags):
    bring(sheet, *flags)
    assert Season.objects.get().side_size == 1
    assert stored_sides()[0] == ["Ada+Bo", "Cy+Di"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Ada:1:a Bo:2:b Cy:2:b Di:2:b", "A side in this season has 2 players. This one has Ada."),
        ("Ada:1: Bo:1: Cy:2: Di:2:", "A side in this season has 2 players."),
        ("Ada:1:a Bo:1:a Ada:2:b Di:2:b", "Ada is on two sides at this table."),
        ("Ada:1:a Bo:2:a Cy:3:b Di:3:b", "are partners, so they have one place"),
        ("Ada:bye: Bo:bye: Cy:bye:", "A bye is for one player, or for one side."),
    ],
)
def test_a_bad_side_is_named_and_changes_nothing(bring, capsys, table, message):
    SeasonFactory(slug="club", side_size=2)
    with changes_nothing(), pytest.raises(CommandError, match="nothing was imported"):
        bring(standard(WON, table), "--answer=partners=slip")
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("table", [WON, DRAWN])
def test_a_changed_partner_is_a_correction_that_can_be_undone(bring, table):
    bring(standard(WON, table), *OWN)
    before = list(Result.objects.order_by("id").values_list("player", "place", "side", "payout"))
    with changes_nothing():  # Other labels, in another order.
        bring(standard(WON, " ".join(table.replace(":a", ":z").split()[::-1])))
    changed = standard(WON, table.replace("Bo", "X").replace("Cy", "Bo").replace("X", "Cy"))
    with changes_nothing(), pytest.raises(CommandError, match="has changed"):
        bring(changed)
    bring(changed, "--take-changed")
    assert stored_sides() == [["Ada+Bo", "Cy+Di"], ["Ada+Cy", "Bo+Di"]]
    assert is_replayed()
    undoing.undo(undoing.last_import().pk, by="A test")
    after = Result.objects.order_by("id").values_list("player", "place", "side", "payout")
    assert list(after) == before


def test_a_bye_is_corrected_removed_and_undone_like_a_table(bring):
    bring(standard(WON, "Eli:bye: Fay:bye:"), *OWN)
    before = standings_of("club")
    bring(standard(WON, "Eli:bye: Gus:bye:"), "--take-changed")
    season = Season.objects.get()
    assert {seat.player.name for seat in season.tables.get(is_bye=True).seats} == {"Eli", "Gus"}
    undoing.undo(undoing.last_import().pk, by="A test")
    assert standings_of("club") == before
    bring(standard(WON), "--answer=missing=removed")
    assert season.tables.get(is_bye=True).status == "void"


def test_a_bye_of_a_night_without_times_is_restored_beside_its_players_games(bring):
    bring(standard(WON, "Ada:bye: Bo:bye:").replace("03-02", "03-01"), *OWN)
    assert len({table.played_at for table in Season.objects.get().tables.all()}) == 1
    before, bye = standings_of("club"), Season.objects.get().tables.get(is_bye=True)
    for void in (True, False):
        tables.set_void(bye, void, by="A test")
    assert standings_of("club") == before


def test_sides_are_filled_in_once_the_season_has_them(bring):
    bring(standard(WON), "--answer=partners=alone", *OWN)
    with changes_nothing():
        bring(standard(WON))
    assert "Filled in sides" in bring(standard(WON), "--rule=side_size=2")
    assert stored_sides() == [["Ada+Bo", "Cy+Di"]]
    undoing.undo(undoing.last_import().pk, by="A test")
    assert stored_sides() == [["Ada", "Bo", "Cy", "Di"]]


@pytest.mark.parametrize(
    "sheet", [standard(WON), export(play(day=3), in_teams("0011", [5, 5, 9, 9]))]
)
def test_a_file_that_an_earlier_release_read_without_sides_adds_nothing(bring, sheet):
    bring(sheet, "--answer=partners=alone")
    with writing():
        last = Import.objects.get()
        del last.reading["reads_sides"]
        last.save()
    with changes_nothing():
        bring(sheet)
    bring(sheet, "--forget")
    assert Result.objects.exclude(side=None).count() == 4


def test_a_team_that_has_been_imported_stays_one(bring):
    pubs = "Date,Home,Away,Score | 2026-03-04,Fox & Hounds,Rose & Crown,3-1"
    bring(pubs, "--answer=joined=one", "--rule=min_seats=2")
    bring(f"{pubs} | 2026-03-05,Fox & Crown,Rose & Crown,3-1")
    assert Player.objects.count() == 3


def test_a_workbook_carries_the_rules_of_draws_byes_and_sides(bring, saved):
    bring(standard(WON, DRAWN, "Eli:bye: Fay:bye:"), *OWN)
    season = Season.objects.get()
    rows, rules = exporting.results_rows(season), exporting.typed_rules(season)
    book = saved(exporting.as_xlsx(rows, "Results", rules), "club.xlsx")
    command("import_results", book, "--season=copy", "--with-rules")
    assert Season.objects.get(slug="copy").rules == season.rules
    assert standings_of("copy") == standings_of("club")


def test_the_page_gives_a_new_season_the_size_of_its_sides(organizer, saved):
    with saved(lines(standard(WON))).open("rb") as file:
        url = organizer.post("/organize/import/", {"file": file}).url
    page = organizer.get(url)
    assert "Ada &amp; Bo" in page.text
    shown = json.loads(page.context["form"].data["shown"])
    assert shown["roles"][-1] == "side"
    organizer.post(url, {"name": "Pairs", "confirm": page.context["confirm"]})
    assert Season.objects.get().side_size == 2


class TestAnExport(TestCase):
    @settings(max_examples=25)
    @given(st.integers(1, 3), st.sampled_from(["own", "stakes"]), st.randoms(use_true_random=False))
    def test_with_sides_draws_and_byes_imports_to_the_same_standings(self, size, system, dice):
        rules = {"system": system, "place_points": "5,2", "draw_points": 1, "bye_points": 4}
        season = SeasonFactory(**rules, side_size=size, min_seats=2, max_seats=9)
        for turn in range(4):
            everyone = dice.sample([f"P{letter}" for letter in "abcdefghijkl"], 4 * size)
            bye, *sides = ("+".join(everyone[start::4]) for start in range(4))
            places = sides[0] + "".join(dice.choice(" =") + s for s in sides[dice.randint(1, 2) :])
            TableFactory(season=season, places=places, played_at=day(turn // 2))
            if dice.random() < 0.6:
                ByeFactory(season=season, places=bye, played_at=day(turn // 2))
        content = exporting.as_csv(exporting.results_rows(season)).encode()
        sheet = Reader(File(content), {}).reading.require_sheet()
        with writing():
            copy = season_for("copy", exporting.typed_rules(season))
            storing.carry_out(Plan(sheet, copy), "file", by="A test")
        assert exporting.standings_rows(copy) == exporting.standings_rows(season)
        assert copy.tables.count() == season.tables.count()
        assert is_replayed()
        for either in (season, copy):
            again = Plan(sheet, either)
            assert (again.has_news, again.differences, again.problems) == (False, [], [])
