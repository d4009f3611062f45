from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("league", "0017_points_by_place_read_again")]

    operations = [
        migrations.RenameModel("Stamp", "CacheVersion"),
        migrations.RenameModel("Revision", "WriteLock"),
        migrations.RenameField("WriteLock", "stamp", "token"),
        migrations.RenameModel("Evening", "NightRanks"),
        migrations.AlterField(
            "NightRanks",
            "season",
            models.ForeignKey(
                "league.season", models.CASCADE, related_name="night_ranks", db_index=False
            ),
        ),
        migrations.AddField("Receipt", "answer", models.TextField(blank=True, default="")),
    ]
