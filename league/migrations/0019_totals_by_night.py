from typing import Any

from django.db import migrations, models


def forget_ranks(apps: Any, schema_editor: Any) -> None:
    """A season without its nights' ranks is replayed, which gives them their totals."""
    apps.get_model("league", "NightRanks").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0018_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="nightranks",
            name="totals",
            field=models.BinaryField(default=b""),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("is_final", True)), fields=["season"], name="final_tables"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("status", "open")), fields=["season"], name="open_tables"
            ),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(
                condition=models.Q(("game", ""), ("venue", ""), _negated=True),
                fields=["season", "game", "venue"],
                name="occasions",
            ),
        ),
        migrations.RunPython(forget_ranks, migrations.RunPython.noop),
    ]
