"""Sheets whose headers mislead or say nothing, so that their cells have to decide."""

import pytest

from tests.league.importing.test_shapes import answered, asked, read, reading, told, workbook

D1, D2, D3, D4 = (f"2026-03-{day}" for day in (13, 14, 15, 16))


def undated(sheet):
    return "; ".join(table.removeprefix("26-03-")[3:] for table in told(sheet).split("; "))


READ = {
    # A leaderboard beside the results, and sums above or below them.
    f"Date,Ada,Bo,Cy,,Player,Total / {D1},9,7,4,,Ada,12 / {D2},3,8,5,,Bo,15 / ,,,,,Cy,9": (
        "Ada Bo Cy; Bo Cy Ada"
    ),
    f"Total,12,15,9 / Date,Ada,Bo,Cy / {D1},9,7,4 / {D2},3,8,5": "Ada Bo Cy; Bo Cy Ada",
    f"Date,Ada,Bo,Cy / Total,12,15,9 / {D1},9,7,4 / {D2},3,8,5": "Ada Bo Cy; Bo Cy Ada",
    f"Date,Ada,Bo,Cy / {D1},9,7,4 / {D2},3,8,5 / Best,9,8,5 / Form,2,1,3": "Ada Bo Cy; Bo Cy Ada",
    f"Season:,2026 / Buy-in:,20 /  / Date,1st,2nd,3rd,Pot / {D1},Ada,Bo,Cy,60": "Ada Bo Cy",
    f"No,Date,Players,Ada,Bo,Cy,Di / 1,{D1},3,1,3,2, / 2,{D2},4,4,1,2,3": "Ada Cy Bo; Bo Cy Di Ada",
    f"Date,Table,Ada,Bo,Cy / {D1},1,1,3,2 / {D1},2,2,1,3": "Ada Cy Bo; Bo Ada Cy",
    f"Date,Host,Ada,Bo,Cy,Dealer / {D1},Ada,9,7,4,Bo / {D2},Bo,3,8,5,Ada": "Ada Bo Cy; Bo Cy Ada",
    f",Date,Ada,Bo,Cy / 0,{D1},9,7,4 / 1,{D2},3,8,5": "Ada Bo Cy; Bo Cy Ada",
    f"Date,Ada,Bo,Cy,Check / {D1},9,-7,-2,0 / {D2},-3,8,-5,0 / {D3},1,2,-3,0": (
        "Ada Cy Bo; Bo Ada Cy; Bo Ada Cy"
    ),
    f"Date,Ada,Bo,Cy / {D1},9,7,DNP / {D2},3,8,5 / {D3},,,": "Ada Bo; Bo Cy Ada",
    f"Date,Ada,Ada points,Bo,Bo points / {D1},41,3,28,1": "Ada Bo",
    f"Date,Ada,Bo,Cy,Di,Eli,Fay,Gus,Hal / {D1},38,37,36,35,34,33,32,31 /  / Best" + ",Azul" * 8: (
        "Ada Bo Cy Di Eli Fay Gus Hal"
    ),
    # Medals, and a header in two rows.
    f"Date,🥇,🥈,🥉,4th / {D1},Cy,Bo,Di,Ada": "Cy Bo Di Ada",
    f"Date,Ada,Bo,Cy / {D1},🥇,🥉,🥈 / {D2},🥈,🥇,": "Ada Cy Bo; Bo Ada",
    f",1st,,2nd, / Date,Name,Score,Name,Score / {D1},Ada,70,Bo,72": "Ada Bo",
    f"Date,Hanchan,East,,South,,Check / ,,Name,Score,Name,Score, / {D1},1,Ada,5,Bo,9,14 / "
    f"{D1},2,Bo,4,Cy,10,14": "Bo Ada; Cy Bo",
    # A row per player.
    f"Date,Player,Opponent,W/L / {D1},Ada,Di,W / {D1},Bo,Cy,L / {D1},Cy,Bo,W / {D1},Di,Ada,L": (
        "Ada Di; Cy Bo"
    ),
    f"Date,Golfer,Finish / {D1},Ada,2 / {D1},Bo,1": "Bo Ada",
    f"Date,Game,Player,Seat,Score / {D1},1,Ada,1,5 / {D1},1,Bo,2,9 / {D1},1,Cy,3,7": "Bo Cy Ada",
    f"Date,Place,Name,Score / {D1},Pub,Ada,5 / {D1},Pub,Bo,9": "Bo Ada",
    f"Date,Name,Place / {D1},Ada,2 / {D1},Bo,1 / {D1},Cy,DNS": "Bo Ada",
    f"Date,Game,Name,Rank,Score / {D1},Azul,Ada,1,9 / {D1},Azul,Bo,2,4 / {D1},Golf,Ada,2,80 / "
    f"{D1},Golf,Bo,1,72": "Ada Bo; Bo Ada",
    f"Date,Team,R1,R2,Total / {D1},Owls,4,5,9 / {D1},Elks,7,6,13": "Elks Owls",
    # Matches.
    f"Date,Player 1,Player 2,Winner / {D1},Ada,Bo,2 / {D1},Ada,Cy,1": "Bo Ada; Ada Cy",
    f"Date,Home,Away,Result / {D1},Ada,Bo,Away / {D1},Ada,Cy,Draw": "Bo Ada; Ada=Cy",
    f"Date,Home,Score,Away / {D1},Ada,1 - 3,Bo": "Bo Ada",
    f"Date,Home,Goals,Goals,Away / {D1},Ada,1,3,Bo": "Bo Ada",
    f"Date,Player A,Player B,Set 1,Set 2,Set 3 / {D1},Ada,Bo,7-6(4),0-6,7-5": "Ada Bo",
    f'Date,Player A,Player B,Score / {D1},Ada,Bo,"7-6, 0-6, 7-5" / {D1},Ada,Cy,3-6 4-6': (
        "Ada Bo; Cy Ada"
    ),
    f"Date,P1,P2,G1 P1,G1 P2,G2 P1,G2 P2,Winner / {D1},Ada,Bo,9,21,7,21,Bo": "Bo Ada",
    f"Date,Winner,Loser,Score / {D1},Ada,Bo,3-1 / {D2},Bo,Cy,3-0": "Ada Bo; Bo Cy",
    f"Date,Winner,Winner score,Loser,Loser score / {D1},Ada,11,Bo,7": "Ada Bo",
    f"Date,Lefty,Righty,Score / {D1},Ada,Bo,3-1 / {D2},Bo,Cy,0-3": "Ada Bo; Cy Bo",
    f"Date,Player,Opponent,Score / {D1},Ada,Bo,3-1 / {D1},Bo,Cy,0-3": "Ada Bo; Cy Bo",
    f"Date,Player 1,Deck 1,Player 2,Deck 2,Winner / {D1},Ada,Elf,Bo,Orc,Bo": "Bo Ada",
    f"{D1},Ada,Bo,3-1 / {D2},Bo,Cy,0-3": "Ada Bo; Cy Bo",
    f"日付,東家,点数,南家,点数,西家,点数 / {D1},蒼,100,蓮,300,葵,200": "蓮 葵 蒼",
    f"Date,Player,Opponent,Result / {D1},Ada,Bo,W / {D1},Cy,Ada,L / {D2},Bo,Cy,D": (
        "Ada Bo; Ada Cy; Bo=Cy"
    ),
    f"Date,Player,Score,Opponent,Score / {D1},Ada,300,Bo,400 / {D1},Cy,350,Ada,200": (
        "Bo Ada; Cy Ada"
    ),
    # A column per game.
    f",,Oak,Elm,Oak / Player,Hcp,{D1},{D2},{D3} / Ada,12.5,30,20,31 / Bo,9.1,25,35,28": (
        "Ada Bo; Bo Ada; Ada Bo"
    ),
    f"#,Name,Total,{D1},{D2} / 1,Ada,12,9,3 / 2,Bo,15,7,8 / ,Players,,2,2": "Ada Bo; Bo Ada",
    f",Week 1,Week 2 / Name,{D1},{D2} / Ada,9,3 / Bo,7,8": "Ada Bo; Bo Ada",
    f"Name,Week 1,Week 2 / Date,{D1},{D2} / Ada,9,3 / Bo,7,8": "Ada Bo; Bo Ada",
}
FOUR = f"{D1},52,47,39,%s / {D2},41,55,48,%s / {D3},58,40,57,%s / {D4},44,61,37,%s"
# Each with a word of its question, and what its first answer gives at its first table.
ASKED = {
    "Date,Ada,Bo,Cy,Kesto / " + FOUR % (45, 60, 50, 40): ("Is it a player?", "Ada Bo Cy"),
    "Date,Ada,Bo,Cy,Pot / " + FOUR % (53, 38, 49, 51): ("like a player's", "Pot Ada Bo Cy"),
    "Date,Ada,Bo,Cy,Day / " + FOUR % (53, 38, 49, 51): ("like a player's", "Day Ada Bo Cy"),
    f"Date,Ada,Bo,Cy,Best / {D1},2,3,4,1 / {D2},1,2,4,3": ("like a player's", "Best Ada Bo Cy"),
    f"Date,Ada,Bo,Cy,Di,Osallistujia / {D1},1,2,3,,3 / {D2},1,2,3,4,4": ("Is it a", "Ada Bo Cy"),
    f"Date,Ada,Bo,Cy,Kassa / {D1},9,-7,-2,4 / {D2},-3,8,-5,2 / {D3},1,2,-3,6": (
        "whole",
        "Ada Cy Bo",
    ),
    f"Date,Ada,Bo,Cy / {D1},9,7,? / {D2},3,8,5": ("What does it mean?", "Ada Bo"),
    f"Date,Name,Score / {D1},Ada,5 / {D1},Bo,9 / {D1},Cy, / {D1},Di,": ("does it mean", "Bo Ada"),
    f"Date,Game,Name,Score,Sija / {D1},1,Ada,9,2 / ,,Bo,9,1 / ,,Cy,3,3": ("“Sija”", "Bo Ada Cy"),
    f"Date,Game,Name,Score,Sija / {D1},1,Ada,9,3 / ,,Bo,5,2 / ,,Cy,3,1": ("“Sija”", "Cy Bo Ada"),
    f"Date,P1,P2,Points P1,Points P2,Sets P1,Sets P2 / {D1},Ada,Bo,44,49,3,2": ("Sets", "Ada Bo"),
    f"Date,1st,2nd,Others / {D1},Ada,Bo,Cy / {D2},Cy,Ada,Bo": ("Did they play?", "Ada Bo Cy"),
    f"Date,1st,2nd,3rd / {D1},Ada,Bo,? / {D2},Cy,Ada,Bo": ("not look like a name", "Ada Bo"),
    f"Date,P1,P2,A1,B1,A2,B2,A3,B3 / {D1},Ada,Bo,9,21,21,7,21,19": ("Where are", "Ada Bo"),
    f"Date,Ada place,Ada pts,Bo place,Bo pts,Cy place,Cy pts / {D1},1,9,2,5,DNR,0": (
        "mean",
        "Ada Bo",
    ),
    f"Date,Away,Home,Score / {D1},Ada,Bo,3-1": ("whose number", "Ada Bo"),
    f"Date,Gold,Silver / {D1},Ada,Bo / {D2},Bo,Cy": ("Where are their results?", "Ada Bo"),
    f"{D1},9,7 / Date,Ada,Bo / {D2},3,8": ("above the header", "Ada Bo"),
    f"Date,Name,Strokes / {D1},Ada,72 / {D1},Bo,80": ("No column holds", "Bo Ada"),
    f"Date,Ada,Bo,Cy,Winner / {D1},3,2,1,Ada / {D2},1,3,2,Bo": ("Which decides?", "Ada Bo Cy"),
    f"Name,{D1},{D2},Handicap,Kassa / Ada,9,3,2,30 / Bo,7,8,1,40": ("Is it a game?", "Ada Bo"),
}


@pytest.mark.parametrize("sheet", READ)
def test_it_is_read_without_a_question(sheet):
    assert undated(read(sheet)) == READ[sheet]


@pytest.mark.parametrize("sheet", ASKED)
def test_it_is_asked_about_and_the_first_answer_leads_on(sheet):
    question, (seen, first_table) = asked(sheet), ASKED[sheet]
    assert seen in str(question)
    assert undated(read(sheet, **question.choices[0].said)).split("; ")[0] == first_table


@pytest.mark.parametrize(
    ("days", "first"),
    [
        ("25-11-08 25-11-22 26-01-10", "25-11-08"),
        ("26/1/3 26/1/17 26/2/7", "26-01-03"),
        ("05.01.26 19.01.26 02.02.26", "26-01-05"),
        ("19.01.26", "26-01-19"),
        ("1/13/25 1/20/25 2/3/25", "25-01-13"),
    ],
)
def test_dates_are_read_in_their_best_order(days, first):
    assert told(read("Date,Ada,Bo" + "".join(f" / {day},9,4" for day in days.split())))[:8] == first


def test_one_short_date_that_may_start_with_its_year_is_asked_about():
    assert asked("Date,Ada,Bo / 25-11-08,9,4").flag == "--dates ymd or --dates dmy"


def test_an_answer_that_leads_nowhere_is_not_offered():
    ledger = f"Name,When,Stack,Net / Ada,{D1} 19:00,0,-50 / Bo,{D1} 19:02,60,10 / Bo,{D1} 19:40,0,9"
    assert asked(ledger).choices == []


def test_an_unread_worksheet_is_named():
    book = workbook({"Results": f"Date,Ada,Bo / {D1},9,4", "Read me": "Hello"})
    assert reading(book).notes == ["Worksheets read: “Results”. Left out: “Read me”."]


def test_statistics_below_undated_games_are_asked_about():
    sheet = "Night,Ada,Bo,Cy / May,9,7,4 / June,3,8,5 / July,6,2,7 / Ranking,1,2,3"
    assert told(read(sheet, **asked(sheet).choices[0].said)) == "Ada Bo Cy; Bo Cy Ada; Cy Ada Bo"


@pytest.mark.parametrize(
    ("header", "won", "lost"), [("Score", "3-1", "1-3"), ("For,Against", "9,4", "4,9")]
)
def test_a_match_that_both_players_wrote_down_is_not_counted_twice(header, won, lost):
    sheet = (
        f"Date,Player,Opponent,{header} / {D1},Ada,Bo,{won} / {D1},Ada,Bo,{won} / "
        f"{D1},Bo,Ada,{lost} / {D1},Bo,Ada,{lost} / {D2},Bo,Ada,{lost}"
    )
    said = {"answers": {"rows": "sides"}} if "For" in header else {}
    assert "row 4 the game of row 2" in str(asked(sheet, **said))
    assert [t.row for t in answered(sheet, "--answer mirrored=one", **said).tables] == [2, 3, 6]
    assert len(answered(sheet, "--answer mirrored=two", **said).tables) == 5


@pytest.mark.parametrize(
    "sheet",
    [
        f'Date,Winner,Losers / {D1},Ada,"Bo, Cy" / {D2},Cy,Ada and Di',
        f'Date,Winner,Deck,Other players / {D1},Ada,Elves,"Bo, Cy" / {D2},Cy,Orcs,"Ada, Di"',
        f'Date,Game,Players,Winner / {D1},Azul,"Bo, Ada, Cy",Ada / {D2},Root,"Ada, Di, Cy",Cy',
        f"Date,Winner,Opponent 1,Opponent 2 / {D1},Ada,Bo,Cy / {D2},Cy,Ada,Di",
    ],
)
def test_beside_a_winner_the_others_share_the_last_place(sheet):
    assert undated(read(sheet, **asked(sheet).choices[0].said)) == "Ada Bo=Cy; Cy Ada=Di"


def test_the_columns_after_a_winner_may_be_the_next_places():
    sheet = f"Datum,Sieger,Zweiter,Dritter / {D1},Ada,Bo,Cy / {D2},Cy,Ada,Bo / {D3},Bo,Cy,Ada"
    in_order = asked(sheet).choices[1]
    assert undated(read(sheet, **in_order.said)) == "Ada Bo Cy; Cy Ada Bo; Bo Cy Ada"


@pytest.mark.parametrize("role", ["others", "unfinished"])
def test_those_behind_are_not_enough_for_a_table(role):
    sheet = f"Date,Name,Score / {D1},Ada,9 / {D1},Bo,4"
    assert "No column holds the players" in str(asked(sheet, roles=["played_at", role, "score"]))


def test_without_a_winner_the_others_have_drawn():
    sheet = f'Date,Players,Winner / {D1},"Bo, Ada",Ada / {D2},"Ada, Cy",Draw'
    assert undated(read(sheet, **asked(sheet).choices[0].said)) == "Ada Bo; Ada=Cy"


def test_a_number_that_is_left_out_may_divide_a_numbered_table():
    rows = ["1,1,Ada,8", "1,1,Bo,9", "1,1,Cy,4", "2,1,Di,7", "2,1,Ed,11", "2,1,Flo,3"]
    sheet = "Datum,Serie,Tisch,Name,Punkte" + "".join(f" / {D1},{row}" for row in rows)
    assert undated(answered(sheet, "--column round=Serie")) == "Bo Ada Cy; Ed Di Flo"
    assert undated(answered(sheet, "--ignore Serie")) == "Ed Bo Ada Di Cy Flo"


def test_places_may_be_seats_where_scores_are_left_out():
    sheet = (
        f"Datum,Platz,Name,Spielpunkte,Gesamtpunkte / {D1},1,Ada,612,1132 / {D1},2,Bo,701,1401 / "
        f"{D1},3,Cy,388,758"
    )
    assert undated(answered(sheet, "--column score=Spielpunkte")) == "Bo Ada Cy"
    assert "“Gesamtpunkte”" in str(asked(sheet, columns={"Spielpunkte": "ignored"}))
    assert undated(read(sheet.replace("612,1132", "712,1532"))) == "Ada Bo Cy"


def test_a_date_that_stands_once_is_asked_about_where_that_is_rare():
    sheet = (
        f"Date,Game,Ada,Bo / {D1},Azul,9,4 / ,Root,3,8 / {D2},Azul,7,5 / {D3},Azul,6,20 / "
        f"{D4},Azul,8,4"
    )
    assert "26-03-13 Ada Bo; 26-03-13 Bo Ada; " in told(answered(sheet, "--answer undated=above"))
    problems = [str(p) for t in answered(sheet, "--answer undated=slip").tables for p in t.problems]
    assert problems == ["Row 3: The date is missing."]


@pytest.mark.parametrize(
    "day",
    [
        *("sáb., 14 de mar. de 2026", "sábado, 14 de março de 2026", "14º de março de 2026"),
        *("sexta-feira, 14 de março de 2026", "14/03/2026 20h", "sáb 14/03/2026"),
        *("Samstag, 14. März 2026", "Sa 14.03.2026", "14. Mrz 26", "14.03.2026 19:30 Uhr"),
        *("2026年3月14日 土曜日", "令和8年3月14日", "R8.3.14"),
    ],
)
def test_dates_as_our_languages_write_them(day):
    assert told(read(f"Date;Ada;Bo / {day};9;4")) == "26-03-14 Ada Bo"


def test_other_signs_of_a_score():
    assert undated(read(f"Date,Ada,Bo,Cy / {D1},△18,±0,+18")) == "Cy Bo Ada"


def test_a_question_without_an_answer_says_what_is_in_the_way():
    sheet = "Date,Ada,Bo,Cy / spring,9,7,ill / summer,3,8,5"
    assert asked(sheet).choices == []
    assert str(asked(sheet)).endswith("yet. Row 2: “spring” is not a date, with its year.")


def test_the_players_may_have_second_columns_that_decide():
    sheet = f"Date,Ada,Bo,Cy,Ada,Bo,Cy / {D1},9,7,4,10,30,20 / {D2},3,8,5,40,20,30"
    theirs, ours = (undated(read(sheet, **choice.said)) for choice in asked(sheet).choices)
    assert (theirs, ours) == ("Bo Cy Ada; Ada Cy Bo", "Ada Bo Cy; Bo Cy Ada")


def test_a_host_beside_the_players_is_no_opponent():
    sheet = f"Date,Host,Player,Net / {D1},Bo,Ada,-5 / ,,Bo,5 / {D2},Ada,Bo,-2 / ,,Ada,2"
    assert undated(answered(sheet, "--column score=Net")) == "Bo Ada; Ada Bo"


def test_the_other_columns_show_the_decimal_mark():
    sheet = f"Datum;Name;Punkte;Kasse / {D1};Ada;860;%s / {D1};Bo;1.321;1,50 €"
    assert undated(read(sheet % "0,50 €")) == "Bo Ada"
    assert "decimal mark" in str(asked(sheet % "0.50 €"))


def test_the_first_results_are_no_row_of_games():
    assert told(read("Name,Game,Place / Ada,1,2 / Bo,1,1 / Cy,1,3")) == "Bo Ada Cy"
