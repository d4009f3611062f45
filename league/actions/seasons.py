"""Starting and ending a season."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import guards
from league.actions.conflicts import as_stored
from league.actions.dry_run import qualifying_changes
from league.errors import Refused
from league.history import events
from league.ledger import standings
from league.ledger.facts import Facts
from league.models import Field, Member, Player, Result, Season, Table, log, when, writing
from league.rules import names
from league.rules.qualifying import BoardLine, Cut

RECENT_TABLES = 100
MOST_NAMED = 20


class LevelAtTheCut(Refused):
    def __init__(self, cut: Cut) -> None:
        message = ngettext(
            "%(names)s are level on points, tables won and tables played, for the last place. "
            "An organizer has to choose.",
            "%(names)s are level on points, tables won and tables played, for the last "
            "%(places)s places. An organizer has to choose.",
            cut.places_left,
        )
        if cut.level and cut.level[0].places is not None:
            message = ngettext(
                "%(names)s are level on points and on countback, for the last place. "
                "An organizer has to choose.",
                "%(names)s are level on points and on countback, for the last "
                "%(places)s places. An organizer has to choose.",
                cut.places_left,
            )
        level = names.listed((line.name for line in cut.level), most=100)
        super().__init__(message % {"names": level, "places": cut.places_left})
        self.cut = cut


def _save(season: Season) -> None:
    if problem := season.name_problem():
        raise Refused(problem)
    season.save()


def start(season: Season, members: Iterable[Player], *, by: str) -> None:
    with writing():
        _save(season)
        Member.objects.bulk_create(Member(season=season, player=player) for player in set(members))
        log(by, events.SEASON_STARTED(), season, after=season.state())


def change(season: Season, fields: Iterable[str], *, by: str) -> None:
    """Saves only these fields, so that someone else's change to another one stays."""
    with writing():
        stored = as_stored(season)
        before = stored.state()
        for field in fields:
            setattr(stored, field, getattr(season, field))
        _save(stored)
        log(by, events.SEASON_CHANGED(), stored, before=before, after=stored.state())


def only_table_size(season: Season) -> int | None:
    """The one size that its recent tables have all had. A single table shows no habit."""
    recent = season.tables.filter(counts=True, is_bye=False).reverse().values_list("id", flat=True)
    seats = Result.objects.filter(table__in=list(recent[:RECENT_TABLES])).values("table")
    sizes: list[int] = list(seats.annotate(size=Count("id")).values_list("size", flat=True))
    return sizes[0] if len(sizes) > 1 and len(set(sizes)) == 1 else None


def _named(things: Sequence[object], count: int) -> str:
    named = [str(thing) for thing in things]
    if more := count - len(named):
        named.append(ngettext("%d more", "%d more", more) % more)
    return "; ".join(named)


class RunningGame(NamedTuple):
    """It will give the season a result without scores, once it is over."""

    size: int
    warning: str  # For rules under which it would not count.


def running_games(season: Season) -> list[RunningGame]:
    message = _("The field of %(when)s is still being played, and would give no points.")
    fields = [
        RunningGame(field.entries.count(), message % {"when": when(field.played_at)})
        for field in Field.running().filter(season=season)
    ]
    return fields + guards.ask(guards.rules_changing, season)


def stops_counting(stored: Season, changed: Season, rescored: Collection[int] = ()) -> list[str]:
    """Names what counts under the stored rules, and would not under the changed ones.

    `rescored` are the tables that get their scores along with the change.
    """
    if stored.rules == changed.rules:
        return []
    before, after = Facts(stored.pk, stored.rules), Facts(stored.pk, changed.rules)
    after.without_scores -= set(rescored)
    lost = sorted(before.counting_ids() - after.counting_ids())
    byes = {pk for pk in lost if before.games[pk].is_bye}
    unseated = [pk for pk in lost if pk not in after.without_scores and pk not in byes]
    notices = []
    for ids, cause in [
        ([pk for pk in lost if pk in after.without_scores], _("The formula needs scores.")),
        (unseated, _seats_rule(changed)),
        (sorted(byes), _("A bye would give no points.")),
    ]:
        if ids:
            message = ngettext(
                "%(count)s table would stop counting: %(tables)s.",
                "%(count)s tables would stop counting: %(tables)s.",
                len(ids),
            )
            tables = _named(list(stored.tables.filter(pk__in=ids[:MOST_NAMED])), len(ids))
            notices.append(f"{cause} {message % {'count': len(ids), 'tables': tables}}")
    for game in running_games(stored):
        if changed.needs_scores or not changed.rules.allows(game.size):
            notices.append(game.warning)
    return notices


def _seats_rule(season: Season) -> str:
    message = _("A table would need %(fewest)s to %(most)s players.")
    return message % {"fewest": season.min_seats, "most": season.max_seats}


def unfinished(season: Season) -> list[Table]:
    return list(season.tables.filter(status=Table.Status.OPEN, is_final=False))


def still_being_played(season: Season) -> str:
    """Names a game that has yet to pay its points."""
    if field := Field.running().filter(season=season).first():
        message = _("The field of %(when)s is not over. Finish or abandon it first.")
        return message % {"when": when(field.played_at)}
    return next(iter(guards.ask(guards.season_ending, season)), "")


def require_finished(season: Season) -> None:
    if tables := unfinished(season):
        message = _("%(table)s has no result yet. Report it or void it first.")
        raise Refused(message % {"table": tables[0]})
    if cause := still_being_played(season):
        raise Refused(cause)


def set_closed(season: Season, closed: bool, *, by: str) -> None:
    with writing():
        season.refresh_from_db()
        if closed:
            require_finished(season)
        before, season.is_closed = season.state(), closed
        season.save()
        event = events.SEASON_CLOSED if closed else events.SEASON_REOPENED
        log(by, event(), season, before=before, after=season.state())


def qualifiers(
    season: Season,
    size: int,
    chosen: Collection[int] = (),
    cut_of: Callable[[Season, int], Cut] = standings.playoff_cut,
) -> list[BoardLine]:
    """The top of the season. `chosen` settles a tie at the cut that no tiebreak does."""
    if size < 2:
        message = _("A playoff needs at least 2 players, and this has %(size)s.")
        raise Refused(message % {"size": size})
    cut = cut_of(season, size)
    picked = [line for line in cut.level if line.player_id in chosen]
    if len(picked) != cut.places_left:
        raise LevelAtTheCut(cut)
    if len(cut.through) + len(picked) < size:
        message = ngettext(
            "Only %(count)s player in %(season)s can qualify, and not %(size)s.",
            "Only %(count)s players in %(season)s can qualify, and not %(size)s.",
            len(cut.through),
        )
        raise Refused(message % {"count": len(cut.through), "season": season, "size": size})
    return cut.through + picked


def qualifying_notice(season: Season, sent: Mapping[int, str]) -> str:
    """Says so if the season, as it now stands, would not send these players on."""
    cut = standings.playoff_cut(season, len(sent)) if sent else None
    if not cut or cut.admits(set(sent)):
        return ""
    possible = {line.player_id for line in cut.through + cut.level}
    missing = [line.name for line in cut.through if line.player_id not in sent]
    extra = [name for player, name in sent.items() if player not in possible]
    changed = _("The standings of %(season)s have changed.") % {"season": season}
    return " ".join([changed, *qualifying_changes(missing, extra), _("Nothing was reseeded.")])
