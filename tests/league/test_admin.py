import pytest

from league.models import Change, Player, Table
from tests.factories import AdjustmentFactory, TableFactory, day, player
from tests.helpers import changes_nothing, is_replayed, totals, words

ADD = "/admin/league/table/add/"
FOUR = [("Ada", 1), ("Bram", 2), ("Cleo", 3), ("Dario", 4)]


def form(season, seats, table=None):
    data = {
        "season": season.pk,
        "played_at_0": "2026-01-05",
        "played_at_1": "19:00",
        "status": "finished",
        "results-TOTAL_FORMS": 8,
        "results-INITIAL_FORMS": len(table.seats) if table else 0,
    }
    for index, (name, place) in enumerate(seats):
        data |= {f"results-{index}-player": player(name).pk, f"results-{index}-place": place}
    if table:
        data |= {f"results-{index}-id": seat.pk for index, seat in enumerate(table.seats)}
        data["version"] = table.version
    return data


def change_url(table):
    return f"/admin/league/table/{table.pk}/change/"


def test_a_table_is_paid_logged_and_shown_with_its_points(organizer, season):
    assert organizer.post(ADD, form(season, FOUR)).status_code == 302
    assert totals(season)["Ada"] == "3.75"
    change = Change.objects.get()
    assert (change.who, change.what) == ("olive", "Added a table")
    assert change.after.endswith("1. Ada, 2. Bram, 3. Cleo, 4. Dario")
    assert "+3.75" in words(organizer.get(change_url(Table.objects.get())))


@pytest.mark.parametrize(
    ("seats", "field", "message"),
    [
        (FOUR[:3], "player", "A table in Spring seats 4 to 8 players, and this one has 3."),
        ([*FOUR[:3], ("Ada", 4)], "player", "Ada is already at this table."),
        ([*FOUR[:3], ("Dario", "")], "place", "A finished table needs everyone's place."),
    ],
)
def test_a_bad_table_gets_a_message_at_the_field(organizer, season, seats, field, message):
    data = form(season, seats)
    with changes_nothing():
        page = organizer.post(ADD, data)
    assert page.context["inline_admin_formsets"][0].formset.errors[3] == {field: [message]}


def test_two_rows_can_swap_their_players(organizer, season):
    table = TableFactory(season=season)
    organizer.post(change_url(table), form(season, [("Bram", 1), ("Ada", 2), *FOUR[2:]], table))
    assert list(totals(season)) == ["Bram", "Ada", "Cleo", "Dario"]
    assert is_replayed()


def test_saving_a_tie_unchanged_changes_nothing(organizer, season):
    table = TableFactory(season=season, places="Ada Bram=Cleo Dario")
    data = form(season, [(seat.player.name, seat.place) for seat in table.seats], table)
    with changes_nothing():
        assert organizer.post(change_url(table), data).status_code == 302


def test_a_stale_form_is_shown_the_other_change(organizer, season):
    table = TableFactory(season=season)
    stale = form(season, FOUR, table)
    organizer.post(change_url(table), form(season, [("Ada", 2), *FOUR[1:]], table))
    with changes_nothing():
        page = organizer.post(change_url(table), stale, follow=True)
    assert "Someone else has changed this table" in words(page)
    assert "2. Ada, 2. Bram" in words(page)


@pytest.mark.parametrize("removal", [{"action": "void"}, {"action": "delete_selected", "post": 1}])
def test_voiding_or_deleting_replays_the_season(organizer, season, removal):
    first = TableFactory(season=season, places="Dario Cleo Bram Ada")
    TableFactory(season=season, played_at=day(1))
    organizer.post("/admin/league/table/", removal | {"_selected_action": first.pk})
    assert totals(season)["Ada"] == "3.75"


def test_a_stale_season_form_does_not_make_it_public_again(organizer, season):
    url = f"/admin/league/season/{season.pk}/change/"
    drawn = organizer.get(url).context["adminform"].form
    stale = {name: value for name in drawn.fields if (value := drawn[name].value()) is not False}
    assert organizer.post(url, stale).url == "/admin/league/season/"
    season.is_public = False
    season.save()
    with changes_nothing():
        assert "Someone else has changed" in words(organizer.post(url, stale, follow=True))


def test_restoring_brings_the_points_back(organizer, season):
    table = TableFactory(season=season, status="void")
    organizer.post("/admin/league/table/", {"action": "restore", "_selected_action": table.pk})
    assert totals(season)["Ada"] == "3.75"


def test_a_closed_season_refuses_an_action(organizer, season):
    table = TableFactory(season=season)
    season.is_closed = True
    season.save()
    data = {"action": "void", "_selected_action": table.pk}
    with changes_nothing():
        page = organizer.post("/admin/league/table/", data, follow=True)
    assert "Spring is closed" in words(page)


def test_a_player_with_results_is_not_deleted(organizer):
    TableFactory()
    organizer.post(f"/admin/league/player/{player('Ada').pk}/delete/", {"post": "yes"})
    assert Player.objects.count() == 4


def test_a_second_spelling_of_a_name_is_refused(organizer):
    player("Åsa Lind")
    page = organizer.post("/admin/league/player/add/", {"name": " åSA  lind"})
    assert "There is already a player called Åsa Lind" in words(page)


def test_autocomplete_ignores_letter_case_beyond_ascii(organizer):
    player("Åsa"), player("Bram")
    query = {"app_label": "league", "model_name": "result", "field_name": "player", "term": "å"}
    found = organizer.get("/admin/autocomplete/", query).json()["results"]
    assert [row["text"] for row in found] == ["Åsa"]


def test_an_adjustment_is_typed_in_points(organizer, season):
    entry = AdjustmentFactory(season=season, player=player("Ada"))
    data = form(season, []) | {"player": entry.player_id, "points": "-2.5", "reason": "Late"}
    organizer.post(f"/admin/league/adjustment/{entry.pk}/change/", data)
    assert totals(season) == {"Ada": "-2.50"}


def test_a_date_far_ahead_is_asked_about(organizer, season):
    typed = form(season, FOUR) | {"played_at_0": "2062-01-05"}
    with changes_nothing():
        assert "That is in the future" in words(organizer.post(ADD, typed))
