import csv
import io
from datetime import timedelta
from random import Random

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from brackets import ratings
from brackets.actions import seeding
from brackets.management.options import rating_called
from brackets.models import Report
from league.actions import dealing, nights, players, seasons, tables
from league.models import Player, Season, Table
from league.rules import rating
from league.rules.rating import Game
from league.tonight import plan_of
from league.web import cache
from tests.factories import (
    BracketFactory,
    ByeFactory,
    SeasonFactory,
    TableFactory,
    day,
    player,
)
from tests.forms import form_on, send
from tests.helpers import command, confirmed, win, words

pytestmark = pytest.mark.django_db
FOUR = ["Ada", "Bram", "Cleo", "Dario"]


@pytest.fixture
def season():
    season = SeasonFactory(slug="spring", rating="Riichi", rating_games=2)
    for night in range(3):
        TableFactory(season=season, played_at=day(night))
    return season


def rows(*words):
    return list(csv.DictReader(io.StringIO(command(*words))))


def exported():
    return rows("export_ratings", "riichi")


def listed(*flags):
    return rows("ratings", "Riichi", "--format", "csv", *flags)


def test_a_first_win_moves_the_rating_as_worked_by_hand():
    # Each estimate moves by v / 2, where v = 1 / (1 / s² + 1 / 4).
    by_hand = 400 / 2.302585 * (0.030769 + 0.117647 + 0.4 + 1) / 4
    [[winner, loser]] = rating.replay([Game(((1,), (2,)), (1, 2))]).steps
    assert (winner.before, winner.expected_place) == (1500, 1.5)
    assert [winner.move, -loser.move] == pytest.approx([by_hand] * 2, abs=0.01)


def test_it_tells_a_game_of_luck_from_one_of_skill():
    def gap(places):
        played = rating.replay([Game(((1,), (2,), (3,), (4,)), places()) for _ in range(250)])
        return abs(played.rating(1) - played.rating(4))

    dice = Random(1)
    assert gap(lambda: tuple(dice.sample(range(1, 5), 4))) < 60 < 600 < gap(lambda: (1, 2, 3, 4))


def test_a_file_cut_short_has_the_same_ratings_before_its_games(tmp_path):
    dice, lines = Random(2), ["table,played_at,player,place"]
    for table in range(130):
        for place, name in enumerate(dice.sample([*FOUR, "Elif", "Femi"], 4), 1):
            lines.append(f"{table},{day(table // 3).date()},{name},{place}")
    found = []
    for name, kept in [("short", 1 + 4 * 71), ("whole", None)]:
        (tmp_path / name).write_text("\n".join(lines[:kept]))
        command("import_results", tmp_path / name, "--season", name, "--rule", f"rating={name}")
        found.append(rows("export_ratings", name))
    assert [len(each) for each in found] == [284, 520]
    assert found[0] == found[1][:284]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_change_the_ratings_are_a_fresh_replay_of_what_is_public(seed, monkeypatch):
    monkeypatch.setattr(rating, "CHECKPOINT", 3)
    dice, people = Random(seed), [*FOUR, "Elif", "Femi"]
    seasons = SeasonFactory.create_batch(3, rating="Riichi")
    for night in dice.sample(range(12), 12):
        who = [*dice.sample(people, 3), f"Visitor{night}"]
        TableFactory(season=dice.choice(seasons), played_at=day(night), places=" ".join(who))

    def correct(table):
        order = dice.sample([seat.player_id for seat in table.seats], 4)
        places = {pk: place for place, pk in enumerate(order, 1)}
        tables.report(table, day(dice.randrange(12), 1), places, table.version, by="A test")

    def void(table):
        table.status = Table.Status.VOID
        table.save()

    def merge(table):
        for visitor in Player.objects.filter(results__table=table, name__startswith="Visitor"):
            absent = Player.objects.filter(name__in=people).exclude(results__table=table)
            players.merge(visitor, absent.first(), by="A test")

    def hide_or_show(table):
        table.season.is_public = not table.season.is_public
        table.season.save()

    for change in dice.sample([correct, void, merge, hide_or_show] * 3, 12):
        change(dice.choice(Table.objects.filter(status="finished")))
        counted = Table.objects.filter(status="finished", season__is_public=True)
        games = [
            Game(tuple((s.player_id,) for s in t.seats), tuple(s.place for s in t.seats))
            for t in counted
        ]
        fresh = rating.Replay().after(games)
        due = {pk: fresh.rating(pk) for game in games for (pk,) in game.sides}
        assert ratings.of_players("Riichi") == pytest.approx(due)


def test_what_is_private_changes_nothing_that_anyone_can_read(client, season):
    def shown():
        slug = ratings.slug_of("Riichi")
        pages = ["/ratings/", "/api/v1/ratings", f"/api/v1/ratings/{slug}"]
        pages += [f"/players/{player('Ada').pk}/", season.tables.last().get_absolute_url()]
        return exported(), [client.get(page).text for page in pages]

    before = shown()
    for name in ("Riichi", "Secret"):
        hidden = SeasonFactory(rating=name, is_public=False, rating_games=50)
        TableFactory(season=hidden, places="Dario Cleo Spy Ada")
        win(BracketFactory(entrants=FOUR, rating=name, is_public=False), 1, "Dario")
    assert shown() == before
    assert client.get(f"/ratings/{ratings.slug_of('Secret')}/").status_code == 404
    with pytest.raises(CommandError, match="The ratings are: Riichi"):
        command("ratings", "Secret")


def test_sides_move_together_and_byes_do_not_count():
    rules = {"system": "own", "place_points": "3", "bye_points": 3, "side_size": 2}
    season = SeasonFactory(rating="Riichi", **rules)
    TableFactory(season=season, places="Ada+Bram Cleo+Dario")
    ByeFactory(season=season, places="Elif+Femi")
    ada, bram, cleo, dario = (float(row["rating"]) for row in listed("--all"))
    assert ada == bram > 1500 > cleo == dario


def test_those_who_did_not_finish_share_the_last_place(season):
    for seat in season.tables.first().seats[2:]:
        seat.did_not_finish = True
        seat.save()
    assert [row["place"] for row in exported()[:4]] == ["1", "2", "3", "3"]


def test_a_bracket_is_rated_by_the_sets_that_were_played():
    season = SeasonFactory(rating="Riichi")
    bracket = BracketFactory(entrants=FOUR, single=True, counts_in=season)
    win(bracket, 2, "Cleo")
    win(bracket, 1, "Ada", forfeit=True)
    win(bracket, 3, "Ada")
    assert season.tables.get().from_bracket
    assert [(row["game"], row["player"], row["place"]) for row in exported()] == [
        ("1", "Bram", "2"),
        ("1", "Cleo", "1"),
        ("2", "Ada", "1"),
        ("2", "Cleo", "2"),
    ]


def test_a_set_keeps_its_time_and_an_older_one_takes_its_brackets(season):
    bracket = BracketFactory(entrants=[*FOUR[:3], "Guest"], rating="riichi", began_at=day(0, 1))
    win(bracket, 1, "Ada")
    win(bracket, 2, "Bram")
    assert not Report.objects.filter(reported_at=None).exists()
    Report.objects.filter(number=1).update(reported_at=day(1, 1))
    Report.objects.filter(number=2).update(reported_at=None)
    win(bracket, 1, "Guest")
    seeding.reseed(bracket, ["Bram", "Ada", "Guest", "Cleo"], by="A test")
    times = [played.at for played in rating_called("Riichi").played]
    assert times == [day(0), day(0, 1), day(1), day(1, 1), day(2)]
    assert {row["player"] for row in listed("--all")} == set(FOUR)


def test_the_list_has_those_who_play_and_the_others_are_a_tap_away(client, season):
    for night in (400, 401):
        TableFactory(season=season, played_at=day(night), places=f"Ada Bram Cleo New{night}")
    assert [list(row.values())[:2] for row in listed()] == [
        ["1", "Ada"],
        ["2", "Bram"],
        ["3", "Cleo"],
    ]
    assert "Dario" not in words(client.get("/ratings/"))
    assert "Dario" in words(client.get(f"/ratings/{ratings.slug_of('Riichi')}/all/"))
    Season.objects.update(rating_months=0)
    assert len(listed()) == 4
    assert "peak" not in words(client.get(f"/players/{player('New400').pk}/"))


def test_its_pages(client, season):
    assert "Ratings Who is strongest" in words(client.get("/"))
    assert "finished ahead 100 times in 100" in words(client.get("/ratings/"))
    ada, *_others, dario = rating_called("Riichi").lines.values()
    assert f"Its peak was {ada.rating:.0f}" in words(client.get(f"/players/{ada.player_id}/"))
    odds = client.get(f"/ratings/{ratings.slug_of('Riichi')}/odds/{ada.player_id}/?q=dar")
    assert f"{1 / (1 + 10 ** ((dario.rating - ada.rating) / 400)):.0%}" in words(odds)
    first, earlier = season.tables.first().get_absolute_url(), SeasonFactory(rating="Riichi")
    assert "Ada 2.5 1500 +" in words(client.get(first))
    TableFactory(season=earlier, played_at=day(-9))
    assert "Ada 2.5 1500 +" not in words(client.get(first))


def test_a_league_without_one_sees_nothing_and_never_reads_one(client, monkeypatch):
    monkeypatch.delattr(ratings, "current")
    table = TableFactory()
    for page in ("/", table.get_absolute_url(), f"/players/{player('Ada').pk}/"):
        assert "rating" not in words(client.get(page)).lower()


def test_saving_a_table_costs_the_same_queries(season):
    def saving():
        cache.clear()
        with CaptureQueriesContext(connection) as seen:
            TableFactory(season=season, played_at=season.tables.last().played_at + timedelta(1))
        return len(seen)

    rated = saving()
    Season.objects.update(rating="")
    assert saving() == rated


def test_a_copy_published_again_is_the_same_as_a_first(season, tmp_path, settings):
    def rating_on(folder):
        page = (tmp_path / folder / address / "index.html").read_text()
        return page.partition("Expected place")[2].partition("</table>")[0]

    settings.DATA_DIR, address = tmp_path, season.tables.last().get_absolute_url().strip("/")
    earlier = SeasonFactory(rating="Riichi")
    command("publish", tmp_path / "site")
    before = rating_on("site")
    TableFactory(season=earlier, played_at=day(-9))
    command("publish", tmp_path / "site")
    command("publish", tmp_path / "fresh")
    assert before != rating_on("site") == rating_on("fresh")
    assert "Dario" in (tmp_path / "site/ratings/index.html").read_text()


def test_the_next_season_inherits_it(organizer, season):
    form = organizer.get("/organize/new-season/").context["form"]
    assert (form["rating"].value(), form["rating_games"].value()) == ("Riichi", 2)


def test_one_tick_turns_it_on_for_a_whole_history(organizer):
    past, other, now = SeasonFactory(), SeasonFactory(rating="Go"), SeasonFactory(slug="now")
    demo = SeasonFactory(is_demo=True)
    for season in (past, other, now):
        TableFactory(season=season)
    seasons.set_closed(past, True, by="A test")
    page = organizer.get("/organize/seasons/now/settings/")
    assert "Also count the 1 other season that" in words(page)
    form = form_on(page, "Preview")
    nameless = send(organizer, form, rate_others="on")
    assert list(nameless.context["form"].errors) == ["rating"]

    confirmed(organizer, form.url, form.data(rating="Riichi", rating_games=2, rate_others="on"))
    assert {row["games"] for row in listed()} == {"2"}
    named = dict(Season.objects.values_list("pk", "rating"))
    assert named == {past.pk: "Riichi", other.pk: "Go", now.pk: "Riichi", demo.pk: ""}


def test_it_seeds_a_bracket(organizer, season):
    assert "Seed by rating" in words(organizer.get("/organize/new-bracket/"))
    sent = {
        "name": "Cup",
        "format": "double",
        "entrants": "Dario\nGuest\nAda",
        "by_rating": "Riichi",
    }
    form = organizer.post("/organize/new-bracket/", sent).context["form"]
    assert [entrant.name for entrant in form.seeded] == ["Ada", "Guest", "Dario"]


def test_it_balances_the_first_round_of_a_season(season):
    new = SeasonFactory(rating="Riichi", min_seats=2, max_seats=2)
    for name in FOUR:
        nights.check_in(new, player(name), "here", by="A test")
    strongest_and_weakest = {player("Ada").pk, player("Dario").pk}
    for _deal in range(10):
        assert strongest_and_weakest in map(
            set, dealing.Dealer(plan_of(new)).deal([2, 2], "rating")
        )
