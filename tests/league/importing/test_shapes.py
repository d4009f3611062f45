"""The shapes that leagues keep, and what is asked where a reading does not explain its file."""

import io
import json

import pytest
import xlsxwriter

from league.errors import Refused
from league.importing.options import Question, merged
from tests.league.importing import samples
from tests.league.importing.samples import SHAPES, ZONE, text


def reading(sheet, **said):
    return samples.reading(
        sheet if isinstance(sheet, bytes) else sheet.replace(" / ", "\n"), **said
    )


def read(sheet, **said):
    return reading(sheet, **said).require_sheet()


def told(sheet):
    """As `03-04 Ada Bram=Cleo; …`, with the winner first."""
    assert [*sheet.problems, *(p for table in sheet.tables for p in table.problems)] == []
    lines = []
    for table in sheet.tables:
        day = [f"{table.played_at.astimezone(ZONE):%y-%m-%d}"] if table.played_at else []
        seats = list(zip(table.places, table.names, strict=True))
        tied = ["=".join(n for own, n in seats if own == p) for p in sorted(set(table.places))]
        lines.append(" ".join(day + tied))
    return "; ".join(lines)


def asked(sheet, **said):
    with pytest.raises(Question) as question:
        read(sheet, **said)
    return question.value


def answered(sheet, flag, **said):
    [choice] = [choice for choice in asked(sheet, **said).choices if choice.flag == flag]
    return read(sheet, **merged(said, json.loads(json.dumps(choice.said))))


def by_hand(sheet):
    """As the preview's menus would send our own proposal."""
    mapping = reading(sheet).page.mapping
    return json.loads(json.dumps({"header_row": mapping.header_row, "roles": mapping.roles}))


READ = {
    ",Week 1,Week 2 / Ada,10,5 / Bo,5,10": "Ada Bo; Bo Ada",
    "Year,Month,Day,Ada,Bo / 2026,3,4,50,30": "26-03-04 Ada Bo",
    "Who,2026-03-04,2026-03-11,Total / Ada,3,1,4 / Bo,2,9,11": "26-03-04 Ada Bo; 26-03-11 Bo Ada",
    "Spring / Rank,Name,2026-03-04,2026-03-11 / 1,Bo,20,90 / 2,Ada,30,10": (
        "26-03-04 Ada Bo; 26-03-11 Bo Ada"
    ),
    "Game,Player,Result / 1,Ada,L / 1,Bo,W / 2,Ada,D / 2,Bo,D": "Bo Ada; Ada=Bo",
    "Game,Player,Place / 1,Ada,lost / 1,Bo,won / 1,Cy,lost": "Bo Ada=Cy",
    "Game,Player,Winner / 1,Ada, / 1,Bo,x / 1,Cy,": "Bo Ada=Cy",
    "Game,Player,Winner / 1,Ada,Cy / 1,Bo, / 1,Cy,": "Cy Ada=Bo",
    "Game,Player,Score,Won / 1,Ada,9,no / 1,Bo,9,yes / 1,Cy,3,no": "Bo Ada Cy",
    "Game,Ada,Bo,Cy / 1,W,L,L / 2,D,D,": "Ada Bo=Cy; Ada=Bo",
    "Player 1,Result 1,Player 2,Result 2 / Ada,loss,Bo,win": "Bo Ada",
    "Player 1,Player 2,Winner / Ada,Bo,Bo / Ada,Cy,draw": "Bo Ada; Ada=Cy",
    "Player 1,Avg 1,Legs 1,Player 2,Avg 2,Legs 2 / Ada,45,3,Bo,50,1": "Ada Bo",
    "Game,Player,Score / Azul,Ada,5 / Azul,Bo,9 / Azul,Ada,7 / Azul,Bo,3": "Bo Ada; Ada Bo",
    "Season,Game,Player,Score / 1,1,Ada,5 / 1,1,Bo,7 / 2,1,Cy,3 / 2,1,Di,9": "Bo Ada; Di Cy",
    "Winner,Loser / Bo,Ada": "Bo Ada",
    "Home team,Away team,Home legs,Away legs / Owls,Elks,3,5": "Elks Owls",
    "Ada_pts,Bo_pts,Total pts / 5,8,13": "Bo Ada",
    "Score Ada,Score Bo / 1,2": "Bo Ada",
    "Ada place,Ada points,Bo place,Bo points / 2,30,1,40": "Bo Ada",
    "Player,Score / Ada,5 / Bo,7 /  / Cy,1 / Di,2 / Ed,3": "Bo Ada; Ed Di Cy",
    "Player,Place / Ada,1 / Bo,2 / Cy,3 / Di,1 / Ed,2 / Ada,3 / Bo,4": "Ada Bo Cy; Di Ed Ada Bo",
    "Date,Player,Score / 2026-03-04,Ada,5 / ,Bo,7 / ,Ada,9 / ,Bo,2": (
        "26-03-04 Bo Ada; 26-03-04 Ada Bo"
    ),
    "Game,Player,Rank,Score / 1,Ada,0,5 / 1,Bo,0,7 / 2,Ada,1, / 2,Bo,2,": "Bo Ada; Ada Bo",
    "Game,Player,Place,Score / 1,Ada,1,70 / 1,Bo,2,74": "Ada Bo",
}


@pytest.mark.parametrize("sheet", READ)
def test_what_needs_no_question(sheet):
    assert told(read(sheet)) == READ[sheet]


@pytest.mark.parametrize("sheet", [*READ, *map(text, SHAPES.values())])
def test_our_proposal_set_by_hand_reads_the_same(sheet):
    assert told(read(sheet, **by_hand(sheet))) == told(read(sheet))


TURNS = "Game,Player,Rank,Score / 1,Ada,1,5 / 1,Bo,2,9 / 1,Cy,3,2"
TIE = "1st,1st pts,2nd,2nd pts,3rd,3rd pts / Ada,9,Bo,9,Cy,2"
ZEROS = "Ada,Bo,Cy,Di / 30,0,0,50 / 0,20,40,0"
ROOMS = "Date,Room,Player,Score" + "".join(
    f" / 2026-03-04,{'Red' if n < 3 else 'Blue'},{name},{n}" for n, name in enumerate("PQRSTU")
)
UNEVEN = "Player,Score / Ada,1 / Bo,2 / Cy,3 / Di,4 / Ada,5 / Bo,6"
ANSWERS = [
    (TURNS, "--answer order=scores", "Bo Ada Cy"),
    (TURNS, "--answer order=places", "Ada Bo Cy"),
    (TIE, "--answer ties=scores", "Ada=Bo Cy"),
    (TIE, "--answer ties=places", "Ada Bo Cy"),
    ("Ada,Bo,Cy,Winner / 70,80,75,Ada", "--low-wins", "Ada Cy Bo"),
    ("Ada,Bo,Cy,Winner / 70,80,75,Cy", "--answer order=winner", "Cy Ada=Bo"),
    (ZEROS, "--answer zero=absent", "Di Ada; Cy Bo"),
    (ZEROS, "--answer zero=score", "Di Ada Bo=Cy; Cy Bo Ada=Di"),
    ("Kierros,Ada,Bo / 1,30,50 / 2,20,10", "--ignore Kierros", "Bo Ada; Ada Bo"),
    ("Ada,Bo,Cy,Net / 30,50,5,7", "--ignore Net", "Bo Ada Cy"),
    ("Ada,Bo,Cy,Net / 30,50,5,7", "--answer player.net=yes", "Bo Ada Net Cy"),
    ("Ada,Bo,Yht / 3,5,8 / 9,4,13 / 7,8,15", "--ignore Yht", "Bo Ada; Ada Bo; Bo Ada"),
    (",Catan,Azul / Ada,30,5 / Bo,20,9", "--transpose", "Ada Bo; Bo Ada"),
    ("P1,P1 Tulos,P2,P2 Tulos / Ada,15,Bo,16", "--values scores", "Bo Ada"),
    ("Year,Name,Rank / 8,Ada,1 / 8,Bo,2 / 9,Cy,2 / 9,Di,1", "--column table=Year", "Ada Bo; Di Cy"),
    (ROOMS, "--column table=Room", "26-03-04 R Q P; 26-03-04 U T S"),
    (ROOMS, "--answer tables=one", "26-03-04 U T S R Q P"),
    (UNEVEN, "--answer tables=3", "Cy Bo Ada; Bo Ada Di"),
    (UNEVEN, "--answer tables=repeats", "Di Cy Bo Ada; Bo Ada"),
    (
        "Game,Player,Score / 2026-03-04,Ada,1 / 2026-03-04,Bo,2",
        "--column played_at=Game",
        "26-03-04 Bo Ada",
    ),
    ("Game,Name,Score / 1,Ada,4 / 1,Bo,8 / 1,Average,6", "--answer player.average=no", "Bo Ada"),
]


@pytest.mark.parametrize(("sheet", "flag", "expected"), ANSWERS)
def test_an_answer_settles_its_question(sheet, flag, expected):
    assert told(answered(sheet, flag)) == expected
    assert flag in asked(sheet).flag


def test_a_mapping_made_by_hand_is_checked_too():
    assert told(answered(TURNS, "--answer order=scores", **by_hand(TURNS))) == "Bo Ada Cy"


def test_a_column_per_game_leaves_out_its_statistics():
    sheet = read("Player,G1,G2,Total,Avg / Ada,30,5,35,17 / Bo,20,9,29,14")
    assert told(sheet) == "Ada Bo; Bo Ada"
    assert sheet.notes == ["Left out, as no games: “Total” and “Avg”."]


def test_a_question_says_what_was_seen_and_where():
    question = asked(TURNS)
    assert "in row 2, “Ada” is placed ahead of “Bo”, whose score is better" in str(question)


@pytest.mark.parametrize(
    ("sheet", "seen"),
    [
        ("Ada,Bo,Cy / 5,3,2 / 9,8,4 / 12,15,9 / 20,16,13", "running total"),
        ("Rank,Player,Points,Tables / 1,Ada,9,4 / 2,Bo,3,4", "looks like standings"),
        ("Round,Player,Opponent,Score / 1,Ada,Bo,3 / 1,Cy,Di,2", "did not play “Cy”"),
        ("Month,Day,Ada,Bo / 3,4,50,30", "The date is spread over"),
        ("Game,Player,Score / 1,1,50 / 1,2,30", "names such as “1”"),
        (",Ada,Bo,Cy / Ada,,3,1 / Bo,2,,3 / Cy,1,0,", "who beat whom"),
        ("Game,Hand,Ada,Bo / 1,1,10,20 / 1,2,5,30", "like the hands"),
        ("Player 1,Player 2,Player 3,Player 4,Score 1,Score 2 / Ada,Bo,Cy,Di,9,5", "Only some of"),
        ("P,Q,R,Kesto / 5,7,9,90 / 8,6,4,75 / 3,9,5,80 / 9,4,7,60 / 6,8,3,85", "another scale"),
        ("Ada,,Bo / 50,43,30", "write the name above them"),
        ("1st,Pist,2nd,Pist / Ada,9,Bo,4", "Are they scores?"),
        ("Game,Player,Rank,End VP / 1,Ada,1,5 / 1,Bo,2,9", "Are they scores?"),
        ("Game,Player,Score,Total / 1,Ada,5,15 / 1,Bo,9,11", "By “Total”"),
        ("Ada raw,Ada fixed,Bo raw,Bo fixed / 11,12,13,14", "statistic"),
    ],
)
def test_what_else_is_asked_about(sheet, seen):
    assert seen in str(asked(sheet))


def test_rows_from_unlabelled_totals_on_are_held_back():
    found = read("Ada,Bo / 30,20 / 34,10 / 64,30 / 32,15")
    assert [bool(table.problems) for table in found.tables] == [False, False, True]


def test_scores_that_would_be_dropped_can_be_kept():
    [table] = answered("1st,Pist,2nd,Pist / Ada,9,Bo,4", "--answer scores=keep").tables
    assert [own.score for own in table.details] == [9, 4]


def test_one_odd_table_is_asked_about():
    games = [(9, 5, 2)] * 4 + [(5, 9, 2), (7, 7, 1)]
    sheet = "Game,Player,Place,Score" + "".join(
        f" / {game},{name},{place},{score}"
        for game, scores in enumerate(games)
        for place, (name, score) in enumerate(zip("PQR", scores, strict=True), 1)
    )
    assert "1 of 6 tables: in row 14" in str(asked(sheet))
    found = answered(sheet, "--answer order=places")
    assert told(found) == "; ".join(["P Q R"] * 6)


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("24 Mar", "Mar 31st", ["25-03-24", "25-03-31"]),
        ("24.03", "31.03", ["25-03-24", "25-03-31"]),
        ("3月24日", "3月31日", ["25-03-24", "25-03-31"]),
        ("12/30 19:00", "1/6 19:00", ["25-12-30", "26-01-06"]),
    ],
)
def test_dates_without_a_year(first, second, days):
    sheet = f",Ada,Bo / {first},5,3 / {second},9,4"
    assert asked(sheet).asks == "year"
    assert told(read(sheet, year=2025)) == "; ".join(f"{day} Ada Bo" for day in days)


def test_a_file_that_is_one_game_offers_the_date_in_its_title():
    sheet = "Poker on 4 March 2026 / Place,Player / 1,Ada / 2,Bo"
    assert told(answered(sheet, "--answer dates=worksheet")) == "26-03-04 Ada Bo"
    assert "“soon” is not a date" in str(asked(sheet, played_at="soon"))


def workbook(sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows.split(" / ")):
                sheet.write_row(y, 0, row.split(","))
    return out.getvalue()


ONE, TWO = "Place,Player / 1,Ada / 2,Bo", "Place,Player / 1,Bo / 2,Ada"
STANDINGS = "Rank,Player,Points / 1,Ada,9 / 2,Bo,3"


def test_a_worksheet_for_each_night():
    nights = workbook({"Standings": STANDINGS, "2026-03-04": ONE, "Night 11 Mar 2026": TWO})
    found = read(nights)
    assert told(found) == "26-03-04 Ada Bo; 26-03-11 Bo Ada"
    assert reading(nights).notes[0].endswith("Left out: “Standings”.")
    assert told(read(workbook({"2026-03-04": ONE}))) == "26-03-04 Ada Bo"
    assert told(read(workbook({"Week 1": ONE, "Week 2": TWO}))) == "Ada Bo; Bo Ada"
    yearless = workbook({"Mar 4": ONE, "Mar 11": TWO})
    assert told(read(yearless, year=2026)) == told(found)
    assert told(answered(workbook({"Pub": ONE, "Club": TWO}), "--every-sheet")) == "Ada Bo; Bo Ada"


def test_a_night_that_cannot_be_read_is_named():
    found = read(workbook({"Week 1": ONE, "Week 2": TWO + " / soon,Cy"}))
    assert "Row 4: On the worksheet “Week 2”" in str(found.tables[1].problems[0])
    assert "“Week 2”" in str(asked(workbook({"Week 1": ONE, "Week 2": "Hero / Ada / Bo"})))


def test_an_unrecognised_sheet_is_read_by_hand():
    sheet = "Sankari,Saalis,Sankari,Saalis,Paikka / Ada,yksi,Bo,kaksi,Pub"
    found = read(sheet, roles=["finisher", "ignored", "finisher", "ignored", "venue"])
    assert (told(found), found.tables[0].venue) == ("Ada Bo", "Pub")


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ("table ignored place", "players' names"),
        ("table player ignored", "the places, the scores or the winner"),
        ("player score score", "Too many columns"),
        ("table table player place", "Too many columns"),
        ("finisher finisher place", "Too many columns"),
        ("player player score", "Only some of"),
    ],
)
def test_roles_that_make_no_shape_are_refused(roles, message):
    with pytest.raises(Refused, match=message):
        read(TURNS, roles=roles.split())
    with pytest.raises(Refused, match="no row 100"):
        read(TURNS, roles=roles.split(), header_row=100)
