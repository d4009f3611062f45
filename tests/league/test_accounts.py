"""Accounts: one-time links and signing in."""

from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from league.actions import accounts
from league.models import Invitation, Role, role_of
from tests.clients import Browser
from tests.conftest import signed_in
from tests.factories import PASSWORD, OrganizerFactory, ScorekeeperFactory
from tests.helpers import changes_nothing, words

ACCOUNT = {"username": "nia", "password1": PASSWORD, "password2": PASSWORD}


def link(organizer, **asked):
    return organizer.post("/organize/helpers/", asked, follow=True).context["qr_url"]


def sign_in(name, password):
    return Browser().post("/organize/sign-in/", {"username": name, "password": password})


@pytest.mark.parametrize("role", ["scorekeeper", "organizer"])
def test_a_link_makes_one_account(organizer, client, role):
    url = link(organizer, invite=role)
    assert "Welcome, nia." in words(client.post(url, ACCOUNT, follow=True))
    assert User.objects.get(username="nia").is_superuser == (role == "organizer")
    assert Browser().post(url, ACCOUNT | {"username": "eve"}).status_code == 404


def test_a_link_expires(organizer, client):
    url = link(organizer, invite="scorekeeper")
    assert client.get(url).status_code == 200
    Invitation.objects.update(expires_at=timezone.now())
    assert "no longer works" in words(client.post(url, ACCOUNT))


def test_the_first_run_link_dies_once_there_is_an_organizer(db, client):
    url = f"/organize/join/{accounts.invite(accounts.Kind.FIRST, by='A test')}/"
    assert client.get(url).status_code == 200
    OrganizerFactory()
    assert client.get(url).status_code == 404


def test_a_reset_sets_the_password_and_signs_out_the_old_phone(organizer, scorekeeper, client):
    url = link(organizer, reset=User.objects.get(username="sam").pk, version="SCOREKEEPER")
    client.post(url, dict.fromkeys(["new_password1", "new_password2"], "a fresh deck"))
    assert sign_in("sam", "a fresh deck").status_code == 302
    assert scorekeeper.get("/organize/").status_code == 302


def test_an_organizer_removes_others_but_not_themselves(organizer, scorekeeper):
    for user in User.objects.all():
        organizer.post("/organize/helpers/", {"remove": user.pk, "version": role_of(user).name})
    assert [user.username for user in User.objects.all()] == ["olive"]


def test_wrong_passwords_lock_one_account_and_not_the_venue(db):
    guessed, other = ScorekeeperFactory.create_batch(2)
    for _ in range(5):
        sign_in(guessed.username, "guess")
    assert "Too many tries" in words(sign_in(guessed.username, PASSWORD))
    assert sign_in(other.username, PASSWORD).status_code == 302


def press(client, **fields):
    return client.post("/organize/helpers/", fields, follow=True)


def test_a_double_tap_shows_one_link_and_only_in_that_browser(organizer):
    form = {"invite": "scorekeeper", "token": uuid4()}
    first, second = press(organizer, **form), press(organizer, **form)
    assert first.context["qr_url"] == second.context["qr_url"]
    assert Invitation.objects.count() == 1
    [(page, _status)] = second.redirect_chain
    assert "qr_url" not in signed_in(OrganizerFactory()).get(page, follow=True).context
    assert Browser().get(second.context["qr_url"]).status_code == 200


def test_joining_with_a_lost_answer_and_then_going_back(organizer, client):
    url, form = link(organizer, invite="scorekeeper"), ACCOUNT | {"token": uuid4()}
    client.post(url, form)
    again = words(Browser().post(url, form | {"username": "eve"}, follow=True))
    assert "Sign in" in again
    assert "Already saved. Joined as a scorekeeper: nia." in again
    assert client.get(url, follow=True).status_code == 200


def test_roles_change_but_one_organizer_stays(organizer, scorekeeper):
    olive, sam = User.objects.order_by("username")
    with changes_nothing():
        assert "last organizer" in words(
            press(organizer, account=olive.pk, role="scorekeeper", version="ORGANIZER")
        )
    assert "sam Organizer" in words(
        press(organizer, account=sam.pk, role="organizer", version="SCOREKEEPER")
    )
    assert scorekeeper.get("/admin/").status_code == 200
    link(organizer, invite="organizer")
    assert (
        press(organizer, account=olive.pk, role="scorekeeper", version="ORGANIZER").status_code
        == 200
    )
    assert role_of(User.objects.get(pk=olive.pk)) == Role.SCOREKEEPER
    assert not Invitation.objects.exists()


def test_an_account_that_changed_meanwhile_is_not_removed(organizer, scorekeeper):
    sam = User.objects.get(username="sam")
    press(organizer, account=sam.pk, role="organizer", version="SCOREKEEPER")
    with changes_nothing():
        assert "It is now: Organizer" in words(
            press(organizer, remove=sam.pk, version="SCOREKEEPER")
        )
    press(organizer, remove=sam.pk, version="ORGANIZER")
    assert "already been removed" in words(press(organizer, remove=sam.pk))
