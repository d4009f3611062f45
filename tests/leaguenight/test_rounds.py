"""A night in rounds: Swiss, partners and byes, on pages, phones, the TV and the API."""

from collections import Counter
from datetime import timedelta
from itertools import chain
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.actions import dealing, nights, partners, tables
from league.errors import Refused
from league.models import CheckIn, Player, Result, Table
from league.models.moments import this_night
from league.rules import presets
from league.tonight import plan_of
from tests.factories import ByeFactory, SeasonFactory, TableFactory, bot, crowd, phone_of, player
from tests.forms import form_on, send
from tests.helpers import changes_nothing, totals, words

AT, BY = "/organize/seasons/spring/", "A test"
PODS = presets.BY_KEY["pods"].settings


@pytest.fixture
def pods(db):
    return SeasonFactory(slug="spring", **PODS)


@pytest.fixture
def fours(db):
    return SeasonFactory(slug="spring", **PODS | {"min_seats": 4})


@pytest.fixture
def pairs(db):
    return SeasonFactory(slug="spring", **PODS | {"min_seats": 4, "side_size": 2})


def come(season, names, state="here"):
    """`names` may be how many."""
    names = [f"P{number}" for number in range(names)] if isinstance(names, int) else names
    for name in names:
        nights.check_in(season, player(name), state, by=BY)


def together(season, *sides):
    for side in sides:
        partners.check_in_together(season, [player(name) for name in side], by=BY)


def seat(season, method="swiss"):
    nights.deal_and_open(season, method, by=BY)
    season.refresh_from_db()
    return plan_of(season)


def finish(season):
    """The first seat's side wins at each table."""
    for table in season.tables.filter(status="open"):
        places = {s.player_id: 1 if 1 in (s.seat, s.side) else 2 for s in table.seats}
        tables.report(table, table.played_at, places, table.version, by=BY)


def byes():
    held = Result.objects.filter(table__is_bye=True, table__status="finished")
    return sorted(held.values_list("player", flat=True))


def name(pk):
    return Player.objects.get(pk=pk).name


def sides(season):
    return {
        frozenset(s.player.name for s in side) for t in plan_of(season).in_play for side in t.sides
    }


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


@pytest.mark.parametrize("count", [5, 7, 10])
def test_byes_go_round_from_the_lowest_placed(fours, count):
    come(fours, count)
    for _round in range(5):
        had, ranks = Counter(byes()), {s.player: s.rank for s in plan_of(fours).standings}
        plan = seat(fours)
        assert sorted(chain(plan.byes, *plan.seated)) == sorted(plan.willing)
        due = {pk: (had[pk], -ranks.get(pk, 0)) for pk in plan.willing}
        assert max(map(due.get, plan.byes)) <= min(map(due.get, chain(*plan.seated)))
        assert {bye.seats[0].payout for bye in plan.byes.values()} == {500}
        finish(fours)


def test_a_league_without_rounds_gives_no_bye_and_shows_no_seats(client, db):
    season = SeasonFactory(slug="spring", max_seats=4)
    come(season, 5)
    seat(season, "balanced")
    assert not byes()
    assert "table · seat" not in words(client.get("/seasons/spring/screen/"))


def test_sitting_out_is_no_bye(fours):
    come(fours, 4)
    come(fours, ["Resting"], "sitting out")
    seat(fours)
    assert not byes()


def test_a_bye_goes_when_a_latecomer_makes_up_a_table(scorekeeper, fours):
    come(fours, 7)
    seat(fours)
    assert "Waiting for the next round" not in words(scorekeeper.get(AT))
    come(fours, ["Late"])
    page = scorekeeper.get(AT)
    assert "No longer a bye" in words(page)
    send(scorekeeper, form_on(page, "Change the seats"))
    assert (byes(), list(map(len, plan_of(fours).seated))) == ([], [4, 4])
    assert not fours.standings.exclude(hundredths=0)


def test_those_left_out_join_their_round_when_they_are_seated_anew(fours):
    come(fours, 7)
    seat(fours)
    come(fours, ["Late", "Later"])
    plan = seat(fours)
    assert (len(plan.seated), len(byes()), plan.doubled) == (2, 1, [])


def test_a_latecomer_who_waits_has_no_bye(scorekeeper, fours):
    come(fours, 4)
    seat(fours)
    come(fours, ["Late"])
    assert "Waiting for the next round: Late." in words(scorekeeper.get(AT))
    assert not byes()


def test_a_swap_hands_the_bye_over(fours):
    come(fours, 5)
    plan = seat(fours)
    [waiting], [[first, *rest]] = byes(), plan.seated
    phone = phone_of(name(waiting), fours)
    nights.swap(fours, first, waiting, repr(plan.seated), by=BY)
    assert (byes(), plan_of(fours).seated) == ([first], [[waiting, *rest]])
    page = words(phone.get("/play/"))
    assert "Seat 1" in page
    assert "void" not in page


def test_a_swap_in_the_deal_chooses_who_has_the_bye(scorekeeper, fours):
    come(fours, 5)
    page = scorekeeper.get(f"{AT}seating/")
    picks = [page.context["tables"][0].people[0].id, page.context["bench"][0].id]
    page = send(scorekeeper, form_on(page, "Shuffle"), pick=picks)
    send(scorekeeper, form_on(page, "Seat them"))
    assert byes() == picks[:1]


def test_a_stand_in_gives_up_the_bye_and_the_leaver_gets_none(fours):
    come(fours, 5)
    plan = seat(fours)
    come(fours, [name(leaver := plan.seated[0][1])], "away")
    nights.seat_stand_in(fours, leaver, byes()[0], repr(plan.seated), by=BY)
    assert not byes()


def test_a_result_that_names_the_player_with_the_bye_takes_it_away(fours):
    come(fours, 5)
    plan = seat(fours)
    table = Table.objects.get(is_bye=False)
    places = {pk: place for place, pk in enumerate([*plan.seated[0][:3], *byes()], 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    assert not byes()


def test_a_bye_is_not_restored_while_its_player_has_a_seat(organizer, fours):
    come(fours, 5)
    plan, [stand_in] = seat(fours), byes()
    table, bye = Table.objects.get(is_bye=False), Table.objects.get(is_bye=True)
    places = {pk: place for place, pk in enumerate([*plan.seated[0][:3], stand_in], 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    cause = f"{name(stand_in)} has a seat in this round"
    with changes_nothing(), pytest.raises(Refused, match=cause):
        tables.set_void(bye, False, by=BY)
    form = form_on(organizer.get(f"/admin/league/table/{bye.pk}/change/"), "Save")
    with changes_nothing():
        assert cause in words(send(organizer, form, status="finished"))
        page = organizer.get(f"{AT}tables/{bye.pk}/restore/")
        assert cause in words(send(organizer, form_on(page, "Preview the change")))
    tables.set_void(table, True, by=BY)
    tables.set_void(bye, False, by=BY)
    assert byes() == [stand_in]


def test_byes_are_void_and_restored_with_their_round(fours):
    come(fours, 9)
    seat(fours)
    given, (one, other) = byes(), Table.objects.filter(is_bye=False)
    for table, void, left in [(one, True, given), (other, True, []), (one, False, given)]:
        tables.set_void(table, void, by=BY)
        assert byes() == left


def test_the_admins_form_restores_a_round_with_its_bye(organizer, fours):
    come(fours, 5)
    [table], given = seat(fours).in_play, byes()
    for status, left in [("void", []), ("open", given)]:
        form = form_on(organizer.get(f"/admin/league/table/{table.pk}/change/"), "Save")
        send(organizer, form, status=status)
        assert byes() == left


def test_a_night_without_times_keeps_its_byes_when_a_table_is_mended(fours):
    """As an import has it: every round is at one moment."""
    table = TableFactory(season=fours, places="A B C D")
    for result, left_over in [("E B C D", "A"), ("A E C D", "B")]:
        TableFactory(season=fours, places=result)
        ByeFactory(season=fours, places=left_over)
    ByeFactory(season=fours, places="E")
    given, before = byes(), totals(fours)
    places = {player(name).pk: place for place, name in enumerate("ABDC", 1)}
    tables.report(table, table.played_at, places, table.version, by=BY)
    for void in (True, False):
        tables.set_void(table, void, by=BY)
    assert (byes(), totals(fours)) == (given, before)


def test_a_bye_that_was_given_by_hand_outlasts_another_tables_result(fours):
    come(fours, 9)
    plan = seat(fours)
    bye, (due, *_others) = Table.objects.get(is_bye=True), plan.seated[1]
    tables.report(bye, bye.played_at, {due: 1}, bye.version, by=BY)
    first = Table.objects.get(pk=plan.in_play[0].pk)
    tables.report(first, first.played_at, dict.fromkeys(plan.seated[0], 1), first.version, by=BY)
    assert byes() == [due]


def test_deleting_the_round_in_the_admin_voids_its_bye(organizer, fours):
    come(fours, 5)
    [table] = seat(fours).in_play
    send(organizer, form_on(organizer.get(f"/admin/league/table/{table.pk}/delete/"), "Yes"))
    assert not byes()


def test_a_cancelled_round_leaves_no_bye(scorekeeper, fours):
    come(fours, 5)
    come(fours, list(map(name, seat(fours).seated[0][:2])), "away")
    send(scorekeeper, form_on(scorekeeper.get(AT), "Cancel the table"))
    assert not byes()


def test_those_whose_table_breaks_up_get_byes(scorekeeper, fours):
    come(fours, 8)
    _stays, (leaver, *rest) = seat(fours).seated
    come(fours, [name(leaver)], "away")
    page = scorekeeper.get(AT)
    assert "and has a bye." in words(page)
    send(scorekeeper, form_on(page, "Change the seats"))
    assert byes() == sorted(rest)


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


def post(program, address, body, key=None):
    headers = {"Idempotency-Key": key or str(uuid4())}
    return program.post(f"/api/v1/seasons/{address}", body, "application/json", headers=headers)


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
