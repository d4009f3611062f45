"""Nothing of a private season gets out: on any route, in the published copy or in the chat."""

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from brackets.models import Bracket
from brackets.ratings import slug_of
from league.actions import field
from league.models import Player, Season
from league.rules import presets
from leaguenight.club.careers import titles
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    drawn_field,
    open_table,
    player,
)
from tests.forms import form_on, send
from tests.helpers import command, win
from tests.leaguenight import routes
from tests.leaguenight.chat.conftest import apprise, clock, posted, service  # noqa: F401
from tests.leaguenight.club.copies import published

PLAYERS = ["Quorvan", "Yselda", "Tharwick", "Ombreth"]
SECRETS = ["zanzibar", *map(str.lower, PLAYERS)]


def play_out(bracket):
    while waiting := bracket.tournament().open:
        win(bracket, waiting[0].number, waiting[0].players[0].name)


def fill(season):
    """All that a season can hold. Dario plays in public too."""
    TableFactory(season=season, played_at=timezone.now(), places=" ".join([*PLAYERS, "Dario"]))
    AdjustmentFactory(season=season, player=player("Dario"), reason="Zanzibar bonus")
    field.put_out(drawn_field(season, PLAYERS[:2]), player("Yselda").pk, by="olive")
    entrants = ["Dario", *PLAYERS]
    play_out(BracketFactory(slug="zanzibar-week-1", entrants=entrants, counts_in=season))
    BracketFactory(slug="zanzibar-week-2", entrants=entrants, counts_in=season, rating="Zanzibar")
    play_out(BracketFactory(slug="zanzibar-playoff", entrants=entrants, season=season))
    open_table(season, PLAYERS[2:])


def make_private(organizer):
    form = form_on(organizer.get("/organize/seasons/zanzibar/settings/"), "Preview")
    send(organizer, form_on(send(organizer, form, is_public=None), "Save"))
    assert not Season.objects.get(slug="zanzibar").is_public


@pytest.fixture
def secret(db):
    return SeasonFactory(slug="zanzibar", rating=routes.RATING, **presets.BY_KEY["weekly"].settings)


def every_address(season, of_the_public_league):
    """Each route, with the public league's values and with each of the private season's."""
    found = set(of_the_public_league.values())
    slugs = [season.slug, *Bracket.objects.values_list("slug", flat=True), "spring"]
    ids = {
        *Player.objects.values_list("pk", flat=True),
        *season.tables.values_list("pk", flat=True),
    }
    values = {"night": season.tables.last().night, "number": 1, "what": "results", "kind": "csv"}
    values["rating"] = slug_of(routes.RATING)
    for name, arguments in routes.routes():
        if name in routes.PUBLIC and {"slug", "pk", "id"} & set(arguments):
            for slug in slugs if "slug" in arguments else [None]:
                for pk in ids if {"pk", "id"} & set(arguments) else [None]:
                    given = values | {"slug": slug, "pk": pk, "id": pk}
                    found.add(reverse(name, kwargs={key: given[key] for key in arguments}))
    return sorted(found)


def leaks(texts):
    return {
        where: word for where, text in texts.items() for word in SECRETS if word in text.lower()
    }


def what_outsiders_read(addresses):
    """But for the address that they typed themselves."""
    answers = {address: Client().get(address) for address in addresses}
    return {
        address: answer.content.decode(errors="replace").replace(address, "")
        for address, answer in answers.items()
    }


def test_no_route_and_no_published_page_tells_of_a_private_season(organizer, secret, tmp_path):
    of_the_public_league = routes.addresses()
    fill(secret)
    addresses = every_address(secret, of_the_public_league)
    assert len(leaks(what_outsiders_read(["/", "/api/v1/players", "/api/v1/brackets"]))) == 3
    make_private(organizer)
    assert leaks(what_outsiders_read(addresses)) == {}
    files = published(tmp_path / "site")
    assert leaks({name: name + text.decode(errors="replace") for name, text in files.items()}) == {}


def test_the_chat_tells_nothing_of_a_private_season(organizer, secret, posted, saved):  # noqa: F811
    fill(secret)
    make_private(organizer)
    play_out(Bracket.objects.get(slug="zanzibar-week-2"))
    names = saved("\n".join(PLAYERS))
    command("create_bracket", "zanzibar-week-3", "--entrants", names, "--counts-in", "zanzibar")
    play_out(Bracket.objects.get(slug="zanzibar-week-3"))
    TableFactory(places="Ada Bram Cleo Dario")
    play_out(BracketFactory(entrants=2, slug="open-cup"))
    told = "\n".join(posted())
    assert "Open Cup" in told
    assert leaks({"chat": told}) == {}


def test_a_weekly_that_is_left_public_is_still_no_title(secret):
    play_out(BracketFactory(entrants=PLAYERS, counts_in=secret))
    Season.objects.update(is_public=False)
    assert (titles.honours().titles, len(titles.honours().weeklies)) == ([], 1)
