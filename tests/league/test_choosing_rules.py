"""Kinds of league, the live example, and changing a season's point system."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.models import Season
from league.rules import examples, presets
from league.rules.scoring import Rules
from tests.factories import SeasonFactory, TableFactory, crowd, day
from tests.forms import form_on, send
from tests.helpers import changes_nothing, totals, words
from tests.league.test_seasons import AT, previewed

NEW = "/organize/new-season/"
RIICHI = presets.BY_KEY["riichi"].settings


def settings(season, names):
    season.refresh_from_db()
    return {name: getattr(season, name) for name in names}


def start(organizer, url=NEW, **entered):
    return send(organizer, form_on(organizer.get(url), "Start"), name="Autumn", **entered)


def typed(organizer, **entered):
    form = form_on(organizer.get(NEW), "Start")
    return organizer.post(NEW, form.data(part="typed", system="own", **entered))


def problem(page, field):
    return BeautifulSoup(page.text, "html.parser").select_one(f"#problem-{field}").text


@pytest.mark.parametrize("preset", presets.PRESETS, ids=lambda preset: preset.key)
def test_a_kind_of_league_fills_in_the_rules(organizer, preset):
    start(organizer, kind=preset.key)
    assert settings(Season.objects.get(), preset.settings) == preset.settings


def test_what_is_changed_after_choosing_a_kind_is_kept(organizer):
    start(organizer, kind="places", filled_from="places", system="own", place_points="9 6")
    assert Season.objects.get().place_points == "9 6"


def test_tapping_a_kind_draws_its_rules_and_example(organizer):
    page = send(organizer, form_on(organizer.get(NEW), "Start"), part="rules", kind="riichi")
    assert 'value="(score - 30000) / 1000"' in page.text
    assert "1st 33,000 +18.00 2nd 31,000 +6.00 3rd 29,000 −6.00" in words(page)


def test_the_example_follows_typing_and_only_reads(organizer):
    with CaptureQueriesContext(connection) as seen:
        page = typed(organizer, name="Autumn", place_points="10, 6", formula="players - place")
    assert "1st +17.00 2nd +12.00 3rd +5.00" in words(page)
    assert all(query["sql"].startswith("SELECT") for query in seen)


@pytest.mark.parametrize(
    ("field", "text", "said"),
    [
        ("formula", "2 * knokouts", "Did you mean knockouts?"),
        ("formula", "1 / (place - 1)", "for place 1 of 4. It divides by zero."),
        ("place_points", "10, six", "Place 2 has “six”"),
    ],
)
def test_a_mistake_is_explained_at_its_field_as_it_is_typed(organizer, field, text, said):
    assert said in problem(typed(organizer, **{field: text}), field)


def test_a_mistaken_formula_starts_no_season_unless_it_is_out_of_use(organizer):
    with changes_nothing():
        assert "brackets" in problem(start(organizer, system="own", formula="(1"), "formula")
    start(organizer, system="stakes", formula="(1")
    assert Season.objects.get().formula == ""


@pytest.mark.parametrize("total", [None, 0, -7, Decimal("2.5"), 100_000])
def test_an_examples_scores_fall_with_the_places_and_add_up(total):
    rules = Rules(system="own", formula="score", min_seats=2, max_seats=3, table_total=total)
    scores = [line.details.score for line in examples.example_of(rules).lines]
    assert scores == sorted(set(scores), reverse=True)
    assert total in (None, sum(scores))


def test_a_large_example_shows_the_top_and_the_last():
    lines = examples.example_of(Season(**presets.BY_KEY["poker"].settings).rules).lines
    assert [line.place for line in lines] == [1, 2, 3, 4, 5, 6, 7, 20]
    assert lines[-1].payout == 10_00


def test_a_season_changes_to_another_kind_and_back(organizer, season):
    TableFactory(season=season)
    send(organizer, previewed(organizer, f"{AT}settings/", kind="places"))
    assert totals(season)["Ada"] == "10.00"
    send(organizer, previewed(organizer, f"{AT}settings/", kind="stakes"))
    season.refresh_from_db()
    assert totals(season)["Ada"] == "3.75"


def test_a_habit_can_be_unticked(organizer):
    season = SeasonFactory(slug="spring", keeps_scores=True)
    send(organizer, previewed(organizer, f"{AT}settings/", keeps_scores=None))
    assert settings(season, ["keeps_scores"]) == {"keeps_scores": False}


def test_the_preview_lists_tables_that_lack_scores(organizer, season):
    without, scored = (TableFactory(season=season, played_at=day(night)) for night in (0, 1))
    scored.results.update(score=30_000)
    form = form_on(organizer.get(f"{AT}settings/"), "Preview the change")
    said = words(send(organizer, form, kind="riichi"))
    assert f"needs scores. 1 table would stop counting: {without}." in said


def test_a_formula_that_fails_for_a_played_table_is_refused(organizer, season):
    TableFactory(season=season)
    pages = {
        f"{AT}settings/": "Preview the change",
        f"/admin/league/season/{season.pk}/change/": "Save",
    }
    for url, button in pages.items():
        form = form_on(organizer.get(url), button)
        with changes_nothing():
            said = words(send(organizer, form, system="own", formula="1 / (place - 2)"))
        assert "cannot be worked out for Bram, at the table of 5 Jan 2026" in said


def test_the_next_season_copies_this_ones_rules_habits_and_players(organizer):
    poker = presets.BY_KEY["poker"].settings | {"best_results": 6, "table_size": 8}
    TableFactory(season=SeasonFactory(slug="spring", is_public=False, **poker))
    TableFactory(places="W X Y Z")
    url = f"{NEW}?after=spring"
    assert url in organizer.get(f"{AT}end/").text
    assert "Tick this" in words(start(organizer, url, is_public="on"))
    start(organizer, url)
    autumn = Season.objects.get(slug="autumn")
    assert settings(autumn, poker) == poker
    assert {str(member.player) for member in autumn.members.all()} == set(
        "Ada Bram Cleo Dario".split()
    )


@pytest.mark.parametrize(("second", "most"), [("A B C D", 4), ("A B C D E", 8)])
def test_a_season_of_fours_proposes_fours_for_the_next(organizer, season, second, most):
    TableFactory(season=season)
    TableFactory(season=season, places=second)
    start(organizer)
    assert Season.objects.get(slug="autumn").max_seats == most


def test_a_season_of_fours_proposes_fours_at_seating(organizer, season):
    crowd(season, 24, rounds=["finished"])
    form = organizer.get(f"{AT}seating/").context["form"]
    assert form.splits[form.choices()[0]] == [4] * 6
