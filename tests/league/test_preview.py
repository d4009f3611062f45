import re
from random import Random
from uuid import uuid4

import pytest
from django.urls import reverse

from league.actions import cuts, dry_run, preview, round_checks, tables
from league.errors import Refused
from league.models import Table, WriteLock, writing
from tests.factories import AdjustmentFactory, ByeFactory, SeasonFactory, TableFactory, day, player
from tests.helpers import HTMX
from tests.needs import IN_CI

NAMES = "Ada Bram Cleo Dario Elif Femi Gus".split()


def paid(seats):
    return [(seat.player.name, seat.place, seat.finish, seat.change) for seat in seats]


def compare(season, table, moment, places):
    """Foresees a result, and then saves it. Gives whether it was accepted."""
    token, version = uuid4(), table and table.version

    def check():
        if table:
            return tables.check_report(table, moment, places, version, True)
        return tables.check_entry(season, moment, places, token)

    def save():
        if table:
            return tables.report(
                table, moment, places, version, by="olive", may_change_finalists=True
            )
        return tables.enter(season, moment, places, token, by="olive", confirm=True)

    try:
        foreseen = preview.of_result(check)
    except Refused as refusal:
        with pytest.raises(Refused, match=re.escape(str(refusal))):
            save()
        return False
    with writing():
        saved, effects = dry_run.observe([season], save)
    assert paid(foreseen.seats) == paid(Table.objects.get(pk=saved.pk).seats)
    assert foreseen.effects == effects
    doubled = [warning for warning in foreseen.warnings if "of this round" in warning]
    assert "".join(doubled) == round_checks.doubled_in_round(saved)
    return True


@pytest.mark.parametrize("seed", range(8 if IN_CI else 2))
def test_a_preview_equals_what_saving_gives(db, seed):
    dice, people = Random(seed), [player(name) for name in NAMES]
    season = SeasonFactory(playoff_size=2, floor_at_zero=bool(seed % 2))
    AdjustmentFactory(season=season, player=people[0], played_at=day(2))
    TableFactory(season=season, played_at=day(1), status="void")
    unplayed = {"status": "open", "places": dict.fromkeys(NAMES[:4])}
    TableFactory(season=season, played_at=day(3), **unplayed)
    TableFactory(season=season, played_at=day(4), is_final=True, **unplayed)
    accepted = 0
    for _step in range(20):
        table = dice.choice([None, None, *season.tables.all()])
        seated = dice.sample(people, dice.choice([1, 4, 4, 4, 5]))
        places = {one.pk: dice.randint(1, 4) for one in seated}
        accepted += compare(season, table, day(dice.randint(1, 3)), places)
    assert accepted >= 10


def test_a_preview_sees_a_finalist_taken_out(db):
    season = SeasonFactory(playoff_size=2)
    places = {name: place for place, name in enumerate(NAMES[:5], 1)}
    TableFactory(season=season, played_at=day(1), places=places)
    final = TableFactory(season=season, played_at=day(2), is_final=True, places=places)
    four = {player(name).pk: places[name] for name in NAMES[:4]}
    assert compare(season, final, day(2), four)


@pytest.mark.parametrize("result", ["Dario Elif Femi", "Hugo Elif Femi Gus"])
def test_a_preview_recounts_the_cut_of_a_corrected_semi_final(db, result):
    season = SeasonFactory(system="own", place_points="8,7,6,5,4,3,2,1", max_seats=8)
    TableFactory(season=season, places=" ".join([*NAMES, "Hugo"]))
    semi_final = cuts.seat(season, 4, by="olive", top=7).semi_finals.get()
    for names in [reversed(NAMES[3:]), NAMES[3:], result.split()]:
        semi_final.refresh_from_db()
        places = {player(name).pk: place for place, name in enumerate(names, 1)}
        assert compare(season, semi_final, semi_final.played_at, places)


@pytest.mark.parametrize("left_over", ["Elif", "Elif+Femi"])
def test_a_preview_sees_the_bye_that_a_stand_in_gives_up(db, left_over):
    season = SeasonFactory(system="own", place_points="3, 1", bye_points=5)
    table = TableFactory(season=season, places="Ada Bram Cleo Dario")
    bye = ByeFactory(season=season, places=left_over, multiplier=2)
    places = {player(name).pk: place for place, name in enumerate(NAMES[1:5], 1)}
    assert compare(season, table, table.played_at, places)
    assert Table.objects.get(pk=bye.pk).status == "void"


def test_the_result_form_previews_without_the_write_lock(season, scorekeeper, monkeypatch):
    TableFactory(season=season)
    form = {f"place-{player(name).pk}": place for place, name in enumerate(NAMES[:4], 1)}
    monkeypatch.setattr(
        WriteLock, "take_lock", lambda *args: pytest.fail("It took the write lock.")
    )
    url = reverse("new_table", args=[season.slug])
    assert "What it pays" in scorekeeper.post(url, form | {"preview": 1}, headers=HTMX).text
