"""Entering and mending tables and adjustments, through the organizer's pages."""

from uuid import uuid4

import pytest
from django.utils import timezone

from league.models import Adjustment, Change, Table
from tests.factories import TableFactory, counting, day, player
from tests.helpers import HTMX, changes_nothing, confirmed, totals, words

AT = "/organize/seasons/spring/"
NEW = f"{AT}tables/new/"


def taps(order, table=None, **fields):
    places = {f"place-{player(name).pk}": place for name, place in counting(order).items()}
    return places | {"token": uuid4(), "version": table.version if table else "", **fields}


def test_a_table_needs_no_check_in_may_be_backdated_and_saves_once(scorekeeper, season):
    form = taps("Ada Bram Cleo Dario", played_at="2026-01-05T19:00")
    assert [scorekeeper.post(NEW, form).status_code for _ in range(2)] == [302, 302]
    assert Table.objects.get().played_at == day(0)
    assert Change.objects.get().who == "sam"


def test_a_saved_form_is_not_reused_for_other_places(scorekeeper, season):
    form = taps("Ada Bram Cleo Dario")
    scorekeeper.post(NEW, form)
    with changes_nothing():
        page = scorekeeper.post(NEW, taps("Bram Ada Cleo Dario", token=form["token"]))
    assert "already saved" in words(page)


def test_the_points_are_shown_before_saving(scorekeeper, season):
    form = taps("Ada=Bram Cleo Dario", preview=1)
    with changes_nothing():
        page = scorekeeper.post(NEW, form, headers=HTMX)
    assert "1 Ada +2.82 1 Bram +2.82 3 Cleo −1.88 4 Dario −3.75" in words(page)


@pytest.mark.parametrize(
    ("order", "fields", "message"),
    [
        ("Ada Bram Cleo", {}, "seats 4 to 8 players, and this one has 3"),
        ("", {}, "Tap the players"),
        ("Ada Bram Cleo Dario", {"played_at": "0026-01-05T19:00"}, "The year must be"),
        ("Ada Bram Cleo Dario", {"played_at": "2126-01-05T19:00"}, "in the future"),
    ],
)
def test_a_bad_table_is_refused(scorekeeper, season, order, fields, message):
    form = taps(order, **fields)
    with changes_nothing():
        page = scorekeeper.post(NEW, form, headers=HTMX)
    assert page.status_code == 422
    assert message in words(page)


def test_a_seated_player_needs_a_place(scorekeeper, season):
    table = TableFactory(season=season, status="open", places=dict.fromkeys("ABCDE"))
    url, form = f"{AT}tables/{table.pk}/", taps("A B C D", table)
    assert "Give a place to E." in words(scorekeeper.post(url, form))
    scorekeeper.post(url, form | {"off": player("E").pk})
    assert list(totals(season)) == list("ABCD")


def test_saving_a_tie_unchanged_changes_nothing(scorekeeper, season):
    places = {"Ada": 1, "Bram": 2, "Cleo": 2, "Dario": 3}
    table = TableFactory(season=season, places=places, played_at=timezone.now())
    drawn = timezone.localtime(table.played_at).strftime("%Y-%m-%dT%H:%M")
    with changes_nothing():
        form = taps("Ada Bram=Cleo Dario", table, played_at=drawn)
        assert scorekeeper.post(f"{AT}tables/{table.pk}/", form).status_code == 302


def test_the_second_editor_is_shown_the_firsts_change(scorekeeper, organizer, season):
    table = TableFactory(season=season)
    url, stale = f"{AT}tables/{table.pk}/", taps("Dario Cleo Bram Ada", table)
    organizer.post(url, taps("Bram Ada Cleo Dario", table))
    with changes_nothing():
        page = scorekeeper.post(url, stale)
    assert "1. Bram, 2. Ada, 3. Cleo, 4. Dario" in words(page)
    scorekeeper.post(url, stale | {"version": page.context["form"]["version"].value()})
    assert totals(season)["Dario"] == "3.75"


def test_a_correction_is_in_the_history_with_before_and_after(scorekeeper, season):
    table = TableFactory(season=season)
    scorekeeper.post(f"{AT}tables/{table.pk}/", taps("Bram Ada Cleo Dario", table))
    history = words(scorekeeper.get("/organize/history/", {"q": "bram"}))
    assert "Corrected a table sam" in history
    assert history.index("1. Ada, 2. Bram") < history.index("After") < history.rindex("1. Bram")


def test_void_and_restore_show_the_moves_first(organizer, season):
    url, before = f"{AT}tables/{TableFactory(season=season).pk}/", totals(season)
    assert "Ada −3.75 0.00 1 → –" in words(confirmed(organizer, f"{url}void/"))
    assert totals(season) == {}
    confirmed(organizer, f"{url}restore/")
    assert totals(season) == before


def test_an_adjustment_is_added_and_cancelled(organizer, season):
    form = {"player": player("Ada").pk, "points": "2.5", "reason": "Hosted", "token": uuid4()}
    assert "Ada +2.50 2.50" in words(confirmed(organizer, f"{AT}adjustments/", form))
    assert totals(season) == {"Ada": "2.50"}
    confirmed(organizer, f"{AT}adjustments/{Adjustment.objects.get().pk}/cancel/")
    assert totals(season) == {}


def test_an_edit_after_the_preview_is_previewed_again(organizer, season):
    form = {"player": player("Ada").pk, "points": "2", "reason": "Hosted", "token": uuid4()}
    seen = organizer.post(f"{AT}adjustments/", form).context["confirm"]
    with changes_nothing():
        page = organizer.post(f"{AT}adjustments/", form | {"points": "200", "confirm": seen})
    assert "+200.00" in words(page)
