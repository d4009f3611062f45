"""PostgreSQL's counters of ids. Rows that are loaded with their own ids do not move them."""

from django.apps import apps
from django.db import connection, models


def behind() -> dict[str, int]:
    """Each sequence that would give an id that is taken, with its table's highest."""
    if connection.vendor != "postgresql":
        return {}
    found = {}
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            if not isinstance(key := model._meta.pk, models.AutoField):
                continue
            highest = model._base_manager.aggregate(id=models.Max("pk"))["id"] or 0
            table = connection.ops.quote_name(model._meta.db_table)
            cursor.execute("SELECT pg_get_serial_sequence(%s, %s)", [table, key.column])
            [sequence] = cursor.fetchone()
            cursor.execute(f"SELECT last_value + is_called::int FROM {sequence}")
            [next_id] = cursor.fetchone()
            if next_id <= highest:
                found[sequence] = highest
    return found


def catch_up() -> None:
    """It never lowers one, since a rollback brings the rows back and not the sequence."""
    with connection.cursor() as cursor:
        for sequence, highest in behind().items():
            cursor.execute("SELECT setval(%s, %s)", [sequence, highest])
