"""Cache versions. A page names what it depends on, and a write invalidates what it changed."""

import hashlib
import secrets
from collections.abc import Collection, Sequence

from django.db import connection, models

# Names and settings, which any page may show. It is also what a write invalidates by default.
SITE = "site"
# Every write invalidates this one. It suits a page that shows a little of everything.
ANY_WRITE = "any write"


def season(slug: str) -> str:
    """Its tables, points and members."""
    return f"season {slug}"


def bracket(slug: str) -> str:
    """Its results and calls."""
    return f"bracket {slug}"


class CacheVersion(models.Model):
    """A value is random, because a counter would repeat itself after a restore."""

    name = models.CharField(max_length=100, primary_key=True)
    value = models.CharField(max_length=16)


def read(keys: Sequence[str]) -> list[tuple[str, str]]:
    # Every request runs this, and building it with the ORM takes longer than running it.
    blanks = ", ".join(["%s"] * len(keys))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT name, value FROM league_cacheversion WHERE name IN ({blanks})", keys
        )
        return sorted(cursor.fetchall())


def renew(keys: Collection[str]) -> None:
    value = secrets.token_hex(8)
    with connection.cursor() as cursor:
        cursor.executemany(
            "INSERT INTO league_cacheversion (name, value) VALUES (%s, %s) "
            "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
            [(key, value) for key in keys],
        )


def digest(value: object) -> str:
    """A short version of a plain value, for a form or an ETag."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
