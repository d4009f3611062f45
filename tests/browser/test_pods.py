"""A Commander night on the organizer's phone: 18 players, four Swiss rounds and a top 4."""

from collections import Counter
from itertools import combinations

from django.utils import timezone
from playwright.sync_api import expect

from league.actions import cuts
from league.rules import presets
from league.tonight import plan_of
from tests.factories import SeasonFactory, TableFactory, crowd
from tests.helpers import is_replayed

TONIGHT = "/organize/seasons/pods/"


def report_a_table(phone, is_draw=False):
    """Gives its winner."""
    winner = phone.page.locator(".table-card", has_text="tap the winner").locator(".chip").first
    name = winner.inner_text()
    with phone.page.expect_navigation():
        winner.tap()
    if is_draw:
        phone.tap("A draw")
    else:
        phone.page.locator(".chip", has_text="Winner only").tap()
    phone.send("Save")
    return name


def test_four_rounds_with_a_draw_a_dropout_and_a_top_4(phone):
    season = SeasonFactory(slug="pods", **presets.BY_KEY["pods"].settings)
    crowd(season, 18)
    page = phone.page
    page.goto(f"{TONIGHT}check-in/")
    phone.send("Everyone is here")
    for number in range(1, 5):
        if number == 3:
            leader = plan_of(season).people[plan_of(season).standings[0].player]
            page.goto(f"{TONIGHT}check-in/")
            with page.expect_response("**/check-in/*"):
                page.locator(f'[data-name="{leader}"]').get_by_role("button").first.tap()
        page.goto(TONIGHT)
        phone.follow("Seat a round")
        expect(page.get_by_role("radio", name="Swiss")).to_be_checked()
        phone.send("Seat them")
        for table in range(5):
            report_a_table(phone, is_draw=(number, table) == (2, 0))

    plan = plan_of(season)
    assert sum(table.is_draw for table in plan.tables) == 1
    assert Counter(line.tables for line in plan.standings) == {4: 17, 2: 1}
    met = Counter(p for table in plan.tables for p in combinations(sorted(table.players), 2))
    assert sum(met.values()) - len(met) <= 4

    phone.follow("Finish tonight with a cut")
    # The seating is by lot, so on some nights there are players level at the cut.
    for box in page.locator("[name=chosen]").all()[: cuts.night_cut(plan, 4).places_left]:
        box.check()
    phone.send("Seat the cut")
    assert leader.pk not in plan_of(season).open_tables[0].players
    winner = report_a_table(phone)

    phone.follow("The night's public page")
    phone.sees("Wins the night", ".cut-tables")
    assert f"Won the night: {winner}" in page.locator("#recap").input_value()
    expect(page.locator(".night-standings li")).to_have_count(18)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert is_replayed()


def test_the_organizer_chooses_between_those_who_are_level_at_the_cut(phone):
    season = SeasonFactory(slug="pods", **presets.BY_KEY["pods"].settings)
    for places in ("Ada Bram=Cleo=Dario", "Elif Finn=Greta=Hugo"):
        TableFactory(season=season, played_at=timezone.now(), places=places)
    phone.page.goto(f"{TONIGHT}cut/")
    phone.sees("These are level at the cut. Choose 2")
    expect(phone.page.locator("[name=chosen]")).to_have_count(6)
    for name in ("Cleo", "Hugo"):
        phone.tap(name, "checkbox")
    phone.send("Seat the cut")

    [final] = plan_of(season).open_tables
    assert {seat.player.name for seat in final.seats} == {"Ada", "Elif", "Cleo", "Hugo"}
