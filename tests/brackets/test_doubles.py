"""Brackets whose entrants are sides."""

import io

import pytest
from django.core.management import CommandError
from django.urls import reverse

from brackets import weekly
from brackets.actions import calls, details, making
from brackets.actions.seeding import reseed
from brackets.challonge.reading import read_tournament
from brackets.models import Bracket
from brackets.tonight import bracket_row
from league.actions import nights, partners, players
from league.actions.anonymizing import anonymize
from league.errors import Refused, Unconfirmed
from league.ledger import pairs
from league.models import Change, Player, Table
from league.tonight import plan_of
from leaguenight.backups import archive
from leaguenight.chat.models import Kind, Message
from leaguenight.chat.wording import wording_of
from leaguenight.club.careers import all_time
from leaguenight.club.careers.career import Career, Record
from leaguenight.play.actions import playing
from tests.brackets.test_counting import finished
from tests.brackets.test_making import NEW, made, preview, shown
from tests.brackets.test_pages import again
from tests.factories import (
    BracketFactory,
    SeasonFactory,
    TableFactory,
    bot,
    phone_of,
    player,
    visit_as,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, is_replayed, totals, win, words

pytestmark = pytest.mark.django_db
BY = "A test"
SIDES = ["Ada & Bram", "Cleo & Dario", "Elif & Femi", "Gus & Hana"]


@pytest.fixture
def euchre():
    rules = {"system": "own", "place_points": "10,6,4,2", "max_seats": 16}
    return SeasonFactory(slug="euchre", side_size=2, **rules)


def doubles(entrants=SIDES, **options):
    usual = {"slug": "cup", "side_size": 2, "single": True, "third_place": len(entrants) > 3}
    return BracketFactory(entrants=entrants, **usual | options)


def everyone():
    return [player(name) for side in SIDES for name in side.split(" & ")]


def seeds(bracket):
    return [entrant.name for entrant in bracket.tournament().entrants]


def test_the_command_reads_a_side_a_line(saved):
    player("Tom & Jerry")
    file = saved("Ada&Bram\nR&B + Cleo\nTom & Jerry & Dario\n")
    command("create_bracket", "cup", "--entrants", file, "--side-size", 2)
    command("create_bracket", "teams", "--entrants", file)
    cup, teams = Bracket.objects.order_by("id")
    named = [[member.name for member in side] for side in cup.members().values()]
    assert named == [["Ada", "Bram"], ["R&B", "Cleo"], ["Tom & Jerry", "Dario"]]
    assert [len(side) for side in teams.members().values()] == [1, 1, 1]
    command("report_match", "cup", 1, "--winner", "cleo & R&B")
    assert cup.tournament().match(1).winner.name == "R&B & Cleo"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Cleo", "“Cleo” is not a side of 2"),
        ("Cleo &", "is not a side of 2"),
        ("Cleo & Dario & Elif", "is not a side of 2"),
        ("Cleo & ada", "“ada” is in the list twice"),
        ("Bram & Ada", "twice"),
        ("Cleo & Cleo", "twice"),
    ],
)
def test_a_wrong_side_changes_nothing(saved, line, message):
    cup, file = doubles(third_place=False), saved(f"Ada & Bram\n{line}\n")
    with changes_nothing(), pytest.raises(CommandError, match=message):
        command("create_bracket", "other", "--entrants", file, "--side-size", 2)
    with changes_nothing(), pytest.raises(Refused, match=message):
        reseed(cup, ["Ada & Bram", line], by=BY)


def test_each_member_gets_the_rank_and_places_count_sides(euchre):
    with changes_nothing(), pytest.raises(Refused, match="has 2 players, and not 3"):
        doubles(counts_in=euchre, side_size=3)
    cup = finished(doubles(counts_in=euchre, side_size=1))
    assert cup.side_size == 2
    paid = totals(euchre)
    assert [float(paid[one.name]) for one in everyone()] == [10, 10, 6, 6, 4, 4, 2, 2]
    assert [line.name for line, _side in pairs.leaderboard(euchre)] == SIDES

    archive.write(file := io.BytesIO())
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by=BY)
    [final] = [one for one in cup.tournament().matches if list(one.labels) == SIDES[:2]]
    win(cup, final.number, "Cleo & Dario", confirm=True)
    details.rename_entrant(cup.entrants.get(player__name="Dario"), "Zoe", by=BY, someone_else=True)
    assert (totals(euchre)["Zoe"], "Dario" in totals(euchre)) == ("10.00", False)
    assert is_replayed()
    details.delete(cup, by=BY)
    assert not Table.objects.exists()


def test_the_seats_must_hold_every_member():
    with pytest.raises(Refused, match="the bracket has 8"):
        doubles(counts_in=SeasonFactory(max_seats=6))


def test_careers_have_each_set_once_and_no_partner_as_an_opponent(client):
    ada, bram, cleo, dario, *_others = everyone()
    finished(doubles())
    for member in (ada, bram):
        career = Career(member)
        assert (career.sets, len(career.titles)) == (Record(won=2), 1)
        assert {one.name: one.sets.won for one in career.opponents} == dict.fromkeys(
            ["Cleo", "Dario", "Gus", "Hana"], 1
        )
        assert career.brackets[0].place == (1, 4)
    assert Career(dario).sets == Record(won=1, lost=1)
    lines = {line.name: (line.titles, line.sets_won, line.sets_lost) for line in all_time.lines()}
    assert [lines[one.name] for one in (ada, bram, cleo, dario)] == [(1, 2, 0)] * 2 + [
        (0, 1, 1)
    ] * 2
    assert reverse("career", args=[bram.pk]) in client.get("/brackets/cup/").text
    assert "4 entrants" in words(client.get("/"))


def test_a_private_brackets_members_stay_private(client):
    bram = everyone()[1]
    finished(doubles(is_public=False))
    assert client.get(reverse("career", args=[bram.pk])).status_code == 404
    assert not all_time.lines()
    assert "Bram" not in client.get("/api/v1/players").text


def test_either_phone_is_called_and_only_an_opponent_confirms():
    everyone()
    cup = doubles(reporting="confirmed")
    calls.name_stations(cup, "1", by=BY)
    ada, bram, hana = (phone_of(name, cup) for name in ("Ada", "Bram", "Hana"))
    for phone in (ada, bram):
        page = words(phone.get("/play/"))
        assert "Station 1" in page
        assert "Gus & Hana" in page
    call = cup.calls.get()
    message = Message(kind=Kind.CALL, key=f"{call.station_id} {call.first_id} {call.second_id}")
    assert wording_of(cup).wordings[Kind.CALL](message) == "Station 1: Ada & Bram v Gus & Hana"

    for phone in (bram, ada):
        send(phone, form_on(phone.get(reverse("play_report_match", args=[cup.pk, 1])), "2–0"))
    assert not cup.tournament().match(1).is_done
    send(hana, form_on(hana.get("/play/"), "Confirm"))
    assert cup.tournament().match(1).summary == "Ada & Bram beat Gus & Hana 2-0"
    assert cup.calls.get().number == 2

    playing.withdraw(visit_as("Femi", cup), cup.pk)
    assert [one.name for one in cup.tournament().lineup if one.withdrawn] == ["Elif & Femi"]
    assert Career(player("Femi")).brackets[0].has_withdrawn


def test_reseeding_knows_a_side_in_any_order():
    everyone()
    cup = doubles(third_place=False)
    win(cup, 1, "Ada & Bram")
    with changes_nothing():
        reseed(cup, ["bram & Ada", *SIDES[1:]], by=BY)
    swapped = ["Ada & Hana", *SIDES[1:3], "Bram & Gus", "Ivo & Jo"]
    with changes_nothing(), pytest.raises(Unconfirmed, match="Ada & Bram beat Gus & Hana"):
        reseed(cup, swapped, by=BY)
    reseed(cup, swapped, by=BY, confirm=True)
    assert (seeds(cup), cup.entrants.count()) == (swapped, 10)
    assert cup.entrants.filter(player=None).count() == 2
    assert "Ada & Bram beat Gus & Hana" in Change.objects.first().after


def test_merges_renames_and_anonymizing_reach_a_member(euchre):
    ada, bram, _cleo, dario, *_others = everyone()
    cup = doubles(counts_in=euchre)
    for other in (ada, dario):
        with changes_nothing(), pytest.raises(Refused, match="are both in Cup"):
            players.merge(bram, other, by=BY)
    merge = players.merge(bram, player("Abraham"), by=BY)
    assert seeds(finished(cup))[0] == "Ada & Abraham"
    players.undo_merge(merge, by=BY)
    assert (totals(euchre)["Bram"], "Abraham" in totals(euchre)) == ("10.00", False)

    players.rename(dario, "Darius", by=BY)
    assert seeds(cup)[1] == "Cleo & Darius"
    anonymize(dario, by=BY)
    assert seeds(cup)[1] == f"Cleo & {dario.name}"
    assert "Dari" not in str(list(Change.objects.values()))


def test_the_organizers_pages(organizer):
    page = preview(organizer, entrants="\n".join(SIDES), side_size=2)
    assert shown(page) == SIDES
    cup = made(organizer, page)
    bram, listing = cup.entrants.get(guest_name="Bram"), reverse("entrants", args=[cup.slug])
    address = reverse("bracket_entrant", args=[cup.slug, bram.pk])
    assert address in organizer.get(listing).text
    form = form_on(organizer.get(address), "Rename")
    with changes_nothing():
        assert "Type only their name" in words(send(organizer, form, name="Ada & Bo"))
        assert "already in this bracket" in words(send(organizer, form, name="Hana"))
    send(organizer, form, name="Bo")
    send(organizer, form_on(organizer.get(listing), "Withdraw Ada & Bo"))
    assert Change.objects.first().after == "Ada & Bo has withdrawn"
    admin = organizer.get(reverse("admin:brackets_bracket_change", args=[cup.pk]))
    assert "Players on a side: 2" in words(admin)
    entrants = organizer.get(f"/api/v1/brackets/{cup.slug}").json()["entrants"]
    assert [entrant["name"] for entrant in entrants] == ["Ada & Bo", *SIDES[1:]]


def test_the_admin_makes_one(organizer):
    form = form_on(organizer.get(reverse("admin:brackets_bracket_add")), "Save")
    form.enter({"name": "Cup", "slug": "cup", "side_size": 2})
    with changes_nothing():
        assert "is not a side of 2" in words(send(organizer, form, names="Ada & Bram\nCleo"))
        assert "less than or equal to 8" in words(send(organizer, form, side_size=9, names="A\nB"))
    send(organizer, form, names="\n".join(SIDES))
    cup = Bracket.objects.get()
    assert (seeds(cup), cup.entrants.count()) == (SIDES, 8)


def test_the_api_names_each_member_and_takes_a_side_in_any_order(client):
    bram = player("Bram")
    doubles()
    cup = client.get("/api/v1/brackets/cup").json()
    members = [{"player_id": None, "name": "Ada"}, {"player_id": bram.pk, "name": "Bram"}]
    assert (cup["side_size"], cup["entrants"][0]["members"]) == (2, members)
    sent = {"winner": "bram & Ada"}
    match = bot().put("/api/v1/brackets/cup/matches/1", sent, "application/json").json()
    assert match["winner_id"] == cup["entrants"][0]["id"]


def test_tonights_bracket_is_the_fixed_partners(organizer, euchre):
    def come(*who):
        partners.check_in_together(euchre, list(map(player, who)), by=BY)

    TableFactory(season=euchre, places="Cleo+Dario Ada+Bram")
    come("Bram", "Ada")
    come("Cleo", "Dario")
    nights.check_in(euchre, player("Elif"), "here", by=BY)
    page = organizer.get(f"{NEW}?tonight=euchre")
    assert "fixed partner: Elif." in words(page)
    cup = made(organizer, page)
    assert seeds(cup) == ["Cleo & Dario", "Ada & Bram"]

    come("Elif", "Femi")
    address = f"/organize/brackets/{cup.slug}/seeding/"
    organizer.post(address, again(organizer.get(f"{address}?late"), confirm=""))
    assert seeds(cup)[2:] == ["Elif & Femi"]
    nights.check_in(euchre, player("Bram"), "away", by=BY)
    assert weekly.leavers(bracket_row(cup), plan_of(euchre)) == ["Bram"]


def test_a_playoff_takes_each_player_with_their_best_side(euchre):
    TableFactory(season=euchre, places="Ada+Bram Cleo+Dario Elif+Femi")
    TableFactory(season=euchre, places="Ada+Bram Cleo+Elif Dario+Gus")
    TableFactory(season=euchre, places="Cleo+Dario Ada+Gus")
    with pytest.raises(CommandError, match="too few sides for a top 4"):
        command("create_bracket", "cup", "--season", "euchre", "--top", 4)
    command("create_bracket", "cup", "--season", "euchre", "--top", 3)
    assert seeds(Bracket.objects.get()) == SIDES[:3]


def test_an_export_imports_as_sides_into_a_season_of_them(euchre):
    finished(doubles())
    imported = read_tournament(command("export_bracket", "cup").encode())
    assert seeds(making.import_bracket(imported, "again", by=BY, counts_in=euchre)) == SIDES
    assert (totals(euchre)["Bram"], Player.objects.count()) == ("10.00", 8)


@pytest.mark.parametrize("stage", [{"opens_with": "round_robin"}, {"opens_with": "swiss"}])
def test_a_late_side_joins_an_opening_stage(organizer, euchre, stage):
    rounds = {"swiss_rounds": int(stage["opens_with"] == "swiss")}
    cup = doubles(counts_in=euchre, single=False, third_place=False, **stage, **rounds)
    reseed(cup, [*SIDES, "Ivo & Jo"], by=BY)
    page = words(organizer.get(reverse("match", args=[cup.slug, 1])))
    assert all(side in page for side in cup.tournament().match(1).labels)
    finished(cup)
    assert (totals(euchre)["Ada"], len(totals(euchre))) == (totals(euchre)["Bram"], 10)
    assert is_replayed()
