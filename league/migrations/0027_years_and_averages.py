from typing import Any

from django.db import migrations, models
from django.db.models import Count, Q, Sum


def add_up_finishes(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    paid = apps.get_model("league", "Result").objects.using(database).exclude(finish=None)
    standings = apps.get_model("league", "Standing").objects.using(database)
    sums = (
        paid.order_by()
        .values_list("table__season", "player")
        .annotate(
            finishes=Sum("finish", filter=Q(table__is_bye=False), default=0),
            byes=Count("id", filter=Q(table__is_bye=True)),
        )
    )
    for season, player, finishes, byes in list(sums):
        standings.filter(season=season, player=player).update(finishes=finishes, byes=byes)


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0026_ratings"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="closed_season",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="first_part",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="import",
            name="series",
            field=models.CharField(db_default="", default="", max_length=50),
        ),
        migrations.AddField(
            model_name="import",
            name="year",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="standing",
            name="byes",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="standing",
            name="finishes",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.RunPython(add_up_finishes, migrations.RunPython.noop),
    ]
