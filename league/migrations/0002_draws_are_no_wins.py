"""A table at which all tied was stored as a win for each of them. This counts the wins again."""

from collections import Counter
from typing import Any

from django.db import migrations


def count_wins_again(apps: Any, schema_editor: Any) -> None:
    results = apps.get_model("league", "Result").objects
    standings = apps.get_model("league", "Standing").objects
    decided = set(results.filter(finish__gt=1).values_list("table", flat=True))
    firsts = results.filter(finish=1).values_list("table", "table__season", "player")
    wins = Counter((season, player) for table, season, player in firsts if table in decided)
    for standing in standings.all():
        won = wins[standing.season_id, standing.player_id]
        if standing.wins != won:
            standings.filter(pk=standing.pk).update(wins=won)


class Migration(migrations.Migration):
    dependencies = [("league", "0001_initial")]
    operations = [migrations.RunPython(count_wins_again, migrations.RunPython.noop)]
