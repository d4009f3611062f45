"""Entering and mending tables and adjustments, through the organizer's pages."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from league.ledger import standings
from league.models import Adjustment, Change, Table
from tests.factories import TableFactory, counting, day, player
from tests.forms import form_on, send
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
    assert "Already saved" in words(page)
    assert "1. Ada, 2. Bram" in words(page)
    assert "What you have changed since then was not saved." in words(page)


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
    assert "Replace theirs (olive)" in words(page)
    drawn = page.context["form"]
    with changes_nothing():
        scorekeeper.post(url, stale | {"version": drawn["version"].value()})
    scorekeeper.post(url, stale | {"replace": drawn.stale.version})
    assert totals(season)["Dario"] == "3.75"


def test_replacing_does_not_cover_a_change_that_was_never_shown(scorekeeper, organizer, season):
    table = TableFactory(season=season)
    url, stale = f"{AT}tables/{table.pk}/", taps("Dario Cleo Bram Ada", table)
    organizer.post(url, taps("Bram Ada Cleo Dario", table))
    warned_of = scorekeeper.post(url, stale).context["form"].stale.version
    organizer.post(url, taps("Cleo Ada Bram Dario", version=warned_of))
    with changes_nothing():
        page = scorekeeper.post(url, stale | {"replace": warned_of})
    assert "1. Cleo, 2. Ada" in words(page)


def test_the_same_places_on_a_table_voided_meanwhile_are_not_saved(scorekeeper, organizer, season):
    table = TableFactory(season=season)
    url, form = f"{AT}tables/{table.pk}/", taps("Ada Bram Cleo Dario", table)
    confirmed(organizer, f"{url}void/")
    with changes_nothing():
        page = scorekeeper.post(url, form)
    assert "Someone else has voided this table" in words(page)
    assert "Replace theirs" not in words(page)


def test_a_receipt_tells_only_of_what_was_saved(scorekeeper, season):
    form = taps("Ada Bram Cleo Dario")
    url = f"/organize/saved/{form['token']}/"
    scorekeeper.post(NEW, form | {"preview": 1})
    assert scorekeeper.get(url).text == ""
    scorekeeper.post(NEW, form)
    assert f'href="{Table.objects.get().get_absolute_url()}"' in scorekeeper.get(url).text


def test_a_table_is_put_in_a_round_by_choosing_it(scorekeeper, season):
    first = TableFactory(season=season, played_at=day(0) + timedelta(seconds=10))
    later = day(0) + timedelta(seconds=40)
    table = TableFactory(season=season, played_at=later, places="Elif Finn Greta Hugo")
    url = f"{AT}tables/{table.pk}/"
    choices = scorekeeper.get(url).context["form"]["round"].field.widget.choices
    [chosen] = [value for value, label in choices if label.startswith("Round 1")]
    scorekeeper.post(url, taps("Elif Finn Greta Hugo", table, round=chosen))
    table.refresh_from_db()
    assert (table.played_at, table.ranked) == (first.played_at, 0)


def test_a_typed_minute_joins_its_round_or_asks_which(scorekeeper, season):
    first = TableFactory(season=season, played_at=day(0) + timedelta(seconds=10))
    typed = {"played_at": "2026-01-05T19:00", "round": ""}
    scorekeeper.post(NEW, taps("Elif Finn Greta Hugo", **typed))
    assert Table.objects.filter(played_at=first.played_at).count() == 2
    TableFactory(season=season, played_at=day(0) + timedelta(seconds=40))
    form = taps("I J K L", **typed)
    with changes_nothing():
        page = scorekeeper.post(NEW, form)
    assert "Several rounds began in that minute" in words(page)


def test_two_results_in_one_round_are_warned_of_before_and_after(scorekeeper, season):
    moment = TableFactory(season=season).played_at
    form = taps("Ada Elif Finn Greta", round=moment.isoformat())
    warning = "Ada is also at another table of this round"
    assert warning in words(scorekeeper.post(NEW, form | {"preview": 1}, headers=HTMX))
    assert warning in words(scorekeeper.post(NEW, form, follow=True))


@pytest.fixture
def final(season):
    """Of a closed season, in which Elif did not qualify."""
    TableFactory(season=season, places="Ada Bram Cleo Dario Elif")
    table = TableFactory(season=season, is_final=True, played_at=day(1))
    season.is_closed = True
    season.save()
    return table


@pytest.mark.parametrize("order", ["Elif", "Elif Ada Bram Cleo"])
def test_a_scorekeeper_cannot_change_who_is_in_the_final(scorekeeper, final, order):
    off = [seat.player_id for seat in final.seats if seat.player.name not in order]
    form = taps(order, final, off=off)
    with changes_nothing():
        page = scorekeeper.post(f"{AT}tables/{final.pk}/", form)
    assert "Only an organizer can change who plays at the final table." in words(page)


def test_nobody_can_leave_one_player_in_the_final(organizer, final):
    form = taps("Elif", final, off=[seat.player_id for seat in final.seats])
    with changes_nothing():
        page = organizer.post(f"{AT}tables/{final.pk}/", form)
    assert "A final table seats 2 to 12 players." in words(page)


def test_a_correction_of_the_final_names_the_new_champion_first(scorekeeper, season, final):
    url, form = f"{AT}tables/{final.pk}/", taps("Bram Ada Cleo Dario", final)
    with changes_nothing():
        page = scorekeeper.post(url, form | {"preview": 1}, headers=HTMX)
    assert "The champion would be Bram, in place of Ada." in words(page)
    scorekeeper.post(url, form)
    assert standings.champions(season) == "Bram"


def test_a_correction_says_who_would_qualify(scorekeeper, season):
    season.playoff_size = 2
    season.save()
    table = TableFactory(season=season)
    form = taps("Ada Cleo Bram Dario", table, preview=1)
    page = scorekeeper.post(f"{AT}tables/{table.pk}/", form, headers=HTMX)
    assert "Cleo would now qualify. Bram would no longer qualify." in words(page)


def test_a_void_final_is_not_restored_beside_another(organizer, season):
    void = TableFactory(season=season, is_final=True, status="void")
    TableFactory(season=season, is_final=True, places="Bram Ada")
    with changes_nothing():
        page = organizer.post(f"{AT}tables/{void.pk}/restore/")
    assert "Spring already has a final table." in words(page)


def test_the_admin_refuses_an_empty_final(organizer, season):
    form = {
        "season": season.pk,
        "played_at_0": "2026-01-05",
        "played_at_1": "19:00",
        "status": "finished",
        "is_final": "on",
        "results-TOTAL_FORMS": 8,
        "results-INITIAL_FORMS": 0,
    }
    with changes_nothing():
        page = organizer.post("/admin/league/table/add/", form)
    assert "A final table seats 2 to 12 players." in words(page)


def test_a_preview_shows_the_totals_only_if_they_change_by_more_than_the_pay(scorekeeper, season):
    def previewed(url, form):
        return words(scorekeeper.post(url, form | {"preview": 1}, headers=HTMX))

    said = previewed(NEW, taps("Ada Bram Cleo Dario"))
    assert (said.count("+3.75"), said.count("1.88")) == (1, 2)
    assert "Ada unranked → 1" in said
    table = TableFactory(season=season)
    said = previewed(f"{AT}tables/{table.pk}/", taps("Bram Ada Cleo Dario", table))
    assert "Bram +1.87 3.75 2 → 1" in said


def test_a_void_is_previewed_again_if_its_totals_have_changed(organizer, season):
    one, other = (TableFactory(season=season, played_at=day(number)) for number in range(2))
    url = f"{AT}tables/{one.pk}/void/"
    seen = organizer.post(url).context["confirm"]
    confirmed(organizer, f"{AT}tables/{other.pk}/void/")
    with changes_nothing():
        page = organizer.post(url, {"confirm": seen})
    assert "Ada −3.75 0.00" in words(page)


def test_a_correction_is_in_the_history_with_before_and_after(scorekeeper, season):
    table = TableFactory(season=season)
    scorekeeper.post(f"{AT}tables/{table.pk}/", taps("Bram Ada Cleo Dario", table))
    history = words(scorekeeper.get("/organize/history/", {"q": "bram"}))
    assert re.search("sam · [^·]* Corrected a table", history)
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


def test_a_deleted_final_is_not_offered_as_a_table_that_pays(organizer, season):
    final = TableFactory(season=season, is_final=True)
    form = form_on(organizer.get(f"/organize/seasons/spring/tables/{final.pk}/"), "Save")
    final.delete()
    said = words(send(organizer, form))
    assert "has deleted this table" in said
    assert "as a new table" not in said
