"""The pages that make and seed a bracket."""

from datetime import timedelta

import pytest
from django.utils import timezone

from brackets import weekly
from brackets.actions.calls import name_stations
from brackets.actions.results import set_withdrawn
from brackets.actions.seeding import respellings
from brackets.models import Bracket
from brackets.views.seeding import moved
from league.actions import nights
from league.models import Player, Season
from league.rules.presets import PRESETS
from league.tonight import plan_of
from tests.brackets.test_pages import again, seeds
from tests.factories import BracketFactory, SeasonFactory, TableFactory, player
from tests.helpers import changes_nothing, command, win, words

pytestmark = pytest.mark.django_db
NEW = "/organize/new-bracket/"
TONIGHT = f"{NEW}?tonight=spring"
NIGHT = "/organize/seasons/spring/"
SEEDS = "/organize/brackets/cup/seeding/"
SEVEN = "\n".join(f"P{seed}" for seed in range(1, 8))


def preview(client, **entered):
    return client.post(NEW, again(client.get(NEW), name="Cup") | entered)


def made(client, page, **entered):
    assert client.post(NEW, again(page, confirm="", **entered)).status_code == 302
    return Bracket.objects.latest("id")


def shown(page):
    return [entrant.name for entrant in page.context["tournament"].entrants]


def check_in(season, who, state="here"):
    for name in who.split():
        nights.check_in(season, player(name), state, by="A test")


def test_pools_are_previewed_and_made(organizer):
    settings = {"opens_with": "round_robin", "match_points": "1 ½ 0", "tiebreak_2": "wins"}
    page = preview(organizer, entrants=SEVEN, best_of=5, stations="TV, Sofa", **settings)
    assert "Pool A 3 matches 1 P1 4 P4 5 P5 Pool B 6 matches" in words(page)
    cup = made(organizer, page)
    assert (cup.pools, cup.advance, cup.match_points, cup.tiebreaks) == (2, 2, "1,0.5,0", "wins")
    assert (cup.best_of, [each.name for each in cup.station_list()]) == (5, ["TV", "Sofa"])
    assert len(cup.call_list()) == 2


def test_a_swiss_shows_its_first_round_and_reads_no_hidden_setting(organizer):
    page = preview(organizer, entrants=SEVEN, opens_with="swiss", pools="x", top="x")
    assert "The first round P1 v P4 P2 v P5 P3 v P6 P7 has a bye." in words(page)
    cup = made(organizer, page)
    assert (cup.swiss_rounds, cup.pools, cup.advance) == (4, 1, 0)


@pytest.mark.parametrize(
    ("entered", "said"),
    [
        ({"opens_with": "round_robin", "pools": 4}, "7 entrants cannot fill 4 pools"),
        ({"opens_with": "round_robin", "pools": ""}, "Say how many."),
        ({"opens_with": "round_robin", "advance": 4}, "the smallest holds 3"),
        ({"opens_with": "swiss", "swiss_rounds": 7}, "can have 1 to 6 rounds"),
        ({"opens_with": "swiss", "match_points": "3"}, "a win, a draw and a loss, such as"),
        ({"stations": "999"}, "at most 256 stations"),
        ({"counts_in": "gone"}, "closed or deleted"),
    ],
)
def test_what_cannot_be_played_is_refused(organizer, entered, said):
    with changes_nothing():
        page = preview(organizer, entrants=SEVEN, confirm="", **entered)
    assert said in words(page)
    assert again(page)["entrants"] == SEVEN


def test_typed_guests_stay_as_the_top_changes_and_only_what_was_shown_is_made(organizer, season):
    TableFactory(season=season)
    page = preview(organizer, entrants="Guest\ncleo", season="spring", top=3)
    assert shown(page) == ["Ada", "Bram", "Cleo", "Guest"]
    page = organizer.post(NEW, again(page, top=4))
    assert shown(page) == ["Ada", "Bram", "Cleo", "Dario", "Guest"]
    with changes_nothing():
        page = organizer.post(NEW, again(page, top=2, confirm=""))
    assert "Nothing is saved yet" in words(page)
    assert seeds(made(organizer, page)) == shown(page) == ["Ada", "Bram", "Cleo", "Guest"]


def test_typed_seeds_are_shown_before_they_are_made(organizer):
    page = preview(organizer, entrants="A\nB\nC\nD")
    with changes_nothing():
        page = organizer.post(NEW, again(page, seed=["99", "2", "", "1"], confirm=""))
    assert seeds(made(organizer, page, seed=["1", "2", "3", "4"])) == ["D", "B", "C", "A"]


def test_two_who_want_one_seed_keep_their_order():
    assert moved(list("ABCD"), {"D": 1, "C": 1}) == list("CDAB")


def test_tonights_bracket_is_seeded_by_the_standings(organizer, season):
    TableFactory(season=season)
    Season.objects.update(is_public=False)
    check_in(season, "Zoe Cleo Yan Ada")
    check_in(season, "Bram", "sitting out")
    assert TONIGHT in organizer.get(NIGHT).text
    assert TONIGHT not in organizer.get(f"{NIGHT}check-in/").text  # It has only played tables.
    cup = made(organizer, organizer.get(TONIGHT))
    assert seeds(cup) == ["Ada", "Cleo", "Zoe", "Yan"]
    assert (cup.counts_in, cup.season, cup.is_public) == (season, None, False)
    assert cup.name.startswith("Spring, ")
    night = organizer.get(NIGHT)
    assert f'href="/organize/brackets/{cup.slug}/"' in night.text
    assert "Seat a round" not in words(night)
    assert "was already made tonight" in words(organizer.get(TONIGHT))


def test_whoever_checks_in_late_is_offered_as_a_late_entry(organizer, season):
    four, desk = ["Ada", "Bram", "Cleo", "Dario"], "/organize/brackets/cup/"
    cup = BracketFactory(slug="cup", entrants=four, counts_in=season, began_at=timezone.now())
    check_in(season, "Ada Bram")
    check_in(season, "Watcher", "sitting out")
    assert "not in the bracket" not in words(organizer.get(desk))

    check_in(season, "Zoe Yan")
    for url in (desk, NIGHT):
        page = organizer.get(url)
        assert "Zoe and Yan have checked in, and are not in the bracket" in words(page)
        assert f'href="{SEEDS}?late"' in page.text
    assert again(organizer.get(f"{SEEDS}?late"))["entrants"].split() == [*four, "Zoe", "Yan"]

    page = organizer.get(SEEDS)
    assert "Add Zoe Add Yan" in words(page)
    for _tap in range(2):
        page = organizer.post(SEEDS, again(page, add="Yan"))
    assert ("Add Yan" in words(page), seeds(cup)) == (False, four)
    assert "The list now has Yan. Save the seeds" in words(page)
    organizer.post(SEEDS, again(page, confirm=""))
    assert seeds(cup) == [*four, "Yan"]
    assert "Zoe has checked in" in words(organizer.get(desk))


def latecomers(bracket):
    return weekly.latecomers(bracket, bracket.tournament(), plan_of(bracket.counts_in))


def test_nobody_is_late_for_last_weeks_bracket_or_while_in_another(organizer, season):
    week_ago = timezone.now() - timedelta(days=7)
    old = BracketFactory(entrants=4, counts_in=season, began_at=week_ago)
    tonights = [
        BracketFactory(entrants=list(four), counts_in=season, began_at=timezone.now())
        for four in ("ABCD", "EFGH")
    ]
    check_in(season, "A E Zoe")
    assert [latecomers(bracket) for bracket in (old, *tonights)] == [[], ["Zoe"], ["Zoe"]]


def test_no_late_entry_is_offered_once_the_pools_have_gone_on(season):
    pools = {"opens_with": "round_robin", "pools": 2, "advance": 1}
    cup = BracketFactory(entrants=4, counts_in=season, began_at=timezone.now(), **pools)
    for pairing in cup.tournament().open:
        win(cup, pairing.number, pairing.players[0].name)
    check_in(season, "Zoe")
    assert latecomers(cup) == ["Zoe"]
    command("start_elimination", cup.slug)
    assert latecomers(cup) == []


def test_no_late_entry_is_offered_once_the_last_swiss_round_has_a_result(season):
    bracket = BracketFactory(entrants=4, counts_in=season, opens_with="swiss", swiss_rounds=1)
    nights.check_in(season, player("Late"), "here", by="A test")
    assert latecomers(bracket) == ["Late"]
    win(bracket, 1, "P1")
    assert latecomers(bracket) == []


def test_a_bracket_that_outlasts_its_night_stays_on_the_nights_page(organizer, season):
    yesterday = timezone.now() - timedelta(days=1)
    cup = BracketFactory(name="Cup", entrants=4, single=True, counts_in=season, began_at=yesterday)
    page = organizer.get(NIGHT)
    assert "Cup is not over, so it does not count yet" in words(page)
    assert f'href="/organize/brackets/{cup.slug}/"' in page.text
    for number, winner in enumerate(["P1", "P2", "P1"], 1):
        win(cup, number, winner)
    assert "is not over" not in words(organizer.get(NIGHT))


def test_tonights_bracket_is_played_as_the_last_was(organizer, season):
    rules = {"opens_with": "round_robin", "pools": 2, "tiebreaks": "wins,scored", "best_of": 5}
    week_ago = timezone.now() - timedelta(days=7)
    last = BracketFactory(entrants=4, counts_in=season, began_at=week_ago, single=True, **rules)
    name_stations(last, "3", by="A test")
    check_in(season, "A B C")
    page = organizer.get(TONIGHT)
    assert (page.status_code, "cannot fill 2 pools" in words(page)) == (200, True)
    check_in(season, "D")
    assert "No bracket yet tonight" in words(organizer.get(NIGHT))
    cup = made(organizer, organizer.get(TONIGHT))
    assert (cup.opening, cup.format, cup.best_of) == (last.opening, last.format, 5)
    assert cup.stations.count() == 3


def test_a_season_that_has_gone_back_to_tables_offers_them(organizer, season):
    BracketFactory(entrants=4, counts_in=season, began_at=timezone.now() - timedelta(days=7))
    TableFactory(season=season, played_at=timezone.now() - timedelta(days=2))
    assert "Seat a round" in words(organizer.get(NIGHT))


def test_a_new_season_of_weekly_brackets_leads_with_one(organizer):
    [weekly] = [preset for preset in PRESETS if preset.key == "weekly"]
    SeasonFactory(slug="spring", **weekly.settings)
    page = words(organizer.get(NIGHT))
    assert "No bracket yet tonight" in page
    assert "Seat a round" not in page


def test_the_preview_says_if_it_cannot_count(organizer, season):
    Season.objects.update(max_seats=5)
    assert "cannot count in Spring" in words(preview(organizer, entrants=SEVEN, counts_in="spring"))


def test_with_nobody_here_tonights_bracket_leads_to_the_check_in(organizer, season):
    assert "Check in at least 2 players" in words(organizer.get(TONIGHT, follow=True))


def with_a_withdrawal(**fields):
    cup = BracketFactory(slug="cup", entrants=["Ada", "Bram", "Cleo", "Bltiz"], **fields)
    [first] = [p for p in cup.tournament().open if p.summary == "Ada v Bltiz"]
    win(cup, first.number, "Bltiz")
    set_withdrawn(cup, cup.entrants.get(seed=4).pk, True, by="A test")
    return cup


def respell(client, name):
    return client.post(
        SEEDS, again(client.get(SEEDS), entrants=f"Ada\nBram\nCleo\n{name}", confirm="")
    )


@pytest.mark.parametrize("name", ["Blitz", "BLTIZ"])
@pytest.mark.parametrize("opens_with", ["", "round_robin"])
def test_a_respelled_guest_stays_withdrawn_and_keeps_their_results(organizer, name, opens_with):
    cup = with_a_withdrawal(opens_with=opens_with)
    respell(organizer, name)
    assert [str(entrant) for entrant in cup.entrants.filter(withdrawn=True)] == [name]
    assert [p.summary for p in cup.tournament().matches if p.report] == [f"{name} beat Ada"]


def test_a_league_player_is_renamed_only_when_that_has_been_shown(organizer):
    player("Bltiz")
    cup = with_a_withdrawal()
    with changes_nothing():
        page = respell(organizer, "Blitz")
    assert "This renames them in the whole league." in words(page)
    [question] = page.context["respellings"]
    assert question.is_same
    organizer.post(SEEDS, again(page, confirm="") | {question.field: "yes"})
    assert cup.entrants.get(withdrawn=True).player == Player.objects.get(name="Blitz")


def test_another_name_in_a_withdrawn_entrants_place_is_asked_about(organizer):
    cup = with_a_withdrawal()
    with changes_nothing():
        page = respell(organizer, "Wren")
        [question] = page.context["respellings"]
        assert not question.is_same
        form = again(page, confirm="") | {question.field: "no"}
        warning = organizer.post(SEEDS, form).context["form"].unconfirmed
    organizer.post(SEEDS, form | {"confirm": warning.token})
    assert seeds(cup)[-1] == "Wren"
    assert not cup.entrants.filter(withdrawn=True).exists()


def test_another_number_is_no_slip():
    cup = BracketFactory(entrants=["Team 1", "Team 2"])
    [change] = respellings(cup, ["Team 1", "Team 3"])
    assert not change.looks_alike
