"""The organizer's page for a night: a season's, or a bracket's desk."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from brackets import weekly
from brackets.actions.making import qualifying_notice
from brackets.models import Bracket
from brackets.tonight import bracket_row
from brackets.views import running
from brackets.views.forms import bracket_or_gone
from league.models import RoundClock, Season, rounds
from league.models.rows import TableRow
from league.rules import names, seating
from league.tonight import Rearrangement, SeatingPlan
from league.views.cards import by_round, cards
from league.web.access import scorekeeper_page, season_or_404
from league.web.cache import any_write, cached_page
from league.web.responses import page_or_part
from leaguenight import tonight
from leaguenight.pages import organize
from leaguenight.pages.season import brackets_by_table
from leaguenight.tonight import Tonight


def needs(now: Tonight, host: Season | Bracket) -> dict[str, Any]:
    """The context of `play/parts/needs.html`. Reports outlast the code, so that none is lost."""
    access = now.access_to(host)
    waiting = [case for case in now.reports.waiting if case.target.belongs_to(host)]
    return {
        "access": access,
        "claims": now.claims_to(access) if access else [],
        "urgent": [case for case in waiting if case.needs_organizer],
        "unconfirmed": [case for case in waiting if not case.needs_organizer],
    }


def _changes(plan: SeatingPlan, proposal: Rearrangement) -> list[str]:
    titles = [table.title for table in proposal.tables]
    labels = plan.free_labels(proposal.tables[0].played_at)
    while len(titles) < len(proposal.after):
        titles.append(_("new table %(number)s") % {"number": next(labels)})
    was, now = (
        {player: title for title, table in zip(titles, tables, strict=False) for player in table}
        for tables in (proposal.before, proposal.after)
    )
    size, said = plan.season.side_size, []
    for player in was | now:
        if player in proposal.leavers:
            change = _("%(name)s leaves %(old)s.")
        elif player not in now and plan.gives_byes(proposal.tables, proposal.after):
            change = _("%(name)s loses a seat at %(old)s, and has a bye.")
        elif player not in now:
            change = _("%(name)s loses a seat at %(old)s, and waits for the next round.")
        elif player not in was:
            change = _("%(name)s joins %(new)s.")
        elif was[player] != now[player]:
            change = _("%(name)s moves from %(old)s to %(new)s.")
        else:
            continue
        name = plan.people[player]
        said.append(change % {"name": name, "old": was.get(player), "new": now.get(player)})
    old = [set(side) for table in proposal.before for side in seating.sides_at(table, size)]
    for side in (side for table in proposal.after for side in seating.sides_at(table, size)):
        if size > 1 and set(side) not in old:
            said.append(_("%(names)s play together.") % {"names": names.listed(plan.by_name(side))})
    if losers := [player for player in now if player in plan.byes and player not in was]:
        said.append(
            _("No longer a bye: %(names)s.") % {"names": names.listed(plan.by_name(losers))}
        )
    return said


def _late(clock: RoundClock | None) -> list[tuple[TableRow, datetime]]:
    """Tonight's open tables whose time is up, with when it was."""
    if not clock or not (plan := tonight.current().plans.get(clock.season_id)):
        return []
    dues = [(table, clock.due(table.played_at)) for table in plan.open_tables]
    return [(table, due) for table, due in dues if due and due <= timezone.now()]


def _lateness(slug: str) -> list[str]:
    """A table becomes late without a write, so the page's version names those that are."""
    clock = RoundClock.objects.filter(season__slug=slug).first()
    return [f"late {table.pk}" for table, _due in _late(clock)]


def _seats(plan: SeatingPlan) -> dict[str, Any]:
    """Who could be moved, and what to do about those who have come or gone."""
    is_open = not plan.season.is_closed
    proposals = plan.rearrangements() if is_open else []
    seated = [player for table in plan.seated for player in table]
    return {
        "proposals": [(one, _changes(plan, one), plan.by_name(one.leavers)) for one in proposals],
        "stand_ins": plan.by_name(plan.free) if proposals else [],
        "waiting": [plan.people[player] for player in plan.unseated if player not in plan.byes],
        "resting": plan.by_name(plan.sitting_out),
        "swappable": plan.by_name(seated + plan.unseated) if seated and is_open else [],
    }


def _brackets(now: Tonight, plan: SeatingPlan) -> dict[str, Any]:
    weeklies = weekly.weeklies_of(plan)
    row = now.brackets.get(weeklies.in_play.pk) if weeklies.in_play else None
    notices = [(bracket, qualifying_notice(bracket)) for bracket in plan.season.brackets.all()]
    return {
        "weekly": weeklies,
        "latecomers": weekly.latecomers(row.bracket, row.tournament, plan) if row else [],
        "playoff_notices": [(bracket, notice) for bracket, notice in notices if notice],
    }


@scorekeeper_page
@cached_page(any_write, _lateness)  # For its 304s. A signed-in page is never kept.
def of_season(request: HttpRequest, slug: str) -> HttpResponse:
    season, now = season_or_404(request, slug), tonight.current()
    plan, clock = now.plans[season.pk], RoundClock.of(season)
    has_brackets = any(table.from_bracket for table in plan.tables)
    brackets = brackets_by_table(request, season) if has_brackets else {}
    played = [table.night for table in plan.tables] + [field.night for field in plan.running]
    context = {
        "season": season,
        "state": organize.season_state(season),
        "plan": plan,
        "multiplier": season.multiplier_on(plan.date),
        "clock": clock,
        "face": clock.face() if clock else None,
        "late": _late(clock),
        "rounds": by_round(cards(season, plan.tables, brackets)),
        "round_numbers": rounds.numbers(season, played),
        "public_night": max(played, default=None),
        **needs(now, season),
        **_seats(plan),
        **_brackets(now, plan),
    }
    return page_or_part(request, "organize/tonight.html", "tonight", context)


@scorekeeper_page
@cached_page(any_write, reads=["q", "pool"])  # For its 304s. A signed-in page is never kept.
def of_bracket(request: HttpRequest, slug: str) -> HttpResponse:
    if request.headers.get("HX-Target") == "said":  # After a save in place.
        return render(request, "brackets/run.html#said")
    bracket, now = bracket_or_gone(slug), tonight.current()
    row = now.brackets.get(bracket.pk) or bracket_row(bracket)
    context = running.desk(request, bracket, row) | needs(now, bracket)
    if season_id := bracket.counts_in_id or bracket.season_id:
        plan = now.plans[season_id]
        context["latecomers"] = weekly.latecomers(bracket, row.tournament, plan)
        context["leavers"] = weekly.leavers(row, plan) if bracket.pk in now.live else []
    return page_or_part(request, "brackets/run.html", "live", context)
