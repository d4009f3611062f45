"""What `open`, the workers that it starts and a second `open` know of each other.

They speak through the data folder, since Windows has no signal that asks a process to stop.
"""

import os
from pathlib import Path

from django.conf import settings
from filelock import FileLock

FIRST_PORT = 8000
# `open` sets these for its workers.
OPENED, KEPT_AWAKE = "LEAGUENIGHT_OPENED", "LEAGUENIGHT_KEPT_AWAKE"


def _file(name: str) -> Path:
    return Path(settings.DATA_DIR) / name


def is_this_server() -> bool:
    return bool(os.environ.get(OPENED))


def lock() -> FileLock:
    """Held while the league is open. The system frees it however its process ends."""
    return FileLock(_file("open.lock"), blocking=False)


def port() -> int:
    """The same as last time, so that printed QR codes and bookmarks still work."""
    try:
        return int(_file("port").read_text())
    except (FileNotFoundError, ValueError):
        return FIRST_PORT


def begin_serving(on_port: int) -> None:
    if on_port != port():
        _file("port").write_text(str(on_port))
    _file("serving").touch()


def is_serving() -> bool:
    return _file("serving").exists()


def end_serving() -> None:
    """The server stops when it sees this."""
    _file("serving").unlink(missing_ok=True)
