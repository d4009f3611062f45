"""Real leagues' files, and the standings that each must give."""

from random import Random

import pytest
from django.core.management import CommandError

from tests import needs
from tests.helpers import by_player, changes_nothing, command, standings_of

pytestmark = pytest.mark.django_db
NEEDED = {
    "catan_scores": "--rule min_seats=3",
    "mars_long": "--rule min_seats=2",
    "poker_places": "--rule max_seats=9 --reentries",
}
PLAIN = ["club_2024", "club_history", "mahjong_matrix", "pairs_undated"]
OPTIONS = dict.fromkeys(PLAIN, "") | NEEDED
OPTIONS["club_history.floor"] = "--rule floor_at_zero=true --rule minimum_share=10"
OPTIONS["catan_scores.skipped"] = "--skip-invalid"


def file_of(name):
    return needs.shared(f"results/{name.split('.')[0]}.csv")


def expected(name):
    return by_player(needs.shared(f"results/{name}.standings.csv").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", OPTIONS)
def test_standings_a_second_import_and_an_export(name, saved):
    options = OPTIONS[name].split()
    command("import_results", file_of(name), "--season", "club", *options)
    assert standings_of("club") == expected(name)
    with changes_nothing():
        command("import_results", file_of(name), "--season", "club", *options)
    exported = saved(command("export_results", "club"))
    command("import_results", exported, "--season", "copy", *options)
    assert standings_of("copy") == expected(name)


@pytest.mark.parametrize("name", ["club_2024", "club_history"])
def test_shuffled_rows_give_the_same(name, saved):
    header, *rows = file_of(name).read_text(encoding="utf-8").splitlines()
    Random(1).shuffle(rows)
    command("import_results", saved("\n".join([header, *rows])), "--season", "club")
    assert standings_of("club") == expected(name)


@pytest.mark.parametrize(("end", "start"), [(22, 22), (30, 10), (25, 20)])
def test_a_file_in_two_parts_gives_the_same(saved, end, start):
    header, *rows = file_of("mahjong_matrix").read_text(encoding="utf-8").splitlines()
    for part in (rows[:end], rows[start:]):
        command("import_results", saved("\n".join([header, *part])), "--season", "club")
    assert standings_of("club") == expected("mahjong_matrix")


@pytest.mark.parametrize("name", NEEDED)
def test_without_its_options_a_file_names_them(name, capsys):
    with changes_nothing(), pytest.raises(CommandError):
        command("import_results", file_of(name), "--season", "club")
    said = capsys.readouterr().err
    assert all(option in said for option in NEEDED[name].split())
