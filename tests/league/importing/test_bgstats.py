import json
from contextlib import suppress
from pathlib import Path

import pytest

from league.errors import Refused
from league.importing.options import Question
from tests.league.importing.samples import read, understood

NAMES = ["Ada", "Bram", "Cleo", "Dov"]
GAMES = [
    {"id": 1, "name": "Lanterns", "highestWins": True},
    {"id": 2, "name": "Golf", "highestWins": False},
    {"id": 3, "name": "Masks", "noPoints": True},
    {"id": 4, "name": "Flood", "cooperative": True},
]


def play(scores=(4, 3, 2, 1), ranks=(0, 0, 0, 0), winners="", game=1, day=4, **fields):
    entries = [
        {"playerRefId": n, "score": score, "rank": rank, "winner": name in winners}
        for n, (name, score, rank) in enumerate(zip(NAMES, scores, ranks, strict=False), 1)
    ]
    date = f"2026-03-{day:02} 19:00:00"
    return {"gameRefId": game, "playDate": date, "playerScores": entries, **fields}


def export(*plays):
    players = [{"id": n, "name": name} for n, name in enumerate(NAMES, 1)]
    players.append({"id": 9, "name": "Anonymous player", "isAnonymous": True})
    locations = [{"id": 1, "name": "The Crown"}]
    return json.dumps({"players": players, "games": GAMES, "locations": locations, "plays": plays})


def test_the_sample():
    [table] = read((Path(__file__).parent / "files/bgstats.json").read_bytes()).tables
    assert table.seats == [(1, "Bram", "44"), (2, "Ada", "31"), (3, "Dov", "27"), (4, "Cleo", "12")]


@pytest.mark.parametrize(
    ("played", "places"),
    [
        (play(["10-3", "2*4", "07+02", "6,5"]), [3, 2, 1, 4]),
        (play(["-5", "0", "2000000", "1+"]), [4, 3, 1, 2]),
        (play(game=2), [4, 3, 2, 1]),
        (play(game=3, winners="Cleo"), [2, 2, 1, 2]),
        (play([None] * 4, winners="Ada Dov"), [1, 3, 3, 1]),
        (play([""] * 4, ranks=[2, 1, 2, 3]), [2, 1, 2, 4]),
        (play([""] * 4, ranks=[0, 1, 0, 2]), [3, 1, 3, 2]),
        (play([5, 5, 2, 2], winners="Bram"), [2, 1, 3, 3]),
        (play([5, 5, 2, 2], ranks=[1, 1, 4, 3]), [1, 1, 4, 3]),
    ],
)
def test_who_finished_where(played, places):
    assert understood(export(played)) == [
        ("2026-03-04 19:00", dict(zip(NAMES, places, strict=True)))
    ]


def test_a_table_has_its_game_and_venue():
    [table] = read(export(play(locationRefId=1))).tables
    assert (table.game, table.venue) == ("Lanterns", "The Crown")


def test_plays_that_are_no_tables_are_counted():
    masked = play()
    masked["playerScores"][0]["playerRefId"] = 9
    others = [play(game=4), play(game=4), play(usesTeams=True), play(ignored=True), play([1])]
    sheet = read(export(play(), *others, masked, play([""] * 4)))
    assert len(sheet.tables) == 1
    for counted in ("co-operative (2)", "in teams (1)", "unfinished (1)", "solo (1)"):
        assert counted in sheet.notes[1]
    assert "anonymous player (1)" in sheet.notes[1]
    assert "without a result (1)" in sheet.notes[1]
    with pytest.raises(Refused, match=r"None of these plays.*co-operative"):
        read(export(play(game=4)))


def test_games_can_be_chosen():
    file = export(play(), play(game=2), play(game=3, winners="Ada"))
    assert len(read(file).tables) == 3
    assert [t.game for t in read(file, games=["golf", "Masks"]).tables] == ["Golf", "Masks"]
    with pytest.raises(Refused, match=r"no plays of “Chess”.*Lanterns \(1\)"):
        read(file, games=["Chess"])


def test_one_odd_winner_gets_a_note_and_many_a_question():
    odd = play(winners="Dov", day=9)
    sheet = read(export(play(winners="Ada"), odd))
    assert sheet.tables[1].places == [2, 3, 4, 1]
    assert (
        "overrule the scores: 1. The first is play 2, “Lanterns” on 2026-03-09" in sheet.notes[-1]
    )
    with pytest.raises(Question, match="in play 1") as asked:
        read(export(odd))
    answered = [read(export(odd), **choice.said) for choice in asked.value.choices]
    assert [sheet.tables[0].places for sheet in answered] == [[2, 3, 4, 1], [1, 2, 3, 4]]


def test_a_missing_score_is_noted_and_an_unreadable_one_is_a_problem():
    sheet = read(export(play([4, "", 2, 1]), play([4, "lots", 2, "1/0"])))
    assert sheet.tables[0].places == [1, 4, 2, 3]
    assert "without a score share the last place" in sheet.notes[-1]
    assert [problem.row for problem in sheet.tables[1].problems] == [2, 2]


def test_two_players_of_one_name_are_pointed_out():
    assert "Two players are called “Ada”" in read(export(play()).replace("Dov", "Ada")).notes[-1]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (export(play())[:-20], "cut short, at line 1"),
        (export(), "holds no plays"),
        ('{"plays": []}', "not a whole export"),
        (export(play(game=77)), "does not list"),
        (export(play(game=None)), "Entry 1 of the export's “plays” has no usable “gameRefId”"),
    ],
    ids=range(5),
)
def test_a_broken_export(content, told):
    with pytest.raises(Refused, match=told):
        read(content)


@pytest.mark.parametrize("value", [None, -1, 10**30, 1e308, "", "\ud800", "9**9**9", [], {}])
def test_any_wrong_value_gives_tables_or_a_refusal(value):
    for index in range(4):
        for key in ("name", "id", "playDate", "score", "rank", "winner", "playerScores"):
            file = json.loads(export(play()))
            [played] = file["plays"]
            records = [file["players"][0], file["games"][0], played, played["playerScores"][0]]
            records[index][key] = value
            with suppress(Refused):
                [table] = read(json.dumps(file)).tables
                assert table.problems or len(table.names) == 4
                assert f"{table.names}{table.game}".encode()


def test_a_date_in_another_order_is_asked_about():
    file = export(play(playDate="03/04/2026"))
    with pytest.raises(Refused, match="what comes first"):
        read(file)
    assert understood(file, dates="mdy")[0][0] == "2026-03-04 00:00"


@pytest.mark.parametrize(
    ("played", "places"),
    [
        (play(game=2, scoringSetting=1), [1, 2, 3, 4]),
        (play(scoringSetting=0), [1, 2, 3, 4]),
        (play(scoringSetting=3, winners="Dov"), [2, 2, 2, 1]),
        (play(scoringSetting=9, winners="Dov"), [4, 3, 2, 1]),
        (play(scoringSetting=6, winners="Ada"), [1, 2, 3, 4]),
        (play(game=4, scoringSetting=1, winners="Ada"), [1, 2, 3, 4]),
    ],
)
def test_a_plays_own_setting_beats_its_games_and_is_held_against_its_winner(played, places):
    assert [table.places for table in read(export(played)).tables] == [places]
