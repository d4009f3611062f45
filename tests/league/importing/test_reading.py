from datetime import datetime

import pytest

from league.errors import Refused
from league.files.cells import parsed
from tests.league.importing.samples import (
    EXPECTED,
    SAVINGS,
    SHAPES,
    ZONE,
    read,
    text,
    understood,
    xlsx,
)


def places(content, **options):
    return [found for _, found in understood(content, **options)]


def question(content, **options):
    with pytest.raises(Refused) as refusal:
        read(content, **options)
    return f"{refusal.value} {refusal.value.flag}"


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_however_it_is_saved(shape, saving):
    assert understood(SAVINGS[saving](SHAPES[shape])) == EXPECTED


@pytest.mark.parametrize(
    "cell", ["3", "3.0", "3,0", "3.", "3rd", "3RD", "T3", "T-3", "=3", "third"]
)
def test_spellings_of_a_place(cell):
    assert parsed(cell).place == 3


@pytest.mark.parametrize(
    "cell",
    [
        "2026-01-05 19:00",
        "2026/1/5 7:00 PM",
        "2026-01-05T18:00:00Z",
        "2026-01-05T19:00:00.000+01:00",
        "Mon 5th Jan 2026, 7pm",
        "January 5, 2026 at 19:00",
        "05-Jan-26 19.00",
        "2026年1月5日 19:00",
        "46027.7916667",
    ],
)
def test_spellings_of_a_moment(cell):
    assert parsed(cell).date.moment("dmy", ZONE) == datetime(2026, 1, 5, 19, tzinfo=ZONE)


def test_an_unclear_order_of_day_and_month_is_asked_about():
    sheet = "Date,Ada,Bram\n03/04/2026,5,1\n"
    assert "--dates dmy" in question(sheet)
    assert understood(sheet, dates="dmy")[0][0] == "2026-04-03 00:00"
    assert understood(sheet, dates="mdy")[0][0] == "2026-03-04 00:00"
    assert "different orders" in question(sheet + "13/04/2026,5,1\n04/14/2026,5,1\n")


def test_an_unclear_decimal_mark_is_asked_about():
    sheet = "Ada;Bram\n1.500;900\n"
    assert "--decimal" in question(sheet)
    assert places(sheet, decimal="comma") == [{"Ada": 1, "Bram": 2}]


def test_a_time_in_its_own_column_separates_rounds():
    sheet = "Date,Time,Name,Pos\n" + "".join(
        f"2026-01-05,{time},{name},{n}\n"
        for time in ("19:00", "9 pm")
        for n, name in [(1, "A"), (2, "B")]
    )
    assert [moment for moment, _ in understood(sheet)] == ["2026-01-05 19:00", "2026-01-05 21:00"]


def test_merged_cells_hold_for_the_rows_below():
    sheet = "Game,Date,Name,Place\n1,2026-01-05,A,1\n,,B,2\n2,,A,2\n,,B,1\n"
    assert places(sheet) == [{"A": 1, "B": 2}, {"A": 2, "B": 1}]


def test_a_place_beats_a_score_and_the_lowest_score_may_win():
    sheet = "Game,Name,Score,Rank\n1,A,10,2\n1,B,5,1\n"
    assert places(sheet) == [{"A": 2, "B": 1}]
    assert places(sheet, columns={"Score": "score"}) == [{"A": 1, "B": 2}]
    assert places(sheet, columns={"Score": "score"}, low_wins=True) == [{"A": 2, "B": 1}]


def test_unknown_headers_can_be_named():
    sheet = "Game,Hero,Loot\n1,A,10\n1,B,5\n"
    assert "--column player=Hero" in question(sheet)
    assert places(sheet, columns={"hero": "player", "Loot": "score"}) == [{"A": 1, "B": 2}]


def test_places_under_players_may_be_ordinals():
    assert places("A,B\n1st,2nd\n2nd,1st\n") == [{"A": 1, "B": 2}, {"A": 2, "B": 1}]


def test_totals_and_nights_without_a_game_are_no_tables():
    sheet = "Date,A,B,Total\n2026-01-05,10,-10,0\n2026-01-12,,,\nTotal,10,-10,0\n"
    assert places(sheet) == [{"A": 1, "B": 2}]


def test_a_reentry_keeps_the_best_finish():
    assert places("1,2,3,4\nA,B,A,C\n", reentries=True) == [{"A": 1, "B": 2, "C": 3}]


def test_another_encoding_can_be_named():
    assert places("蒼太,れん\n5,10\n".encode("shift_jis"), encoding="shift_jis") == [
        {"蒼太": 2, "れん": 1}
    ]


def test_the_worksheet_with_the_results_is_found_or_asked_for():
    assert understood(xlsx([["Read me first"]], SHAPES["standard"])) == EXPECTED
    two = xlsx([["A", "B"], [5, 1]], SHAPES["standard"])
    assert "--sheet Sheet2" in question(two)
    assert understood(two, sheet="sheet2") == EXPECTED


def test_a_damaged_workbook_is_named_as_one():
    assert "damaged" in question(xlsx(SHAPES["standard"])[:-200])


def test_a_row_that_cannot_be_read_holds_back_its_table():
    rows = [list(row) for row in SHAPES["standard"]]
    rows[2][1] = "soon"
    sheet = read(text(rows))
    assert list(map(str, sheet.tables[0].problems)) == [
        "Row 3: “soon” is not a date, with its year."
    ]
    assert [bool(table.problems) for table in sheet.tables] == [True, False]


A_THEN_B = [{"A": 1, "B": 2}]


@pytest.mark.parametrize(
    "sheet",
    [
        "East Player,East Score,South Player,South Score / B,5,A,10",
        "Player A,Score A,Player B,Score B / B,5,A,10",
        "Spieler 1;Punkte 1;Spieler 2;Punkte 2 / B;5;A;10",
        "Player 1,Result 1,Player 2,Result 2 / B,5,A,10",
        "Player 1,Result 1,Player 2,Result 2 / B,2,A,1",
        "Player 1,Player 2,Score 1,Score 2 / B,A,5,10",
        "Name,Score,Name.1,Score.1 / B,5,A,10",
        "Score,Player,Score,Player / 5,B,10,A",
        "Red,Red VP,Blue,Blue VP / B,5,A,10",
        "p1,p1_rank,p1_pts,p2,p2_rank,p2_pts / B,,5,A,,10",
        "Name,player1,p1_pts,player2,p2_pts,player3,p3_pts / Derby,B,5,A,10,,",
        "Pos 1,Pos 2,Pos 3 / A,B,0 / No game,,",
        "1st,2nd-3rd,Last / A,,B",
        "Name,Points,1st,2nd / Derby,50,A,B",
        "Red Player,Red Score,Blue Player,Blue Score / B,5,A,10",
        "Player One,Score One,Player Two,Score Two / B,5,A,10",
        "Game #,Game,Player #,Player Name,Score / 1,Catan,1,B,5 / 1,Catan,2,A,10",
        "Game,Player,Corp,Corp Points,Award,Award Points,Total / 1,B,X,9,Y,9,5 / 1,A,Z,1,Y,1,10",
        "Place,A,B,Winning score,Player count / Pub,10,5,10,2",
        "A,A Rank,B,B Rank / 10,1,5,2",
        "回戦,Rake,A,B,C / 1,3,10,5,x",
        "Game,A,B / 1,10,5 / Total points,10,5 / Wins,1,0",
        "Game,Player,Score / 1,A,10 / 1,B,5 / 1,Total,15",
        "Game,Player,Score,,Rank,Leader / 1,B,5,,1,A / 1,A,10,,,",
        "Game,Player,Place,Name / 1,B,2,Derby / 1,A,1,Derby",
    ],
)
def test_other_headers_and_extras(sheet):
    assert places(sheet.replace(" / ", "\n")) == A_THEN_B


@pytest.mark.parametrize(
    ("sheet", "asked"),
    [
        ("Game,Gambler,Out,Net / 1,A,5,3 / 1,B,7,4 / 1,C,1,1", "--column player=Gambler"),
        ("Player,R1,R2,Total / A,10,5,15 / B,5,11,16", "--transpose"),
        ("A,B,C / ,2,3 / 3,2,1", "--values places"),
        ("A,B,C / 1,2,0 / 0,2,1", "--values places"),
        ("Game,Name,Position,Rank / 1,A,2,1 / 1,B,1,2", "--column place=Rank"),
        ('Notes,1,2 / "big night,A,B / ,B,A', "Row 2 has a quotation mark that is never closed"),
    ],
)
def test_what_could_be_misread_is_asked_about(sheet, asked):
    assert asked in question(sheet.replace(" / ", "\n"))


@pytest.mark.parametrize(
    ("sheet", "problem"),
    [
        ("1,2 / A,B,C", "“C” is past the last column"),
        ("Game,Name,Chips / 1,A,32,000 / 1,B,900", "“000” is past the last column"),
        ("Game,Name,Place" + "".join(f" / 1,P{n},{n % 4 + 1}" for n in range(8)), "start again"),
        ("A,B,C / 1,2,3 / 3,2,1 / 1,2,33", "do not count 1, 2, 3"),
    ],
)
def test_a_doubtful_row_is_a_problem(sheet, problem):
    [found] = [p for table in read(sheet.replace(" / ", "\n")).tables for p in table.problems]
    assert problem in found.text


def test_a_zero_among_places_did_not_play():
    assert places("A,B,C\n1,2,0\n", values="places") == A_THEN_B


def test_an_unlabelled_row_of_totals_is_no_table():
    assert places("A,B\n10,5\n20,3\n30,8\n") == A_THEN_B * 2


def test_a_date_may_be_written_once_a_night():
    sheet = "Date,Game,1,2\n2026-01-05,1,A,B\n,2,B,A\n"
    assert [moment for moment, _ in understood(sheet)] == ["2026-01-05 00:00"] * 2


@pytest.mark.parametrize("tie", ["A & B", '"A\nB"', "A/B"])
def test_other_ways_to_write_a_tie(tie):
    assert places(f"1,2,3\n{tie},,C\n") == [{"A": 1, "B": 1, "C": 3}]
