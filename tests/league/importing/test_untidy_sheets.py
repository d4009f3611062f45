"""What clubs write between, beside and into their results."""

import pytest
from django.core.management import CommandError

from league.importing.players import spelled_in
from tests.helpers import changes_nothing, command
from tests.league.importing import samples
from tests.league.importing.test_shapes import answered, asked, read, reading, told, workbook

D1, D2 = "2026-03-13", "2026-03-20"
T1, T2 = D1[2:], D2[2:]
MATCHES = "Date,Home,Away,Score"
READ = {
    "subtotals under any word": (
        f"Date,Game,Ada,Bo / {D1},1,9,4 / ,2,3,7 / ,Yhteensä,12,11 / {D2},1,5,6 / ,2,8,2 / "
        ",Yhteensä,13,8",
        f"{T1} Ada Bo; {T1} Bo Ada; {T2} Bo Ada; {T2} Ada Bo",
    ),
    "the subtotal of one game": (
        f"日付,回戦,蒼,蓮 / {D1},1,9,4 / ,小計,9,4 / {D2},1,5,6",
        f"{T1} 蒼 蓮; {T2} 蓮 蒼",
    ),
    "a numbered game that happens to be a sum": (
        f"Date,Game,Ada,Bo / {D1},1,9,4 / {D1},2,3,7 / {D1},3,12,11",
        f"{T1} Ada Bo; {T1} Bo Ada; {T1} Ada Bo",
    ),
    "dates in headings": (
        "Home,Away,Score / Week 1 - 13 March 2026 / Ada,Bo,3-1 / Cy,Di,0-3 / "
        "Week 2 - 20 March 2026 / Ada,Cy,2-3",
        f"{T1} Ada Bo; {T1} Di Cy; {T2} Cy Ada",
    ),
    "a heading above each header": (
        f"Night of {D1} / Name,Score / Ada,9 / Bo,4 / Night of {D2} / Name,Score / Ada,3 / Bo,7",
        f"{T1} Ada Bo; {T2} Bo Ada",
    ),
    "a remark, and a match to come": (
        f"{MATCHES} / {D1},Ada,Bo,3-1 / {D1},hall shut,, / {D1},Bo,Cy,3-2 / {D2},Ada,Cy,",
        f"{T1} Ada Bo; {T1} Bo Cy",
    ),
    "ditto marks": (
        f'{MATCHES} / {D1},Ada,Bo,3-1 / """",〃,Cy,0-3 / 〃,Bo,Cy,3-2',
        f"{T1} Ada Bo; {T1} Cy Ada; {T1} Bo Cy",
    ),
    "an umpire": (
        f"{MATCHES},Umpire / {D1},Ada,Bo,3-1,Cy / {D1},Bo,Cy,3-2,Ada",
        f"{T1} Ada Bo; {T1} Bo Cy",
    ),
    "ratings beside a result": (
        f"Date,White,Rtg,Result,Black,Rtg / {D1},Ada,1800,0-1,Bo,1500 / "
        f"{D2},Bo,1510,1/2-1/2,Ada,1790",
        f"{T1} Bo Ada; {T2} Bo=Ada",
    ),
    "dates under the weeks, and statistics beside them": (
        f"Player,Wk 1,Wk 2,Wk 3,Played / ,{D1},{D2},2026-03-27, / Ada,1,2,,2 / Bo,2,1,,2",
        f"{T1} Ada Bo; {T2} Bo Ada",
    ),
}
RACES = (
    "Date:,%s /  / Race 1 / Pos,Kart,Racer,Laps / 1,7,Ada,18 / 2,4,Bo,18 / 3,9,Cy,17 /  / "
    "Race 2 / Pos,Kart,Racer,Laps / 1,4,Cy,18 / 2,9,Ada,18 / DNF,7,Bo,3"
)


@pytest.mark.parametrize(("sheet", "tables"), READ.values(), ids=READ)
def test_it_is_read_without_a_question(sheet, tables):
    assert told(read(sheet)) == tables


def test_a_result_that_is_missing_among_others_is_still_a_problem():
    first, _second = read(f"{MATCHES} / {D1},Ada,Bo, / {D2},Ada,Cy,3-1").tables
    assert "is missing" in first.problems[0].text


def test_a_bye_can_be_left_out():
    sheet = f"{MATCHES} / {D1},Ada,Bo,1-0 / {D1},Cy,BYE,1-0"
    assert told(read(sheet, answers={"player.bye": "no"})) == f"{T1} Ada Bo"


def test_a_word_for_both_sides_is_asked_about():
    sheet = f"Date,Home,Legs,Away,Legs / {D1},Ada,P,Bo,P / {D1},Cy,4,Di,1 / {D2},Bo,4,Cy,2"
    assert told(answered(sheet, "--answer word.p=absent")) == f"{T1} Cy Di; {T2} Bo Cy"


@pytest.mark.parametrize("name", ["Ada*", "Ada.", "Ada (new)", "Ada（初）"])
def test_a_name_with_a_note_is_asked_about(name):
    sheet = f"Date,1st,2nd / {D1},{name},Bo / {D2},Bo,Ada"
    same, other = asked(sheet).choices
    assert told(read(sheet, **same.said)) == f"{T1} Ada Bo; {T2} Bo Ada"
    assert read(sheet, **other.said).tables[0].names == [name, "Bo"]


@pytest.mark.parametrize("name", ["Ada*", "Ada (new)", "Ada [Guest]", "Ada（初）"])
def test_a_plain_note_is_asked_about_without_the_bare_name(name):
    sheet = f"Date,1st,2nd / {D1},{name},Bo (Leeds) / {D2},Bo (Leeds),Cy L."
    noted, whole = asked(sheet).choices
    assert told(read(sheet, **noted.said)) == f"{T1} Ada Bo (Leeds); {T2} Bo (Leeds) Cy L."
    assert read(sheet, **whole.said).tables[0].names[0] == name


def test_two_who_share_a_table_are_two_players():
    assert told(read(f"Date,1st,2nd / {D1},Ada (B),Ada")) == f"{T1} Ada (B) Ada"


def test_a_name_is_not_kept_in_a_hasty_spelling():
    sheet = read(f"Date,1st,2nd / {D1},ada,BO / {D2},Bo,Ada")
    assert list(spelled_in(sheet).values()) == ["Ada", "Bo"]


@pytest.mark.parametrize(
    ("sheet", "mark", "score"),
    [
        ("Ada;Bo / 41.200;30.100", "comma", "41200"),
        ("Ada;Bo / 41.255;30.125", "comma", "41255"),
        ("Ada;Bo / 41,255;30,125", "comma", "41.255"),
        ("Ada,Bo / 41.200,30.100", "comma", "41200"),
        ("Ada,Bo / 41.255,30.125", "comma", "41255"),
        ("Ada,Bo / 41.255,30.125", "point", "41.255"),
        ("Ada;Bo / 41.200;30.100", "point", "41.2"),
    ],
)
def test_a_mark_that_may_group_thousands_is_asked_about(sheet, mark, score):
    assert answered(sheet, f"--decimal {mark}").tables[0].seats[0] == (1, "Ada", score)


@pytest.mark.parametrize(
    ("sheet", "score"),
    [
        ("Ada,Bo / 41.255,30.5", "41.255"),
        ('Ada,Bo / "41,255","30,125"', "41255"),
        (
            f"table,played_at,player,place,score / 1,{D1},Ada,1,41.255 / 1,{D1},Bo,2,30.125",
            "41.255",
        ),
    ],
)
def test_a_mark_that_the_sheet_settles_is_not_asked_about(sheet, score):
    assert read(sheet).tables[0].seats[0] == (1, "Ada", score)


def test_a_small_list_is_not_taken_for_the_results():
    games = "Name,Week 1,Week 2,Week 3 / Ada,1,2,3 / Bo,2,1,1 / Cy,3,3,2"
    book = workbook({"Autumn": games, "Blinds": "SB,BB / 25,50 / 50,100"})
    assert (
        told(samples.read(book, **asked(book).choices[0].said)) == "Ada Bo Cy; Bo Ada Cy; Bo Cy Ada"
    )
    book = workbook({"Autumn": games.replace("Week", "Cup"), "Blinds": "SB,BB / 25,50 / 50,100"})
    assert "Which worksheet" in str(asked(book))


def test_the_dated_worksheets_can_be_chosen_with_several_races_on_each():
    points = "Racer,R1,R2 / Ada,40,38 / Bo,18,20"
    book = workbook({"Cup": points, "Hill": RACES % D1, "Dale": RACES % D2})
    assert told(answered(book, "--answer worksheets=dated")) == (
        f"{T1} Ada Bo Cy; {T1} Cy Ada Bo; {T2} Ada Bo Cy; {T2} Cy Ada Bo"
    )


def test_a_row_of_totals_is_noted_by_its_own_word():
    sheet = "Round,Name,Score / Cup 1,Ada,9 / ,Bo,4 / ,Total,13"
    assert reading(sheet).notes == ["Left out, as no games: “Total”."]


def test_dated_worksheets_are_remembered_until_an_undated_one_is_new(db, saved):
    def bring(sheets, *flags):
        path = saved(workbook(sheets), "karts.xlsx")
        return command("import_results", path, "--season=karts", "--rule=min_seats=2", *flags)

    points = "Racer,R1,R2 / Ada,40,38 / Bo,18,20"
    sheets = {"Cup": points, "Hill": RACES % D1, "Dale": RACES % D2}
    bring(sheets, "--answer=worksheets=dated")
    sheets["Moor"] = RACES % "2026-04-01"
    assert "Imported 2 tables" in bring(sheets)
    with changes_nothing(), pytest.raises(CommandError, match="Which worksheet"):
        bring(sheets | {"Fen": RACES % "postponed"})


def test_a_table_is_not_called_corrected_by_a_row_that_is_skipped(db, saved, capsys):
    def bring(last, *flags):
        sheet = f"Date,Ada,Bo,Cy,Di\n{D1},10,20,30,40\n{D2},{last}"
        command("import_results", saved(sheet), "--season=club", *flags)

    bring("14,13,12,11")
    with changes_nothing():
        bring("14,13,12,1x1", "--take-changed", "--skip-invalid")
    assert "(stays, as that row has a problem" in capsys.readouterr().err
