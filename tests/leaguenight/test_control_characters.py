"""Whatever a file holds, no control character reaches the terminal or a stored name."""

import io
import json

import pytest
import xlsxwriter
from django.core.management import CommandError, call_command

from brackets.challonge.writing import write_tournament
from brackets.models import Bracket
from league.files import name_lists
from league.models import Table
from tests.brackets.test_play import new, won

pytestmark = pytest.mark.django_db
CONTROLS = "\x1b\x07\x9b\u202e\u2066"
ODD = f"Odd{CONTROLS}"
HEADER = "table,player,place"
RESULTS = "1,Ada,1\n1,Bram,2\n1,Cleo,3\n1,Dario,4\n"
ROWS = [line.split(",") for line in f"{HEADER}\n{RESULTS}".splitlines()]


def printed(*words):
    out = io.StringIO()
    try:
        call_command(*map(str, words), stdout=out, stderr=out, no_color=True)
    except CommandError as error:
        out.write(str(error))
    return out.getvalue()


def workbook(first, second):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for name, rows in [("Odd\x9b\u202e", first), ("Other", second)]:
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return out.getvalue()


SHEETS = {
    "an ignored header": f"{HEADER},{ODD}\n{RESULTS}",
    "a player's header": f"Ada,Bram,Cleo,{ODD}\n10,20,30,40\n",
    "an unknown header": f"{ODD},player\nx,Ada\n",
    "a place": f"{HEADER}\n{RESULTS}1,Eve,{ODD}\n",
    "a date": f"date,player,place\n2026-01-05,Ada,1\n{ODD},Bram,2\n",
    "a repeated name": f"{HEADER}\n{RESULTS}1,{ODD},5\n1,{ODD},6\n",
    "a long name": f"{HEADER}\n{RESULTS}1,{ODD * 70},5\n",
    "the chosen worksheet": workbook(ROWS, [["Notes"]]),
    "one of two worksheets": workbook(ROWS, ROWS),
}


@pytest.mark.parametrize("where", SHEETS)
def test_a_sheet_is_quoted_without_its_controls(saved, where):
    said = printed("import_results", saved(SHEETS[where]), "--season", "spring")
    assert "Odd" in said
    assert set(said).isdisjoint(CONTROLS)


def test_a_tables_label_is_stored_without_them(saved):
    content = f"{HEADER}\n{RESULTS.replace('1,', f'{ODD},')}"
    printed("import_results", saved(content), "--season", "spring")
    assert Table.objects.get().label == "Odd"


def test_a_line_that_cannot_be_seen_is_an_empty_line_of_a_list():
    assert name_lists.from_text("Ada\n\u3164\nBram\u202e\n") == ["Ada", "Bram"]


def tournament(name="Cup", score="", **changes):
    found = json.loads(write_tournament(name, won(new(2), (1, 1))))["tournament"]
    found["matches"][0]["match"]["scores_csv"] = score
    return json.dumps({"tournament": found | changes})


@pytest.mark.parametrize("where", ["name", "score", "tournament_type"])
def test_a_tournament_is_quoted_without_its_controls(saved, where):
    said = printed("import_challonge", saved(tournament(**{where: ODD})), "--slug", "cup")
    assert "odd" in said.lower()
    assert set(said).isdisjoint(CONTROLS)


def test_a_tournament_whose_name_cannot_be_seen_takes_its_slug(saved):
    printed("import_challonge", saved(tournament("\u2800\u200d")), "--slug", "cup")
    assert Bracket.objects.get().name == "cup"
