from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0012_sides"),
    ]

    operations = [
        migrations.AddField(
            model_name="bracket",
            name="rating",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="The rating that its sets count in. Empty means its season's, if any.",
                max_length=40,
                verbose_name="rating",
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="reported_at",
            field=models.DateTimeField(null=True),
        ),
    ]
