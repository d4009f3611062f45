"""What is made from or for something private starts private."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from brackets.actions import making
from brackets.models import Bracket
from league.actions import nights
from league.models import Season
from leaguenight.chat.models import Message
from tests.brackets.test_challonge import finished_file
from tests.brackets.test_pages import again
from tests.factories import BracketFactory, SeasonFactory, TableFactory, connected_chat, player
from tests.helpers import command, win, words

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def seasons(db):
    for slug in ("hush", "open"):
        TableFactory(season=SeasonFactory(slug=slug, is_public=slug == "open", min_seats=2))


def cup(**settings):
    return json.dumps(finished_file()["tournament"] | settings)


@pytest.mark.parametrize(
    ("flags", "is_public"),
    [
        ("--season open", True),
        ("--season open --private", False),
        ("--season hush", False),
        ("--season hush --counts-in open", False),
        ("--season open --counts-in hush", False),
        ("--season hush --counts-in hush --public", True),
    ],
)
def test_a_new_bracket_follows_its_seasons_and_so_does_the_chat(client, flags, is_public):
    connected_chat()
    command("create_bracket", "cup", "--top", 2, *flags.split())
    win(Bracket.objects.get(), 1, "Ada")
    assert (client.get("/brackets/cup/").status_code == 200) == is_public
    assert Message.objects.exists() == is_public


@pytest.mark.parametrize(
    ("private", "flags", "is_public"),
    [
        (False, "--counts-in open", True),
        (False, "--counts-in hush", False),
        (False, "--private", False),
        (True, "", False),
        (True, "--counts-in hush --public", True),
    ],
)
def test_an_import_follows_its_file_and_its_season(saved, private, flags, is_public):
    command("import_challonge", saved(cup(private=private)), "--slug", "cup", *flags.split())
    assert Bracket.objects.get().is_public == is_public


@pytest.mark.parametrize(("private", "season"), [(True, ""), (False, "hush"), (False, "open")])
def test_an_upload_does_too_and_says_so(organizer, private, season):
    form = {"file": SimpleUploadedFile("cup", cup(private=private).encode()), "counts_in": season}
    page = words(organizer.post("/organize/challonge/", form, follow=True))
    assert Bracket.objects.get().is_public == ("It is private" not in page) == (season == "open")


def test_a_private_check_in_makes_a_private_bracket_even_if_it_counts_nowhere(organizer):
    for name in ("Ada", "Bram"):
        nights.check_in(Season.objects.get(slug="hush"), player(name), "here", by="A test")
    address = "/organize/new-bracket/?tonight=hush"
    organizer.post(address, again(organizer.get(address), counts_in="", confirm=""))
    assert not Bracket.objects.get().is_public


def test_the_season_is_read_as_the_bracket_is_stored():
    bracket = Bracket(name="Cup", slug="cup", season=Season.objects.get(slug="open"))
    Season.objects.update(is_public=False)
    making.create(bracket, ["Ada", "Bram"], by="A test")
    assert not Bracket.objects.get().is_public


@pytest.mark.parametrize("is_public", [True, False])
def test_an_export_says_whether_it_is_private(organizer, saved, is_public):
    BracketFactory(slug="cup", is_public=is_public)
    text = command("export_bracket", "cup")
    assert organizer.get("/brackets/cup/bracket.json").json() == json.loads(text)
    command("import_challonge", saved(text), "--slug", "copy")
    assert Bracket.objects.get(slug="copy").is_public == is_public
