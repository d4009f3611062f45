import gzip
import io
import shutil
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from brackets.models import Bracket
from league.actions import tables
from league.models import Change, Season, Table
from leaguenight.backups import archive
from tests.factories import PASSWORD, BracketFactory, SeasonFactory, TableFactory, day
from tests.helpers import changes_nothing, command, is_replayed, totals, win
from tests.league.test_signals import change_something
from tests.leaguenight.routes import addresses

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path_factory):
    """A restore keeps a backup there."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")


def taken():
    file = io.BytesIO()
    archive.write(file)
    return file.getvalue()


def restore(content):
    archive.restore(io.BytesIO(content), replace=True, by="A test")
    Change.objects.first().delete()  # The restore's own line.


def test_a_restore_brings_back_every_row_and_the_league_goes_on(organizer, tmp_path):
    addresses()
    with changes_nothing():
        command("backup", tmp_path / "league.backup")
        Season.objects.get().delete()
        BracketFactory()
        command("restore", tmp_path / "league.backup", "--replace")
        Change.objects.first().delete()
    assert User.objects.get().check_password(PASSWORD)
    TableFactory(season=Season.objects.get(), played_at=day(9))
    assert is_replayed()


def test_restoring_over_data_needs_a_flag(organizer, saved):
    path = saved(organizer.get("/organize/backup/").getvalue())
    with changes_nothing(), pytest.raises(CommandError, match="--replace"):
        command("restore", path)


@pytest.mark.parametrize("content", [b"table", gzip.compress(b"photos")], ids=["text", "gzip"])
def test_a_backup_overwrites_only_a_backup(saved, content):
    command("backup", saved(taken()))
    with pytest.raises(CommandError, match="is not a backup"):
        command("backup", saved(content))


def edited(old, new):
    return lambda content: gzip.compress(gzip.decompress(content).replace(old, new))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: content[:-30], "damaged"),
        (lambda content: content[:-8] + bytes(8), "damaged"),
        (edited(b'{"end": true}\n', b""), "damaged"),
        (edited(b"league.Result", b"league.Nothing"), "damaged"),
        (edited(b'"bram"', b'"ada"'), "damaged"),
        (edited(b'"version": 3', b'"version": 4'), "from a later release"),
    ],
)
def test_a_damaged_backup_changes_nothing(saved, damage, cause):
    TableFactory()
    path = saved(damage(taken()))
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        command("restore", path, "--replace")


def test_a_backup_of_format_1_still_opens():
    restore(gzip.compress((Path(__file__).parent / "backup_1.jsonl").read_bytes()))
    assert totals(Season.objects.get())["<b>Al</b>"] == "1.93"
    assert Bracket.objects.get().tournament().match(1).summary == "Guest beat Dario 2-1"
    assert is_replayed()


class TestAnyLeague(TestCase):
    @settings(max_examples=8)
    @given(st.randoms(use_true_random=True))
    def test_survives_backup_and_restore(self, dice):
        seasons = SeasonFactory.create_batch(2)
        for _ in range(12):
            change_something(dice, seasons)
        win(BracketFactory(entrants=["A", "Guest\u2028 \\n"]), 1, "A", "2-1")
        with changes_nothing():
            restore(taken())


def test_a_backup_clears_an_interrupted_ones_folder_but_not_a_running_ones(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "backup").touch()
    write = archive.write

    def with_another_meanwhile(file):
        monkeypatch.setattr(archive, "write", write)
        running = Path(file.name).parent
        shutil.copytree(running, f"{running}-killed")  # The same files, and nobody's lock.
        command("backup", tmp_path / "second")
        assert {path.name for path in tmp_path.iterdir()} == {"mine", "second", running.name}
        write(file)

    monkeypatch.setattr(archive, "write", with_another_meanwhile)
    command("backup", tmp_path / "first")
    assert {path.name for path in tmp_path.iterdir()} == {"mine", "first", "second"}


def test_an_interrupted_restore_leaves_a_league_that_can_save(monkeypatch):
    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    TableFactory()
    earlier = taken()
    last = TableFactory()
    monkeypatch.setattr(archive, "log", interrupt)
    with changes_nothing(), pytest.raises(KeyboardInterrupt):
        restore(earlier)
    assert TableFactory().pk > last.pk


def test_text_that_was_stored_too_long_restores_whole_and_stays_in_use():
    long = "\u0915\u093c" * 100
    TableFactory(game="Marker", label="Marker", season__name="Marker")
    BracketFactory(name="Marker", entrants=["A", "B"])
    restore(edited(b"Marker", long.encode())(taken()))
    table = Table.objects.get()
    tables.set_void(table, True, by="olive")
    table.season.save()
    Bracket.objects.get().save()
    with changes_nothing():
        restore(taken())
    table = Table.objects.get()
    assert {table.game, table.label, table.season.name, Bracket.objects.get().name} == {long}
