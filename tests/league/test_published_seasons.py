"""Real seasons under their own point systems, against their official standings."""

import csv
import io

import pytest

from tests import needs
from tests.helpers import changes_nothing, command, standings_of

pytestmark = pytest.mark.django_db
MODERN = ["place_points=25,18,15,12,10,8,6,4,2,1", "max_seats=30"]
RULES = {
    "f1_1988": ["place_points=9,6,4,3,2,1", "best_results=11", "max_seats=30"],
    "f1_2010": MODERN,
    "f1_2014": MODERN,
    "riichi_2018": ["place_points=50,10,-10,-30", "formula=(score - 30000) / 1000"],
}


def rows(text):
    return {row["player"]: row for row in csv.DictReader(io.StringIO(text))}


@pytest.mark.parametrize("name", RULES)
def test_official_standings_a_second_import_and_an_export(name, saved, capsys):
    file = needs.shared(f"published/{name}.csv")
    official = rows(needs.shared(f"published/{name}.standings.csv").read_text(encoding="utf-8"))
    options = [f"--rule={rule}" for rule in ["system=own", *RULES[name]]]
    with changes_nothing():
        command("import_results", file, "--season", "real", "--dry-run", *options)
    champion = next(iter(official.values()))
    assert f"1. {champion['player']} {champion['points']};" in capsys.readouterr().err

    command("import_results", file, "--season", "real", *options)
    ours = rows(command("standings", "real", "--format", "csv"))
    for player, line in official.items():
        assert {column: ours[player][column] for column in line} == line
    with changes_nothing():
        command("import_results", file, "--season", "real", *options)
    command(
        "import_results", saved(command("export_results", "real")), "--season", "copy", *options
    )
    assert standings_of("copy") == standings_of("real")
    assert "Warning" not in capsys.readouterr().err
