from typing import Any

from django.db import migrations


def forget_ranks(apps: Any, schema_editor: Any) -> None:
    """ "1,000, 750" was read as 1, 0, 750. A season without its nights' ranks is replayed."""
    evenings = apps.get_model("league", "Evening").objects.filter(season__system="own")
    evenings.filter(season__place_points__regex=r"[0-9][,.][0-9]").delete()


class Migration(migrations.Migration):
    dependencies = [("league", "0016_night_multipliers")]

    operations = [migrations.RunPython(forget_ranks, migrations.RunPython.noop)]
