"""The product's settings, kept away from any real league. DATABASE_URL picks the database."""

import os
import tempfile
from pathlib import Path

_folder = tempfile.TemporaryDirectory(prefix="leaguenight-tests-")
for _name in [name for name in os.environ if name.startswith("LEAGUENIGHT_")]:
    del os.environ[_name]
os.environ |= {
    "LEAGUENIGHT_DATA_DIR": _folder.name,
    "LEAGUENIGHT_TIME_ZONE": "Europe/Copenhagen",
    "DJANGO_ALLOW_ASYNC_UNSAFE": "1",  # Playwright keeps an event loop running beside the ORM.
}

from leaguenight.settings import *  # noqa: E402, F403
from leaguenight.settings import DATABASES, HOST_NAMES  # noqa: E402

HOST_NAMES.append("testserver")
WHITENOISE_AUTOREFRESH = True  # Or each new test client would read every static file.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # The live server makes a thread for each visitor.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, because the live server's threads cannot take turns at a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(Path(_folder.name) / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
