"""Players' reports. One pays nothing, and moves nobody on, until it is accepted."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.db.models import Q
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
from leaguenight.play import cases, events, matters
from leaguenight.play.actions import limits, notices
from leaguenight.play.actions.phones import Visit, require_still_in
from leaguenight.play.cases import Case, Side
from leaguenight.play.matters import AtTable, GoingOut, InMatch, Matter, Says
from leaguenight.play.models import Notice, OpenNight, Phone, PlayerReport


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


def is_late(visit: Visit, matter: Matter) -> bool:
    """Whether their game has its result. To say the same then is no conflict."""
    return bool(matter.result) and visit.player.pk in matter.players and matter.is_of(visit.night)


def require_as_shown(matter: AtTable | InMatch, version: str | None) -> None:
    if isinstance(matter, InMatch) and version != matter.pairing.version:
        raise Refused(_("That match has other players now."))
    if isinstance(matter, AtTable) and version not in (None, matter.table.version):
        raise Refused(_("That table has been reseated or changed since you opened the form."))


def _stored(matter: Matter) -> Q:
    return Q(**matter.columns)


def _clear(matter: Matter) -> None:
    PlayerReport.objects.filter(_stored(matter)).delete()


def _accept(side: Side, by: str) -> None:
    """Whoever said something else is told."""
    losers = [one.player_id for one in Case.of(side.matter).reports if one.says != side.says]
    _clear(side.matter)
    side.matter.accept(side.says, by=by)
    notices.tell(Phone.objects.filter(player__in=losers), Notice.OVERRULED)


def _accept_if_settled(matter: Matter) -> Sent:
    case = Case.of(matter)
    if case.is_settled:
        _accept(case.sides[0], events.A_PHONE)
    return Sent(case, case.is_settled)


def accept_settled(host: Season | Bracket) -> None:
    for case in cases.waiting_in(host):
        if case.is_settled:
            with suppress(Refused), writing():  # The organizer is then shown it.
                _accept_if_settled(matters.named(case.matter.key))


def _in_already(matter: Matter) -> Sent:
    return Sent(Case(matter, []), is_accepted=True)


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
    stored = PlayerReport.objects.filter(_stored(matter))
    notices.drop(stored.exclude(pk__in=[report.pk for report in case.reports]), Notice.RESEATED)
    stored.filter(player=visit.player).delete()
    notices.tell(visit.player.phones.all(), "")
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
    visit: Visit,
    table: int,
    places: tables.Places,
    details: tables.AllDetails,
    version: str | None = None,
    confirm: Confirmation = False,
) -> Sent:
    with _acting(visit):
        matter = matters.at_table(table)
        if is_late(visit, matter) and matter.says(places, details, confirm) == matter.result:
            return _in_already(matter)
        require_may_report(visit, matter)
        require_as_shown(matter, version)
        return _say(visit, matter, matter.says(places, details, confirm))


def report_match(visit: Visit, bracket: int, number: int, outcome: Outcome, version: str) -> Sent:
    with _acting(visit):
        matter = matters.in_match(bracket, number)
        is_as_shown = matter.pairing.has_players_of(version)
        if is_as_shown and is_late(visit, matter) and matter.says(outcome) == matter.result:
            return _in_already(matter)
        require_may_report(visit, matter)
        require_as_shown(matter, version)
        return _say(visit, matter, matter.says(outcome))


def report_out(visit: Visit, field: int, since: int) -> Sent:
    """`since` is the player's `Play.since`, as it was shown."""
    with _acting(visit):
        if not (entry := Entry.objects.filter(field=field, player=visit.player).first()):
            raise Refused(_("You are not in that field."))
        if (matter := matters.going_out(entry.pk)).result:
            return _in_already(matter)
        require_may_report(visit, matter)
        if not matter.has([since]):
            raise Refused(_("You have entered again since that page was shown."))
        return _say(visit, matter, GoingOut.SAYS)


def _changed() -> Refused:
    return Refused(_("That report, or who is playing, has changed. Look again."))


def _side_shown(visit: Visit, matter: Matter, code: str) -> Side:
    require_may_report(visit, matter)
    if not (side := Case.of(matter).side(code)):
        raise _changed()
    return side


def confirm(visit: Visit, key: str, code: str) -> Sent:
    with _acting(visit):
        matter = matters.named(key)
        if matter.is_of(visit.night) and cases.is_result(matter, code):
            return _in_already(matter)
        return _say(visit, matter, _side_shown(visit, matter, code).says)


def dispute(visit: Visit, key: str, code: str) -> Sent:
    with _acting(visit):
        side = _side_shown(visit, matters.named(key), code)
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


def _case_shown(matter: Matter, version: str | None) -> Case:
    if cause := matter.why_closed():
        raise Refused(cause)
    case = Case.of(matter)
    if not case.sides or version not in (None, case.version):
        raise _changed()
    return case


def approve(key: str, code: str, version: str | None = None, *, by: str) -> Side | None:
    """`version` is the case's as it was shown, so that no dispute is overruled unseen.

    Gives None if that result is in already.
    """
    with writing():
        if cases.is_result(matter := matters.named(key), code):
            return None
        if not (side := _case_shown(matter, version).side(code)):
            raise _changed()
        event = events.REPORT_APPROVED(players=[player.mention() for player in side.players])
        log(by, event, after=side.matter.state(side.says))
        _accept(side, by)
        return side


def discard(key: str, version: str | None = None, *, by: str) -> None:
    """Its players can report it afresh."""
    with writing():
        case = _case_shown(matters.named(key), version)
        for side in case.sides:
            event = events.REPORT_DISCARDED(players=[player.mention() for player in side.players])
            log(by, event, before=case.matter.state(side.says))
        notices.drop(PlayerReport.objects.filter(_stored(case.matter)), Notice.DISCARDED)


def dismiss(visit: Visit, shown: str) -> None:
    """The player has read why. `shown` is the notice that they read, so that a later one stays."""
    with writing():
        visit = require_still_in(visit)
        invalidate([versions.ANY_WRITE])
        if visit.phone.notice == shown:
            notices.tell(Phone.objects.filter(pk=visit.phone.pk), "")
        for report in PlayerReport.objects.filter(player=visit.player):
            if cases.why_outdated(report):
                report.delete()


def clear_outdated() -> None:
    """Those whose table, match or field has gone on without them."""
    holding = [report.pk for case in cases.waiting(Q()) for report in case.reports]
    PlayerReport.objects.exclude(pk__in=holding).delete()


def choose(
    night: OpenNight, reporting: str, *, start_tables: bool, by: str, but: Mapping[int, str] = {}
) -> None:
    """For the night's host and its running brackets. `but` has brackets' own choices, by id."""
    with writing():
        if night.season:
            season = as_stored(night.season)
            season.reporting, season.players_start_tables = reporting, start_tables
            seasons.change(season, ["reporting", "players_start_tables"], by=by)
        for bracket in night.running_brackets() if night.season else night.brackets():
            if bracket.reporting != (wanted := but.get(bracket.pk, reporting)):
                kept = {name: getattr(bracket, name) for name in ("name", "is_public", "best_of")}
                details.change(bracket, **kept, reporting=wanted, by=by)
