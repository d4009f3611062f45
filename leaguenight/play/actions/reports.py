"""Players' reports. One pays nothing, and moves nobody on, until it is accepted."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from brackets.actions import details
from brackets.engine.outcomes import Outcome
from league import stamps
from league.actions import seasons, tables
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.models import Entry, log, writing
from league.models.reporting import Reporting
from league.models.writes import move
from leaguenight.play import cases, events, matters
from leaguenight.play.actions import limits
from leaguenight.play.actions.phones import Visit, require_still_in
from leaguenight.play.cases import Case, Side
from leaguenight.play.matters import AtTable, GoingOut, InMatch, Matter, Says
from leaguenight.play.models import OpenNight, PlayerReport


class Sent(NamedTuple):
    case: Case
    is_accepted: bool


def require_may_report(visit: Visit, matter: Matter) -> None:
    if not matter.is_of(visit.night):
        raise Refused(_("That is not part of tonight's game."))
    if cause := matter.why_closed():
        raise Refused(cause)
    if visit.player.pk not in matter.players:
        raise Refused(_("The seats have changed, or that game is not yours."))
    if matter.reporting == Reporting.OFF:
        raise Refused(_("Tonight, the organizer enters the results."))


def require_as_shown(matter: AtTable | InMatch, version: str) -> None:
    if isinstance(matter, InMatch) and version != matter.pairing.version:
        raise Refused(_("That match has other players now."))
    if isinstance(matter, AtTable) and version not in ("", matter.table.version):
        raise Refused(_("That table has been reseated or changed since you opened the form."))


def _stored(matter: Matter) -> Q:
    move(map(stamps.reports, matter.players))
    return Q(**matter.columns)


def _clear(matter: Matter) -> None:
    PlayerReport.objects.filter(_stored(matter)).delete()


def _accept(side: Side, by: str) -> None:
    _clear(side.matter)
    side.matter.accept(side.says, by=by)


def _accept_if_settled(matter: Matter) -> Sent:
    case = Case.of(matter)
    if case.is_settled:
        _accept(case.sides[0], events.A_PHONE)
    return Sent(case, case.is_settled)


@contextmanager
def _acting(visit: Visit) -> Iterator[None]:
    with writing():
        require_still_in(visit)
        limits.spend(limits.REPORTS, visit.night, visit.phone)
        yield


def _say(visit: Visit, matter: Matter, says: Says) -> Sent:
    """It takes the place of their own earlier word. To say None is to dispute."""
    case = Case.of(matter)
    if any((report.player, report.says) == (visit.player, says) for report in case.reports):
        return _accept_if_settled(matter)
    others = [report.pk for report in case.reports if report.player != visit.player]
    PlayerReport.objects.filter(_stored(matter)).exclude(pk__in=others).delete()
    PlayerReport.objects.create(
        player=visit.player, phone=visit.phone, lineup=matter.lineup, says=says, **matter.columns
    )
    if not says:
        event, says = events.REPORT_DISPUTED, case.sides[0].says
    elif any(side.says == says for side in case.sides):
        event = events.REPORT_CONFIRMED
    else:
        event = events.REPORT_SENT
    log(events.A_PHONE, event(player=visit.player.mention()), after=matter.state(says))
    return _accept_if_settled(matter)


def report_table(
    visit: Visit, table: int, places: tables.Places, details: tables.AllDetails, version: str = ""
) -> Sent:
    with _acting(visit):
        require_may_report(visit, matter := matters.at_table(table))
        require_as_shown(matter, version)
        return _say(visit, matter, matter.says(places, details))


def report_match(visit: Visit, bracket: int, number: int, outcome: Outcome, version: str) -> Sent:
    with _acting(visit):
        require_may_report(visit, matter := matters.in_match(bracket, number))
        require_as_shown(matter, version)
        return _say(visit, matter, matter.says(outcome))


def report_out(visit: Visit, field: int, since: int) -> Sent:
    """`since` is the player's `Play.since`, as it was shown."""
    with _acting(visit):
        if not (entry := Entry.objects.filter(field=field, player=visit.player).first()):
            raise Refused(_("You are not in that field."))
        require_may_report(visit, matter := matters.going_out(entry.pk))
        if not matter.has([since]):
            raise Refused(_("You have entered again since that page was shown."))
        return _say(visit, matter, GoingOut.SAYS)


def _changed() -> Refused:
    return Refused(_("That report, or who is playing, has changed. Look again."))


def _side_shown(visit: Visit, key: str, code: str) -> Side:
    require_may_report(visit, matter := matters.named(key))
    if not (side := Case.of(matter).side(code)):
        raise _changed()
    return side


def confirm(visit: Visit, key: str, code: str) -> Sent:
    with _acting(visit):
        side = _side_shown(visit, key, code)
        return _say(visit, side.matter, side.says)


def dispute(visit: Visit, key: str, code: str) -> Sent:
    with _acting(visit):
        side = _side_shown(visit, key, code)
        if visit.player in side.players:
            raise _changed()
        return _say(visit, side.matter, None)


def take_back(visit: Visit, key: str) -> None:
    """Their own report, confirmation or dispute."""
    with _acting(visit):
        require_may_report(visit, matter := matters.named(key))
        case = Case.of(matter)
        if not (own := [report for report in case.reports if report.player == visit.player]):
            raise _changed()
        said = matter.state(own[0].says or case.sides[0].says)
        log(events.A_PHONE, events.REPORT_TAKEN_BACK(player=visit.player.mention()), before=said)
        PlayerReport.objects.filter(_stored(matter), player=visit.player).delete()
        if matter.owner == visit.player.pk or not Case.of(matter).sides:
            _clear(matter)
        _accept_if_settled(matter)


def _case_shown(key: str, version: str) -> Case:
    matter = matters.named(key)
    if cause := matter.why_closed():
        raise Refused(cause)
    case = Case.of(matter)
    if not case.sides or version not in ("", case.version):
        raise _changed()
    return case


def approve(key: str, code: str, version: str = "", *, by: str) -> Side:
    """`version` is the case's as it was shown, so that no dispute is overruled unseen."""
    with writing():
        if not (side := _case_shown(key, version).side(code)):
            raise _changed()
        event = events.REPORT_APPROVED(players=[player.mention() for player in side.players])
        log(by, event, after=side.matter.state(side.says))
        _accept(side, by)
        return side


def discard(key: str, version: str = "", *, by: str) -> None:
    """Its players can report it afresh."""
    with writing():
        case = _case_shown(key, version)
        for side in case.sides:
            event = events.REPORT_DISCARDED(players=[player.mention() for player in side.players])
            log(by, event, before=case.matter.state(side.says))
        _clear(case.matter)


def clear_outdated() -> None:
    """Those whose table, match or field has gone on without them."""
    holding = [report.pk for case in cases.waiting(Q()) for report in case.reports]
    PlayerReport.objects.exclude(pk__in=holding).delete()


def choose(night: OpenNight, reporting: str, *, start_tables: bool, by: str) -> None:
    """For the night's season, and for the brackets that are being played in it."""
    with writing():
        if night.season:
            season = as_stored(night.season)
            season.reporting, season.players_start_tables = reporting, start_tables
            seasons.change(season, ["reporting", "players_start_tables"], by=by)
        for bracket in night.brackets().filter(table=None).exclude(reporting=reporting):
            if night.bracket_id or not bracket.draw().is_over:
                kept = {name: getattr(bracket, name) for name in ("name", "is_public", "best_of")}
                details.change(bracket, **kept, reporting=reporting, by=by)
