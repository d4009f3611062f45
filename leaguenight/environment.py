"""What the settings need from the machine: a data folder, a key, a database and a time zone."""

import os
import pkgutil
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import dj_database_url
import platformdirs
import tzlocal
from django.core.exceptions import ImproperlyConfigured

PACKAGE = Path(__file__).resolve().parent
IN_CLONE = (PACKAGE.parent / "league").is_dir() and (PACKAGE.parent / "templates").is_dir()
# The second frees the write lock of a machine that has gone away. It limits the pause between two
# statements, and not the length of a job.
POSTGRESQL_TIMEOUTS = "-c lock_timeout=60s -c idle_in_transaction_session_timeout=5min"
SYSTEM_ZONES = Path("/usr/share/zoneinfo")


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write in {folder}: {error.strerror}. "
            "Make it writable, or set LEAGUENIGHT_DATA_DIR to a folder that you can write in."
        ) from error


def data_dir() -> Path:
    if chosen := os.environ.get("LEAGUENIGHT_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    return PACKAGE.parent / "data" if IN_CLONE else platformdirs.user_data_path("leaguenight")


def _make_key(path: Path) -> None:
    """Renamed once whole, so that a crash never leaves half a key. FAT has no hard links."""
    from filelock import FileLock  # Only now, or every command would wait for it to load.

    draft = path.with_suffix(".draft")
    with FileLock(path.with_suffix(".lock")):
        if path.exists():  # Another process was first.
            return
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def secret_key(folder: Path) -> str:
    if chosen := os.environ.get("LEAGUENIGHT_SECRET_KEY"):
        return chosen
    path = folder / "secret_key"
    with writing_in(folder):
        if not path.exists():
            _make_key(path)
        return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"NAME": folder / "league.sqlite3"}
    if url := os.environ.get("DATABASE_URL"):
        if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
            raise ImproperlyConfigured("DATABASE_URL must start with postgresql:// or sqlite://.")
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError as error:
            raise ImproperlyConfigured(f"DATABASE_URL cannot be read. {error}") from error
    if not url or url.startswith("sqlite://"):
        config["ENGINE"] = "leaguenight.sqlite"
        path = Path(config["NAME"])
        if path.name != ":memory:" and not path.exists():
            with writing_in(path.parent):
                path.touch(mode=0o600)  # SQLite gives its journal files the same mode.
        config["OPTIONS"] = {
            # Writers queue for the lock instead of failing, and a commit survives a power cut.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    else:
        config["OPTIONS"] = options = {"connect_timeout": 5, **config.get("OPTIONS", {})}
        chosen = options.get("options", os.environ.get("PGOPTIONS", ""))
        options["options"] = f"{POSTGRESQL_TIMEOUTS} {chosen}".strip()  # The later one holds.
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _known_to_system(zone: str) -> str:
    """Django wants the system's own file, and some systems leave out old names like US/Eastern."""
    if not SYSTEM_ZONES.exists() or (SYSTEM_ZONES / zone).exists():
        return zone
    rules = (pkgutil.get_data("tzdata.zoneinfo", "tzdata.zi") or b"").decode()
    link = re.search(rf"^L (\S+) {re.escape(zone)}$", rules, re.MULTILINE)
    if link and (SYSTEM_ZONES / link[1]).exists():
        return link[1]
    raise LookupError(f"{zone} is not in {SYSTEM_ZONES}")


def time_zone() -> str:
    try:
        name = os.environ.get("LEAGUENIGHT_TIME_ZONE") or tzlocal.get_localzone_name() or "UTC"
        return _known_to_system(ZoneInfo(name).key)
    except (LookupError, ValueError, OSError) as error:
        raise ImproperlyConfigured(
            f"Set LEAGUENIGHT_TIME_ZONE to a time zone such as Europe/Copenhagen ({error})."
        ) from error


def public_url() -> str:
    url = os.environ.get("LEAGUENIGHT_URL", "").rstrip("/")
    if url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f]*:[\da-f:]+\])(:\d+)?", url):
        raise ImproperlyConfigured("LEAGUENIGHT_URL must look like https://league.example.org.")
    return url
