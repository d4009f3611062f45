"""Bracket forms that are sent twice, changed or stale, and the events that they log."""

from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from brackets.actions import results
from brackets.actions.results import set_withdrawn
from brackets.actions.seeding import reseed
from brackets.challonge.writing import write_tournament
from brackets.models import Bracket
from league.history import phrases
from league.models import Change, Season
from tests.factories import BracketFactory, TableFactory, player
from tests.helpers import changes_nothing, command, win, words

pytestmark = pytest.mark.django_db
AT = "/organize/brackets/cup/"
NEW = "/organize/new-bracket/"
ADD = "/admin/brackets/bracket/add/"


@pytest.fixture
def cup():
    return BracketFactory(slug="cup", entrants=4, single=True)


@pytest.fixture
def finished(cup):
    for number, name in [(1, "P1"), (2, "P2"), (3, "P1")]:
        win(cup, number, name)
    return cup


def drawn(client, url, **entered):
    form = client.get(url).context["form"]
    return {name: form[name].value() or "" for name in form.fields} | entered


def tap(client, bracket, number, slot):
    winner = bracket.tournament().match(number).players[slot]
    return drawn(client, f"{AT}matches/{number}/", winner=winner.id)


def test_a_bracket_is_made_once(organizer):
    form = drawn(organizer, NEW, name="Cup", format="double", entrants="Ada\nBram", confirm="")
    organizer.post(NEW, form)
    with changes_nothing():
        assert organizer.post(NEW, form).url == AT
        changed = words(organizer.post(NEW, form | {"name": "Plate"}))
    assert "Already saved. Made a bracket: Cup (cup)" in changed


def test_the_admin_adds_a_bracket_once(organizer):
    token = organizer.get(ADD).context["adminform"].form["token"].value()
    form = {"name": "Cup", "slug": "cup", "names": "Ada\nBram", "token": token}
    form |= {"best_of": 3, "reporting": "off"}
    organizer.post(ADD, form)
    with changes_nothing():
        assert organizer.post(ADD, form).status_code == 302
        assert "Already saved" in words(organizer.post(ADD, form | {"slug": "plate"}))


def test_a_file_is_imported_once(organizer, finished):
    content, token = write_tournament("Plate", finished.tournament()).encode(), uuid4()
    for _ in range(2):
        form = {"file": SimpleUploadedFile("plate.json", content), "token": token}
        assert organizer.post("/organize/challonge/", form).url == "/organize/brackets/plate/"
    assert Bracket.objects.count() == 2


def test_a_late_repeat_does_not_undo_a_reinstatement(organizer, cup):
    leaver = cup.entrants.get(seed=4).pk
    form = drawn(organizer, f"{AT}entrants/", withdraw=leaver)
    organizer.post(f"{AT}entrants/", form)
    set_withdrawn(cup, leaver, False, by="A test")
    with changes_nothing():
        assert organizer.post(f"{AT}entrants/", form).url == AT


def test_a_stale_result_replaces_theirs_only_by_its_own_button(organizer, cup):
    mine = tap(organizer, cup, 1, 1)
    results.report(cup, 1, cup.entrants.get(seed=1).pk, by="kim")
    win(cup, 2, "P2")
    win(cup, 3, "P1")
    with changes_nothing():
        for _ in range(2):
            page = organizer.post(f"{AT}matches/1/", mine)
            assert "Replace theirs (kim) P4 beat P1" in words(page)
            assert page.context["form"]["version"].value() == mine["version"]
        mine["replace"] = page.context["form"].stale.version
        page = organizer.post(f"{AT}matches/1/", mine)
    assert f'name="replace" value="{mine["replace"]}"' in page.text
    organizer.post(f"{AT}matches/1/", mine | {"confirm": page.context["form"].unconfirmed.token})
    assert cup.tournament().match(1).summary == "P4 beat P1"


def test_a_result_for_other_players_replaces_nothing(organizer, finished):
    mine = tap(organizer, finished, 3, 1)
    win(finished, 1, "P4", confirm=True)
    with changes_nothing():
        page = words(organizer.post(f"{AT}matches/3/", mine))
    assert "It now reads “P4 v P2”" in page
    assert "Replace theirs" not in page


def test_stale_seeds_are_refused(organizer, cup):
    form = drawn(organizer, f"{AT}seeding/", entrants="P2\nP1\nP3\nP4", confirm="")
    assert form["token"]
    reseed(cup, ["P1", "P2", "P3"], by="kim")
    with changes_nothing():
        page = words(organizer.post(f"{AT}seeding/", form))
    assert "They are now P1, P2 and P3. That change is by kim." in page


@pytest.mark.parametrize(
    ("number", "said"),
    [(3, "P2 would be the champion, in place of P1."), (2, "P1 would no longer be the champion.")],
)
def test_a_correction_that_changes_the_champion_says_so(organizer, finished, number, said):
    url, form = f"{AT}matches/{number}/", tap(organizer, finished, number, 1)
    with changes_nothing():
        page = organizer.post(url, form)
    assert said in words(page)
    assert organizer.post(url, form | {"confirm": page.context["form"].unconfirmed.token}).url == AT


def test_a_new_score_for_the_final_asks_nothing(organizer, finished):
    form = tap(organizer, finished, 3, 0) | {"score": "2-0"}
    assert organizer.post(f"{AT}matches/3/", form).url == AT


def test_back_to_what_is_gone_says_what_happened(organizer, finished):
    form = tap(organizer, finished, 3, 1)
    results.report(finished, 1, None, by="A test", confirm=True)
    assert "Match 3 is not ready" in words(organizer.get(f"{AT}matches/3/", follow=True))
    assert "was not saved" in words(organizer.post(f"{AT}matches/3/", form, follow=True))
    assert "no longer in this bracket" in words(
        organizer.post(f"{AT}entrants/", {"withdraw": 10**9})
    )
    finished.delete()
    for page in ("", "matches/1/", "entrants/", "seeding/"):
        assert "That bracket is not there" in words(organizer.get(AT + page, follow=True))


@pytest.mark.parametrize("asked", [False, True])
def test_a_private_seasons_playoff_is_public_only_if_asked(organizer, season, asked):
    TableFactory(season=season)
    Season.objects.update(is_public=False)
    form = {"name": "Cup", "format": "double", "season": "spring", "top": 2}
    page = organizer.post(NEW, form)
    assert "Make the bracket public" in words(page)
    organizer.post(NEW, page.context["form"].data.dict() | {"confirm": "", "publish": asked})
    flags = ["--public"] if asked else []
    command("create_bracket", "plate", "--season", "spring", "--top", 2, *flags)
    assert [bracket.is_public for bracket in Bracket.objects.all()] == [asked, asked]


def test_names_are_cleaned_and_invisible_ones_refused(organizer, saved):
    entrants = saved("Ada\nBram")
    form = {"name": "\u3164", "format": "double", "entrants": "A\x1bda\nBram", "confirm": ""}
    with changes_nothing():
        assert "Give the bracket a name" in words(organizer.post(NEW, form))
        with pytest.raises(CommandError, match="Give the bracket a name"):
            command("create_bracket", "cup", "--entrants", entrants, "--name", "\u200b")
    organizer.post(NEW, form | {"name": "C\x07up\u202e"})
    assert Bracket.objects.get().describe().startswith("Cup (cup)")
    assert Bracket.objects.get().tournament().match(1).summary == "Ada v Bram"


def test_events_hold_people_and_values():
    ada = player("Ada")
    cup = BracketFactory(name="Cup", entrants=["Ada", "B", "C", "D"], single=True)
    for number, name in [(1, "Ada"), (2, "B"), (3, "Ada")]:
        win(cup, number, name)
    win(cup, 1, "D", "1-2", confirm=True)
    event = Change.objects.first()
    assert event.words == (
        "Corrected a match in Cup",
        "Match 1: Ada beat D",
        "Match 1: D beat Ada 2-1. Cleared Match 3: Ada beat B",
    )
    people = {(fact["id"], fact["name"]) for fact in phrases.within(event.facts, phrases.person)}
    assert people == {(ada.pk, "Ada"), (None, "B"), (None, "D")}

    set_withdrawn(cup, cup.entrants.get(seed=2).pk, True, by="A test")
    assert Change.objects.first().words[1:] == ("B is in", "B has withdrawn")
    reseed(cup, ["Ada", "B"], by="A test", confirm=True)
    assert Change.objects.first().kind == "bracket.reseeded"
    assert not Change.objects.filter(kind="").exists()
