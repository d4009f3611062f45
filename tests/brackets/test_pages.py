from dataclasses import replace
from random import Random
from xml.etree import ElementTree

import pytest

from brackets.actions.making import qualifying_notice
from brackets.actions.seeding import reseed
from brackets.actions.stages import pair_round
from brackets.models import Bracket
from brackets.shortcuts import open_match
from league.actions import players
from tests.factories import BracketFactory, TableFactory, day, player
from tests.helpers import changes_nothing, queries, win, words

pytestmark = pytest.mark.django_db
AT = "/organize/brackets/cup/"


@pytest.fixture
def cup():
    return BracketFactory(slug="cup", entrants=4)


def tap(bracket, number, slot):
    pairing = bracket.tournament().match(number)
    return {"winner": pairing.players[slot].id, "version": pairing.version}


def again(page, **buttons):
    form = page.context["form"]
    return {name: form[name].value() or "" for name in form.fields} | buttons


def seeds(bracket):
    return [str(entrant) for entrant in bracket.entrants.all()]


def test_the_viewer_says_who_plays_whom_next(client, cup):
    win(cup, 1, "P4")
    page = client.get("/brackets/cup/").text
    assert 'data-next="P2 plays P3 now, in match 2."' in page
    assert 'data-next="P4 plays the winner of 2 next, in match 4."' in page
    assert '<a href="#match-2" class="source"' in page
    assert "Match 3 P1 v Loser of 2" in words(client.get("/brackets/cup/list/"))


def test_the_download_is_an_svg_that_keeps_names_as_text(client):
    BracketFactory(slug="cup", entrants=["<b>Al</b> & co", "蒼太"])
    picture = ElementTree.fromstring(client.get("/brackets/cup/bracket.svg").content)
    assert {"<b>Al</b> & co", "蒼太"} <= set(picture.itertext())


def test_queries_do_not_grow_with_the_entrants(client):
    def costs(size):
        bracket = BracketFactory(entrants=size)
        return queries(lambda: win(bracket, 1, "P1")), queries(
            lambda: client.get(bracket.get_absolute_url())
        )

    assert costs(4) == costs(128)


@pytest.mark.parametrize(
    "stage",
    [{}, {"opens_with": "round_robin", "pools": 3}, {"opens_with": "swiss", "swiss_rounds": 2}],
)
def test_the_quick_way_to_an_open_match_agrees_with_the_whole_draw(stage):
    bracket, dice, quick = BracketFactory(entrants=11, **stage), Random(1), 0
    bracket.entrants.filter(seed=6).update(withdrawn=True)
    while (tournament := bracket.tournament()).open:
        for pairing in tournament.matches:
            found = open_match(bracket, pairing.number)
            if found:
                assert replace(found, match=pairing.match) == pairing
                assert found.number == pairing.number
                assert found.match.round_name == pairing.match.round_name
            quick += bool(found)
        pairing = dice.choice(tournament.open)
        win(bracket, pairing.number, dice.choice(pairing.players).name)
        if (
            stage
            and (tournament := bracket.tournament()).has_rounds_to_pair
            and not tournament.open
        ):
            pair_round(bracket, by="A test")
    assert tournament.is_over
    assert quick > 11


def test_two_people_report_different_matches(scorekeeper, organizer, cup):
    one, other = tap(cup, 1, 0), tap(cup, 2, 1)
    scorekeeper.post(f"{AT}matches/1/", one)
    organizer.post(f"{AT}matches/2/", other)
    assert cup.tournament().match(4).summary == "P1 v P3"


def test_a_stale_form_is_told_what_changed_and_a_retry_is_not(scorekeeper, organizer, cup):
    one, other = tap(cup, 1, 0), tap(cup, 1, 1)
    scorekeeper.post(f"{AT}matches/1/", one)
    with changes_nothing():
        assert scorekeeper.post(f"{AT}matches/1/", one).url == AT
        assert "It now reads “P1 beat P4”" in words(organizer.post(f"{AT}matches/1/", other))


def test_a_confirmation_covers_only_the_results_that_were_shown(scorekeeper, cup):
    for number, name in [(1, "P1"), (2, "P2"), (4, "P1")]:
        win(cup, number, name)
    form = tap(cup, 1, 1)
    form["confirm"] = scorekeeper.post(f"{AT}matches/1/", form).context["form"].unconfirmed.token
    win(cup, 3, "P3")
    with changes_nothing():
        warning = scorekeeper.post(f"{AT}matches/1/", form).context["form"].unconfirmed
    assert list(map(str, warning.cleared)) == ["Match 3: P3 beat P4", "Match 4: P1 beat P2"]
    scorekeeper.post(f"{AT}matches/1/", form | {"confirm": warning.token})
    assert sorted(cup.tournament().reports) == [1, 2]


def test_withdrawing_and_reinstating(organizer, cup):
    leaver = cup.entrants.get(seed=4).pk
    organizer.post(f"{AT}entrants/", {"withdraw": leaver})
    win(cup, 2, "P2")
    win(cup, 4, "P1")
    warning = organizer.post(f"{AT}entrants/", {"reinstate": leaver}).context["form"].unconfirmed
    assert list(map(str, warning.cleared)) == ["Match 4: P1 beat P2"]
    organizer.post(f"{AT}entrants/", {"reinstate": leaver, "confirm": warning.token})
    assert [pairing.number for pairing in cup.tournament().open] == [1]


def test_pasted_names_are_arranged_in_a_preview(organizer):
    url, form = "/organize/new-bracket/", {"name": "Cup", "format": "double"}
    with changes_nothing():
        page = organizer.post(url, form | {"entrants": "1. Ada\n2. Bram\n\n3. Cleo", "up": 2})
    organizer.post(url, again(page, confirm=""))
    assert seeds(Bracket.objects.get()) == ["Ada", "Cleo", "Bram"]


def test_a_shuffle_makes_the_bracket_that_it_showed(organizer):
    listed = [f"P{n}" for n in range(20)]
    form = {"name": "Cup", "format": "single", "entrants": "\n".join(listed), "shuffle": ""}
    page = organizer.post("/organize/new-bracket/", form)
    organizer.post("/organize/new-bracket/", again(page, confirm=""))
    assert (
        seeds(Bracket.objects.get())
        == [e.name for e in page.context["tournament"].entrants]
        != listed
    )


def test_a_late_entry_shows_what_it_would_clear(organizer, cup):
    win(cup, 1, "P1")
    win(cup, 2, "P3")
    form = again(organizer.get(f"{AT}seeding/"), entrants="P1\nP2\nP3\nP4\nP5", confirm="")
    with changes_nothing():
        warning = organizer.post(f"{AT}seeding/", form).context["form"].unconfirmed
    assert list(map(str, warning.cleared)) == ["Match 1: P1 beat P4"]
    organizer.post(f"{AT}seeding/", form | {"confirm": warning.token})
    assert [p.summary for p in cup.tournament().matches if p.report] == ["P3 beat P2"]


def test_reseeding_copes_with_two_entrants_who_have_come_to_share_a_name():
    sam = player("Sam K")
    bracket = BracketFactory(entrants=["Sam K", "B", "Sam", "D"])
    win(bracket, 1, "Sam K")
    players.rename(sam, "Sam", by="A test")
    reseed(bracket, ["Sam", "B", "Sam G", "D"], by="A test")
    assert seeds(bracket) == ["Sam", "B", "Sam G", "D"]
    assert bracket.tournament().match(1).summary == "Sam beat D"


def test_a_guest_who_has_become_a_player_keeps_their_results():
    win(bracket := BracketFactory(entrants=["Bobby", "B", "C", "D"]), 1, "Bobby")
    players.merge(player("Bobby"), player("Robert"), by="A test")
    reseed(bracket, ["Robert", "C", "B", "D"], by="A test")
    assert bracket.tournament().match(1).summary == "Bobby beat D"


def test_reseeding_keeps_an_imported_first_round(cup):
    for seed, position in [(2, 4), (4, 2)]:
        cup.entrants.filter(seed=seed).update(position=position)
    reseed(cup, ["P1", "P2", "P3", "Other"], by="A test")
    assert [pairing.summary for pairing in cup.tournament().open] == ["P1 v P2", "Other v P3"]


def test_a_stand_in_is_no_change_to_the_standings(season):
    TableFactory(season=season)
    assert qualifying_notice(BracketFactory(season=season, entrants=["Ada", "Cleo"])) == ""


def test_a_changed_cut_is_told_and_nothing_is_reseeded(organizer, season):
    TableFactory(season=season)
    form = {"name": "Cup", "format": "double", "season": "spring", "top": 2}
    page = organizer.post("/organize/new-bracket/", form)
    organizer.post("/organize/new-bracket/", again(page, confirm=""))
    assert "would now qualify" not in words(organizer.get(AT))
    TableFactory(season=season, played_at=day(1), places="Cleo Ada Dario Bram")
    assert "Cleo would now qualify. Bram would no longer qualify." in words(organizer.get(AT))
    assert seeds(Bracket.objects.get()) == ["Ada", "Bram"]
    assert "Cup still in" in words(organizer.get(f"/seasons/spring/players/{player('Ada').pk}/"))


def test_the_admin_makes_and_deletes_a_bracket(organizer):
    form = {"name": "Cup", "slug": "cup", "names": "Ada", "best_of": 3, "reporting": "off"}
    assert "this has 1" in words(organizer.post("/admin/brackets/bracket/add/", form))
    organizer.post("/admin/brackets/bracket/add/", form | {"names": "Ada\nBram"})
    bracket = Bracket.objects.get()
    win(bracket, 1, "Ada")
    organizer.post(f"/admin/brackets/bracket/{bracket.pk}/delete/", {"post": "yes"})
    assert not Bracket.objects.exists()
