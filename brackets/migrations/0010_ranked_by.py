from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0009_names_to_translate"),
    ]

    operations = [
        migrations.AddField(
            model_name="bracket",
            name="ranked_by",
            field=models.CharField(blank=True, editable=False, max_length=20),
        ),
    ]
