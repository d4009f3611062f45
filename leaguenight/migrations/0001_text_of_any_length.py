"""PostgreSQL takes text of any length, as SQLite always has. `Stored` keeps the limits.

Earlier releases stored some text past its limit on SQLite, and their backups must restore whole.
"""

from typing import Any

from django.db import migrations, models


def lift_limits(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "postgresql":
        return
    for model in apps.get_models():
        if model._meta.app_label in ("league", "brackets", "club"):
            table = schema_editor.quote_name(model._meta.db_table)
            for field in model._meta.concrete_fields:
                if isinstance(field, models.CharField):
                    column = schema_editor.quote_name(field.column)
                    schema_editor.execute(f"ALTER TABLE {table} ALTER {column} TYPE varchar")


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0015_players_report"),
        ("brackets", "0009_names_to_translate"),
        ("club", "0002_language"),
    ]

    operations = [migrations.RunPython(lift_limits, migrations.RunPython.noop)]
