import io
import json
import random
from contextlib import suppress

import pytest
from django.core.management import CommandError

from brackets.actions import details, results
from brackets.actions.counting import counting_notice
from brackets.actions.results import set_withdrawn
from brackets.actions.seeding import reseed
from brackets.actions.stages import pair_round, start_elimination
from brackets.models import Bracket
from league.actions import players, seasons, tables
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.importing import undoing
from league.models import Player, Season, Table
from league.rules import presets
from leaguenight.backups import archive
from tests import needs
from tests.brackets.test_desk import press
from tests.factories import BracketFactory, SeasonFactory, TableFactory, day, player
from tests.helpers import changes_nothing, command, is_replayed, queries, totals, win, words

pytestmark = pytest.mark.django_db
BY = "A test"
FOUR = ["Ada", "Bram", "Cleo", "Dario"]


@pytest.fixture
def weeklies():
    return SeasonFactory(slug="weeklies", system="own", place_points="10,6,4,2", min_seats=2)


def week(season, entrants=FOUR, **options):
    usual = {"name": "Week One", "single": True, "began_at": day(0)}
    return BracketFactory(counts_in=season, entrants=entrants, **usual | options)


def finished(bracket):
    """The better seed wins each match."""
    while waiting := bracket.tournament().open:
        best = min(waiting[0].players, key=lambda entrant: entrant.seed)
        results.report(bracket, waiting[0].number, best.id, by=BY)
    return bracket


def places():
    return {seat.player.name: seat.place for table in Table.objects.all() for seat in table.seats}


def withdraw(bracket, name):
    [entrant] = [entrant for entrant in bracket.tournament().lineup if entrant.name == name]
    set_withdrawn(bracket, entrant.id, True, by=BY)


def change(season, **fields):
    seasons.change(Season(pk=season.pk, **fields), fields, by=BY)


def test_the_final_ranks_are_one_result_and_follow_corrections(weeklies):
    bracket = week(weeklies)
    assert not Player.objects.exists()
    finished(bracket)
    assert totals(weeklies) == {"Ada": "10.00", "Bram": "6.00", "Cleo": "3.00", "Dario": "3.00"}
    table = weeklies.tables.get()
    assert table.played_at == day(0)
    assert not bracket.entrants.filter(player=None).exists()

    win(bracket, 3, "Bram")
    assert (weeklies.tables.get(), totals(weeklies)["Bram"]) == (table, "10.00")
    win(bracket, 1, "Dario", confirm=True)
    assert (weeklies.tables.count(), totals(weeklies)) == (0, {})
    win(bracket, 3, "Dario")
    assert places() == {"Dario": 1, "Bram": 2, "Ada": 3, "Cleo": 3}


LEAVES = "Week One would leave the leaderboard of Weeklies"


def test_a_correction_that_reopens_the_week_says_so_first(weeklies, organizer):
    bracket = finished(week(weeklies, slug="cup", single=False))
    with changes_nothing():  # The grand final's other winner clears nothing, and forces a reset.
        with pytest.raises(CommandError, match=f"(?s){LEAVES}.*--yes"):
            command("report_match", "cup", 6, "--winner", "Bram")
        page = press(organizer, "/organize/brackets/cup/matches/6/", "Seed 2")
    assert LEAVES in words(page)
    press(organizer, page, "Correct it")
    assert (bracket.tournament().is_over, totals(weeklies)) == (False, {})


def test_so_does_every_other_change_that_reopens_it(weeklies):
    bracket = week(weeklies, opens_with="swiss", swiss_rounds=2)
    pair_round(finished(bracket), by=BY)
    for pairing in bracket.tournament().open:
        withdraw(bracket, pairing.labels[1])
    for reopen in (
        lambda: set_withdrawn(bracket, pairing.players[1].id, False, by=BY),
        lambda: reseed(bracket, [*FOUR, "Elif"], by=BY),
        lambda: pair_round(bracket, by=BY, again=True),
        lambda: results.report(bracket, 1, None, by=BY, confirm="another warning's token"),
    ):
        with changes_nothing(), pytest.raises(Refused, match=LEAVES):
            reopen()


@pytest.mark.parametrize("options", [{}, {"opens_with": "swiss", "swiss_rounds": 2}])
def test_a_week_whose_entrants_all_withdrew_is_over(weeklies, organizer, options):
    bracket = week(weeklies, slug="cup", **options)
    for name in FOUR:
        withdraw(bracket, name)
    assert "Everyone withdrew before playing" in words(organizer.get("/organize/brackets/cup/"))
    assert "is not over" not in words(organizer.get("/organize/seasons/weeklies/"))
    assert "Being played" not in words(organizer.get("/seasons/weeklies/"))
    seasons.set_closed(weeklies, True, by=BY)
    assert Season.objects.get().is_closed


def test_only_someone_who_withdrew_before_playing_is_left_out(weeklies):
    bracket = week(weeklies, single=False)
    win(bracket, 1, "Ada", "0--1")
    withdraw(bracket, "Dario")
    win(bracket, 2, "Bram")
    withdraw(bracket, "Cleo")
    finished(bracket)
    assert places() == {"Ada": 1, "Bram": 2, "Cleo": 3}
    assert not Player.objects.filter(name="Dario").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"max_seats": 3}, "2 to 3 players, and the bracket has 4"),
        ({"formula": "score / 10"}, "needs each player's score"),
        ({"formula": "1 / (4 - place)"}, "cannot be worked out for place 4"),
        ({"is_closed": True}, "is closed"),
    ],
)
def test_a_bracket_that_could_not_count_is_told_as_it_is_made(weeklies, settings, cause):
    change(weeklies, **settings)
    with changes_nothing(), pytest.raises(Refused, match=cause):
        week(weeklies)


def test_a_late_entry_must_fit_the_season(weeklies):
    change(weeklies, max_seats=4)
    bracket = week(Season.objects.get())
    with changes_nothing(), pytest.raises(Refused, match="the bracket has 5"):
        reseed(bracket, [*FOUR, "Elif"], by=BY)


def test_a_later_change_of_rules_is_told_and_blocks_no_report(weeklies, organizer):
    bracket = week(weeklies)
    assert not counting_notice(bracket)
    change(weeklies, formula="score")
    desk = f"/organize/brackets/{bracket.slug}/"
    assert "gives no points in Weeklies" in words(organizer.get(desk))
    assert finished(bracket).tournament().is_over
    assert "gives no points in Weeklies" in words(organizer.get(desk))
    change(weeklies, formula="")
    assert totals(weeklies)["Ada"] == "10.00"


def test_nothing_else_edits_the_result(weeklies, organizer):
    table = finished(week(weeklies)).table
    page, in_admin = f"/organize/seasons/weeklies/tables/{table.pk}/", "/admin/league/table/"
    with changes_nothing():
        for address in (page, f"{page}void/", f"{in_admin}{table.pk}/change/"):
            assert "final ranks of Week One" in words(organizer.get(address, follow=True))
        for address in ("change", "delete"):
            assert (
                organizer.post(
                    f"{in_admin}{table.pk}/{address}/", {"version": table.version}
                ).status_code
                == 403
            )
        for action in ("void", "delete_selected"):
            organizer.post(in_admin, {"action": action, "_selected_action": table.pk, "post": "y"})
        with pytest.raises(Refused, match="correct a match there"):
            tables.report(table, day(1), {player("Ada").pk: 1}, table.version, by=BY)
    assert "Correct it in the bracket" in words(organizer.get(table.get_absolute_url()))


def test_a_closed_season_refuses_what_would_change_its_result(weeklies):
    bracket = week(weeklies)
    with pytest.raises(Refused, match="Week One counts here, and is not over"):
        seasons.set_closed(weeklies, True, by=BY)
    finished(bracket)
    seasons.set_closed(weeklies, True, by=BY)
    for correct in (
        lambda: win(bracket, 3, "Bram"),
        lambda: win(bracket, 1, "Dario", confirm=True),
        bracket.delete,
    ):
        with changes_nothing(), pytest.raises(Refused, match="is closed"):
            correct()
    assert win(bracket, 3, "Ada", "2-1").score == "2-1"


def test_the_admin_closes_a_season_only_once_its_bracket_is_over(weeklies, organizer):
    bracket, url = week(weeklies), f"/admin/league/season/{weeklies.pk}/change/"

    def close():
        form = organizer.get(url).context["adminform"].form
        shown = {field.name: field.value() for field in form if field.value() is not None}
        return organizer.post(url, shown | {"is_closed": "on"})

    assert "Week One counts here, and is not over" in words(close())
    assert not Season.objects.get().is_closed
    finished(bracket)
    close()
    assert Season.objects.get().is_closed


def test_the_result_goes_with_the_bracket_and_the_bracket_outlives_the_season(weeklies):
    finished(week(weeklies)).delete()
    assert (Table.objects.count(), totals(weeklies)) == (0, {})
    bracket = finished(week(weeklies))
    weeklies.delete()
    win(bracket, 3, "Bram")
    assert (Table.objects.count(), bracket.tournament().champion.name) == (0, "Bram")


def test_undoing_an_import_keeps_a_season_that_a_bracket_counts_in(saved):
    rows = "".join(f"1,2026-01-01,{name},{place}\n" for place, name in enumerate(FOUR, 1))
    command("import_results", saved(f"table,played_at,player,place\n{rows}"), "--season", "new")
    bracket = week(Season.objects.get())
    undoing.undo(undoing.last_import().pk, by=BY)
    assert finished(bracket).table.season.slug == "new"


def test_merging_and_anonymizing(weeklies, client):
    merged, kept = player("Ada"), player("Ada Quill")
    bracket = week(weeklies)
    merge = players.merge(merged, kept, by=BY)
    finished(bracket)
    assert places()["Ada Quill"] == 1
    players.undo_merge(merge, by=BY)
    assert places() == {"Ada": 1, "Bram": 2, "Cleo": 3, "Dario": 3}
    assert is_replayed()
    anonymize(player("Bram"), by=BY)
    for address in (bracket.get_absolute_url(), bracket.table.get_absolute_url()):
        assert "Bram" not in client.get(address).text


def test_a_place_goes_to_whoever_really_played(weeklies):
    entrant = finished(week(weeklies)).entrants.get(seed=1)
    details.rename_entrant(entrant, "Elif", by=BY, someone_else=True)
    assert totals(weeklies) == {"Elif": "10.00", "Bram": "6.00", "Cleo": "3.00", "Dario": "3.00"}


def test_a_guest_who_has_come_to_share_an_entrants_name_stays_apart(weeklies):
    ada = player("Ada")
    bracket = week(weeklies)
    players.rename(ada, "Bram", by=BY)
    finished(bracket)
    assert places() == {"Bram": 1, "Bram*": 2, "Cleo": 3, "Dario": 3}


def test_the_seasons_pages_link_to_the_bracket_unless_it_is_private(weeklies, client):
    bracket = week(weeklies, slug="week-one")
    assert "/brackets/week-one/" in client.get("/seasons/weeklies/").text
    table = finished(bracket).table
    pages = ["", "tables/", f"nights/{table.night}/", f"tables/{table.pk}/"]
    pages.append(f"players/{player('Ada').pk}/")
    for page in pages:
        assert "/brackets/week-one/" in client.get(f"/seasons/weeklies/{page}").text
    Bracket.objects.update(is_public=False)
    for page in pages:
        answer = client.get(f"/seasons/weeklies/{page}")
        assert answer.status_code == 200
        assert "week-one" not in answer.text.lower().replace(" ", "-")


def test_a_bracket_names_its_season_unless_that_is_private(weeklies, client):
    address = finished(week(weeklies)).get_absolute_url()
    assert "a result in Weeklies" in words(client.get(address))
    change(weeklies, is_public=False)
    assert "weeklies" not in client.get(address).text.lower()


def test_more_weeks_take_no_more_queries(weeklies, organizer):
    def cost():
        finished(week(weeklies))
        return queries(lambda: organizer.get("/seasons/weeklies/tables/"))

    cost()
    assert cost() == cost()


def test_an_early_report_does_not_play_the_whole_bracket(weeklies, monkeypatch):
    bracket = week(weeklies, entrants=8, single=False)
    first = bracket.tournament().open[0]
    monkeypatch.delattr(Bracket, "tournament")
    assert results.report(bracket, first.number, first.players[0].id, by=BY).is_done


def test_a_backup_keeps_the_link(weeklies):
    bracket = finished(week(weeklies))
    archive.write(file := io.BytesIO())
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by=BY)
    win(bracket, 3, "Bram")
    assert (Table.objects.count(), places()["Bram"]) == (1, 1)


def test_the_command_seeds_from_the_season_that_it_counts_in(weeklies):
    TableFactory(season=weeklies)
    flags = "--season", "weeklies", "--top", 4, "--counts-in", "weeklies", "--played-at"
    for date, cause in [("03/04/2026", "takes a date like"), ("2199-01-01", "in the future")]:
        with changes_nothing(), pytest.raises(CommandError, match=cause):
            command("create_bracket", "two", *flags, date)
    command("create_bracket", "two", *flags, day(7).isoformat())
    bracket = finished(Bracket.objects.get())
    assert (bracket.season, bracket.table.played_at) == (None, day(7))
    assert totals(weeklies)["Ada"] == "20.00"


def test_a_past_week_from_challonge_counts_once():
    season = SeasonFactory(**presets.BY_KEY["weekly"].settings)
    path = needs.shared("challonge/api_024_reset.json")
    command("import_challonge", path, "--slug", "past", "--counts-in", season.slug)
    people = [p["participant"] for p in json.loads(path.read_bytes())["tournament"]["participants"]]
    assert places() == {person["name"]: person["final_rank"] for person in people}
    assert season.tables.get().played_at.isoformat() == "2024-10-26T22:41:41+00:00"
    with changes_nothing(), pytest.raises(CommandError, match="already counts"):
        command("import_challonge", path, "--slug", "again", "--counts-in", season.slug)


def test_an_upload_can_count(weeklies, organizer, saved):
    text = command("export_bracket", finished(week(None)).slug)
    with saved(text).open("rb") as file:
        entered = {"file": file, "counts_in": "weeklies"}
        answer = organizer.post("/organize/challonge/", entered, follow=True)
    assert "It counts in Weeklies" in words(answer)
    assert (weeklies.tables.get().played_at, places()["Ada"]) == (day(0), 1)


FORMATS = [
    {"single": False},
    {"third_place": True},
    {"opens_with": "round_robin"},
    {"opens_with": "round_robin", "pools": 2, "advance": 2},
    {"opens_with": "swiss", "swiss_rounds": 2},
]


def step_on(bracket, dice):
    tournament = bracket.tournament()
    if tournament.open:
        match = dice.choice(tournament.open)
        results.report(bracket, match.number, dice.choice(match.players).id, by=BY)
    elif tournament.has_rounds_to_pair:
        pair_round(bracket, by=BY)
    else:
        chosen = [
            line.entrant.id for cut in tournament.cuts for line in cut.level[: cut.places_left]
        ]
        start_elimination(bracket, chosen, by=BY)


def correct(bracket, dice):
    tournament = bracket.tournament()
    if dice.random() < 0.25 or not tournament.reports:
        entrant = dice.choice(tournament.lineup)
        set_withdrawn(bracket, entrant.id, not entrant.withdrawn, by=BY, confirm=True)
    elif dice.random() < 0.15:
        with suppress(Refused):  # An opening stage keeps its seeds once it is under way.
            spelled = [entrant.name for entrant in tournament.lineup]
            reseed(bracket, dice.sample(spelled, len(spelled)), by=BY, confirm=True)
    else:
        match = tournament.match(dice.choice(list(tournament.reports)))
        winner = dice.choice([None, match.loser.id, match.loser.id])
        results.report(bracket, match.number, winner, by=BY, confirm=True)


def assert_in_step(bracket):
    tournament, table = bracket.tournament(), Table.objects.filter(from_bracket=True).first()
    assert is_replayed()
    assert bool(table) == tournament.is_over
    if table:
        played = {entrant for report in tournament.reports.values() for entrant in report.players}
        ranks = {
            e.name: rank
            for e, rank in tournament.ranks.items()
            if e.id in played or not e.withdrawn
        }
        ahead = {name: sum(r < rank for r in ranks.values()) for name, rank in ranks.items()}
        assert {seat.player.name: seat.place - 1 for seat in table.seats} == ahead


@pytest.mark.parametrize("seed", range(10))
def test_a_season_equals_a_fresh_replay_after_any_correction(seed):
    dice = random.Random(seed)
    season = SeasonFactory(
        min_seats=2, **({"system": "own", "formula": "9 / place"} if seed % 2 else {})
    )
    for number in (-1, 1):
        TableFactory(season=season, played_at=day(number))
    bracket = week(season, [*FOUR, "Elif", "Femi"][: dice.randint(4, 6)], **FORMATS[seed % 5])
    for _correction in range(6):
        while not bracket.tournament().is_over:
            step_on(bracket, dice)
        assert_in_step(bracket)
        correct(bracket, dice)
        assert_in_step(bracket)
