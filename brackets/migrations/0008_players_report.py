from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0007_under_way"),
    ]

    operations = [
        migrations.AddField(
            model_name="bracket",
            name="reporting",
            field=models.CharField(
                choices=[
                    ("off", "Off: only organizers and scorekeepers enter results"),
                    ("approved", "The organizer approves each report"),
                    ("confirmed", "Another player confirms each report"),
                    ("trusted", "Trusted: a report counts at once"),
                ],
                db_default="off",
                default="off",
                help_text="From their own phones, on a night that is open to phones.",
                max_length=10,
                verbose_name="players report results",
            ),
        ),
    ]
