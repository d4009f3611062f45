"""Players' reports. One pays nothing, and moves nobody on, until it is accepted."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from brackets.actions import details
from brackets.engine.outcomes import Outcome
from brackets.models import Bracket
from league.actions import seasons, tables
from league.actions.conflicts import as_stored
from league.errors import Confirmation, Refused
from league.models import Entry, Season, log, versions, writing
from league.models.reporting import Reporting
from league.models.writes import invalidate
from leaguenight.play import cases, events, targets
from leaguenight.play.actions import limits, notices
from leaguenight.play.actions.phones import Visit, require_still_in
from leaguenight.play.cases import Case, Side
from leaguenight.play.models import Notice, Phone, PhoneAccess, PlayerReport
from leaguenight.play.targets import AtTable, GoingOut, InMatch, ReportTarget, Says


class Sent(NamedTuple):
    case: Case
    is_accepted: bool


def require_may_report(visit: Visit, target: ReportTarget) -> None:
    if not target.is_of(visit.access):
        raise Refused(_("That is not part of tonight's game."))
    if cause := target.why_closed():
        raise Refused(_(cause))
    if visit.player.pk not in target.players:
        raise Refused(_("The seats have changed, or that game is not yours."))
    if target.reporting == Reporting.OFF:
        raise Refused(_("Tonight, the organizer enters the results."))


def is_late(visit: Visit, target: ReportTarget) -> bool:
    """Whether their game has its result. To say the same then is no conflict."""
    return bool(target.result) and visit.player.pk in target.players and target.is_of(visit.access)


def require_as_shown(target: AtTable | InMatch, version: str | None) -> None:
    if isinstance(target, InMatch) and version != target.pairing.version:
        raise Refused(_("That match has other players now."))
    if isinstance(target, AtTable) and version not in (None, target.table.version):
        raise Refused(_("That table has been reseated or changed since you opened the form."))


def _stored(target: ReportTarget) -> QuerySet[PlayerReport]:
    return PlayerReport.objects.filter(**target.columns)


def _accept(side: Side, by: str) -> None:
    """Whoever said something else is told."""
    losers = [one.player.pk for one in Case.of(side.target).reports if one.says != side.says]
    _stored(side.target).delete()
    side.target.accept(side.says, by=by)
    notices.tell(Phone.objects.filter(player__in=losers), Notice.OVERRULED)


def _accept_if_enough(target: ReportTarget) -> Sent:
    case = Case.of(target)
    if case.is_enough:
        _accept(case.sides[0], events.A_PHONE)
    return Sent(case, case.is_enough)


def accept_those_enough(host: Season | Bracket) -> None:
    for case in cases.read(Q()).waiting:
        if case.target.belongs_to(host) and case.is_enough:
            with suppress(Refused), writing():  # The organizer is then shown it.
                _accept_if_enough(targets.named(case.target.key))


def _in_already(target: ReportTarget) -> Sent:
    return Sent(Case(target, []), is_accepted=True)


@contextmanager
def _acting(visit: Visit) -> Iterator[None]:
    with writing():
        require_still_in(visit)
        limits.spend(limits.REPORTS, visit.access, visit.phone)
        yield


def _say(visit: Visit, target: ReportTarget, says: Says) -> Sent:
    """It takes the place of their own earlier word. To say None is to dispute."""
    case = Case.of(target)
    if any((report.player.pk, report.says) == (visit.player.pk, says) for report in case.reports):
        return _accept_if_enough(target)
    stored = _stored(target)
    notices.drop(stored.exclude(pk__in=[report.pk for report in case.reports]), Notice.RESEATED)
    stored.filter(player=visit.player).delete()
    notices.tell(visit.player.phones.all(), "")
    PlayerReport.objects.create(
        player=visit.player, phone=visit.phone, lineup=target.lineup, says=says, **target.columns
    )
    if not says:
        event, says = events.REPORT_DISPUTED, case.sides[0].says
    elif any(side.says == says for side in case.sides):
        event = events.REPORT_CONFIRMED
    else:
        event = events.REPORT_SENT
    log(events.A_PHONE, event(player=visit.player.mention()), after=target.state(says))
    return _accept_if_enough(target)


def report_table(
    visit: Visit,
    table: int,
    places: tables.Places,
    details: tables.AllDetails,
    version: str | None = None,
    confirm: Confirmation = False,
) -> Sent:
    with _acting(visit):
        target = targets.at_table(table)
        if is_late(visit, target) and target.says(places, details, confirm) == target.result:
            return _in_already(target)
        require_may_report(visit, target)
        require_as_shown(target, version)
        return _say(visit, target, target.says(places, details, confirm))


def report_match(visit: Visit, bracket: int, number: int, outcome: Outcome, version: str) -> Sent:
    with _acting(visit):
        target = targets.in_match(bracket, number)
        is_as_shown = target.pairing.has_players_of(version)
        if is_as_shown and is_late(visit, target) and target.says(outcome) == target.result:
            return _in_already(target)
        require_may_report(visit, target)
        require_as_shown(target, version)
        return _say(visit, target, target.says(outcome))


def report_out(visit: Visit, field: int, since: int) -> Sent:
    """`since` is the player's `Play.since`, as it was shown."""
    with _acting(visit):
        if not (entry := Entry.objects.filter(field=field, player=visit.player).first()):
            raise Refused(_("You are not in that field."))
        if (target := targets.going_out(entry.pk)).result:
            return _in_already(target)
        require_may_report(visit, target)
        if not target.has([since]):
            raise Refused(_("You have entered again since that page was shown."))
        return _say(visit, target, GoingOut.SAYS)


def _changed() -> Refused:
    return Refused(_("That report, or who is playing, has changed. Look again."))


def _side_shown(visit: Visit, target: ReportTarget, code: str) -> Side:
    require_may_report(visit, target)
    if not (side := Case.of(target).side(code)):
        raise _changed()
    return side


def confirm(visit: Visit, key: str, code: str) -> Sent:
    with _acting(visit):
        target = targets.named(key)
        if target.is_of(visit.access) and cases.is_result(target, code):
            return _in_already(target)
        return _say(visit, target, _side_shown(visit, target, code).says)


def dispute(visit: Visit, key: str, code: str) -> Sent:
    with _acting(visit):
        side = _side_shown(visit, targets.named(key), code)
        if any(player.pk == visit.player.pk for player in side.players):
            raise _changed()
        return _say(visit, side.target, None)


def take_back(visit: Visit, key: str) -> None:
    """Their own report, confirmation or dispute."""
    with _acting(visit):
        require_may_report(visit, target := targets.named(key))
        case = Case.of(target)
        if not (own := [report for report in case.reports if report.player.pk == visit.player.pk]):
            raise _changed()
        said = target.state(own[0].says or case.sides[0].says)
        log(events.A_PHONE, events.REPORT_TAKEN_BACK(player=visit.player.mention()), before=said)
        _stored(target).filter(player=visit.player).delete()
        if target.owner == visit.player.pk or not Case.of(target).sides:
            _stored(target).delete()
        _accept_if_enough(target)


def _case_shown(target: ReportTarget, version: str | None) -> Case:
    if cause := target.why_closed():
        raise Refused(_(cause))
    case = Case.of(target)
    if not case.sides or version not in (None, case.version):
        raise _changed()
    return case


def approve(key: str, code: str, version: str | None = None, *, by: str) -> Side | None:
    """`version` is the case's as it was shown, so that no dispute is overruled unseen.

    Gives None if that result is in already.
    """
    with writing():
        if cases.is_result(target := targets.named(key), code):
            return None
        if not (side := _case_shown(target, version).side(code)):
            raise _changed()
        event = events.REPORT_APPROVED(players=[player.mention() for player in side.players])
        log(by, event, after=side.target.state(side.says))
        _accept(side, by)
        return side


def discard(key: str, version: str | None = None, *, by: str) -> None:
    """Its players can report it afresh."""
    with writing():
        case = _case_shown(targets.named(key), version)
        for side in case.sides:
            event = events.REPORT_DISCARDED(players=[player.mention() for player in side.players])
            log(by, event, before=case.target.state(side.says))
        notices.drop(_stored(case.target), Notice.DISCARDED)


def dismiss(visit: Visit, shown: str) -> None:
    """The player has read why. `shown` is the notice that they read, so that a later one stays."""
    with writing():
        visit = require_still_in(visit)
        invalidate([versions.ANY_WRITE])
        if visit.phone.notice == shown:
            notices.tell(Phone.objects.filter(pk=visit.phone.pk), "")
        dropped = cases.read(Q(player=visit.player)).dropped.get(visit.player.pk, {})
        PlayerReport.objects.filter(pk__in=dropped).delete()


def clear_outdated() -> None:
    """Those whose table, match or field has gone on without them."""
    holding = [report.pk for case in cases.read(Q()).waiting for report in case.reports]
    PlayerReport.objects.exclude(pk__in=holding).delete()


def choose(
    access: PhoneAccess, reporting: str, *, start_tables: bool, by: str, but: Mapping[int, str] = {}
) -> None:
    """For the night's host and its running brackets. `but` has brackets' own choices, by id."""
    with writing():
        if access.season:
            season = as_stored(access.season)
            season.reporting, season.players_start_tables = reporting, start_tables
            seasons.change(season, ["reporting", "players_start_tables"], by=by)
        for bracket in access.running_brackets() if access.season else access.brackets():
            if bracket.reporting != (wanted := but.get(bracket.pk, reporting)):
                details.change(bracket, reporting=wanted, by=by)
