"""A made-up file for each kind of sheet that leagues have brought, imported by the command."""

import csv
import io
from itertools import groupby
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.helpers import changes_nothing, command

pytestmark = pytest.mark.django_db
FILES = Path(__file__).parent / "files"
TWO_GAMES = "Ada Bram Cleo Dov; Bram Cleo Dov Ada"


def run(name, *options):
    return command("import_results", FILES / f"{name}.csv", "--season", "club", *options)


def stored():
    rows = csv.DictReader(command("export_results", "club").splitlines())
    tables = []
    for _table, seats in groupby(rows, lambda row: (row["table"], row["played_at"])):
        places = groupby(sorted(seats, key=lambda row: row["place"]), lambda row: row["place"])
        tables.append(" ".join("=".join(sorted(r["player"] for r in tied)) for _, tied in places))
    return "; ".join(tables)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("utf8_symbol", "", "Zoë✅ Bram✅ Cleo Dov"),
        ("corrected_1", "", "Ada Bram Cleo Dov"),
        ("corrected_2", "", "Bram Ada Cleo Dov"),
        ("low_wins_1", "--low-wins", "Ada Bram Cleo Dov"),
        ("low_wins_2", "--low-wins", "Ada Bram Cleo Dov; Ada Bram Cleo Dov"),
        ("team_pairs", "--rule min_seats=2", "Otters Wrens; Otters Moles"),
        ("several_columns_a_player", "", TWO_GAMES),
        ("name_points_columns", "", "ada bram cleo dov; bram cleo ada dov"),
        ("win_loss_words", "", "Bram Ada=Cleo=Dov; Eli=Fay=Gus=Hal"),
        ("column_per_game", "", TWO_GAMES),
        ("column_per_game", "--transpose", TWO_GAMES),
        ("year_is_the_table", "", "Bram Ada Dov Cleo; Ada Cleo Bram Dov"),
        ("no_table_column", "", "Bram Ada Cleo Dov; Ada Cleo Bram Dov"),
        ("rank_zero_is_unset", "", "Bram Ada Dov Cleo"),
    ],
)
def test_it_is_read_and_only_once(name, options, expected):
    run(name, *options.split())
    assert stored() == expected
    with changes_nothing():
        run(name, *options.split())


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("rank_is_turn_order", "--answer order=scores", "Cleo Bram Dov Ada; Dov Ada Bram Cleo"),
        ("rank_is_turn_order", "--column score=score", "Cleo Bram Dov Ada; Dov Ada Bram Cleo"),
        ("tied_scores_beside_places", "--answer ties=scores", "Ada Bram=Cleo Dov"),
        ("tied_scores_beside_places", "--answer ties=places", "Ada Bram Cleo Dov"),
        ("dates_without_year", "--year 2026", TWO_GAMES),
        ("one_night", "--played-at 2026-03-04", "Ada Bram Cleo Dov"),
    ],
)
def test_it_is_asked_about(name, answer, expected):
    with changes_nothing(), pytest.raises(CommandError, match=r"\? Use --"):
        run(name)
    run(name, *answer.split())
    assert stored() == expected


def test_a_choice_that_the_winners_contradict_is_not_offered():
    with pytest.raises(CommandError, match=r"Which decides\? Use --answer order=scores\.$"):
        run("rank_is_turn_order")


@pytest.mark.parametrize("seats", [[], ["--rule", "min_seats=2", "--rule", "max_seats=8"]])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("partners_no_table", "Partnerships are not supported"),
        ("cash_ledger", "No column holds the places"),
    ],
)
def test_it_is_refused_whatever_the_seats(name, cause, seats):
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        run(name, *seats)


@pytest.mark.parametrize(
    ("sheet", "condition"),
    [
        ("Osto,Voitto\n50,90\n", "If Osto and Voitto are all people who played: allow 2"),
        (
            "Date,Name,Score\n" + "".join(f"2026-03-04,P{n},{n}\n" for n in range(12)),
            "If it is one field, and not several tables: allow 12",
        ),
    ],
)
def test_other_seats_are_suggested_only_with_their_condition(sheet, condition, saved):
    said = io.StringIO()
    with pytest.raises(CommandError):
        call_command("import_results", saved(sheet), "--season", "club", stderr=said)
    assert condition in said.getvalue()
