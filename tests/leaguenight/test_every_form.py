"""Every form that writes: sent twice, sent again with another value, and sent stale."""

from urllib.parse import urlsplit

import pytest
from django.db import transaction
from django.urls import resolve, reverse

from league.models import Receipt
from league.web import cache
from tests.conftest import signed_in
from tests.factories import OrganizerFactory
from tests.forms import form_on, forms_on, send
from tests.helpers import changes_nothing, is_replayed, words
from tests.leaguenight import routes
from tests.leaguenight.walks import NOT_WRITING, WALKS


def given(value):
    return value() if callable(value) else value


def route_of(form):
    return resolve(urlsplit(form.url).path).view_name


@pytest.fixture(scope="module")
def urls(django_db_setup, django_db_blocker):
    """The league is made once, in a transaction around each test's own."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield routes.addresses()
        transaction.set_rollback(True)


@pytest.fixture
def address(db, urls, walk):
    # A rollback undoes neither what the last walk drew nor what it did to files.
    cache.clear()
    routes.kept_backup()
    walk.first()
    page = given(walk.page) or walk.route
    return page if page.startswith("/") else urls.get(page) or reverse(page)


def filled_in(client, walk, address, values):
    """The form just before the tap that saves."""
    form = form_on(client.get(address), walk.buttons[0])
    form.enter(values)
    for button in walk.buttons[1:]:
        with changes_nothing():
            form = form_on(send(client, form), button)
    assert route_of(form) == walk.route
    return form


def save(client, form):
    answer = send(client, form)
    [token] = form.values["token"]
    assert Receipt.objects.filter(token=token).exists(), words(answer)


@pytest.mark.parametrize("walk", WALKS, ids=lambda walk: f"{walk.route}, {walk.buttons[-1]}")
def test_it_saves_once_and_undoes_nobodys_work(organizer, walk, address):
    entered, other = given(walk.entered), given(walk.other)
    sender = walk.phone() if walk.phone else organizer
    second_tab = sender if walk.phone else signed_in(OrganizerFactory())
    stale = filled_in(second_tab, walk, address, entered | other)
    form = filled_in(sender, walk, address, entered)
    earlier = Receipt.objects.count()  # Of the forms that led here.
    save(sender, form)

    with changes_nothing():
        assert "Already saved" in words(send(sender, form))
        if other:
            answer = send(sender, form, **other)
            assert (answer.status_code, "Already saved" in words(answer)) == (409, True)
    assert Receipt.objects.count() == earlier + 1

    if walk.adds:
        save(second_tab, stale)
    else:
        with changes_nothing():
            answer = send(second_tab, stale)
        assert answer.status_code != 404 or walk.route == "join", words(answer)
        assert not other or "alert-success" not in answer.text
    assert is_replayed()


def test_every_form_is_walked_and_has_a_token(organizer, urls):
    pages = [*urls.values(), *routes.admin_pages()]
    answers = [organizer.get(page) for page in pages]
    drawn = [answer for answer in answers if answer["Content-Type"].startswith("text/html")]
    forms = [form for answer in drawn for form in forms_on(answer)]
    writing = [form for form in forms if route_of(form) not in NOT_WRITING]
    assert [form.url for form in writing if "token" not in form.values] == []
    walked = {walk.route for walk in WALKS}
    assert ({route_of(form) for form in writing} | set(routes.ONLY_POST)) - NOT_WRITING <= walked


def test_a_form_without_its_token_or_its_version_saves_nothing(organizer, urls):
    form = form_on(organizer.get(urls["edit_player"]), "Rename")
    with changes_nothing():
        assert "is incomplete" in words(send(organizer, form, name="Ann", token=""))
        assert "Someone else has changed" in words(send(organizer, form, name="Ann", version=""))
