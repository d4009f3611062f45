import io

import pytest
from django.core.management import CommandError
from django.db import connection

from league.models import Change
from league.models.accounts import digest_of
from leaguenight.backups import archive
from leaguenight.keys import actions
from leaguenight.keys.models import ApiKey
from tests.forms import form_on, send
from tests.helpers import command, words

pytestmark = pytest.mark.django_db


def whole_database():
    with connection.cursor() as cursor:
        tables = []
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            tables.append(cursor.fetchall())
    return repr(tables)


def test_the_command_prints_a_key_and_revokes_it():
    [secret] = command("api_key", "Desk bot").splitlines()
    assert actions.with_secret(secret).name == "Desk bot"
    assert command("api_key", "desk  BOT", "--revoke") == ""
    assert not actions.with_secret(secret)
    assert [(change.who, *change.words) for change in Change.objects.reverse()] == [
        ("The command line", "Made an API key", "", "Desk bot"),
        ("The command line", "Revoked an API key", "Desk bot", ""),
    ]


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        (["desk bot"], "already a key called Desk bot"),
        (["\u200b"], "name is missing"),
        (["x" * 61], "longer than 60"),
        (["Door", "--revoke"], "no key “Door”. The keys are: Desk bot"),
        (["Door"], "can have 1 keys"),
    ],
)
def test_a_mistake_is_named(said, cause, monkeypatch):
    monkeypatch.setattr(actions, "MOST_KEYS", 1)
    command("api_key", "Desk bot")
    with pytest.raises(CommandError, match=cause):
        command("api_key", *said)
    assert ApiKey.objects.count() == 1


def test_a_key_is_shown_once_and_stored_nowhere(organizer):
    form = form_on(organizer.get("/organize/keys/"), "Make a key")
    shown = send(organizer, form, name="Desk bot")
    secret = shown.context["secret"]
    assert actions.with_secret(secret).made_by == "olive"
    assert secret in shown.text
    assert "no-store" in shown["Cache-Control"]
    stored = whole_database()
    assert digest_of(secret) in stored
    assert secret not in stored

    again = send(organizer, form, name="Desk bot")
    assert "The key Desk bot works, but it cannot be shown again" in words(again)
    assert secret not in again.text
    assert ApiKey.objects.count() == 1

    send(organizer, form_on(again, "Revoke"))
    assert not actions.with_secret(secret)
    assert "Desk bot works" not in words(send(organizer, form, name="Desk bot"))


def test_a_restore_revives_no_key_and_stops_none():
    revoked, file = actions.make("Old", by="olive"), io.BytesIO()
    archive.write(file)
    actions.revoke(actions.called("Old").pk, by="olive")
    live = actions.make("New", by="olive")
    archive.restore(io.BytesIO(file.getvalue()), replace=True, by="olive")
    assert (actions.with_secret(revoked), actions.with_secret(live).name) == (None, "New")
