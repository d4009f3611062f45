from django.db import migrations

from league.models.upgrades import weeklies_of_release_2


class Migration(migrations.Migration):
    dependencies = [("brackets", "0010_ranked_by"), ("league", "0015_players_report")]

    operations = [migrations.RunPython(weeklies_of_release_2, migrations.RunPython.noop)]
