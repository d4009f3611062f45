"""After anonymizing, one clean backup takes the place of all that are kept."""

import gzip
import io
from pathlib import Path

import pytest

from league.actions.anonymizing import anonymize
from league.errors import Refused
from league.management import upgrade
from leaguenight.backups import archive, daily, storage
from tests.factories import TableFactory, player
from tests.forms import form_on, send
from tests.leaguenight.backups.test_restoring import full
from tests.leaguenight.test_backup import taken

COPY = "before-upgrade-20260105-213000.sqlite3"


@pytest.fixture
def old(db, folder, clock):
    TableFactory()
    (
        storage.create(storage.DAILY),
        storage.create(storage.DAILY),
        storage.create(storage.BEFORE_RESTORE),
    )
    storage.store_upload(io.BytesIO(taken()))
    for name in (COPY, f"{COPY}-wal", upgrade.DRAFT):
        (folder / name).write_text("Dario")
    anonymize(player("Dario"), by="olive")
    return set(folder.iterdir())


def test_every_kind_goes_but_a_file_of_the_organizers_own(old, folder):
    (mine := folder / "mine.backup").write_bytes(taken())
    assert storage.count_all() == 6
    new = storage.replace_all()
    assert (set(folder.iterdir()), storage.count_all()) == ({mine, new}, 1)
    held = gzip.decompress(new.read_bytes())
    assert (b"Cleo" in held, b"Dario" in held) == (True, False)


@pytest.mark.parametrize("write", [full, lambda file: file.write(b"garbled")])
def test_none_goes_unless_the_new_one_is_whole(old, folder, monkeypatch, write):
    monkeypatch.setattr(archive, "write", write)
    with pytest.raises(Refused, match="were not replaced"):
        storage.replace_all()
    assert old <= set(folder.iterdir())


def test_one_that_cannot_be_deleted_is_named_and_the_rest_go(old, monkeypatch):
    def unlink(path, unlink=Path.unlink, **options):
        if path.name == COPY:
            raise PermissionError
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink)
    with pytest.raises(Refused, match=f"could not be deleted from .*: {COPY}.$"):
        storage.replace_all()
    assert storage.count_all() == 2


def test_no_daily_backup_is_taken_at_the_same_time(old, monkeypatch, clock):
    write, writes = archive.write, []

    def with_the_chore_meanwhile(file):
        writes.append(file)
        daily.back_up_at_shutdown()
        write(file)

    clock.now = clock.now.replace(day=9)
    monkeypatch.setattr(archive, "write", with_the_chore_meanwhile)
    storage.replace_all()
    assert len(writes) == 1


@pytest.mark.parametrize(("is_ticked", "left"), [(True, 1), (False, 2)])
def test_the_page_offers_it_ticked(organizer, folder, is_ticked, left):
    TableFactory()
    storage.create(storage.DAILY), storage.create(storage.BEFORE_RESTORE)
    form = form_on(organizer.get(f"/organize/players/{player('Dario').pk}/anonymize/"), "Anonymize")
    send(organizer, form, **{} if is_ticked else {"replace_backups": None})
    holds_it = [b"Dario" in gzip.decompress(path.read_bytes()) for path in folder.glob("*.backup")]
    assert holds_it == [not is_ticked] * left
