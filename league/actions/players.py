"""Adding, merging and anonymizing players."""

import re
from collections.abc import Iterable

from django.apps import apps
from django.db.models import Model, Q, QuerySet

from league import ledger, names
from league.errors import Refused
from league.models import (
    Adjustment,
    Change,
    Merge,
    Player,
    Result,
    Season,
    Standing,
    Table,
    record,
    writing,
)

RENAMED = "Changed a player"  # The admin logs a new name in the same words.


def _records() -> list[type[Model]]:
    """Every model that says something about a player, in this app or in one built on it."""
    related = (relation.related_model for relation in Player._meta.related_objects)
    return [model for model in related if model not in (Player, Standing)]  # type: ignore[misc]


def _rows(model: type[Model]) -> QuerySet:
    return model._default_manager.all()


def find_or_add(spelled: Iterable[str], *, by: str) -> list[Player]:
    with writing():
        known, found = Player.by_key(), []
        for name in spelled:
            if (key := names.key(name)) not in known:
                known[key] = Player.objects.create(name=name)
                record(by, "Added a player", after=known[key].name)
            found.append(known[key])
        return found


def delete_unused(players: QuerySet[Player]) -> None:
    for model in _records():
        players = players.exclude(pk__in=_rows(model).filter(player__isnull=False).values("player"))
    players.filter(aliases=None, merged_into=None).delete()


def _touch_seasons(results: QuerySet[Result], adjustments: QuerySet[Adjustment]) -> None:
    played, adjusted = results.values("table__season"), adjustments.values("season")
    for season in Season.objects.filter(Q(pk__in=played) | Q(pk__in=adjusted)):
        season.require_open()
        ledger.touch(season.pk)


def _refuse_if_they_met(one: Player, other: Player) -> None:
    if table := Table.objects.filter(results__player=one).filter(results__player=other).first():
        raise Refused(
            f"{one} and {other} sat together at {table} in {table.season}, so they are two people."
        )
    for model in _records():
        # An app that is built on this one names the thing that a player can enter only once.
        if within := getattr(model, "once_per", None):
            theirs = _rows(model).filter(player=other).values(within)
            if both := _rows(model).filter(player=one, **{f"{within}__in": theirs}).first():
                raise Refused(f"{one} and {other} are both in {getattr(both, within)}.")


def merge(merged: Player, kept: Player, *, by: str) -> Merge:
    """Gives all that `merged` did to `kept`."""
    with writing():
        if merged == kept:
            raise Refused("Choose two different players.")
        if Player.listed().filter(pk__in=[merged.pk, kept.pk]).count() < 2:
            raise Refused("One of these players has already been merged into someone else.")
        _refuse_if_they_met(merged, kept)
        _touch_seasons(merged.results.all(), merged.adjustments.all())

        # Where both were members, or checked in on one night, the kept player's row is enough.
        nights = set(kept.check_ins.values_list("season", "night"))
        doubles = {
            "league.Member": merged.memberships.filter(season__members__player=kept),
            "league.CheckIn": [
                c for c in merged.check_ins.all() if (c.season_id, c.night) in nights
            ],
        }
        moved = {"aliases": list(merged.aliases.values_list("id", flat=True))}
        for model in _records():
            label = model._meta.label
            left = [row.pk for row in doubles.get(label, [])]
            rows = _rows(model).filter(player=merged).exclude(pk__in=left)
            moved[label] = list(rows.values_list("id", flat=True))
            rows.update(player=kept)
        Player.objects.filter(pk__in=[merged.pk, *moved["aliases"]]).update(merged_into=kept)
        record(by, "Merged two players", f"{merged} and {kept}", kept.name)
        done: Merge = Merge.objects.create(kept=kept, merged=merged, moved=moved)
        return done


def undo_merge(done: Merge, *, by: str) -> None:
    with writing():
        kept, merged = Player.objects.get(pk=done.kept_id), done.merged
        if not Merge.objects.filter(pk=done.pk).exists():
            return
        if kept.merged_into:
            raise Refused(f"{kept} was later merged into {kept.merged_into}. Undo that first.")
        moved = dict(done.moved)
        _touch_seasons(
            kept.results.filter(pk__in=moved["league.Result"]),
            kept.adjustments.filter(pk__in=moved["league.Adjustment"]),
        )
        Player.objects.filter(pk__in=moved.pop("aliases")).update(merged_into=merged)
        Player.objects.filter(pk=merged.pk).update(merged_into=None)
        for label, ids in moved.items():
            _rows(apps.get_model(label)).filter(pk__in=ids, player=kept).update(player=merged)
        done.delete()
        record(by, "Undid a merge", kept.name, f"{merged} and {kept}")


def rename(player: Player, name: str, *, by: str) -> None:
    with writing():
        before, player.name = Player.objects.get(pk=player.pk).name, name
        player.save()
        record(by, RENAMED, before, player.name)


def _former_names(name: str) -> set[str]:
    found = {name}
    for change in Change.objects.filter(what=RENAMED):
        if change.after in found:  # Newest first, so this follows a chain of renames back.
            found.add(change.before)
    return found


def anonymize(player: Player, *, by: str) -> None:
    """Takes the name out of everything that we store. No result changes, so no total does."""
    with writing():
        persons = [player, *player.aliases.all()]
        others = set(
            Player.objects.exclude(pk__in=[p.pk for p in persons]).values_list("name", flat=True)
        )
        old_names = {name for person in persons for name in _former_names(person.name)} - others
        for person in persons:
            person.name = f"Anonymous {person.pk}"
            while Player.objects.filter(key=names.key(person.name)).exclude(pk=person.pk).exists():
                person.name += "*"
            person.save()

        # Longest first, with other players' names among them, so that Ada Lovelace outlasts Ada.
        longer = {other for other in others if any(old in other for old in old_names)}
        choices = "|".join(map(re.escape, sorted(old_names | longer, key=len, reverse=True)))
        pattern = re.compile(rf"(?<!\w)(?:{choices})(?!\w)")

        def scrub(text: str) -> str:
            return pattern.sub(lambda found: found[0] if found[0] in longer else player.name, text)

        for model, columns in [(Change, ["what", "before", "after"]), (Adjustment, ["reason"])]:
            for row in _rows(model).values("id", *columns):
                texts = {column: scrub(row[column]) for column in columns}
                if not texts.items() <= row.items():
                    _rows(model).filter(pk=row["id"]).update(**texts)
        old_keys = set(map(names.key, old_names))
        for model in _records():
            if column := getattr(model, "guest_column", None):
                guests = _rows(model).filter(player=None).values_list("id", column)
                theirs = [pk for pk, name in guests if names.key(name) in old_keys]
                _rows(model).filter(pk__in=theirs).update(**{column: player.name})
        record(by, "Anonymized a player", after=player.name)
