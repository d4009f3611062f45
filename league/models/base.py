from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.db import models
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from league.errors import Refused
from league.history import phrases
from league.models import versions
from league.models.versions import digest
from league.models.writes import invalidate, writing
from league.rules import names


def _too_long(model: Any, values: Mapping[str, Any]) -> Iterator[tuple[models.Field, str]]:
    for field in model._meta.concrete_fields:
        if isinstance(field, models.CharField | models.TextField) and field.max_length:
            text = values.get(field.name)
            if isinstance(text, str) and len(text) > field.max_length:
                yield field, text


def _refuse_growth(field: models.Field, text: str, over: models.QuerySet) -> None:
    """Tidying can lengthen a text after a form has measured it. What is stored may stay."""
    stored = [len(names.tidy_lines(old)) for old in over.values_list(field.name, flat=True)]
    if len(text) > min(stored, default=0):
        message = _("%(field)s: “%(start)s…” counts as %(count)s characters. The most is %(most)s.")
        facts = {"start": text[:30], "count": len(text), "most": field.max_length}
        raise Refused(message % {"field": capfirst(field.verbose_name), **facts})


class StoredQuerySet(models.QuerySet):
    def delete(self) -> tuple[int, dict[str, int]]:
        with writing():
            return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]

    def update(self, **values: Any) -> int:
        with writing():
            for field, text in _too_long(self.model, values):
                _refuse_growth(field, text, over=self)
            invalidate([versions.SITE])
            return super().update(**values)

    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        with writing():
            objs = list(objs)
            for row in objs:
                for field, text in _too_long(row, vars(row)):
                    _refuse_growth(field, text, over=self.none())
            invalidate([versions.SITE])
            return super().bulk_create(objs, *args, **kwargs)


class Stored(models.Model):
    """League data. Saving or deleting it is a write, in the shell as anywhere else."""

    # The fields that hold what users type. They are tidied as they are saved, and anonymized.
    free_text: tuple[str, ...] = ()
    # The same, for those that keep their line breaks.
    long_text: tuple[str, ...] = ()

    # With `ANY_WRITE`, it says that no season's or bracket's own pages show it.
    cache_key = versions.SITE

    objects = StoredQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.tidy()
        with writing():
            for field, text in _too_long(self, vars(self)):
                _refuse_growth(field, text, over=type(self).objects.filter(pk=self.pk))
            super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with writing():
            return super().delete(*args, **kwargs)

    def cache_keys(self) -> list[str]:
        """What saving or deleting it invalidates, with all that is deleted along with it."""
        return [self.cache_key]

    def tidy(self) -> None:
        for field in self.free_text:
            text = names.tidy(str(getattr(self, field)))
            setattr(self, field, "" if names.is_blank(text) else text)
        for field in self.long_text:
            setattr(self, field, names.tidy_lines(str(getattr(self, field))))

    def clean_fields(self, exclude: Any = None) -> None:
        self.tidy()  # So that a name of invisible characters is found missing.
        super().clean_fields(exclude)

    def mention(self) -> phrases.Fact:
        """What an event calls it."""
        return phrases.text(text=str(self), id=self.pk)

    def state(self) -> phrases.Fact:
        """Its facts, for an event's before and after."""
        return self.mention()

    def describe(self) -> str:
        return phrases.read(self.state())

    def facts(self) -> object:
        return self.state()

    @property
    def version(self) -> str:
        """Changes whenever its facts do, by whatever means, so that a stale form can be told."""
        return digest(self.facts())


def began_with(origin: models.Model | models.QuerySet, *kinds: type[models.Model]) -> bool:
    """Whether a deletion was asked of one of these, rather than reaching them from another row."""
    return issubclass(origin.model if isinstance(origin, models.QuerySet) else type(origin), kinds)
