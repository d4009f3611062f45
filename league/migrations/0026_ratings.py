import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0025_earlier_sides"),
    ]

    operations = [
        migrations.AddField(
            model_name="season",
            name="rating",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="A name, such as Riichi, turns it on. Seasons with the same name share one.",
                max_length=40,
                verbose_name="rating",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="rating_games",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Empty means 10. The rating's newest season decides.",
                null=True,
                validators=[django.core.validators.MaxValueValidator(10000)],
                verbose_name="games needed for a rank",
            ),
        ),
        migrations.AddField(
            model_name="season",
            name="rating_months",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Empty means 12, and 0 means never.",
                null=True,
                validators=[django.core.validators.MaxValueValidator(1200)],
                verbose_name="months away before a rank lapses",
            ),
        ),
    ]
