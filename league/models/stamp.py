import secrets
from collections.abc import Collection, Sequence

from django.db import connection, models


class Stamp(models.Model):
    """The version of one thing that pages show. `league/stamps.py` has the names.

    A value is random, because a counter would repeat itself after a restore.
    """

    name = models.CharField(max_length=100, primary_key=True)
    value = models.CharField(max_length=16)

    @classmethod
    def read(cls, names: Sequence[str]) -> list[tuple[str, str]]:
        # Every poll runs this, and building it with the ORM takes longer than running it.
        blanks = ", ".join(["%s"] * len(names))
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT name, value FROM league_stamp WHERE name IN ({blanks})", names)
            return sorted(cursor.fetchall())

    @classmethod
    def renew(cls, names: Collection[str]) -> None:
        value = secrets.token_hex(8)
        with connection.cursor() as cursor:
            cursor.executemany(
                "INSERT INTO league_stamp (name, value) VALUES (%s, %s) "
                "ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                [(name, value) for name in names],
            )
