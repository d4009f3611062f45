import json

import pytest
from django.contrib import admin
from django.test import Client

from brackets.models import Bracket
from league.models import Season, WriteLock, versions
from leaguenight.keys.models import ApiKey
from tests.factories import BracketFactory, SeasonFactory, TableFactory, bot, crowd, phone_of
from tests.helpers import HTMX, changes_nothing, words
from tests.leaguenight.routes import (
    AWKWARD_NAMES,
    FILES,
    FIRST_RUN,
    KEY,
    OF_A_BRACKET,
    OF_A_SEASON,
    ON_THE_WAY_IN,
    ONLY_POST,
    ORGANIZER,
    PLAYER,
    PUBLIC,
    SCOREKEEPER,
    with_reports,
)


def test_every_route_as_each_role(urls, client, scorekeeper, organizer):
    of_phones = PLAYER + ON_THE_WAY_IN
    listed = PUBLIC + SCOREKEEPER + ORGANIZER + of_phones + FIRST_RUN
    assert sorted(urls) == sorted(listed), "Say who may use each route"
    urls |= with_reports()
    player = phone_of("Dario", Season.objects.get())
    key = bot()
    revision = WriteLock.objects.get().token
    with changes_nothing():
        for name, url in urls.items():
            allowed = 405 if name in ONLY_POST else 200
            assert key.get(url).status_code == client.get(url).status_code, name
            if name in FIRST_RUN:
                for visitor in (client, scorekeeper, organizer, player):
                    assert visitor.get(url).url == visitor.post(url).url == "/organize/", name
                continue
            if name in of_phones:
                for visitor in (client, scorekeeper, organizer):
                    answer = (visitor.post if name in ONLY_POST else visitor.get)(url)
                    assert answer.url == ("/play/tv/" if name == "play_screen" else "/play/"), name
                is_answered = name in PLAYER + ONLY_POST
                assert player.get(url).status_code == (allowed if is_answered else 302), name
                continue
            outsider = allowed if name in PUBLIC else 302
            expected = [outsider, 403 if name in ORGANIZER else allowed, allowed, outsider]
            answers = [visitor.get(url) for visitor in (client, scorekeeper, organizer, player)]
            assert [answer.status_code for answer in answers] == expected, name
            if name not in PUBLIC:
                for visitor in (client, player, Client(**key.defaults)):
                    assert visitor.post(url).url.startswith("/organize/sign-in/"), name
            if name in ORGANIZER:
                assert scorekeeper.post(url).status_code == 403, name
            if name not in FILES:
                assert "<b>Al" not in answers[2].text, name
    assert WriteLock.objects.get().token == revision


def test_only_a_key_writes_through_the_api(urls, client, scorekeeper, organizer):
    season = Season.objects.get()
    others = [client, scorekeeper, organizer, phone_of("Dario", season), bot("Revoked")]
    ApiKey.objects.filter(name="Revoked").delete()
    key = bot()
    crowd(season, 4, rounds=["finished"])  # So that there is a round to seat.
    for name, (method, address, body) in KEY.items():
        url = address.format(table=season.tables.first().pk)
        sent = method, url, json.dumps(body)
        headers = {"Idempotency-Key": name}
        with changes_nothing():
            for visitor in others:
                answer = visitor.generic(*sent, headers=headers)
                assert (answer.status_code, answer.json()["code"]) == (401, "unauthorized"), name
        assert key.generic(*sent, headers=headers).status_code in (200, 201), name


def test_every_admin_page_is_the_organizers_alone(urls, client, scorekeeper, organizer):
    pages = ["/admin/"]
    for model in admin.site._registry:
        at, pk = f"/admin/{model._meta.label_lower.replace('.', '/')}/", model.objects.first().pk
        pages += [at, f"{at}?q=al", f"{at}add/", f"{at}{pk}/change/", f"{at}{pk}/delete/"]
    with changes_nothing():
        for url in pages:
            answers = [visitor.get(url) for visitor in (client, scorekeeper, organizer)]
            assert [answer.status_code for answer in answers] == [302, 302, 200], url


def test_no_form_fails_on_nonsense(urls, organizer):
    fields = """confirm winner version name player kept size layout token split one other here
        withdraw entrants season top remove reset pick up remedy points played_at""".split()
    for name in sorted({*SCOREKEEPER, *ORGANIZER} - {"anonymize", "close_season", "restore"}):
        for nonsense in ["", "\0²", "9" * 30]:
            form = dict.fromkeys(fields, nonsense)
            assert organizer.post(urls[name], form, headers=HTMX).status_code < 500, name


def test_no_page_fails_on_a_strange_query(urls, client):
    for name in PUBLIC:
        for nonsense in ["\0²", "9" * 30, "0001-01-01", "9999-12-31"]:
            query = dict.fromkeys("q page after player newcomers name night".split(), nonsense)
            assert client.get(urls[name], query).status_code < 500, name


def test_what_is_private_is_missing_to_outsiders(urls, client, scorekeeper):
    for found in [Season.objects.get(), Bracket.objects.get()]:
        found.is_public = False
        found.save()
    for name in OF_A_SEASON + OF_A_BRACKET:
        assert [v.get(urls[name]).status_code for v in (scorekeeper, client)] == [200, 404], name
    assert "Nothing is being played yet" in words(client.get("/"))
    for visitor in (scorekeeper, client):
        for name in ("seasons", "players", "brackets"):
            assert visitor.get(urls[f"api:{name}"]).json() == {"items": [], "count": 0}
        for name in "season season_standings season_tables table player bracket matches".split():
            assert visitor.get(urls[f"api:{name}"]).status_code == 404


def test_a_private_season_is_not_named_through_its_playoff_or_its_players(urls, client):
    private = SeasonFactory(slug="hush-hush", is_public=False)
    TableFactory(season=private, places={name: 1 + n for n, name in enumerate(AWKWARD_NAMES)})
    Bracket.objects.update(season=private)
    BracketFactory(slug="hush-playoff", season=private, is_public=False, entrants=AWKWARD_NAMES)

    def naming_it():
        answers = {name: client.get(urls[name]) for name in PUBLIC}
        said = {name: f"{got.content}{got.headers}".lower() for name, got in answers.items()}
        return {name for name in said if "hush" in said[name]}

    assert naming_it() == set()
    private.is_public = True
    private.save()
    assert naming_it() >= {"home", "player", "api:player", "api:seasons"}


def test_every_write_needs_the_csrf_token(urls, organizer):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = organizer.cookies
    for name in SCOREKEEPER + ORGANIZER + PLAYER + ON_THE_WAY_IN:
        assert "This form has expired" in words(strict.post(urls[name], headers=HTMX)), name


def test_only_the_embeds_may_be_framed(urls, organizer):
    for name, url in urls.items():
        headers, framed = organizer.get(url).headers, name.endswith("_embed")
        policy = headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy
        assert ("frame-ancestors *" in policy) == framed == ("X-Frame-Options" not in headers), name


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("192.168.1.20:8000", 200), ("[::1]", 200), ("other.example", 400)],
)
def test_allowed_hosts(db, client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_error_pages_are_ours(db, scorekeeper, monkeypatch):
    assert "There is no such page" in words(scorekeeper.get("/nowhere/"))
    assert "Only an organizer can do this" in words(scorekeeper.get("/organize/helpers/"))
    monkeypatch.setattr(versions, "read", lambda names: 1 / 0)
    scorekeeper.raise_request_exception = False
    assert "Something went wrong on our side" in words(scorekeeper.get("/"))
