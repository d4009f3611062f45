from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0019_totals_by_night"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="earlier",
            field=models.JSONField(default=None, null=True),
        ),
        migrations.AddField(
            model_name="import",
            name="kept",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="import",
            name="removed",
            field=models.JSONField(default=list),
        ),
    ]
