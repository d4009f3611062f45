import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0011_weeklies_of_private_seasons"),
    ]

    operations = [
        migrations.AddField(
            model_name="bracket",
            name="side_size",
            field=models.PositiveSmallIntegerField(
                db_default=1,
                default=1,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(8),
                ],
                verbose_name="players on a side",
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="plays_with",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="partners",
                to="brackets.entrant",
            ),
        ),
    ]
