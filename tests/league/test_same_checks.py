"""A probable slip is asked about, whichever way the result comes in."""

from decimal import Decimal
from uuid import uuid4

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.utils import timezone

from league.actions import field, tables
from league.models import Result, Season, Table
from league.models.moments import this_night
from league.rules import own_points, presets
from tests.factories import (
    BracketFactory,
    SeasonFactory,
    TableFactory,
    bot,
    day,
    drawn_field,
    open_table,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, is_replayed, totals, words

FOUR = ["Ada", "Bram", "Cleo", "Dario"]
NEW = "/organize/seasons/spring/tables/new/"
SLIPS = [
    ([42300, 30000, 29000, 18000], "wrong_total", "which is 700 less than 120,000"),
    ([30000, 42300, 29000, 18700], "score_disagrees", "Ada is placed ahead of Bram, with a score"),
]


@pytest.fixture
def riichi(db):
    return SeasonFactory(slug="spring", **presets.BY_KEY["riichi"].settings)


def taps(names=FOUR, scores=()):
    typed = {f"place-{player(name).pk}": place for place, name in enumerate(names, 1)}
    typed |= {f"score-{player(name).pk}": n for name, n in zip(names, scores, strict=False)}
    return typed | {"way": "winner-first"}


def admins_form(organizer, scores=()):
    form = form_on(organizer.get("/admin/league/table/add/"), "Save")
    for row, name in enumerate(FOUR):
        form.enter({f"results-{row}-player": player(name).pk, f"results-{row}-place": row + 1})
    form.enter({f"results-{row}-score": score for row, score in enumerate(scores)})
    return form


def saved_anyway(organizer, answer):
    [box] = answer.context["adminform"].form.unconfirmed.token.split()
    return send(organizer, form_on(answer, "Save"), confirm=box)


def by_api(body):
    key = {"Idempotency-Key": str(uuid4())}
    return bot(uuid4().hex).post(
        "/api/v1/seasons/spring/tables", body, "application/json", headers=key
    )


@pytest.mark.parametrize(("scores", "code", "said"), SLIPS)
def test_the_form_the_admin_and_the_api_ask_about_scores(organizer, riichi, scores, code, said):
    typed, admins = taps(scores=scores), admins_form(organizer, scores)
    seats = [{"player": n, "place": i + 1, "score": scores[i]} for i, n in enumerate(FOUR)]
    asked = send(organizer, form_on(organizer.get(NEW), "Save"), **typed)
    in_admin, answer = send(organizer, admins), by_api({"results": seats})
    assert not Table.objects.exists()
    assert said in words(asked)
    assert said in words(in_admin)
    assert (answer.status_code, answer.json()["code"]) == (409, code)

    send(organizer, form_on(asked, "Save anyway"))
    saved_anyway(organizer, in_admin)
    by_api({"results": seats, "confirm": True})
    assert Table.objects.filter(counts=True).count() == 3


def test_the_admin_asks_what_42_300_means(organizer, riichi):
    answer = send(organizer, admins_form(organizer, ["42.300", 30000, 29000, 18700]))
    assert "Type 42300 or 42.3" in words(answer)
    send(organizer, admins_form(organizer, ["42,300", 30000, 29000, 18700]))
    assert totals(riichi)["Ada"] == "27.30"


def test_a_season_without_scores_takes_them_in_either_direction(organizer, season):
    send(organizer, admins_form(organizer, [1, 5, 9, 20]))
    assert "is placed ahead of" in words(send(organizer, admins_form(organizer, [5, 1, 9, 20])))
    assert Table.objects.count() == 1


def test_the_admin_keeps_what_was_typed_when_a_formula_fails(organizer):
    SeasonFactory(system="own", formula="1 / (place - 2)")
    answer = send(organizer, admins_form(organizer), game="Hearts")
    assert "The formula cannot be worked out for Bram" in words(answer)
    again = form_on(answer, "Save").values
    assert (again["game"], again["results-1-player"]) == (["Hearts"], [str(player("Bram").pk)])
    assert "successfully" not in words(answer)


def test_the_admin_corrects_the_final_of_a_closed_season(organizer, season):
    final = TableFactory(season=season, is_final=True)
    Season.objects.update(is_closed=True)
    form = form_on(organizer.get(f"/admin/league/table/{final.pk}/change/"), "Save")
    assert "Reopen it first" in words(send(organizer, form, is_final=None))
    send(organizer, form, **{"results-0-place": 2, "results-1-place": 1})
    assert str(Table.objects.get().seats[0]) == "1. Bram"


def test_a_rule_change_names_what_stops_counting(organizer, season, saved):
    TableFactory(season=season)
    drawn_field(season, FOUR)
    BracketFactory(slug="week-1", entrants=4, counts_in=season)
    settings = form_on(organizer.get("/organize/seasons/spring/settings/"), "Preview")
    admins = form_on(organizer.get(f"/admin/league/season/{season.pk}/change/"), "Save")
    sheet = saved("Date,A,B,C,D,E\n2026-02-02,1,2,3,4,5\n")
    importing = ["import_results", sheet, "--season", "spring", "--rule", "min_seats=5"]
    with changes_nothing():
        answers = [send(organizer, form, min_seats=5) for form in (settings, admins)]
        with pytest.raises(CommandError, match=r"would stop results counting.* --yes"):
            command(*importing)
    for said in map(words, answers):
        assert "1 table would stop counting: Table of 5 Jan 2026" in said
        assert said.count("is still being played, and would give no points") == 2
    saved_anyway(organizer, answers[1])
    assert totals(season) == {}


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        ("1,000, 750, 500", "1000 750 500"),
        ("1.000, 750", "1000 750"),
        ("1,500; 750", "1500 750"),
        ("12,5 7,5", "12.5 7.5"),
        ("12,5; 7,5", "12.5 7.5"),
        ("100,50,25", "100 50 25"),
        ("10,6", "10 6"),
        ("0.125", "0.125"),
    ],
)
def test_points_by_place_are_read_as_people_write_them(typed, points):
    own_points.require_one_reading(typed)
    assert own_points.read_place_points(typed) == tuple(map(Decimal, points.split()))


@pytest.mark.parametrize("typed", ["10,5 3,2", "2.500, 1.250", "1,000,750,500", "1 000; 750"])
def test_points_by_place_with_no_one_reading_are_refused(db, typed):
    with pytest.raises(ValidationError, match="not clear where each number ends"):
        SeasonFactory.build(system="own", place_points=typed).full_clean()


def test_an_import_refuses_a_date_in_the_future(season, saved):
    sheet = saved("Date,A,B,C,D\n2026-02-02,1,2,3,4\n2062-02-09,4,3,2,1\n")
    with changes_nothing(), pytest.raises(CommandError):
        command("import_results", sheet, "--season", "spring")
    command("import_results", sheet, "--season", "spring", "--skip-invalid")
    assert [table.night.year for table in season.tables.all()] == [2026]


def test_the_players_of_an_open_table_are_offered_that_table(organizer, season):
    table = open_table(season, FOUR)
    seats = [{"player": name, "place": place} for place, name in enumerate(FOUR, 1)]
    assert by_api({"results": seats}).json()["code"] == "same_game"
    assert "is still waiting for the result" in words(send(organizer, admins_form(organizer)))
    asked = send(organizer, form_on(organizer.get(NEW), "Save"), **taps())
    Table.objects.update(game="Go")
    asked = send(organizer, form_on(asked, "Save"))
    send(organizer, form_on(asked, "Yes, save it as that table"), previewed="of a new table")
    assert [(t.pk, t.counts, t.game) for t in Table.objects.all()] == [(table.pk, True, "Go")]


def test_starting_again_after_a_lost_answer_asks_before_it_counts_twice(organizer, season):
    typed, form = taps(), form_on(organizer.get(NEW), "Save")
    send(organizer, form, **typed)
    again = {"token": uuid4().hex}
    asked = send(organizer, form, **typed | again)
    assert ("has just been saved" in words(asked), Table.objects.count()) == (True, 1)
    send(organizer, form_on(asked, "No, it is another game"))
    send(organizer, form, **taps(["E", "F", "G", "Ada"]) | again | {"token": uuid4().hex})
    assert Table.objects.count() == 3


def test_a_correction_saves_only_the_amounts_that_it_showed(organizer, season):
    earlier = TableFactory(season=season, played_at=day(0), places="Ada Bram E F")
    table = TableFactory(season=season, played_at=day(1))
    form = form_on(organizer.get(f"/organize/seasons/spring/tables/{table.pk}/"), "See the points")
    previewed = form_on(send(organizer, form, **taps(FOUR[::-1])), "Save")
    tables.set_void(earlier, True, by="sam")
    with changes_nothing():
        answer = send(organizer, previewed)
    assert "Another result has changed what this one pays" in words(answer)
    send(organizer, form_on(send(organizer, form_on(answer, "See the points")), "Save"))
    assert totals(season)["Dario"] == "3.75"


def test_a_double_night_is_set_once(organizer):
    season = SeasonFactory(slug="spring", system="own", place_points="3", min_seats=2)
    TableFactory(season=season, played_at=timezone.now(), places="Ada Bram")
    TableFactory(season=season, played_at=timezone.now(), places="Own Bram", multiplier=3)
    TableFactory(season=season, places="Earlier Bram")
    running = drawn_field(season, ["Field", "Out"])
    form = form_on(organizer.get("/organize/seasons/spring/multiplier/"), "Preview")
    send(organizer, form_on(send(organizer, form, multiplier=2), "Save"))
    assert season.multiplier_on(this_night()) == 2

    field.put_out(running, player("Out").pk, by="sam")
    running.refresh_from_db()
    assert not field.is_corrected(running, running.play())
    typed = taps(["Form", "Bram"])
    send(organizer, form_on(organizer.get(NEW), "Save"), **typed)
    by_api({"results": [{"player": "Bot", "place": 1}, {"player": "Bram", "place": 2}]})
    paid = dict(Result.objects.filter(place=1).values_list("player__name", "payout"))
    assert paid == {"Own": 900, "Earlier": 300} | dict.fromkeys(
        ["Ada", "Field", "Form", "Bot"], 600
    )
    assert is_replayed()


def test_a_game_that_is_finished_elsewhere_while_it_is_typed_is_asked_about(organizer, season):
    table, typed = open_table(season, FOUR), taps()
    form = form_on(organizer.get(NEW), "Save")
    places = {player(name).pk: place for place, name in enumerate(FOUR, 1)}
    tables.report(table, table.played_at, places, table.version, by="sam")
    send(organizer, form_on(send(organizer, form, **typed), "Yes, save it as that table"))
    assert Table.objects.count() == 1


@pytest.mark.parametrize(
    "start", [drawn_field, lambda season, who: BracketFactory(entrants=who, counts_in=season)]
)
def test_the_players_of_a_running_field_or_bracket_are_asked_about(organizer, season, start):
    typed = taps()
    start(season, FOUR)
    asked = send(organizer, form_on(organizer.get(NEW), "Save"), **typed)
    assert ("gives its own result" in words(asked), Table.objects.count()) == (True, 0)


def test_a_result_that_is_being_typed_takes_the_nights_new_multiplier(organizer):
    season = SeasonFactory(slug="spring", system="own", place_points="3")
    table = open_table(season, FOUR)
    form = form_on(organizer.get(f"/organize/seasons/spring/tables/{table.pk}/"), "Save")
    tables.set_night_multiplier(season, this_night(), Decimal(2), by="olive")
    send(organizer, form, **taps())
    assert totals(season)["Ada"] == "6.00"
