from django.db import migrations

from league.models.upgrades import brackets_of_release_1


class Migration(migrations.Migration):
    dependencies = [("brackets", "0001_initial")]
    operations = [migrations.RunPython(brackets_of_release_1, migrations.RunPython.noop)]
