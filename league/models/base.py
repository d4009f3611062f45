import hashlib
from typing import Any

from django.db import models

from league.models.writes import writing


class StoredQuerySet(models.QuerySet):
    def delete(self) -> tuple[int, dict[str, int]]:
        with writing():
            return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]


class Stored(models.Model):
    """League data. Saving or deleting it is a write, in the shell as anywhere else."""

    objects = StoredQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        with writing():
            super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with writing():
            return super().delete(*args, **kwargs)

    def describe(self) -> str:
        """Its facts in plain words, for the history's before and after."""
        return str(self)

    def facts(self) -> object:
        return self.describe()

    @property
    def version(self) -> str:
        """Changes whenever its facts do, by whatever means, so that a stale form can be told."""
        return hashlib.sha256(repr(self.facts()).encode()).hexdigest()[:16]
