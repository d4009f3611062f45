"""Text that fits as it is typed, and no longer does once it is tidied."""

import pytest
from django.apps import apps
from django.core.management import CommandError

from league.errors import Refused
from league.models import Stored, Table
from tests.factories import TableFactory, bot, counting, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, words
from tests.leaguenight.routes import addresses
from tests.leaguenight.test_api_writing import FOUR, TABLES, order, refused

GROWS = "\u0958"  # Into two characters.
SAID = "counts as 160 characters. The most is 80."


def test_every_typed_field_refuses_it(organizer):
    addresses()
    for model in (model for model in apps.get_models() if issubclass(model, Stored)):
        for name in (*model.free_text, *model.long_text):
            row, most = model.objects.first() or model(), model._meta.get_field(name).max_length
            setattr(row, name, GROWS * (most // 2 + 1))
            with pytest.raises(Refused, match=f"The most is {most}"):
                row.save()


def test_so_do_writes_of_many_rows_and_what_just_fits_is_saved(db):
    table = TableFactory(game=GROWS * 40)
    assert len(Table.objects.get().game) == 80
    table.pk, table.game = None, "a" * 81
    with changes_nothing():
        with pytest.raises(Refused, match="counts as 81 characters"):
            Table.objects.update(game=table.game)
        with pytest.raises(Refused, match="counts as 81 characters"):
            Table.objects.bulk_create([table])


def test_the_api_says_why(season):
    assert SAID in refused(422, "refused", bot(), TABLES, order(game=GROWS * 80))["message"]


def test_the_result_form_says_why_and_keeps_what_was_typed(organizer, season):
    ids = {name: player(name).pk for name in FOUR.split()}
    entered = {f"place-{ids[name]}": place for name, place in counting(FOUR).items()}
    entered |= {"players": list(ids.values()), "game": GROWS * 80}
    with changes_nothing():
        answer = organizer.post("/organize/seasons/spring/tables/new/", entered)
    assert SAID in words(answer)
    assert GROWS * 80 in answer.text


def test_the_admin_says_why_and_keeps_what_was_typed(organizer):
    form = form_on(organizer.get(f"/admin/league/table/{TableFactory().pk}/change/"), "Save")
    with changes_nothing():
        answer = send(organizer, form, game=GROWS * 80)
    assert "at most 80 characters (it has 160)" in words(answer)
    assert GROWS * 80 in answer.text


@pytest.mark.parametrize(("column", "most"), [("table", 40), ("game", 80), ("venue", 80)])
def test_an_import_names_the_row(db, saved, capsys, column, most):
    cells = {"table": "1", "game": "Catan", "venue": "Pub"} | {column: GROWS * most}
    rows = [f"{','.join(cells.values())},{name},{place}" for name, place in counting(FOUR).items()]
    sheet = saved("\n".join(["table,game,venue,player,place", *rows]))
    with changes_nothing(), pytest.raises(CommandError, match="has problems"):
        command("import_results", sheet, "--season", "spring")
    said = capsys.readouterr().err
    assert "Row 2" in said
    assert f"counts as {2 * most} characters. The most is {most}." in said
