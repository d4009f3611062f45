import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0015_players_report"),
        ("play", "0003_players_report"),
    ]

    operations = [
        migrations.AddField(
            model_name="phone",
            name="added_member",
            field=models.ForeignKey(
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="league.member",
            ),
        ),
        migrations.AddField(
            model_name="phone",
            name="added_player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="league.player",
            ),
        ),
        migrations.AddField(
            model_name="phone",
            name="address",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="phone",
            name="notice",
            field=models.CharField(default="", max_length=20),
        ),
        migrations.AddField(
            model_name="phone",
            name="told_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="playerreport",
            name="table",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="reports",
                to="league.table",
            ),
        ),
    ]
