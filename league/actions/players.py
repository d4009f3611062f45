"""Adding, renaming and merging players."""

from collections.abc import Iterable

from django.db import DEFAULT_DB_ALIAS
from django.db.models import BigIntegerField, ProtectedError, Q, QuerySet
from django.db.models.deletion import Collector
from django.db.models.functions import Coalesce
from django.dispatch import Signal
from django.utils.translation import gettext as _

from league import ledger
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events
from league.models import (
    Adjustment,
    Change,
    Field,
    Merge,
    Player,
    Result,
    Season,
    Table,
    log,
    references,
    writing,
)
from league.rules import names
from league.tonight import check_ins, plan_of

# Sent under the write lock, with the `player` who has their own rows back.
merge_undone = Signal()


def find_or_add(spelled: Iterable[str], *, by: str) -> list[Player]:
    with writing():
        spelled, found = list(spelled), []
        keys = {names.key(name) for name in spelled}
        stored = Player.objects.select_related("merged_into").in_bulk(keys, field_name="key")
        known = {key: player.merged_into or player for key, player in stored.items()}
        for name in spelled:
            if (key := names.key(name)) not in known:
                known[key] = added = Player.objects.create(name=name)
                log(by, events.PLAYER_ADDED(), added, after=added.state())
            found.append(known[key])
        return found


def delete_unused(players: QuerySet[Player]) -> None:
    for reference in references.moving():
        if not reference.is_use:
            continue
        used = reference.model._default_manager.exclude(**{reference.field: None})
        players = players.exclude(pk__in=used.values(reference.field))
    players.filter(aliases=None, merged_into=None).delete()


def has_nothing(player: Player) -> bool:
    """No seat, adjustment, entry or merged name. Being checked in or expected does not count."""
    if player.aliases.exists():
        return False
    collector = Collector(DEFAULT_DB_ALIAS)
    try:
        collector.collect([player])
    except ProtectedError:
        return False
    return True


def delete(player: Player, *, by: str) -> None:
    with writing():
        player = as_stored(player)
        if not has_nothing(player):
            message = _("%(player)s has results, a seat or an entry. Merge or anonymize them.")
            raise Refused(message % {"player": player})
        log(by, events.PLAYER_DELETED(), player, before=player.state())
        player.delete()


def _touch_seasons(
    results: QuerySet[Result], adjustments: QuerySet[Adjustment], even_closed: bool
) -> None:
    played = results.exclude(table__status=Table.Status.VOID).values("table__season")
    seasons = Season.objects.filter(Q(pk__in=played) | Q(pk__in=adjustments.values("season")))
    closed = [] if even_closed else [season for season in seasons if season.is_closed]
    if len(closed) > 1:
        message = _("%(seasons)s are closed. An organizer can reopen them.")
        raise Refused(message % {"seasons": names.listed(closed, most=30)})
    if closed:
        closed[0].require_open()
    for season in seasons:
        ledger.touch(season.pk)


def _refuse_if_they_met(one: Player, other: Player) -> None:
    both = {"one": one, "other": other}
    tables = Table.objects.exclude(status=Table.Status.VOID)
    if table := tables.filter(results__player=one).filter(results__player=other).first():
        message = _(
            "%(one)s and %(other)s sat together at %(table)s in %(season)s, so they are two people."
        )
        if any({one, other} <= {seat.player for seat in side} for side in table.sides):
            message = _(
                "%(one)s and %(other)s were partners at %(table)s in %(season)s, "
                "so they are two people."
            )
        raise Refused(message % {**both, "table": table, "season": table.season})
    final = Coalesce("leads_to", "id", output_field=BigIntegerField())
    in_cuts = tables.filter(is_final=True).annotate(cut=final)
    others = in_cuts.filter(results__player=other).values("cut")
    if table := in_cuts.filter(results__player=one, cut__in=others).first():
        message = _(
            "%(one)s and %(other)s are both in a cut of %(season)s, so they are two people."
        )
        raise Refused(message % {**both, "season": table.season})
    if field := Field.running().filter(entries__player=one).filter(entries__player=other).first():
        message = _("%(one)s and %(other)s are both in %(field)s, which is still being played.")
        raise Refused(message % {**both, "field": field})
    for reference in references.moving():
        if reference.tells_apart and (row := reference.doubles(one, other).first()):
            message = _("%(one)s and %(other)s are both in %(bracket)s.")
            raise Refused(message % {**both, "bracket": getattr(row, reference.once_per[0])})


def _refuse_to_part_partners(merged: Player, kept: Player) -> None:
    """Where both have checked in, only the check-in of `kept` goes on."""
    for season in Season.objects.filter(pk__in=check_ins().filter(player=kept).values("season")):
        plan = plan_of(season)
        for side in plan.together.values():
            if merged.pk in side and (side in plan.sides or kept.pk in side):
                message = _("%(names)s have checked in together. Split them up first.")
                raise Refused(message % {"names": names.listed(plan.by_name(side))})


def merge(merged: Player, kept: Player, *, by: str, even_closed: bool = False) -> Merge:
    """Gives all that `merged` did to `kept`. `even_closed` lets it change closed seasons."""
    with writing():
        if merged == kept:
            raise Refused(_("Choose two different players."))
        merged, kept = as_stored(merged), as_stored(kept)
        if merged.merged_into or kept.merged_into:
            raise Refused(_("One of these players has already been merged into someone else."))
        _refuse_if_they_met(merged, kept)
        _refuse_to_part_partners(merged, kept)
        _touch_seasons(merged.results.all(), merged.adjustments.all(), even_closed)

        moved = {"aliases": list(merged.aliases.values_list("id", flat=True))}
        for reference in references.moving():
            rows = reference.rows(merged).exclude(pk__in=reference.doubles(merged, kept))
            moved[reference.key] = list(rows.values_list("pk", flat=True))
            rows.update(**{reference.field: kept})
        Player.objects.filter(pk__in=[merged.pk, *moved["aliases"]]).update(merged_into=kept)
        done: Merge = Merge.objects.create(kept=kept, merged=merged, moved=moved)
        log(by, events.PLAYERS_MERGED(), kept, before=done.state(), after=kept.state())
        return done


def _results_of_fields(done: Merge) -> list[int]:
    """A field that ended during the merge gave its place to the player who was kept."""
    entries = done.kept.field_entries.filter(pk__in=done.moved.get("league.Entry", []))
    results = done.kept.results.filter(table__field__in=entries.values("field"))
    return list(results.values_list("pk", flat=True))


def _seats_at_finals(done: Merge) -> list[int]:
    """A semi-final that ended during the merge sent on the player who was kept."""
    seats = done.kept.results.filter(pk__in=done.moved["league.Result"])
    finals = seats.exclude(table__leads_to=None).values("table__leads_to")
    return list(done.kept.results.filter(table__in=finals).values_list("pk", flat=True))


def _take_name_back(done: Merge) -> None:
    """A rename since the merge may have given the merged player's name to the one who was kept."""
    merged = as_stored(done.merged)
    logged = Change.objects.filter(
        kind=events.PLAYERS_MERGED.kind, facts__before__one__id=merged.pk
    ).first()
    if not logged:
        return
    present, merged.name = merged.name, logged.facts["before"]["one"]["name"]
    holder = merged.namesake()
    if not holder:
        merged.save()
    elif done.kept in (holder, holder.merged_into):
        holder.name = Player.free_name(holder.name)
        holder.save()
        merged.save()
        holder.name = present
        holder.save()


def undo_merge(done: Merge, *, by: str, even_closed: bool = False) -> None:
    with writing():
        if not Merge.objects.filter(pk=done.pk).exists():
            return
        done = as_stored(done)
        kept, merged, moved = done.kept, done.merged, done.moved
        if kept.merged_into:
            message = _("%(player)s was later merged into %(kept)s. Undo that first.")
            raise Refused(message % {"player": kept, "kept": kept.merged_into})
        moved["league.Result"] += _results_of_fields(done) + _seats_at_finals(done)
        _touch_seasons(
            kept.results.filter(pk__in=moved["league.Result"]),
            kept.adjustments.filter(pk__in=moved["league.Adjustment"]),
            even_closed,
        )
        Player.objects.filter(pk__in=moved["aliases"]).update(merged_into=merged)
        Player.objects.filter(pk=merged.pk).update(merged_into=None)
        for reference in references.moving():
            rows = reference.rows(kept).filter(pk__in=moved.get(reference.key, []))
            rows.update(**{reference.field: merged})
        _take_name_back(done)
        merge_undone.send(Merge, player=merged)
        log(by, events.MERGE_UNDONE(), kept, before=kept.state(), after=as_stored(done).state())
        done.delete()


def give_name(player: Player, name: str, *, by: str) -> None:
    """Call under the write lock, and log it. A merged player who has the name gives it up."""
    old_name, player.name = player.name, names.checked(name)
    if problem := player.name_problem():
        raise Refused(problem)
    player.is_anonymous &= player.name == old_name
    if not (alias := player.namesake()):
        player.save()
        return
    before = alias.state()
    alias.name = Player.free_name(alias.name)
    alias.save()
    player.save()
    if alias.merged_into == player:  # So that old files still match under both names.
        alias.name = old_name
        alias.save()
    log(by, events.PLAYER_CHANGED(), alias, before=before, after=alias.state())


def rename(player: Player, name: str, *, by: str) -> None:
    with writing():
        stored = as_stored(player)
        before = stored.state()
        give_name(stored, name, by=by)
        log(by, events.PLAYER_CHANGED(), stored, before=before, after=stored.state())
    player.refresh_from_db()
