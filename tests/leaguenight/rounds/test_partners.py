"""Rotating and fixed partners."""

from collections import Counter
from datetime import timedelta

import pytest

from league.actions import dealing, nights
from league.errors import Refused
from league.models import CheckIn
from league.models.moments import this_night
from league.tonight import plan_of
from tests.factories import SeasonFactory, phone_of, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, words
from tests.leaguenight.rounds.playing import AT, BY, byes, come, finish, name, seat, sides, together


def test_nine_rotate_through_a_whole_cycle(pairs):
    come(pairs, 9)
    had = Counter()
    for _round in range(9):
        seat(pairs, "partners")
        had.update(sides(pairs))
        finish(pairs)
    assert list(had.values()) == [1] * 36
    assert byes() == sorted(plan_of(pairs).willing)


def test_six_share_the_byes_so_that_partners_stay_new(pairs):
    come(pairs, 6)
    had = Counter()
    for _round in range(4):
        seat(pairs, "partners")
        had.update(sides(pairs))
        finish(pairs)
    assert list(had.values()) == [1] * 8
    assert sorted(Counter(byes()).values()) == [1, 1, 1, 1, 2, 2]


@pytest.mark.parametrize("method", [*dealing.METHODS, "partners"])
def test_fixed_partners_play_or_have_a_bye_as_one(pairs, method):
    together(pairs, "AB", "CD", "EF")
    for _round in range(3):
        plan = seat(pairs, method)
        assert sides(pairs) < set(map(frozenset, ["AB", "CD", "EF"]))
        assert [len(bye.seats) for bye in plan.byes.values()] == [2, 2]
        finish(pairs)
    assert byes() == sorted(plan.willing)


def test_a_partner_who_stands_in_leaves_the_other_the_bye(pairs):
    together(pairs, "AB", "CD", "EF")
    plan = seat(pairs)
    one, other = byes()
    come(pairs, [name(leaver := plan.seated[0][0])], "away")
    nights.seat_stand_in(pairs, leaver, one, repr(plan.seated), by=BY)
    assert byes() == [other]
    assert set(map(len, sides(pairs))) == {2}


def test_a_swap_moves_fixed_partners_together_or_not_at_all(pairs):
    together(pairs, "AB", "CD", "EF", "GH")
    before, whole = seat(pairs).seated, sides(pairs)
    nights.swap(pairs, before[0][0], before[1][1], repr(before), by=BY)
    assert sides(pairs) == whole
    now = plan_of(pairs).seated
    assert set(before[1][1::2]) < set(now[0])
    come(pairs, ["Late"])
    with changes_nothing(), pytest.raises(Refused, match="with a whole side"):
        nights.swap(pairs, now[0][0], player("Late").pk, repr(now), by=BY)


def test_a_swap_at_one_table_changes_partners(pairs):
    come(pairs, 4)
    [[a, b, c, d]] = seat(pairs, "partners").seated
    nights.swap(pairs, b, c, repr([[a, b, c, d]]), by=BY)
    assert plan_of(pairs).in_play[0].sides_as_seated == [[a, b], [c, d]]


def test_a_table_of_broken_sides_is_refused(db):
    season = SeasonFactory(side_size=2)
    come(season, 5)
    with changes_nothing(), pytest.raises(Refused, match="whole sides of 2"):
        nights.open_round(season, [plan_of(season).free], by=BY)


def test_partners_check_in_together_and_split_up(scorekeeper, pairs):
    ada, bram, cleo = (player(name).pk for name in ("Ada", "Bram", "Cleo"))

    def check_in(*side):
        form = form_on(scorekeeper.get(f"{AT}check-in/"), "Check in together")
        return send(scorekeeper, form, partner=list(side))

    check_in(ada, bram)
    assert plan_of(pairs).partners == [[ada, bram]]
    with changes_nothing():
        assert "Ada and Bram have checked in together" in words(check_in(ada, cleo))
        assert "2 different players" in words(check_in(cleo, cleo))
    send(scorekeeper, form_on(scorekeeper.get(f"{AT}check-in/"), "Split up"))
    assert (plan_of(pairs).partners, plan_of(pairs).free) == ([], [ada, bram])


def test_last_weeks_partners_are_one_tap_away(scorekeeper, pairs):
    together(pairs, "AB", "CD")
    CheckIn.objects.update(night=this_night() - timedelta(days=7))
    come(pairs, "ABC")
    send(scorekeeper, form_on(scorekeeper.get(f"{AT}check-in/"), "Partners as last time"))
    assert plan_of(pairs).partners == [[player("A").pk, player("B").pk]]


def test_a_league_without_sides_is_not_offered_partners(scorekeeper, pods):
    come(pods, 4)
    for page in ("check-in", "seating"):
        assert "partner" not in words(scorekeeper.get(f"{AT}{page}/")).lower()


def test_phones_and_the_tv_say_who_plays_with_whom(client, pairs):
    come(pairs, 5)
    [[a, b, c, d]] = [list(map(name, table)) for table in seat(pairs, "partners").seated]
    waiting = name(byes()[0])
    assert f"Seat 3 With {a} Against {b} and {d}" in words(phone_of(c, pairs).get("/play/"))
    left_over = words(phone_of(waiting, pairs).get("/play/"))
    assert "You have a bye" in left_over
    assert "Your results tonight Bye +5.00" in left_over
    screen = words(client.get("/seasons/spring/screen/"))
    assert f"{b} With {d} 1 · 2" in screen
    assert f"{waiting} Bye" in screen


def test_players_start_their_own_table_in_sides(pairs):
    pairs.players_start_tables = True
    pairs.save()
    come(pairs, "ABE")
    together(pairs, "CD")
    phone = phone_of("A", pairs)

    def start(mine, others):
        form = form_on(phone.get("/play/table/"), "Start the table")
        chosen = {"partners": mine, "others": others}
        return send(phone, form, **{k: [player(n).pk for n in v] for k, v in chosen.items()})

    with changes_nothing():
        assert "A side has 2 players" in words(start("", "BCD"))
        assert "on two sides" in words(start("B", "BCD"))
        assert "C and D have checked in together" in words(start("C", "BD"))
        assert "C and D have checked in together" in words(start("B", "CE"))
    start("B", "CD")
    assert sides(pairs) == {frozenset("AB"), frozenset("CD")}
