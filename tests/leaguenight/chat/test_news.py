"""What is posted, and what is not."""

import io
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from brackets.actions import calls, stages
from brackets.actions import results as bracket_results
from league.actions import anonymizing, dry_run, field, nights, tables
from league.history import events
from league.models import Season, log, writing
from league.tonight import plan_of
from leaguenight.backups import archive
from leaguenight.chat.models import Chat, Message
from leaguenight.play.actions import codes
from tests.factories import (
    BracketFactory,
    ByeFactory,
    SeasonFactory,
    TableFactory,
    connected_chat,
    counting,
    drawn_field,
    player,
)
from tests.helpers import command, win

EIGHT = "Ada Bram Cleo Dario Elif Finn Gita Hugo".split()


def places(order):
    return {player(name).pk: place for name, place in counting(order).items()}


def enter(season, order="Ada Bram Cleo Dario", ago=timedelta()):
    return tables.enter(season, timezone.now() - ago, places(order), uuid4(), by="olive")


def correct(table, order):
    table.refresh_from_db()
    tables.report(table, table.played_at, places(order), table.version, by="olive")


def seat(season):
    ids = [player(name).pk for name in EIGHT]
    for name in EIGHT:
        nights.check_in(season, player(name), "here", by="olive")
    nights.open_round(season, [ids[:4], ids[4:]], by="olive")


def test_a_night_is_seated_played_and_recapped(posted, season, clock, settings):
    settings.PUBLIC_URL = "https://club.example"
    seat(season)
    assert posted() == [
        "Spring: who plays where\n"
        "Round 1, Table 1: Ada, Bram, Cleo and Dario\n"
        "Round 1, Table 2: Elif, Finn, Gita and Hugo"
    ]
    nights.swap(
        season, player("Ada").pk, player("Elif").pk, repr(plan_of(season).seated), by="olive"
    )
    [swapped] = posted()
    assert "Correction: Round 1, Table 2: Ada, Finn, Gita and Hugo" in swapped

    first, second = season.tables.all()
    correct(first, "Bram Cleo Dario Elif")
    correct(second, "Ada Finn Gita Hugo")
    [results] = posted()
    assert [line.split(" (")[0] for line in results.splitlines()] == [
        "Spring: results",
        "Round 1, Table 1: 1. Bram",
        "Round 1, Table 2: 1. Ada",
    ]
    clock.shift(timedelta(hours=15))
    [recap] = posted()
    assert recap.startswith("Spring, 5 January 2026\nTable winners: Bram and Ada\n")
    assert recap.endswith("\nhttps://club.example/seasons/spring/nights/2026-01-05/")
    assert not Message.objects.exists()


def test_ending_the_night_posts_its_recap_once(posted, service, season, clock):
    connected_chat(service.address, ["recap"])
    enter(season)
    assert posted() == []
    codes.end_night(codes.open_night(season, by="olive"), by="olive")
    assert len(posted()) == 1
    clock.shift(timedelta(hours=15))
    assert posted() == []


def test_a_correction_leaves_no_wrong_message_waiting(posted, season):
    table = enter(season)
    correct(table, "Dario Cleo Bram Ada")
    [post] = posted()
    assert post.startswith("Spring: results\nRound 1: 1. Dario")
    assert "1. Ada" not in post

    correct(table, "Cleo Dario Bram Ada")
    assert posted()[0].startswith("Spring: results\nCorrection: Round 1: 1. Cleo")
    tables.set_void(table, True, by="olive")
    assert posted() == ["Spring: results\nCorrection: Round 1 no longer counts."]
    tables.set_void(enter(season), True, by="olive")
    assert posted() == []


def test_a_fields_seats_are_posted_and_its_knockouts_are_not(posted):
    running = drawn_field(SeasonFactory(max_seats=20, table_size=4), EIGHT)
    [post] = posted()
    assert [line[:8] for line in post.splitlines()[1:]] == ["Table 1:", "Table 2:"]
    assert all(name in post for name in EIGHT)
    field.put_out(running, player("Ada").pk, by="olive")
    assert posted() == []


def test_a_bracket_posts_its_calls_results_and_ranks(posted):
    cup = BracketFactory(slug="cup", entrants=EIGHT[:4], single=True)
    calls.name_stations(cup, "1", by="olive")
    assert posted() == ["Cup: now called\nStation 1: Ada v Dario"]
    win(cup, 1, "Ada", "2-1")
    assert posted() == [
        "Cup: now called\nStation 1: Bram v Cleo",
        "Cup: results\nMatch 1: Ada beat Dario 2-1",
    ]
    win(cup, 2, "Bram")
    win(cup, 3, "Bram")
    results, ranks = sorted(posted())  # The final's call was over before it could be posted.
    assert results == "Cup: results\nMatch 2: Bram beat Cleo\nMatch 3: Bram beat Ada"
    assert ranks.startswith("Cup: the final ranks\n1. Bram\n2. Ada\n3. ")

    win(cup, 1, "Dario", confirm=True)
    assert posted()[-1] == (
        "Cup: results\nCorrection: Match 1: Dario beat Ada\nCorrection: Match 3 has no result now."
    )


def test_a_swiss_rounds_pairings_are_its_seating(posted, service):
    connected_chat(service.address, ["seatings"])
    swiss = BracketFactory(slug="cup", entrants=EIGHT[:4], opens_with="swiss", swiss_rounds=2)
    assert posted() == ["Cup: who plays where\nMatch 1: Ada v Cleo\nMatch 2: Bram v Dario"]
    for match in swiss.tournament().open:
        bracket_results.report(swiss, match.number, match.players[0].id, by="olive")
    stages.pair_round(swiss, by="olive")
    assert "Match 3: Ada v Bram" in posted()[0]


def test_a_stale_call_is_dropped(posted, clock):
    calls.name_stations(BracketFactory(), "2", by="olive")
    clock.shift(timedelta(minutes=6))
    assert posted() == []
    assert not Message.objects.exists()


def test_imports_previews_old_nights_and_the_demo_post_nothing(posted, season, saved):
    sheet = saved("Date,1,2,3,4\n2026-01-05,Ada,Bram,Cleo,Dario\n")
    command("import_results", sheet, "--season", "spring")
    assert season.tables.count() == 1
    dry_run.roll_back([season], lambda: enter(season))
    enter(season, ago=timedelta(days=7))
    enter(SeasonFactory(is_demo=True))
    assert not Message.objects.exists()


@pytest.mark.parametrize("of_bracket", [False, True])
def test_what_is_private_posts_only_while_told_to(posted, service, of_bracket):
    host = (BracketFactory if of_bracket else SeasonFactory)(is_public=False)
    matches = iter([(1, "P1"), (2, "P4"), (3, "P2")])

    def play():
        return win(host, *next(matches)) if of_bracket else enter(host)

    play()
    connected_chat(service.address, private=[host])
    assert posted() == []
    play()
    assert len(posted()) == 1
    play()
    connected_chat(service.address)
    assert posted() == []


def test_a_season_that_is_hidden_or_deleted_meanwhile_posts_nothing(posted, season):
    enter(season)
    enter(deleted := SeasonFactory())
    Season.objects.filter(pk=season.pk).update(is_public=False)
    deleted.delete()
    assert posted() == []


def test_a_waiting_message_is_anonymized_and_names_are_inert(posted, season):
    enter(season, "Ada @everyone Cleo Dario")
    anonymizing.anonymize(player("Ada"), by="olive")
    [post] = posted()
    assert ("Ada" in post, "Anonymous" in post, "2. ＠everyone" in post) == (False, True, True)


def test_many_results_go_out_in_few_posts(posted, season):
    for number in range(12):
        enter(season, " ".join(f"{letter * 60}{number}" for letter in "ABCD"))
    posts = posted()
    assert (len(posts), "".join(posts).count("1. AAA")) == (3, 12)
    assert max(map(len, posts)) <= 2000


def test_a_restore_keeps_the_address_and_empties_the_outbox(posted, service):
    hidden = SeasonFactory(is_public=False)
    connected_chat(service.address, private=[hidden])
    enter(hidden)
    archive.write(file := io.BytesIO())
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by="olive")
    assert Chat.current().address == service.address
    enter(hidden)  # In a backup, its id may be another season's.
    assert not Message.objects.exists()


def test_partners_are_posted_together_and_a_bye_as_one(posted):
    season = SeasonFactory(name="Euchre", system="own", place_points="3", side_size=2, bye_points=1)
    now = {"season": season, "played_at": timezone.now()}
    table = TableFactory(**now, places="Ada+Bram Cleo+Dario", status="open", label="1")
    for seated in (table, ByeFactory(**now)):
        with writing():
            log("olive", events.TABLE_ADDED(), seated, after=seated.state())
    said = "\n".join(posted())
    assert "Round 1, Table 1: Ada & Bram v Cleo & Dario" in said
    assert "Round 1, Bye: Elif (+1.00)" in said
    tables.report(table, table.played_at, places("Cleo=Dario Ada=Bram"), table.version, by="olive")
    assert posted()[0].endswith("1. Cleo & Dario (+3.00) and 3. Ada & Bram")
