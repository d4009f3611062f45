"""A cut with seating, the TV, the chat, ratings and phones."""

from datetime import timedelta

import pytest

from brackets import ratings
from league.actions import cuts
from league.models import Table
from league.models.moments import this_night
from league.tonight import plan_of
from tests.factories import (
    counting,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, words
from tests.leaguenight.chat.conftest import apprise, clock, posted, service  # noqa: F401
from tests.leaguenight.together.nights import BY, by_phones, play_a_round, report, seated

pytestmark = pytest.mark.django_db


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
