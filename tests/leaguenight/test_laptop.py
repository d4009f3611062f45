import shutil
import threading
import time
from types import SimpleNamespace

import pytest

from league.web.sharing import EVERY_NETWORK
from leaguenight import opened
from leaguenight.backups import storage
from tests.factories import TableFactory
from tests.helpers import words

PAGE, ON_THE_LAPTOP = "/organize/laptop/", {"Host": "127.0.0.1:8000"}


@pytest.fixture
def by_a_double_click(monkeypatch, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    monkeypatch.setenv(opened.OPENED, "1")
    monkeypatch.setenv(EVERY_NETWORK, "1")
    opened.begin_serving(8000)


def test_it_shows_the_phones_address_and_the_data(by_a_double_click, organizer, tmp_path):
    for address in ("/organize/", PAGE):
        page = organizer.get(address, headers=ON_THE_LAPTOP)
        assert "http://10.0.0.7:8000/" in words(page)
        assert 'class="qr"' in page.text
    for said in (str(tmp_path), "192.168.56.1", "cannot keep this laptop awake"):
        assert said in words(page)


def test_with_no_network_there_is_no_code_until_there_is_one(by_a_double_click, organizer, laptop):
    laptop.addresses[:] = ["127.0.0.1"]
    assert "there is no QR code" in words(organizer.get(PAGE, headers=ON_THE_LAPTOP))
    laptop.addresses.append("192.168.43.2")
    assert "http://192.168.43.2:8000/" in words(organizer.get(PAGE, headers=ON_THE_LAPTOP))


def test_a_stop_on_a_full_disk_says_that_it_made_no_backup(
    by_a_double_click, organizer, monkeypatch
):
    TableFactory()
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=0))
    page = words(organizer.post(PAGE))
    assert "No backup was made" in page
    assert "The latest backup" not in page
    assert not opened.is_serving()


def test_a_server_that_was_not_opened_cannot_be_stopped_from_a_page(organizer):
    assert "This laptop" not in words(organizer.get("/organize/"))
    assert "Back up and stop" not in words(organizer.get(PAGE))
    assert organizer.post(PAGE).status_code == 409


def test_a_stop_waits_for_a_daily_backup_that_is_under_way(by_a_double_click, organizer):
    TableFactory()
    has_begun = threading.Event()

    def another_worker():
        with storage.lock():
            has_begun.set()
            time.sleep(0.5)

    threading.Thread(target=another_worker).start()
    has_begun.wait()
    assert "The latest backup" in words(organizer.post(PAGE))
