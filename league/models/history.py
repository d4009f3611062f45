from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils import timezone, translation

from league.history.phrases import Fact, read
from league.models.prepared import first_value, prepared


class Words(NamedTuple):
    what: str
    before: str
    after: str


class Change(models.Model):
    """One event: who did what to which thing, with its facts before and after.

    A line without a kind is only words: it is from the first release.
    """

    made_at = models.DateTimeField("when", default=timezone.now)
    who = models.CharField(max_length=150)
    kind = models.CharField(max_length=40, blank=True, default="")
    subject = models.CharField(max_length=60, blank=True, default="", db_index=True)
    facts = models.JSONField(default=dict)

    # For an event, these are its words in English: what a search looks in. Pages use `words`.
    what = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.words.what

    @classmethod
    def last_id(cls) -> int:
        return first_value(_last_id()) or 0

    @property
    def words(self) -> Words:
        """In the reader's language."""
        if not self.kind:
            return Words(self.what, self.before, self.after)
        return Words(*(read(self.facts[part]) for part in Words._fields))

    @property
    def actor(self) -> str:
        """No account's name has a space, so one that has is ours, such as the command line."""
        return translation.gettext(self.who) if " " in self.who else self.who

    def reword(self) -> None:
        """Call after changing its facts."""
        with translation.override(settings.LANGUAGE_CODE):
            self.what, self.before, self.after = self.words


@prepared
def _last_id() -> models.QuerySet:
    return Change.objects.values_list("id")[:1]


def subject_of(row: models.Model) -> str:
    return f"{row._meta.label_lower} {row.pk}"


def log(
    who: str,
    what: Fact,
    about: models.Model | str = "",
    *,
    before: Fact | None = None,
    after: Fact | None = None,
) -> None:
    """Logs an event. A save that left everything as it was is none."""
    if before and before == after:
        return
    change = Change(
        who=who,
        kind=what["kind"],
        subject=about if isinstance(about, str) else subject_of(about),
        facts={"what": what, "before": before, "after": after},
    )
    change.reword()
    change.save()


def last_to_change(about: models.Model | str) -> str:
    """Who last changed it, if the history knows."""
    subject = about if isinstance(about, str) else subject_of(about)
    change = Change.objects.filter(subject=subject).first()
    return change.actor if change else ""
