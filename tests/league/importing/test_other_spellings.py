"""Each kind of sheet, as other leagues would type it."""

import pytest

from tests.league.importing.test_shapes import asked, by_hand, read, told

MATCHES = " / 2026-03-04,Otters,Wrens,2,0 / 2026-03-05,Moles,Otters,1,3"
OTTERS_WIN = "26-03-04 Otters Wrens; 26-03-05 Otters Moles"
READ = {
    "Datum,Heim,Gast,Tore Heim,Tore Gast" + MATCHES: OTTERS_WIN,
    "Date,Team A,Team B,Score A,Score B" + MATCHES: OTTERS_WIN,
    "Ada,Ada birds,Bo,Bo birds,Cy,Cy birds / 41,3,28,9,19,2": "Ada Bo Cy",
    "Data,Jogo,Jogador,Colocação / 2026-03-04,1,Ada,2º / 2026-03-04,1,Bo,1º": "26-03-04 Bo Ada",
    "Spieltag,Tisch,Spieler,Platzierung / 1,1,Ada,2. / 1,1,Bo,1.": "Bo Ada",
    "対局日,半荘,選手名,着順 / 2026/3/4,1,あおい,2着 / 2026/3/4,1,れん,1着": "26-03-04 れん あおい",
    "Date,Ada pts,Bo pts,Cy pts / 2026-03-04,x,5,9 / 2026-03-05,x,5,2 / 2026-03-06,9,5,x": (
        "26-03-04 Cy Bo; 26-03-05 Bo Cy; 26-03-06 Ada Bo"
    ),
    "Ada,Bo,Cy / 1,2,x / 2,1,x / 3,1,2": "Ada Bo; Bo Ada; Bo Cy Ada",
    "Ada,Bo,Cy,Checked / 50,40,30,yes / 20,70,30,no": "Ada Bo Cy; Bo Cy Ada",
    "Score Ada,Score Bo,Winning score / 10,7,10": "Ada Bo",
    "Ada pts,Ada chips,Bo pts,Bo chips / 41,1,28,9": "Ada Bo",
    ",Ada,,Bo, / Date,Score,Place,Score,Place / 2026-03-04,11,2,28,1": "26-03-04 Bo Ada",
    "Date,Ada,Ada,Bo,Bo / ,Pts,Darts,Pts,Darts / 2026-03-04,41,1,28,9": "26-03-04 Ada Bo",
    "Thursdays,,, / 1st,Score,2nd,Score / Ada,9,Bo,4": "Ada Bo",
    "Home,Away,Score / Ada,Bo,11-7 / Cy,Ada,9:11 / Bo,Cy,2 – 2": "Ada Bo; Ada Cy; Bo=Cy",
    "Round,White,Black,Result / 1,Ada,Bo,0-1 / 1,Cy,Di,½-½": "Bo Ada; Cy=Di",
    "Player 1,Player 2,Score,Winner / Ada,Bo,3-1,Bo": "Bo Ada",
    "1st,2nd / Ada (10),Bo (7) / Bo (12),Ada (9)": "Ada Bo; Bo Ada",
    "1st,2nd,3rd / Ada (2),Bo,Ada": "Ada (2) Bo Ada",
    "first_place,second_place,first_place_score,second_place_score / Ada,Bo,68,75": "Ada Bo",
    "Pod,Player,Result / 1,Ada,loss. / 1,Bo,Win!": "Bo Ada",
    "Spiel,Spieler,Ergebnis / 1,Ada,Niederlage / 1,Bo,Sieg": "Bo Ada",
    "game,player,rank,score / 1,Ada,-1,31 / 1,Bo,null,44": "Bo Ada",
    "Name,4 Mar 2026,5 Mar 2026,Notes / Ada,31,12,new / Bo,28,40,": (
        "26-03-04 Ada Bo; 26-03-05 Bo Ada"
    ),
    "Round,Name,Team,Score / 1,Ada,A,9 / 1,Bo,B,6 / 1,Cy,A,4 / 1,Di,B,3": "Ada Bo Cy Di",
}
ASKED = {
    "Game,Name,Rank,Champion / 1,Ada,1,Bo / 1,Bo,2,Bo": "The places and the winner disagree",
    "Game,Name,Rank,Result / 1,Ada,15,2 / 1,Bo,13,3 / 1,Cy,17,1": "By “Result”",
    "game,player,rank,score / 1,Ada,1,31 / 1,Bo,1,44": "all have the same place",
    "1st,2nd,3rd,Score 1,Score 2,Score 3 / Ada,Bo,Cy,10,7,7": "Do equal scores tie?",
    "Player 1,Player 2,Set 1,Set 2,Set 3 / Ada,Bo,11,7,4": "hold names",
    "Omgang,Ada,Bo,Cy / 17,41,28,19 / 18,11,28,39 / 19,13,22,31": "“Omgang” counts",
    "Ada,Bo,Cy,Yhteensä / 1,8,9,18 / 9,4,7,20": "as a sum is",
    "Ada,Bo,Cy,Kassa / 41,28,19,300 / 11,28,39,450": "another scale",
    "Päivä,Pelaaja,Osto,Voitto / 2026-03-04,Ada,50,0 / 2026-03-04,Bo,50,140": "players' names?",
    "Pelaaja,Osto,Voitto / Ada,50,0 / Ada,20,140 / Bo,50,10": "players' names?",
    "Round,Name,Contre,Score / 1,Ada,Bo,9 / 1,Bo,Ada,3 / 1,Cy,Di,6 / 1,Di,Cy,7": "did not play",
}
ANSWERED = {
    "Date,HomeTeam,AwayTeam,FTHG,FTAG" + MATCHES: OTTERS_WIN,
    "date,red,blue,red_cups,blue_cups" + MATCHES: OTTERS_WIN,
    "Tag,Ada,Bo / 20260304,41,28 / 20260305,11,28": "26-03-04 Ada Bo; 26-03-05 Bo Ada",
    "Game,When,Name,Rank / 1,46085,Ada,1 / 1,46085,Bo,2 / 2,46086,Ada,2 / 2,46086,Bo,1": (
        "26-03-04 Ada Bo; 26-03-05 Bo Ada"
    ),
    "When,1st,2nd / 46085,Ada,Bo / 46086,Bo,Ada": "26-03-04 Ada Bo; 26-03-05 Bo Ada",
    "Round,Court,Name,Points / 1,1,A,9 / 1,1,B,8 / 1,1,C,6 / 1,2,D,4 / 1,2,E,3 / 1,2,F,11": (
        "A B C; F D E"
    ),
    "Date,Name,Score,Win / 2026-03-04,A,8,0 / ,B,9,1 / ,C,12,1 / ,D,7,0": (
        "26-03-04 B A; 26-03-04 C D"
    ),
}


@pytest.mark.parametrize("sheet", READ)
def test_it_is_read_and_its_reading_can_be_set_by_hand(sheet):
    assert told(read(sheet)) == READ[sheet]
    assert told(read(sheet, **by_hand(sheet))) == READ[sheet]


@pytest.mark.parametrize("sheet", ASKED)
def test_it_is_asked_about(sheet):
    assert ASKED[sheet] in str(asked(sheet))


@pytest.mark.parametrize("sheet", ANSWERED)
def test_the_first_answer_gives_the_true_tables(sheet):
    assert told(read(sheet, **asked(sheet).choices[0].said)) == ANSWERED[sheet]


@pytest.mark.parametrize(
    "day",
    ["24. März 2026", "24 mars 2026", "24 de marzo de 2026", "Di, 24.03.2026", "2026년 3월 24일"],
)
def test_a_date_in_another_language(day):
    assert told(read(f"?;Ada;Bo / {day};41;28")) == "26-03-24 Ada Bo"


def test_a_match_without_both_scores_is_its_tables_problem():
    good, bad = read("Home,Away,Score / Ada,Bo,3-1 / Cy,Di,postponed").tables
    assert good.problems == []
    assert [problem.text for problem in bad.problems] == ["“[postponed]” is not a score."] * 2
