import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0015_players_report"),
    ]

    operations = [
        migrations.CreateModel(
            name="NightMultiplier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("night", models.DateField()),
                ("multiplier", models.DecimalField(decimal_places=4, max_digits=8)),
                (
                    "season",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="night_multipliers",
                        to="league.season",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("season"), models.F("night"), name="one_multiplier"
                    )
                ],
            },
        ),
    ]
