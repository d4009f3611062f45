"""Running a night as one field. Each action is one tap, and says which state it was made on."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from random import Random
from uuid import uuid4

from django.utils.translation import gettext as _

from league.actions import nights, table_checks, tables
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events, field_events, phrases
from league.models import Entry, Field, Player, Season, Table, Tap, bulk, log, writing
from league.models.moments import this_night, timed
from league.models.table import Occasion
from league.rules import field as rules
from league.rules.field import Chair, Impossible, Kind, Play
from league.rules.scoring import Details
from league.tonight import plan_of


def _tap_fact(field: Field, play: Play, number: int) -> phrases.Fact:
    people = {pk: player.mention() for pk, player in field.players().items()}
    return field_events.of_tap(play.steps, number, people)


def _details(season: Season, play: Play) -> dict[int, Details]:
    has_knockouts = season.uses_knockouts or bool(play.knockouts)
    has_rebuys = season.uses_rebuys or bool(play.rebuys)
    return {
        player: Details(
            knockouts=play.knockouts[player] if has_knockouts else None,
            rebuys=play.rebuys[player] if has_rebuys else None,
        )
        for player in play.since
    }


def is_corrected(field: Field, play: Play) -> bool:
    """Whether its result says anything that its taps do not."""
    if not (table := field.result):
        return False
    stored = {s.player_id: (s.order, s.score, s.knockouts or 0, s.rebuys or 0) for s in table.seats}
    tapped = {
        player: (place, None, play.knockouts[player], play.rebuys[player])
        for player, place in play.places.items()
    }
    occasion = Occasion(field.season.multiplier_on(field.night))
    as_made = Table.Status.FINISHED, field.played_at, occasion
    return stored != tapped or (table.status, table.played_at, table.occasion) != as_made


def _keep_result(field: Field, by: str) -> None:
    """A field has a result exactly while one player is left."""
    play, table = field.play(), field.result
    details = _details(field.season, play)
    if play.is_over and table:
        tables.report(table, table.played_at, play.places, table.version, by=by, details=details)
    elif play.is_over:
        field.result = tables.enter(
            field.season,
            field.played_at,
            play.places,
            uuid4(),
            by=by,
            details=details,
            confirm=True,
        )
    else:
        field.result = None
    field.save()
    if table and not play.is_over:
        log(by, events.TABLE_DELETED(), table, before=table.state())
        table.delete()


@contextmanager
def _tapping(shown: Field, by: str, *, mends: bool = False) -> Iterator[tuple[Field, Play]]:
    """A tap that `mends` an earlier one may come after the end."""
    with writing():
        field = as_stored(shown)
        field.season.require_open()
        play = field.play()
        if field.is_abandoned:
            raise Refused(_("This field has been abandoned."))
        if field.result_id and not mends:
            raise Refused(_("This field is over. To play on, undo its last tap."))
        if is_corrected(field, play):
            raise Refused(
                _("This field's result has been changed since. Use Correct to change it.")
            )
        field.last_tap += 1
        yield field, play
        _keep_result(field, by)


def _log_tap(field: Field, by: str, event: phrases.Phrase = field_events.TAPPED) -> None:
    said = _tap_fact(field, field.play(), field.last_tap)
    log(by, event(season=field.season.mention()), field, after=said)


def _seat(field: Field, kind: Kind, chairs: Mapping[int, Chair]) -> None:
    """The caller saves the field, which invalidates its pages."""
    entered = set(field.entries.values_list("player", flat=True))
    bulk.insert([Entry(field=field, player_id=pk) for pk in chairs if pk not in entered])
    entry_of = dict(field.entries.values_list("player", "id"))
    tap = {"field": field, "number": field.last_tap, "kind": kind}
    bulk.insert([Tap(entry_id=entry_of[pk], **tap, **chairs[pk]._asdict()) for pk in chairs])


def _require_room(season: Season, players: int) -> None:
    if not season.rules.allows(players):
        message = _(
            "A result in %(season)s has %(fewest)s to %(most)s players, and this field would "
            "have %(players)s. An organizer can change that in the season's rules."
        )
        limits = {"fewest": season.min_seats, "most": season.max_seats}
        raise Refused(message % {"season": season, "players": players, **limits})


def draw_version(season: Season) -> str:
    """Changes when a field is drawn, so that two scorekeepers do not draw one each."""
    return str(season.fields.order_by("id").values_list("id", flat=True).last() or 0)


def draw(season: Season, players: Collection[int], version: str | None = None, *, by: str) -> Field:
    """Starts a field of some of those who are checked in and free."""
    with writing():
        season = as_stored(season)
        season.require_open()
        plan, players = plan_of(season), sorted(set(players))
        if version not in (None, draw_version(season)):
            raise Refused(_("Someone else has just drawn a field. Look at the night's page."))
        if not set(players) <= set(plan.free):
            raise Refused(_("Someone else has changed the check-in. Look at the names again."))
        if season.needs_scores:
            raise Refused(_("This season's points come from scores, and a field keeps none."))
        _require_room(season, len(players))
        # Results that share a moment would be one round.
        later = [timed(other.played_at + timedelta(seconds=1)) for other in plan.fields]
        field: Field = season.fields.create(
            played_at=max([nights.next_round(plan), *later]),
            table_size=season.table_size,
            last_tap=1,
        )
        numbers = map(int, plan.free_labels())
        _seat(field, Kind.DRAW, rules.draw(players, field.table_size, Random(), numbers))
        _log_tap(field, by, field_events.DRAWN)
        return field


def _require_as_shown(field: Field, play: Play, player: int, since: int | None) -> None:
    if player not in play.since:
        raise Refused(_("That player is no longer in this field. Look at the list again."))
    if since is not None and since != play.since[player]:
        message = _("Nothing was changed, because the list had moved on: %(tap)s.")
        raise Refused(message % {"tap": phrases.read(_tap_fact(field, play, play.since[player]))})


def _knocker(field: Field, play: Play, player: int, knocked_out_by: int | None) -> Entry | None:
    """`play` is as it was just before `player` went out."""
    if knocked_out_by is None:
        return None
    if knocked_out_by == player or knocked_out_by not in play.chairs:
        raise Refused(_("A knockout is by another player, who was still in at the time."))
    entry: Entry = field.entries.get(player=knocked_out_by)
    return entry


def put_out(
    field: Field,
    player: int,
    since: int | None = None,
    *,
    by: str,
    knocked_out_by: int | None = None,
) -> None:
    """`since` is the player's `Play.since` as it was shown, so a stale tap ends no re-entry."""
    with _tapping(field, by) as (field, play):
        _require_as_shown(field, play, player, since)
        entry = field.entries.get(player=player)
        if player not in play.chairs:
            raise Refused(_("%(name)s is already out.") % {"name": entry.player})
        if len(play.chairs) == 2 and field.season.uses_knockouts and not knocked_out_by:
            [knocked_out_by] = play.chairs.keys() - {player}
        knocker = _knocker(field, play, player, knocked_out_by)
        field.taps.create(number=field.last_tap, kind=Kind.OUT, entry=entry, by=knocker)
        _log_tap(field, by)


def _require_free(field: Field, player: Player) -> None:
    for other in Field.running().filter(season=field.season, night=field.night):
        if player.pk in other.play().chairs:
            message = _("%(name)s is still in %(field)s.")
            raise Refused(message % {"name": player, "field": other})


def re_enter(field: Field, player: int, since: int | None = None, *, by: str) -> None:
    """It counts as a rebuy."""
    with _tapping(field, by) as (field, play):
        _require_as_shown(field, play, player, since)
        _require_free(field, field.entries.get(player=player).player)
        _seat(field, Kind.AGAIN, {player: play.free_chair()})
        _log_tap(field, by)


def enter_late(field: Field, player: Player, *, by: str) -> Chair:
    """Checks them in too."""
    with _tapping(field, by) as (field, play):
        if as_stored(player).merged_into_id:
            raise Refused(_("This player has just been merged. Choose them again."))
        if player.pk in play.out:
            message = _("%(name)s has been in this field. Use Re-enter, which counts as a rebuy.")
            raise Refused(message % {"name": player})
        _require_free(field, player)
        _require_room(field.season, len(play.since) + 1)
        if field.night == this_night():
            nights.check_in(field.season, player, "here", by=by)
        chair = play.free_chair()
        _seat(field, Kind.LATE, {player.pk: chair})
        _log_tap(field, by)
        return chair


def balance(field: Field, shown: str, *, by: str) -> None:
    """Makes the moves that are advised. `shown` is `moves_version` of those on the page."""
    with _tapping(field, by) as (field, play):
        advice = field.advice(play)
        if not advice.moves or shown != moves_version(advice):
            raise Refused(_("Nobody was moved, because the tables have changed. Look again."))
        _seat(field, Kind.MOVE, {move.player: move.new for move in advice.moves})
        _log_tap(field, by)


def moves_version(advice: rules.Advice) -> str:
    return " ".join(f"{move.player}:{move.new.table}:{move.new.seat}" for move in advice.moves)


def _undone() -> Refused:
    return Refused(_("That tap has already been undone."))


def knockout_version(step: rules.Step) -> str:
    return f"{step.by} {step.tied_to}"


def amend(
    field: Field,
    number: int,
    version: str | None = None,
    *,
    by: str,
    knocked_out_by: int | None,
    is_tied: bool,
) -> None:
    """Says who made a knockout, and whether it came in the same hand as the one before."""
    with _tapping(field, by, mends=True) as (field, play):
        step = next((exit.step for exit in play.exits if exit.step.number == number), None)
        if not step:
            raise _undone()
        before, then = _tap_fact(field, play, number), play.before(number)
        if version not in (None, knockout_version(step)):
            message = _("Someone else has changed this knockout. It now reads: %(now)s.")
            raise Refused(message % {"now": phrases.read(before)})
        if is_tied and not then.exits:
            raise Refused(_("Nobody went out before this player, so there is no tie."))
        tap = field.taps.get(number=number)
        tap.by = _knocker(field, then, step.player, knocked_out_by)
        tap.tied_to = then.exits[-1].step.number if is_tied else None
        tap.save()
        event = field_events.AMENDED(season=field.season.mention())
        log(by, event, field, before=before, after=_tap_fact(field, field.play(), number))


def undo(field: Field, number: int, *, by: str) -> None:
    """Takes back one tap, whichever it is, unless a later one needs it."""
    with _tapping(field, by, mends=True) as (field, play):
        if not (tap := field.taps.filter(number=number).first()):
            raise _undone()
        if tap.kind == Kind.DRAW:
            raise Refused(_("The draw cannot be undone. Abandon the field, and draw again."))
        try:
            play.without(number)
        except Impossible as impossible:
            later = phrases.read(_tap_fact(field, play, impossible.step.number))
            message = _("A later tap depends on that one. Undo it first: %(tap)s.")
            raise Refused(message % {"tap": later}) from None
        event = field_events.UNDONE(season=field.season.mention())
        log(by, event, field, before=_tap_fact(field, play, number))
        for follower in field.taps.filter(tied_to=number):
            follower.tied_to = tap.tied_to
            follower.save()
        field.taps.filter(number=number).delete()
        if tap.kind == Kind.LATE:
            tap.entry.delete()


def set_abandoned(field: Field, is_abandoned: bool, *, by: str) -> None:
    """An abandoned field gives no result. It keeps its taps, so it can be taken up again."""
    with writing():
        field = as_stored(field)
        if field.result_id:
            raise Refused(_("This field is over. An organizer can void its result."))
        if field.is_abandoned == is_abandoned:
            return
        if not is_abandoned:
            field.season.require_open()
            players = field.players()
            table_checks.require_no_alias(list(players.values()))
            for player in field.play().chairs:
                _require_free(field, players[player])
        field.is_abandoned = is_abandoned
        field.save()
        event = field_events.ABANDONED if is_abandoned else field_events.RESUMED
        log(by, event(field=field.mention(), season=field.season.mention()), field)
