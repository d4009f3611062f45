from django.db import migrations, models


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
    ]
