import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0004_notices_and_addresses")]

    operations = [
        migrations.RenameModel("OpenNight", "PhoneAccess"),
        migrations.RenameField("personallink", "night", "access"),
        migrations.RenameField("tally", "night", "access"),
        migrations.AlterField(
            "phoneaccess",
            "season",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="phone_accesses",
                to="league.season",
            ),
        ),
        migrations.AlterField(
            "phoneaccess",
            "bracket",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="phone_accesses",
                to="brackets.bracket",
            ),
        ),
    ]
