import errno
import gzip
import io
import zipfile

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import CommandError

from league.actions import accounts
from league.actions.anonymizing import anonymize
from league.models import Change, Season, Table
from leaguenight.backups import archive, storage
from leaguenight.backups.archive import Summary
from tests.clients import Browser
from tests.factories import (
    PASSWORD,
    OrganizerFactory,
    ScorekeeperFactory,
    TableFactory,
    open_table,
    phone_of,
    player,
)
from tests.forms import form_on, send
from tests.helpers import changes_nothing, command, is_replayed, words
from tests.leaguenight.play.reporting import FOUR, choose, report
from tests.leaguenight.routes import addresses, kept_backup
from tests.leaguenight.test_backup import edited, taken

pytestmark = pytest.mark.django_db
PAGE, RESTORE = "/organize/backups/", "Restore this backup"


def upload(client, content, page=PAGE):
    return send(client, form_on(client.get(page), "See what"), file=("league.backup", content))


def preview(client, name):
    return client.get(f"{PAGE}{name}/restore/")


def test_a_backup_says_what_it_holds_in_its_first_line_and_in_its_rows():
    OrganizerFactory()
    addresses()
    path = storage.create(storage.DAILY)
    assert all(Summary.now())
    assert archive.summary_of(path) == archive.contents_of(io.BytesIO(path.read_bytes())).summary


def test_a_kept_backup_is_listed_downloaded_restored_and_undone(
    organizer, django_capture_on_commit_callbacks
):
    TableFactory()
    kept = storage.create(storage.DAILY)
    assert "1 season · 1 table · 4 players" in words(organizer.get(PAGE))
    assert organizer.get(f"{PAGE}{kept.name}/download/").getvalue() == kept.read_bytes()
    TableFactory()
    anonymize(player("Ada"), by="olive")
    helper = Browser()
    helper.force_login(ScorekeeperFactory(username="sam"))

    page = preview(organizer, kept.name)
    for said in ["Tables 2 1", "1 later change is undone", "and go: sam."]:
        assert said in words(page)
    assert "The backup is restored" in words(send(organizer, form_on(page, RESTORE)))
    assert (Table.objects.count(), Change.objects.first().who) == (1, "olive")
    assert helper.get("/organize/").status_code == 302

    [before] = storage.kept(storage.BEFORE_RESTORE)
    for _ in range(storage.RESTORES):
        storage.create(storage.BEFORE_RESTORE)
    with django_capture_on_commit_callbacks(execute=True):
        send(organizer, form_on(preview(organizer, before.path.name), RESTORE))
    assert Table.objects.count() == 2
    assert len(storage.kept(storage.BEFORE_RESTORE)) == storage.RESTORES


def test_a_result_since_the_preview_gets_a_new_preview(organizer):
    form = form_on(preview(organizer, kept_backup()), RESTORE)
    TableFactory()
    with changes_nothing():
        answer = send(organizer, form)
    assert "changed since the preview" in words(answer)
    assert "Tables 1 16" in words(answer)
    assert not storage.kept(storage.BEFORE_RESTORE)
    assert "The backup is restored" in words(send(organizer, form_on(answer, RESTORE)))


def test_whoever_restores_stays_an_organizer_even_if_the_answer_is_lost(
    organizer, folder, django_capture_on_commit_callbacks
):
    released = (folder / kept_backup()).read_bytes()
    User.objects.update(username="newcomer")
    form = form_on(upload(organizer, released), RESTORE)
    lossy = Browser()
    lossy.cookies.load({name: cookie.value for name, cookie in organizer.cookies.items()})
    with django_capture_on_commit_callbacks(execute=True):
        lossy.post(form.url, form.data())
    with changes_nothing():
        assert "Already saved. Restored a backup" in words(send(organizer, form))
    user = get_user(organizer)
    assert (user.username, user.is_superuser, User.objects.count()) == ("newcomer", True, 4)
    assert user.check_password(PASSWORD)
    assert is_replayed()
    assert not list(folder.glob("uploaded-*"))


def full(file):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_nothing_is_restored_without_a_backup_of_what_it_replaces(organizer, monkeypatch):
    form = form_on(preview(organizer, kept_backup()), RESTORE)
    monkeypatch.setattr(archive, "write", full)
    with changes_nothing():
        assert "could not be backed up first" in words(send(organizer, form))


def test_rows_that_cannot_be_loaded_change_nothing(organizer):
    TableFactory()
    form = form_on(upload(organizer, edited(b'"bram"', b'"ada"')(taken())), RESTORE)
    with changes_nothing():
        assert "damaged" in words(send(organizer, form))
    assert not storage.kept()
    assert organizer.get(PAGE).status_code == 200


def zipped(name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, "")
    return file.getvalue()


HEAD = b'{"format": "League Night backup", "version": 2}\n'
WRONG = [
    (b"table,player,place\n1,Ada,1\n", "Import a spreadsheet"),
    (zipped("xl/workbook.xml"), "Import a spreadsheet"),
    (zipped("index.html"), "It is a zip"),
    (b'{"tournament": {}}', "Import from Challonge"),
    (b"SQLite format 3\0", "This is a database"),
    (b"%PDF-1.7", "name ends in"),
    (gzip.compress(b"table,player\n"), "other packed file"),
    (HEAD, "It has been unpacked"),
    (b"", "It is empty"),
    (gzip.compress(HEAD), "damaged"),
    (gzip.compress(HEAD)[:20], "damaged"),
    (gzip.compress(HEAD.replace(b"2", b"9")), "later release"),
]


def test_a_wrong_file_is_told_where_it_belongs(organizer, saved, folder):
    with changes_nothing():
        for content, advice in WRONG:
            assert advice in words(upload(organizer, content))
            with pytest.raises(CommandError, match=advice):
                command("restore", saved(content), "--replace")
    assert not list(folder.glob("*"))


def test_an_upload_that_unpacks_past_the_limit_is_refused(organizer, monkeypatch):
    monkeypatch.setattr(storage, "MOST_UNPACKED_UPLOAD", 10**6)
    assert "limit of 1 MB" in words(upload(organizer, gzip.compress(HEAD + b"\n" * 10**6)))


def test_only_our_own_files_are_served(organizer, folder):
    (folder / kept_backup()).rename(folder / "mine.backup")
    for name in ["mine.backup", "..", "daily-20260105-213000.backup"]:
        assert organizer.get(f"{PAGE}{name}/download/").url == PAGE


@pytest.mark.parametrize("account", [None, "Olive"], ids=["no account", "a forgotten password"])
def test_a_new_installation_restores_and_ends_signed_in(client, account):
    empty = taken()
    TableFactory()
    if account:
        OrganizerFactory(username=account)
    content = taken()
    archive.restore(io.BytesIO(empty), replace=True, by="A test")
    Change.objects.all().delete()
    link = f"/organize/join/{accounts.invite(accounts.Kind.FIRST, by='A test')}/"
    assert f"{link}backups/" in client.get(link).text

    form = form_on(upload(client, content, f"{link}backups/"), RESTORE)
    form.enter({"username": "olive", "password1": "a new long one", "password2": "a new long one"})
    with changes_nothing():
        assert send(client, form, password2="a typo").status_code == 422
    assert "The backup is restored" in words(send(client, form))
    assert (Season.objects.count(), storage.kept()) == (1, [])
    assert get_user(client) == User.objects.get(is_superuser=True)
    assert get_user(client).check_password("a new long one")
    with changes_nothing():
        assert "Already saved" in words(send(Browser(), form))
        assert Browser().get(f"{link}backups/").url == "/organize/"


def test_the_first_run_link_restores_nothing_once_there_is_an_organizer(client):
    link = f"/organize/join/{accounts.invite(accounts.Kind.FIRST, by='A test')}/"
    form = form_on(client.get(f"{link}backups/{kept_backup()}/"), RESTORE)
    OrganizerFactory()
    with changes_nothing():
        answer = send(client, form, username="a", password1=PASSWORD, password2=PASSWORD)
    assert "no organizer yet" in words(answer)


def test_the_command_backs_up_what_it_replaces(saved, capsys, monkeypatch):
    TableFactory()
    path = saved(taken())
    TableFactory()
    command("restore", path, "--replace")
    [before] = storage.kept(storage.BEFORE_RESTORE)
    assert f"it replaced is in {before.path}.\n" in capsys.readouterr().err
    command("restore", before.path, "--replace")
    assert Table.objects.count() == 2

    monkeypatch.setattr(archive, "write", full)
    with changes_nothing(), pytest.raises(CommandError, match="could not be backed up first"):
        command("restore", path, "--replace")


def test_the_preview_and_the_command_say_how_many_waiting_reports_go(
    organizer, season, folder, capsys
):
    choose(season, "confirmed")
    first, second = (open_table(season, names.split()) for names in (FOUR, "Elif Finn Gita Hugo"))
    ada, elif_ = phone_of("Ada", season), phone_of("Elif", season)
    page = preview(organizer, name := kept_backup())
    assert "waiting report" not in words(page)
    report(ada, first)
    assert "1 waiting report from a player's phone goes" in words(preview(organizer, name))
    form = form_on(preview(organizer, name), RESTORE)
    report(elif_, second, "Elif Finn Gita Hugo")
    said = "2 waiting reports from players' phones go"
    with changes_nothing():
        assert said in words(send(organizer, form))
        with pytest.raises(CommandError, match=said):
            command("restore", folder / name)
    command("restore", folder / name, "--replace")
    assert said in capsys.readouterr().err
