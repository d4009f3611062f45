from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.errors import Refused
from league.history import events, phrases
from league.models import versions
from league.models.base import Stored
from league.rules import names


class Player(Stored):
    name = models.CharField(_("name"), max_length=names.MAX_LENGTH)
    key = models.CharField(max_length=names.MAX_LENGTH, unique=True, editable=False)
    # A merged player is kept, so that the merge can be undone and old files still match.
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, editable=False, related_name="aliases"
    )
    is_demo = models.BooleanField(default=False, editable=False)
    is_anonymous = models.BooleanField(default=False, editable=False)
    # Without accents, for sorting and searching.
    bare_name = models.TextField(default="", editable=False, db_index=True)

    class Meta:
        ordering = ["bare_name", "key"]
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name = names.checked(self.name)
        self.key, self.bare_name = names.key(self.name), names.bare(self.name)
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = {*kwargs["update_fields"], "key", "bare_name"}
        super().save(*args, **kwargs)

    def cache_keys(self) -> list[str]:
        """A name may be on any page, and a new one is on none yet."""
        return [versions.SITE if self.pk else versions.ANY_WRITE]

    def mention(self) -> phrases.Fact:
        return phrases.person(id=self.pk, name=self.name)

    def clean(self) -> None:
        if not self.name:
            return
        try:
            names.checked(self.name)
        except Refused as refusal:
            raise ValidationError({"name": str(refusal)}) from refusal
        if problem := self.name_problem():
            raise ValidationError({"name": problem})

    def namesake(self) -> "Player | None":
        """Whoever else has this name, merged or not."""
        others = Player.objects.exclude(pk=self.pk)
        twin: Player | None = others.filter(key=names.key(self.name)).first()
        return twin

    def name_problem(self) -> str:
        """A merged player gives their name up to a rename, but not to a new player."""
        twin = self.namesake()
        if twin and not twin.merged_into:
            message = gettext(
                "There is already a player called %(name)s. Add an initial or a nickname."
            )
            return message % {"name": twin}
        if twin and not self.pk:
            message = gettext("%(name)s was merged into %(kept)s. Add an initial or a nickname.")
            return message % {"name": twin, "kept": twin.merged_into}
        return ""

    @classmethod
    def free_name(cls, name: str) -> str:
        """With as many stars as make it nobody's."""
        name = name[: names.MAX_LENGTH - 10]
        while cls.objects.filter(key=names.key(name)).exists():
            name += "*"
        return name

    @classmethod
    def listed(cls) -> models.QuerySet["Player"]:
        return cls.objects.filter(merged_into=None)

    @classmethod
    def offered(cls) -> models.QuerySet["Player"]:
        """Those to choose from for something new. Someone who was anonymized has left."""
        return cls.listed().filter(is_anonymous=False)

    @classmethod
    def by_key(cls) -> dict[str, "Player"]:
        """Every name that we know. A merged name leads to the player who was kept."""
        players = {player.pk: player for player in cls.objects.all()}
        return {p.key: players[p.merged_into_id or p.pk] for p in players.values()}


class Merge(Stored):
    """What a merge moved, so that it can be moved back."""

    kept = models.ForeignKey(Player, models.CASCADE, related_name="+")
    merged = models.OneToOneField(Player, models.CASCADE, related_name="+")
    moved = models.JSONField()
    made_at = models.DateTimeField(default=timezone.now)

    def mention(self) -> phrases.Fact:
        return events.two_players(one=self.merged.mention(), other=self.kept.mention())
