"""Swiss seating, from the organizer's page and from a bot."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.actions import dealing
from league.models import CheckIn, Player
from league.models.moments import this_night
from league.tonight import plan_of
from tests.factories import SeasonFactory, bot, crowd
from tests.forms import form_on, send
from tests.helpers import changes_nothing, words
from tests.leaguenight.rounds.playing import AT, PODS, byes, come, finish, name, post, seat, sides


@pytest.mark.parametrize(("count", "sizes"), [(18, [4, 4, 4, 3, 3]), (24, [4] * 6), (5, [4])])
def test_pods_start_as_swiss_and_prefer_fours(scorekeeper, pods, count, sizes):
    come(pods, count)
    send(scorekeeper, form_on(scorekeeper.get(f"{AT}seating/"), "Seat them"))
    pods.refresh_from_db()
    assert (pods.seating_method, list(map(len, plan_of(pods).seated))) == ("swiss", sizes)
    assert len(byes()) == count - sum(sizes)


@pytest.mark.parametrize("method", ["swiss", "rank"])
def test_level_players_are_seated_by_lot(pods, method):
    come(pods, 16)
    dealer = dealing.Dealer(plan_of(pods))
    assert len({frozenset(dealer.deal([4] * 4, method)[0]) for _ in range(6)}) > 1


@pytest.mark.parametrize("method", ["swiss", "rank"])
def test_the_second_round_has_no_rematch(pods, method):
    come(pods, 16)
    first = seat(pods, method).seated
    finish(pods)
    assert all(len({*old} & {*new}) == 1 for new in seat(pods, method).seated for old in first)


def test_a_rematch_that_cannot_be_avoided_is_said(scorekeeper, pods):
    come(pods, "ABCD")
    assert "rematch" not in words(scorekeeper.get(f"{AT}seating/"))
    seat(pods)
    finish(pods)
    page = words(scorekeeper.get(f"{AT}seating/"))
    assert "A rematch could not be avoided." in page
    assert "A and B" in page


def test_a_bot_seats_a_round_once(pairs):
    program = bot()
    post(program, "spring/check-ins", {"player": "Ada", "partners": ["Bram"]})
    come(pairs, 7)
    first, again = (post(program, "spring/rounds", {"method": "partners"}, "one") for _ in "12")
    assert (first.status_code, first.json()) == (201, again.json())
    assert first.json()["byes"] == [name(byes()[0])]
    for table in first.json()["tables"]:
        assert table == program.get(f"/api/v1/seasons/spring/tables/{table['id']}").json()
        assert [result["seat"] for result in table["results"]] == [1, 2, 3, 4]
    assert frozenset(["Ada", "Bram"]) in sides(pairs)
    assert len(sides(pairs)) == 4


@pytest.mark.parametrize(
    ("method", "count", "said"),
    [
        ("swiss", 2, "A table needs 3 players, and 2 are free."),
        ("partners", 4, "Spring is not played in sides."),
        ("alphabet", 4, "'swiss'"),
    ],
)
def test_a_round_that_cannot_be_seated_says_why(pods, method, count, said):
    come(pods, count)
    program = bot()
    with changes_nothing():
        answer = post(program, "spring/rounds", {"method": method})
    assert answer.status_code == 422
    assert said in answer.json()["message"]


@pytest.mark.parametrize(("method", "side_size"), [("swiss", 1), ("partners", 2)])
def test_a_round_of_more_players_takes_no_more_queries(db, method, side_size):
    def queries(count):
        season = SeasonFactory(**PODS | {"min_seats": 4, "side_size": side_size})
        guests = Player.objects.order_by("id")[:count]
        CheckIn.objects.bulk_create(
            CheckIn(season=season, night=this_night(), player=g) for g in guests
        )
        with CaptureQueriesContext(connection) as made:
            answer = post(program, f"{season.slug}/rounds", {"method": method}).json()
        assert len(answer["tables"]) * 4 + len(answer["byes"]) == count
        return len(made)

    program = bot()
    crowd(SeasonFactory(), 131)
    assert queries(9) == queries(131)
