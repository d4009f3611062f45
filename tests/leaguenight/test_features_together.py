"""Where two features meet: cuts, sides, byes, doubles, ratings, years and averages."""

import io
import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from brackets import ratings
from brackets.models import Bracket
from league.actions import cuts, nights, partners, players, tables
from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.importing import undoing
from league.ledger import pairs, standings
from league.models import Player, Season, Table
from league.models.moments import this_night
from league.rules import presets
from league.tonight import plan_of
from leaguenight.backups import archive
from leaguenight.club.careers import all_time
from tests.factories import (
    BracketFactory,
    ByeFactory,
    SeasonFactory,
    TableFactory,
    counting,
    day,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, is_replayed, totals, win, words
from tests.leaguenight.chat.conftest import apprise, clock, posted, service  # noqa: F401
from tests.leaguenight.club.copies import broken_links, published

pytestmark = pytest.mark.django_db
BY = "olive"
NINE = "Ada Bram Cleo Dario Elif Finn Gita Hugo Ines".split()
PAIRS = [NINE[0:2], NINE[2:4], NINE[4:6], NINE[6:8]]


def seated(table):
    return sorted(seat.player.name for seat in table.seats)


def report(table, result):
    table.refresh_from_db()
    places = {player(name).pk: place for name, place in counting(result).items()}
    tables.report(table, table.played_at, places, table.version, by=BY, may_change_finalists=True)


def play_a_round(season):
    """The first seat's side wins."""
    nights.deal_and_open(season, "swiss", by=BY)
    for row in plan_of(season).in_play:
        table, sides = Table.objects.get(pk=row.pk), row.sides_as_seated
        places = {one: 1 if side is sides[0] else 2 for side in sides for one in side}
        tables.report(table, table.played_at, places, table.version, by=BY)


@pytest.fixture
def pods():
    """Tonight, Ada is first and Hugo last. Ines has no result."""
    rules = presets.BY_KEY["pods"].settings | {"place_points": "9, 6, 3, 0", "rating": "Cards"}
    season = SeasonFactory(slug="pods", reporting="confirmed", **rules)
    for name in NINE:
        nights.check_in(season, player(name), "here", by=BY)
    now = timezone.now().replace(microsecond=0)
    for first, multiplier in enumerate(["1.1", "1"]):
        places = " ".join(NINE[first:8:2])
        TableFactory(season=season, played_at=now, places=places, multiplier=multiplier)
    return season


@pytest.fixture
def cut(pods):
    """Ada, Bram and Cleo wait for one of Dario, Elif, Finn and Gita."""
    final = cuts.seat(pods, 4, by=BY, top=7, ends_night=True)
    return final, final.semi_finals.get()


@pytest.fixture
def euchre():
    rules = {"system": "own", "place_points": "3, 1", "bye_points": 2, "max_seats": 8}
    season = SeasonFactory(
        slug="euchre", side_size=2, rating="Cards", reporting="confirmed", **rules
    )
    for pair in PAIRS:
        partners.check_in_together(season, list(map(player, pair)), by=BY)
    return season


def in_admin(organizer, table, **changes):
    page = organizer.get(f"/admin/league/table/{table.pk}/change/")
    return send(organizer, form_on(page, "Save"), **changes)


def test_points_a_table_are_those_of_the_results_that_count(client):
    season = SeasonFactory(system="own", place_points="9, 6", best_results=2, side_size=2)
    for on, result in enumerate(["Ada+Bram Cleo+Dario"] * 2 + ["Cleo+Elif Ada+Bram"]):
        TableFactory(season=season, places=result, played_at=day(on))
    due = {"Ada": 900, "Bram": 900, "Cleo": 750, "Dario": 600, "Elif": 900}
    for lines in (standings.leaderboard(season), standings.leaderboard(season, day(2).date())):
        assert {line.name: line.per_table for line in lines} == due
    assert {line.name: line.per_table for line in all_time.lines()} == due
    assert [line.per_table for line, _side in pairs.leaderboard(season)] == [900, 600, 900]


def test_a_dash_for_no_rank_is_explained(client, organizer, season, saved):
    said = "A dash means no rank. A rank needs more than 0 points."
    TableFactory(season=season, places="Ada+Bram Cleo+Dario")
    assert said in words(client.get(reverse("career", args=[player("Dario").pk])))
    assert said not in words(client.get(reverse("career", args=[player("Ada").pk])))
    assert said in words(client.get("/seasons/spring/pairs/"))
    with saved("Date,1,2,3,4\n2026-02-02,Ada,Bram,Cleo,Dario\n").open("rb") as file:
        assert said in words(organizer.post("/organize/import/", {"file": file}, follow=True))


def test_a_cut_comes_after_the_round_of_the_same_second(clock, pods):  # noqa: F811
    play_a_round(pods)
    last_round = pods.tables.last().played_at
    chosen = cuts.night_cut(plan_of(pods), 7)
    chosen = [line.player_id for line in chosen.level[: chosen.places_left]]
    final = cuts.seat(pods, 4, chosen, by=BY, top=7, ends_night=True)
    report(semi_final := final.semi_finals.get(), " ".join(seated(semi_final)))
    report(final, " ".join(seated(final)))
    assert last_round < semi_final.played_at < final.played_at
    [rating] = ratings.current().values()
    assert [game.number for game in rating.played[-2:]] == [semi_final.pk, final.pk]


def test_those_in_a_cut_are_not_free_for_another_table(pods, cut):
    def free():
        return sorted(str(person) for person in plan_of(pods).by_name(plan_of(pods).free))

    assert free() == ["Hugo", "Ines"]
    report(cut[1], "Gita Dario Elif Finn")
    assert free() == ["Dario", "Elif", "Finn", "Hugo", "Ines"]


def test_the_tv_and_a_waiting_phone_say_where_to_go(client, pods, cut):
    phone, tv = phone_of("Ada", pods), "/seasons/pods/screen/"
    assert "You are in the final" in words(phone.get("/play/"))
    assert "Find your semi-final table · seat Dario 1 · 1" in words(client.get(tv))
    report(cut[1], "Gita Dario Elif Finn")
    assert "Go to Final table" in words(phone.get("/play/"))
    assert "Ada Final · 1 Bram Final · 2" in words(client.get(tv))


def test_a_drawing_names_both_partners(client):
    sides = ["Oona Thorne & Pavel Rook", "Al & Bartholomew Featherstonehaugh"]
    BracketFactory(slug="cup", entrants=sides, side_size=2, single=True)
    drawn = words(client.get("/brackets/cup/bracket.svg"))
    assert re.search(r"Oona[\w ]*… & Pavel[\w ]*…", drawn)
    assert "Al & Bartholomew" in drawn


def test_a_newcomers_recent_move_is_from_1500(cut):
    report(cut[1], "Gita Dario Elif Finn")
    report(cut[0], "Gita Ada Bram Cleo")
    [rating] = ratings.current().values()
    for line in rating.lines.values():
        assert line.rating - line.recent_move == pytest.approx(1500)


def test_the_chat_tells_who_plays_in_a_cut(posted, cut):  # noqa: F811
    assert posted() == ["Pods: who plays where\nSemi-final 1: Dario, Elif, Finn and Gita"]
    report(cut[1], "Gita Dario Elif Finn")
    assert "Final table: Ada, Bram, Cleo and Gita" in "\n".join(posted())
    report(cut[1], "Gita Elif Dario Finn")
    assert "Final table" not in "\n".join(posted())
    report(cut[1], "Elif Gita Dario Finn")
    assert "Correction: Final table: Ada, Bram, Cleo and Elif" in "\n".join(posted())


def test_a_correction_that_keeps_the_winner_leaves_the_final_alone(clock, cut):  # noqa: F811
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    version = Table.objects.get(pk=final.pk).version
    clock.shift(timedelta(minutes=10))
    report(semi_final, "Gita Elif Dario Finn")
    assert Table.objects.get(pk=final.pk).version == version


def test_a_winner_who_never_played_leaves_the_final(cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    report(semi_final, "Hugo Dario Elif Finn")
    assert seated(final) == ["Ada", "Bram", "Cleo", "Hugo"]


def test_fixed_partners_stay_together_at_the_final(euchre):
    play_a_round(euchre)
    final = cuts.seat(euchre, 4, by=BY, ends_night=True)
    sides = [sorted(seat.player.name for seat in side) for side in final.sides]
    assert len(sides) == 2
    assert all(side in PAIRS for side in sides)


def test_partners_who_are_not_fixed_are_not_offered_semi_finals(organizer, euchre):
    assert "6 or 8 players" in words(organizer.get("/organize/seasons/euchre/cut/"))
    euchre.check_ins.update(side=None)
    assert "semi-finals" not in words(organizer.get("/organize/seasons/euchre/cut/"))


@pytest.fixture
def ranked_pairs(euchre):
    """Tonight and in the season, they stand in the order of `PAIRS`."""
    for result, times in [("Ada+Bram Elif+Finn", 1.1), ("Cleo+Dario Gita+Hugo", 1)]:
        TableFactory(season=euchre, places=result, played_at=timezone.now(), multiplier=times)
    return euchre


def sides_at(table):
    return ["+".join(sorted(seat.player.name for seat in side)) for side in table.sides]


@pytest.mark.parametrize("page", ["cut", "end"])
def test_fixed_partners_play_semi_finals_and_go_on_together(organizer, ranked_pairs, page):
    form = form_on(organizer.get(f"/organize/seasons/euchre/{page}/"), "Seat the")
    send(organizer, form, size=4, top=8)
    final, one, two = Table.objects.filter(is_final=True)
    assert sides_at(one) == ["Ada+Bram", "Gita+Hugo"]
    assert sides_at(two) == ["Cleo+Dario", "Elif+Finn"]
    report(one, "Gita+Hugo Ada+Bram")
    by_phones(two, "Elif", "Cleo", **{f"place-{player(n).pk}": 1 for n in ("Elif", "Cleo")})
    assert sorted(sides_at(final)) == ["Cleo+Dario", "Gita+Hugo"]
    night = words(organizer.get(f"/seasons/euchre/nights/{this_night()}/"))
    assert "#4 Gita Goes on #4 Hugo Goes on #1 Ada #1 Bram" in night
    assert "Gita and Hugo go on to the final table." in night
    assert "Cleo and Dario go on to the final table, as the best seed in the draw." in night
    report(one, "Ada+Bram Gita+Hugo")
    report(final, "Cleo+Dario Ada+Bram")
    assert sides_at(final) == ["Cleo+Dario", "Ada+Bram"]
    assert standings.champions(ranked_pairs) == ("Cleo and Dario" if page == "end" else "")


def test_the_best_pair_waits_and_a_stand_in_goes_on_with_their_partner(organizer, ranked_pairs):
    final = cuts.seat(ranked_pairs, 4, by=BY, top=6, ends_night=True)
    assert sides_at(final) == ["Ada+Bram"]
    report(semi_final := final.semi_finals.get(), "Elif+Finn Cleo+Dario")
    in_admin(organizer, semi_final, **{"results-0-player": player("Ines").pk})
    assert sides_at(final) == ["Ada+Bram", "Finn+Ines"]


@pytest.mark.parametrize(
    ("seats", "top", "cause"),
    [
        (2, 2, "two or more whole sides of 2"),
        (5, 5, "two or more whole sides of 2"),
        (4, 7, "can have these sizes: 4, 6, 8"),
        (4, 8, "In this cut without theirs: Gita and Hugo"),
    ],
)
def test_a_cut_that_sides_cannot_play_changes_nothing(ranked_pairs, seats, top, cause):
    partners.split_up(ranked_pairs, player("Gita").pk, by=BY)
    with changes_nothing(), pytest.raises(Refused, match=cause):
        cuts.seat(ranked_pairs, seats, by=BY, top=top, ends_night=True)


def test_a_choice_at_the_cut_does_not_part_fixed_partners(euchre):
    for result in ["Ada+Bram Elif+Finn", "Cleo+Dario Gita+Hugo"]:
        TableFactory(season=euchre, places=result, played_at=timezone.now())
    chosen = [player("Elif").pk, player("Gita").pk]
    with changes_nothing(), pytest.raises(Refused, match="Elif and Finn have checked in together"):
        cuts.seat(euchre, 6, chosen, by=BY, ends_night=True)


def test_two_in_one_cut_are_not_merged(cut):
    with changes_nothing(), pytest.raises(Refused, match="both in a cut"):
        players.merge(player("Dario"), player("Ada"), by=BY)


def test_fixed_partners_are_not_merged(euchre):
    with changes_nothing(), pytest.raises(Refused, match="Ada and Bram have checked in together"):
        players.merge(player("Ada"), player("Bram"), by=BY)


def test_a_merge_does_not_leave_a_fixed_partner_alone(euchre):
    ada, adah = player("Ada"), player("Adah")
    nights.check_in(euchre, adah, "here", by=BY)
    with changes_nothing(), pytest.raises(Refused, match="Ada and Bram have checked in together"):
        players.merge(ada, adah, by=BY)
    nights.check_in(euchre, adah, "away", by=BY)
    players.merge(ada, adah, by=BY)
    assert {adah.pk, player("Bram").pk} in map(set, plan_of(euchre).partners)


def test_someone_whose_fixed_partner_has_left_can_be_merged(euchre):
    ada, adah = player("Ada"), player("Adah")
    nights.check_in(euchre, adah, "here", by=BY)
    nights.check_in(euchre, player("Bram"), "away", by=BY)
    players.merge(ada, adah, by=BY)
    assert adah.pk in plan_of(euchre).willing
    assert ada.pk not in plan_of(euchre).willing


def test_a_stale_tab_does_not_split_up_a_newer_pair(organizer, euchre):
    stale = form_on(organizer.get("/organize/seasons/euchre/check-in/"), "Split up Ada")
    partners.split_up(euchre, player("Ada").pk, by=BY)
    partners.check_in_together(euchre, [player("Ada"), player("Ines")], by=BY)
    send(organizer, stale)
    assert len(plan_of(euchre).partners) == 4


def test_the_admin_does_not_open_a_bye(organizer, euchre):
    bye = ByeFactory(season=euchre)
    with changes_nothing():
        assert "Select a valid choice" in words(in_admin(organizer, bye, status="open"))


def test_undoing_a_merge_gives_back_a_seat_that_was_won_meanwhile(cut):
    final, semi_final = cut
    merge = players.merge(player("Gita"), player("Ines"), by=BY)
    report(semi_final, "Ines Dario Elif Finn")
    players.undo_merge(merge, by=BY)
    assert seated(final) == ["Ada", "Bram", "Cleo", "Gita"]


def test_the_admin_voids_and_restores_a_cut_whole(organizer, cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    warning = words(organizer.get(reverse("void_table", args=["pods", final.pk])))
    assert "Its semi-finals are voided with it" in warning
    for status, due in [("void", "void"), ("open", "finished")]:
        in_admin(organizer, final, status=status)
        assert final.semi_finals.get().status == due
    both = {"_selected_action": [final.pk, semi_final.pk]}
    for action, due in [("void", "void"), ("restore", "finished")]:
        organizer.post("/admin/league/table/", both | {"action": action})
        assert final.semi_finals.get().status == due


def test_the_admin_keeps_a_semi_final_in_its_cut(organizer, pods, cut):
    report(cut[1], "Gita Dario Elif Finn")
    other, before = SeasonFactory(), totals(pods)
    Season.objects.update(is_closed=True)
    in_admin(organizer, cut[1], is_final=None, season=other.pk, venue="Upstairs")
    stored = Table.objects.get(pk=cut[1].pk)
    assert (stored.is_final, stored.season, stored.venue) == (True, pods, "Upstairs")
    assert totals(pods) == before


def test_the_admin_asks_before_it_changes_who_won_a_semi_final(organizer, cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    report(final, "Gita Ada Bram Cleo")
    with changes_nothing():
        page = in_admin(organizer, semi_final, **{"results-0-place": 2, "results-1-place": 1})
    assert "played without this winner" in words(page)


def test_deleting_a_semi_final_takes_its_winner_from_the_final(organizer, cut):
    final, semi_final = cut
    report(semi_final, "Gita Dario Elif Finn")
    organizer.post(f"/admin/league/table/{semi_final.pk}/delete/", {"post": "yes"})
    assert (seated(final), final.semi_finals.count()) == (["Ada", "Bram", "Cleo"], 0)


def test_the_admin_deletes_a_cut_whole(organizer, cut):
    report(cut[1], "Gita Dario Elif Finn")
    chosen = {"_selected_action": [table.pk for table in cut], "action": "delete_selected"}
    organizer.post("/admin/league/table/", chosen | {"post": "yes"})
    assert not Table.objects.filter(is_final=True)


def by_phones(table, reporter, confirmer, **entered):
    phone = phone_of(reporter, table.season)
    form = form_on(phone.get(reverse("play_report_table", args=[table.pk])), "Send")
    for _tap in range(2):
        send(phone, form, **entered)
    other = phone_of(confirmer, table.season)
    form = form_on(other.get("/play/"), "Confirm")
    for _tap in range(2):
        send(other, form)
    return phone


def test_phones_report_a_semi_final_and_then_the_final(cut):
    final, semi_final = cut

    def places(result):
        return {f"place-{player(name).pk}": place for name, place in counting(result).items()}

    phone = by_phones(semi_final, "Gita", "Finn", **places("Gita Dario Elif Finn"))
    assert "Final table" in words(phone.get("/play/"))
    by_phones(final, "Ada", "Bram", **places("Gita Ada Bram Cleo"))
    assert "Won the night: Gita" in words(phone.get(f"/seasons/pods/nights/{this_night()}/"))


def test_phones_report_a_final_of_fixed_partners(euchre):
    play_a_round(euchre)
    final = cuts.seat(euchre, 4, by=BY, ends_night=True)
    won, lost = final.sides
    places = {f"place-{seat.player_id}": 1 if seat in won else 2 for seat in final.seats}
    by_phones(final, won[0].player.name, lost[1].player.name, **places)
    assert [[seat.place for seat in side] for side in final.sides] == [[1, 1], [2, 2]]


def test_a_double_tap_seats_one_cut_and_a_stale_tab_none(organizer, pods):
    first, second = (form_on(organizer.get("/organize/seasons/pods/cut/"), "Seat") for _ in "12")
    send(organizer, first, top=7)
    with changes_nothing():
        send(organizer, first, top=7)
        assert "already has a final table" in words(send(organizer, second))


YEARS = """Date,Name,Team,Place
2021-03-01,Ada,A,1
2021-03-01,Bram,A,1
2021-03-01,Cleo,B,2
2021-03-01,Dario,B,2
2022-05-02,Ada,A,2
2022-05-02,Cleo,A,2
2022-05-02,Bram,B,1
2022-05-02,Dario,B,1
"""


def test_years_in_sides_share_a_rating_through_the_next_copy_and_its_undo(saved):
    def bring(sheet, *options):
        command("import_results", saved(sheet), "--season", "club", *options)
        assert set(Season.objects.values_list("rating", "side_size")) == {("Whist", 2)}
        return command("export_ratings", "Whist")

    first = bring(YEARS, "--split", "year", "--rule", "rating=Whist")
    grown = YEARS + "".join(YEARS.splitlines(True)[1:5]).replace("2021", "2023")
    assert bring(grown.replace("2023-03-01,Ada", "2023-03-01,Elif")).startswith(first)
    assert Season.objects.filter(is_closed=False).get().slug == "club-2023"
    undoing.undo(undoing.last_import().pk, by=BY)
    assert command("export_ratings", "Whist") == first
    undoing.undo(undoing.last_import().pk, by=BY)
    assert (ratings.current(), Player.objects.count()) == ({}, 0)


def test_a_rating_that_is_named_later_reaches_the_closed_years(saved):
    def stored():
        return list(Season.objects.order_by("slug").values_list("rating", "is_closed", "max_seats"))

    bring = "import_results", saved(YEARS), "--season", "club"
    command(*bring, "--split", "year", "--rule", "max_seats=4")
    command(*bring, "--rule", "rating=Whist", "--rule", "max_seats=6")
    assert stored() == [("Whist", True, 4), ("Whist", False, 6)]
    undoing.undo(undoing.last_import().pk, by=BY)
    assert stored() == [("", True, 4), ("", False, 4)]


def test_a_merge_names_every_closed_year_in_its_way(saved):
    command("import_results", saved(YEARS), "--season", "club", "--split", "year")
    Season.objects.update(is_closed=True)
    with pytest.raises(Refused, match="Club 2022 and Club 2021 are closed"):
        players.merge(player("Ada"), player("Zita"), by=BY)


@pytest.fixture
def everything(cut, euchre):
    """Gita is in a cut, a fixed pair, a doubles bracket that counts, and a rating."""
    report(cut[1], "Gita Dario Elif Finn")
    report(cut[0], "Gita Ada Bram Cleo")
    nights.check_in(euchre, player("Ines"), "here", by=BY)
    euchre.refresh_from_db()
    play_a_round(euchre)
    sides = [" & ".join(pair) for pair in PAIRS]
    cup = BracketFactory(slug="cup", entrants=sides, side_size=2, single=True, counts_in=euchre)
    while waiting := cup.tournament().open:
        win(cup, waiting[0].number, waiting[0].players[1].name)


def figures():
    of_seasons = [
        command(*asked, season.slug)
        for season in Season.objects.all()
        for asked in [["export_results"], ["standings", "--night", this_night()]]
    ]
    rest = command("export_ratings", "Cards"), command("export_bracket", "cup")
    return "\n".join([*of_seasons, *rest])


def test_a_merge_and_its_undo_and_a_restore_change_no_figure(everything):
    before, backup = figures(), io.BytesIO()
    archive.write(backup)
    merge = players.merge(player("Gita"), player("Zita"), by=BY)
    assert "Gita" not in figures()
    assert is_replayed()
    players.undo_merge(merge, by=BY)
    assert figures() == before
    with pytest.raises(Refused):
        players.delete(player("Gita"), by=BY)
    anonymize(player("Gita"), by=BY)
    assert "Gita" not in figures()
    backup.seek(0)
    archive.restore(backup, by=BY, replace=True)
    assert figures() == before
    assert len(plan_of(Season.objects.get(slug="euchre")).partners) == 4


def test_the_published_copy_has_no_broken_link_and_nothing_private(everything, tmp_path):
    anonymize(player("Gita"), by=BY)
    Season.objects.filter(slug="euchre").update(is_public=False)
    Bracket.objects.update(is_public=False)
    text = b"".join(published(tmp_path / "site").values())
    assert b"Semi-final" in text
    assert [word for word in (b"Gita", b"Euchre", b"Partners") if word in text] == []
    assert broken_links(tmp_path / "site") == []
