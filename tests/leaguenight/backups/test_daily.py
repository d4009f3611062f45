import errno
import os
import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from filelock import FileLock

from leaguenight.backups import archive, daily, storage
from tests.factories import TableFactory, day
from tests.helpers import words

pytestmark = pytest.mark.django_db


def tables_kept():
    return [archive.summary_of(kept.path).tables for kept in storage.kept()]


def test_an_evening_is_backed_up_as_it_starts_goes_on_and_ends(season, clock):
    def after(minutes, keep=daily.back_up_if_due):
        clock.now += timedelta(minutes=minutes)
        keep()
        return tables_kept()

    assert after(0) == after(20) == [0]
    TableFactory(season=season, played_at=day(1))
    assert after(1) == [1, 0]
    TableFactory(season=season, played_at=day(2))
    assert after(14) == [1, 0]
    assert after(0, daily.back_up_at_shutdown) == after(1, daily.back_up_at_shutdown) == [2, 0]
    assert after(7 * 24 * 60) == [2, 2, 0]


def test_an_empty_league_and_a_second_worker_keep_none(tmp_path):
    daily.back_up_if_due()
    TableFactory()
    with FileLock(tmp_path / "backups.lock"):
        daily.back_up_if_due()
    assert (tables_kept(), daily.last_failure()) == ([], "")


def test_pruning_touches_only_its_own_files(season, clock, folder):
    ours = storage.create(storage.DAILY)
    for name in ["mine.backup", "daily-20260303-190001.backup.old", "daily-20261399-000000.backup"]:
        shutil.copy(ours, folder / name)
    (folder / "daily-20260303-190002.backup").write_text("Notes")
    (folder / "daily-20260303-190003.backup").mkdir()
    (folder / "daily-20260303-190004.backup").symlink_to(folder / "mine.backup")
    (folder / "uploaded-by-me.backup").write_bytes(ours.read_bytes())
    os.utime(folder / "uploaded-by-me.backup", (0, 0))
    others = set(folder.iterdir()) - {ours}
    with ours.open("rb") as file:
        os.utime(forgotten := storage.store_upload(file), (0, 0))
    for _ in range(13):
        clock.now += timedelta(days=31)
        daily.back_up_if_due()
    assert (len(storage.kept()), ours.exists(), forgotten.exists()) == (12, False, False)
    assert others <= set(folder.iterdir())


def _fills_up(file):
    file.write(b"half")
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "fault",
    [(archive, "write", _fills_up), (shutil, "disk_usage", lambda path: SimpleNamespace(free=9))],
    ids=["fills up", "nearly full"],
)
def test_a_full_disk_is_told_to_organizers_until_a_backup_is_made(
    organizer, scorekeeper, clock, folder, monkeypatch, fault
):
    earlier = storage.create(storage.DAILY)
    clock.now += timedelta(days=1)
    with monkeypatch.context() as patch:
        patch.setattr(*fault)
        daily.back_up_if_due()
    assert list(folder.iterdir()) == [earlier]
    for page in ("/organize/", "/organize/backups/"):
        assert "disk is full" in words(organizer.get(page))
    assert "disk is full" not in words(scorekeeper.get("/organize/"))
    monkeypatch.setattr(daily, "RETRY_SECONDS", 0)
    daily.back_up_if_due()
    assert (len(storage.kept()), daily.last_failure()) == (2, "")


def test_a_folder_that_cannot_be_made_is_told_too(organizer, folder):
    folder.touch()
    daily.back_up_if_due()
    assert "folder cannot be written" in words(organizer.get("/organize/backups/"))
