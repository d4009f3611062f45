"""A made-up file for each kind of sheet that leagues have brought, imported by the command."""

import csv
import io
from itertools import groupby
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from league.exporting import rule_flags
from league.models import Season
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
        ("partners_no_table", "", "Ada=Bram Cleo=Dov; Gus=Hal Eli=Fay"),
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
def test_a_ledger_is_refused_whatever_the_seats(seats):
    with changes_nothing(), pytest.raises(CommandError, match="No column holds the places"):
        run("cash_ledger", *seats)


@pytest.mark.parametrize(
    ("sheet", "condition"),
    [
        ("Osto,Voitto\n50,90\n", "If Osto and Voitto are all people who played: allow 2"),
        (
            "Date,Name,Score\n" + "".join(f"2026-03-04,P{n},{n}\n" for n in range(12)),
            "If each is one game, and not several: allow 12",
        ),
    ],
)
def test_other_seats_are_suggested_only_with_their_condition(sheet, condition, saved):
    said = io.StringIO()
    with pytest.raises(CommandError):
        call_command("import_results", saved(sheet), "--season", "club", stderr=said)
    assert condition in said.getvalue()


def dates():
    rows = csv.DictReader(command("export_results", "club").splitlines())
    return sorted({row["played_at"][:10] for row in rows})


@pytest.fixture
def second(time_machine):
    time_machine.move_to("2026-12-31 12:00Z")

    def bring(name, options=""):
        [path] = FILES.glob(f"second/{name}.*")
        return command(
            "import_results", path, "--season", "club", "--rule=min_seats=2", *options.split()
        )

    return bring


MATCHES = "Ansa Berk; Dova Cato; Ansa Cato; Dova Berk"
WEEKS = (
    "Ansa Berk Cato Emil; Dova Berk Cato Emil; Ansa Cato Dova Berk Emil; Emil Ansa Berk Dova Cato"
)
NIGHTS = "Ansa Cato Berk Emil Dova; Berk Ansa Dova Emil; Cato Berk Dova Ansa"


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("player_named_like_a_word", "", "Uma Noa Ike Max Lev Kim; Max Ike Lev Noa Uma Kim"),
        ("duration_column", "", "Dova Ansa Berk Cato; Ansa Berk Cato Dova; Ansa Cato Dova Berk"),
        ("set_columns", "", f"{MATCHES}; Ansa Dova"),
        ("sets_and_points", "", f"{MATCHES}; Ansa Dova; Cato Berk"),
        (
            "rank_column_dropped",
            "",
            "Berk Ansa Cato Dova; Cato Berk Ansa Dova; Dova Ansa Cato Berk",
        ),
        ("weeks_with_summary", "", WEEKS),
        ("weeks_with_summary", "--transpose", WEEKS),
        ("stats_rows_below", "", NIGHTS),
        ("stats_rows_below", "--answer rows=tables --skip-invalid", NIGHTS),
        ("shift_jis", "", "鈴木 佐藤 田中 高橋"),
        ("bg_play_lowest", "", "Ansa Berk Cato Dova; Berk Cato Dova Ansa; Ansa Berk Cato Dova"),
        ("bg_play_has_points", "", "Berk Ansa=Cato=Dova; Ansa Cato Berk Dova"),
        ("bg_play_coop", "", "Ansa Berk Cato Dova"),
    ],
)
def test_its_cells_decide(second, name, options, expected):
    second(name, options)
    assert stored() == expected
    with changes_nothing():
        second(name, options)


@pytest.mark.parametrize(
    ("name", "answer", "tables", "among_them"),
    [
        ("absent_word", "--answer word.dnr=absent", 6, "; Emil Cato Ansa Berk Dova;"),
        ("one_game_lowest_wins", "--answer order=both", 6, "Mo Jo Lu Pip; Lu Mo Pip Jo;"),
        ("hidden_worksheet", "--answer hidden=read", 2, ""),
        ("hidden_worksheet", "--answer hidden=skip", 1, ""),
        ("quiz_rounds_total", "--played-at 2026-03-04", 1, "Owl Service Last Orders Quiet Corner"),
        ("no_header", "--column winner=#8", 4, MATCHES),
    ],
)
def test_one_answer_that_it_offers_gives_the_tables(second, name, answer, tables, among_them):
    with changes_nothing(), pytest.raises(CommandError) as asked:
        second(name)
    assert answer.replace("2026-03-04", "WHEN") in str(asked.value).replace("'", "")
    second(name, answer)
    assert among_them in stored()
    assert len(stored().split(";")) == tables
    with changes_nothing():
        second(name, answer if "played-at" in answer else "")


@pytest.mark.parametrize("options", ["", "--dates ymd"])
def test_years_first(second, options):
    second("year_first", options)
    assert (dates()[0], dates()[-1]) == ("2025-11-08", "2026-01-24")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("partners_by_name", "Ansa=Berk Cato=Dova; Gita=Holm Emil=Fenn"),
        ("partners_in_one_cell", "Ansa=Berk Cato=Dova; Cato=Dova Ansa=Berk"),
    ],
)
def test_partners_are_read_without_a_question(second, name, expected):
    second(name)
    assert stored() == expected
    assert "--rule side_size=2" in rule_flags(Season.objects.get())
    with changes_nothing():
        second(name)


@pytest.mark.parametrize(
    "slip", [("", ""), ("2026-10-13,Azul", "2026-10-14,Azul"), ("13,Azul", "13,Azul II")]
)
def test_last_weeks_corrected_game_is_shown_as_changed(second, saved, capsys, slip):
    second("weekly_1"), second("weekly_2")
    third = saved((FILES / "second/weekly_3.csv").read_text().replace(*slip))
    with changes_nothing(), pytest.raises(CommandError, match="has changed"):
        command("import_results", third, "--season", "club")
    assert "has changed in row 5" in capsys.readouterr().err
    command("import_results", third, "--season", "club", "--take-changed")
    assert len(stored().split(";")) == 6
