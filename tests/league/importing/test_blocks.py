"""Worksheets with several blocks of results: side by side, under headings, or under new headers."""

import pytest

from tests.league.importing.test_shapes import answered, asked, read, reading, told, workbook

D1, D2 = "2026-03-13", "2026-03-20"
ONE, TWO = "26-03-13", "26-03-20"
PAIRS = "Name,Score,,Name,Score / Ada,9,,Di,6 / Bo,7,,Ed,8 / Cy,3,,,"

READ = {
    # Side by side.
    f"Game 1,,,Game 2, / {PAIRS}": "Ada Bo Cy; Ed Di",
    f"Game 1,{D1},,Game 2,{D2} / {PAIRS}": f"{ONE} Ada Bo Cy; {TWO} Ed Di",
    f"{D1},,{D2}, / Name,Score,Name,Score / Ada,9,Bo,8 / Bo,7,Cy,6 / Cy,3,Ada,1": (
        f"{ONE} Ada Bo Cy; {TWO} Bo Cy Ada"
    ),
    f"{D1},at home,,{D2},at the pub / {PAIRS}": f"{ONE} Ada Bo Cy; {TWO} Ed Di",
    # The second is no leaderboard, though it has only the players of the first.
    ",Game 1,,,Game 2, / ,Name,Score,,Name,Score / ,Ada,9,,Bo,8 / ,Bo,7,,Ada,1 / ,Cy,3,,,": (
        "Ada Bo Cy; Bo Ada"
    ),
    f"Table 1,,,Table 2, / {PAIRS} /  / Table 3,,,Table 4, / Name,Score,,Name,Score / "
    "Ada,1,,Bo,5 / Di,2,,Ed,4": "Ada Bo Cy; Ed Di; Di Ada; Bo Ed",
    f"{D1},,,{D2} / Ada,Bo,,Cy,Ada / 9,7,,8,3": f"{ONE} Ada Bo; {TWO} Cy Ada",
    "Game 1,,,Game 2,,,Overall / Name,Score,,Name,Score,,Player,Sum / Ada,9,,Ada,1,,Ada,10 / "
    "Bo,7,,Bo,5,,Bo,12": "Ada Bo; Bo Ada",
    f"Place,{D1},{D2} / 1,Ada,Cy / 2,Bo,Ada / 3,Cy,Di / 4,Di,": (
        f"{ONE} Ada Bo Cy Di; {TWO} Cy Ada Di"
    ),
    # A header with each night's players.
    f"Date,Ada,Bo,Cy / {D1},9,7,4 /  / Date,Cy,Di,Ada,Ed / {D2},3,8,5,6": (
        f"{ONE} Ada Bo Cy; {TWO} Di Ed Ada Cy"
    ),
    f"{D1},蒼,蓮,葵 / 1回戦,50,-10,-40 / 2回戦,-20,30,-10 / 小計,30,20,-50 /  / "
    f"{D2},凛,葵,蒼 / 1回戦,-5,45,-40": f"{ONE} 蒼 蓮 葵; {ONE} 蓮 葵 蒼; {TWO} 葵 凛 蒼",
    f"DATE,ADA,BO / {D1},9,7 /  / Date,Bo,Cy / {D2},3,8": f"{ONE} ADA BO; {TWO} Cy BO",
    # The second header has a column more, and the first is still the header.
    f"Date,Name,Score / {D1},Ada,9 / {D1},Bo,7 / Date,Name,Score,Notes / {D2},Cy,3,late / "
    f"{D2},Di,5,": f"{ONE} Ada Bo; {TWO} Di Cy",
    f"{D1},Ada,Bo / ,9,7 /  / {D2},Cy,Di / ,3,8": f"{ONE} Ada Bo; {TWO} Di Cy",
    # Headings.
    "Player,Score / Game 1, / Ada,9 / Bo,7 / Game 2, / Cy,3 / Di,5": "Ada Bo; Di Cy",
    "Azul / Name,Score / Ada,9 / Bo,7 / Root / Name,Score / Cy,3 / Di,5": "Ada Bo; Di Cy",
    "Round 1 / Table,Name,Score / 1,Ada,9 / 1,Bo,7 / Round 2 / Table,Name,Score / 1,Cy,3 / "
    "1,Di,5": "Ada Bo; Di Cy",
    # A printed page repeats its title and its header, even within a table.
    "Cup / Table,Name,Score / 1,Ada,9 / 1,Bo,7 / Cup / Table,Name,Score / 1,Cy,3": "Ada Bo Cy",
}


@pytest.mark.parametrize("sheet", READ)
def test_it_is_read_without_a_question(sheet):
    assert told(read(sheet)) == READ[sheet]


def test_a_note_says_that_the_rows_have_moved():
    assert "side by side" in reading(f"Game 1,,,Game 2, / {PAIRS}").notes[0]


def test_without_titles_they_may_be_games_or_matches():
    sheet = PAIRS.removesuffix(" / Cy,3,,,")
    assert told(answered(sheet, "--answer beside=games")) == "Ada Bo; Ed Di"
    assert told(answered(sheet, "--answer beside=no")) == "Ada Di; Ed Bo"


def test_lists_with_their_own_dates_may_be_more_games():
    groups = (
        f"Group A,,,,,Group B / Date,Home,Away,Score,,Date,Home,Away,Score / "
        f"{D1},Ada,Bo,3-1,,{D1},Di,Ed,0-3 / {D2},Bo,Cy,2-3"
    )
    months = f"Date,Ada,Bo,Cy,Date,Ada,Di,Cy / {D1},9,7,4,{D2},3,8,5"
    flag = "--answer beside=games"
    assert told(answered(groups, flag)) == f"{ONE} Ada Bo; {TWO} Cy Bo; {ONE} Ed Di"
    assert told(answered(months, flag)) == f"{ONE} Ada Bo Cy; {TWO} Di Cy Ada"


def test_running_totals_beside_the_games_do_not_count_as_more():
    sheet = f"Date,Ada,Bo,,Date,Ada,Bo / {D1},9,7,,{D1},9,7 / {D2},3,8,,{D2},12,15"
    assert told(answered(sheet, "--answer beside=no")) == f"{ONE} Ada Bo; {TWO} Bo Ada"


def test_rows_of_decks_between_the_scores_are_no_headers():
    sheet = f"Date,Ada,Bo / {D1},Elves,Orcs / ,9,7 / {D2},Imps,Elves / ,3,8"
    assert [table.seats for table in read(sheet).tables if not table.problems] == [
        [(1, "Ada", "9"), (2, "Bo", "7")],
        [(1, "Bo", "8"), (2, "Ada", "3")],
    ]


def test_without_headers_the_titles_show_the_games():
    sheet = f"{D1},,{D2}, / Ada,54,Bo,71 / Bo,48,Cy,80"
    said = {"columns": {"#1": "player", "#2": "score"}}
    assert told(read(sheet, **said)) == f"{ONE} Ada Bo; {TWO} Cy Bo"


def test_each_worksheet_may_have_its_tables_side_by_side():
    night = f"Table 1,,,Table 2, / {PAIRS}"
    assert told(read(workbook({D1: night, D2: night}))) == (
        f"{ONE} Ada Bo Cy; {ONE} Ed Di; {TWO} Ada Bo Cy; {TWO} Ed Di"
    )


def test_standings_under_the_games_header_are_asked_about():
    sheet = (
        f"Night of {D1} / Name,Points / Ada,9 / Bo,7 /  / Night of {D2} / Name,Points / Bo,8 / "
        "Ada,1 /  / So far / Name,Points / Bo,15 / Ada,10"
    )
    assert told(answered(sheet, "--answer game.sofar=no")) == f"{ONE} Ada Bo; {TWO} Bo Ada"


def test_a_row_of_words_is_no_new_header():
    sheet = f"Date,Ada,Bo / {D1},9,7 / {D2},3,8 /  / Best deck,Elves,Orcs / Wins,1,1"
    assert told(read(sheet)) == f"{ONE} Ada Bo; {TWO} Bo Ada"


@pytest.mark.parametrize("line", ["# Exported: ", "Last updated,", "Stand ", "更新日: "])
def test_the_day_that_the_file_was_saved_asks_nothing(line):
    sheet = f"{line}{D1} / Game,Ada,Bo / Game 1,9,7 / Game 2,3,8"
    assert told(read(sheet)) == "Ada Bo; Bo Ada"


@pytest.mark.parametrize("top", [f"Club night - {D1} / Game", D1])
def test_a_date_in_the_title_is_not_dropped(top):
    sheet = f"{top},Ada,Bo / Game 1,9,7 / Game 2,3,8"
    assert f"dated “{D1}”" in str(asked(sheet))
    assert told(answered(sheet, "--answer dates=worksheet")) == f"{ONE} Ada Bo; {ONE} Bo Ada"
    assert told(answered(sheet, "--answer dates=none")) == "Ada Bo; Bo Ada"
