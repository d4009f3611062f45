import hashlib
from typing import Any
from uuid import UUID

from django.db import migrations


def answers_into_receipts(apps: Any, schema_editor: Any) -> None:
    receipt = apps.get_model("league", "Receipt")
    receipt.objects.bulk_create(
        receipt(
            token=UUID(hashlib.sha256((old.key.digest + old.label).encode()).hexdigest()[:32]),
            form="api",
            entered=old.request,
            answer=old.body,
            made_at=old.made_at,
        )
        for old in apps.get_model("keys", "Answer").objects.select_related("key")
    )


class Migration(migrations.Migration):
    dependencies = [("keys", "0001_initial"), ("league", "0018_plain_names")]

    operations = [migrations.RunPython(answers_into_receipts), migrations.DeleteModel("Answer")]
