from django.db import migrations

from league.models.upgrades import league_of_release_1


class Migration(migrations.Migration):
    dependencies = [("league", "0003_events_receipts_and_roles")]
    operations = [migrations.RunPython(league_of_release_1, migrations.RunPython.noop)]
