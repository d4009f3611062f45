from datetime import datetime
from types import SimpleNamespace

import pytest
from django.utils.timezone import get_current_timezone

from leaguenight.backups import storage


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return tmp_path / "backups"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=datetime(2026, 3, 3, 19, 0, tzinfo=get_current_timezone()))
    monkeypatch.setattr(storage, "clock", lambda: clock.now)
    return clock
