"""Dealing the free players to tables, seating them, and changing the seats afterwards."""

from collections import Counter, defaultdict
from itertools import combinations
from math import inf
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.actions import nights, seasons
from league.errors import Refused
from league.ledger.facts import stored_tallies
from league.models import Result, Table
from league.models.rounds import last_nights
from league.models.versions import digest
from league.rules import names, seating, stakes
from league.rules.seating import Seating
from league.rules.systems import board_of
from league.tonight import SeatingPlan, check_ins, plan_of
from league.web.access import open_season, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import fingerprint, is_htmx, is_probe, page_or_part
from league.web.saving import saving

MOST_SPELLED_OUT = 6
RECENT_NIGHTS = 4


class Ranked(NamedTuple):
    id: int
    name: str
    rank: int | None


class DealtTable(NamedTuple):
    label: str
    people: list[Ranked]
    stake: int | None


def _meetings(results: QuerySet[Result]) -> Counter[frozenset[int]]:
    seated = defaultdict(list)
    for table, player in results.exclude(table__status=Table.Status.VOID).values_list(
        "table", "player"
    ):
        seated[table].append(player)
    return Counter(
        frozenset(pair)
        for players in seated.values()
        if len(players) <= seating.LARGEST_TABLE
        for pair in combinations(players, 2)
    )


class Dealer:
    """Deals the free players to tables, by their standings and by who has met whom."""

    def __init__(self, plan: SeatingPlan) -> None:
        self.plan, self.season = plan, plan.season
        has_stakes = self.season.point_system.has_stakes
        self.board = board_of(stored_tallies(self.season.pk)) if has_stakes else None
        here = check_ins().filter(season=self.season).values("player")
        ranked = self.season.standings.filter(player__in=here, rank__isnull=False)
        self.ranks = dict(ranked.values_list("player", "rank"))

    def stake(self, players: list[int]) -> int | None:
        return stakes.price(self.season.rules, self.board, players).stake if self.board else None

    def people(self, players: list[int]) -> list[Ranked]:
        return [Ranked(*self.plan.people[player], self.ranks.get(player)) for player in players]

    def _strength(self, player: int) -> int:
        """What they add to a table's stake. Without stakes, there is nothing to even out."""
        if not self.board:
            return 0
        return stakes.reversed_rank(self.board.rank(player), self.board.ranked)

    def _best_first(self, players: list[int]) -> list[int]:
        if board := self.board:  # Points also order those at zero and below, who have no rank.
            return sorted(players, key=lambda player: -board.points.get(player, 0))
        return sorted(players, key=lambda player: self.ranks.get(player) or inf)

    def deal(self, sizes: list[int], method: str) -> Seating:
        players = self.plan.free[: sum(sizes)]
        if method == "random":
            return seating.at_random(players, sizes, Random())
        if method == "rank":
            return seating.in_order(self._best_first(players), sizes)
        results = Result.objects.filter(table__season=self.season)
        recent = last_nights(self.season, RECENT_NIGHTS, before=self.plan.date)
        return seating.balanced(
            {player: self._strength(player) for player in players},
            sizes,
            tonight=_meetings(results.filter(table__night=self.plan.date)),
            recently=_meetings(results.filter(table__night__in=recent)),
            dice=Random(),
        )


def _split_label(sizes: list[int]) -> str:
    if len(sizes) <= MOST_SPELLED_OUT:
        return "+".join(map(str, sizes))
    return names.listed(
        _("%(tables)s of %(seats)s") % {"tables": sizes.count(size), "seats": size}
        for size in dict.fromkeys(sizes)
    )


def _version(plan: SeatingPlan) -> str:
    """A deal holds for as long as the same players are free."""
    return digest(sorted(plan.free))


class SeatingForm(SavingForm):
    """A poll sends it too, with the choices that a new deal must keep."""

    split = forms.TypedChoiceField(
        label=_("Tables"), coerce=int, widget=forms.RadioSelect, required=False
    )
    method = forms.ChoiceField(label=_("Seat them"), widget=forms.RadioSelect, required=False)
    layout = forms.RegexField(
        r"^[0-9]{1,18}([,;][0-9]{1,18})*$", widget=forms.HiddenInput, required=False
    )
    # The split and the method that the layout came from.
    dealt = forms.CharField(widget=forms.HiddenInput, required=False)
    # Whether the layout has been changed by hand.
    swapped = forms.BooleanField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, plan: SeatingPlan, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.plan = plan
        self.season = season = plan.season
        usual = seasons.only_table_size(season) or seating.usual_size(
            season.rules, season.table_size
        )
        likeliest = seating.likeliest_splits(len(plan.free), season.rules, usual)
        self.usual = len(likeliest[0]) if likeliest else 0
        self.splits = {len(sizes): sizes for sizes in sorted(likeliest, key=len)}
        methods = (
            nights.METHODS if season.point_system.has_stakes else nights.METHODS_WITHOUT_STAKES
        )
        fields: Any = self.fields
        fields["split"].choices = [(n, _split_label(sizes)) for n, sizes in self.splits.items()]
        fields["method"].choices = [(key, gettext(name)) for key, name in methods.items()]

    def _entered(self, name: str) -> Any:
        """A split that is no longer possible does not spoil the other fields."""
        self.is_valid()
        return self.cleaned_data.get(name) if self.is_bound else None

    def choices(self) -> tuple[int, str]:
        return self._entered("split") or self.usual, self._entered("method") or "balanced"

    def picked(self) -> list[int]:
        free = {str(player): player for player in self.plan.free}
        return [free[pick] for pick in self.data.getlist("pick") if pick in free]  # type: ignore[attr-defined]

    def is_as_dealt(self) -> bool:
        """False if another split or method was tapped, and its deal never arrived."""
        return self._entered("dealt") in ("", f"{self.data.get('split')} {self.data.get('method')}")

    def tables(self) -> Seating:
        """As they were shown, with the swap that has been tapped since."""
        layout = self._entered("layout") or ""
        tables = [list(map(int, table.split(","))) for table in layout.split(";") if table]
        picked = self.picked()
        return seating.swapped(tables, *picked) if len(picked) == 2 else tables

    def is_outdated(self, plan: SeatingPlan) -> bool:
        return self._entered("version") not in (None, "", _version(plan))

    def kept_tables(self) -> Seating:
        """A layout with swaps in it, mended for whoever has come or gone. Empty to deal anew."""
        has_swaps = self.is_bound and (
            len(self.picked()) >= 2 or (self._entered("swapped") and self.is_outdated(self.plan))
        )
        if not (has_swaps and self.is_as_dealt() and self.tables()):
            return []
        free = set(self.plan.free)
        staying = [[player for player in table if player in free] for table in self.tables()]
        seated = {player for table in staying for player in table}
        waiting = [player for player in self.plan.free if player not in seated]
        tables = list(filter(None, seating.reseat(staying, waiting, self.season.rules)))
        return tables if len(tables) in self.splits else []

    def require_current(self) -> None:
        if not self.is_as_dealt():
            raise Refused(
                gettext("Your last choice had not been dealt. Here it is: look, then seat them.")
            )
        if self.has_lost_swaps():
            raise Refused(gettext("Your swaps were lost with the connection. Tap them again."))
        if self.is_outdated(plan_of(self.season)):
            raise Refused(
                gettext("Someone has come, gone or been seated. Look again, then seat them.")
            )

    def has_lost_swaps(self) -> bool:
        """Two taps are sent as they are made, so more than two means that a swap never arrived."""
        return self.is_bound and len(self.picked()) > 2


def _dealt(form: SeatingForm) -> dict[str, Any]:
    plan, (count, method) = form.plan, form.choices()
    dealer, kept = Dealer(plan), form.kept_tables()
    tables = kept or (dealer.deal(form.splits[count], method) if count else [])
    initial = {
        "version": _version(plan),
        "split": len(tables),
        "method": method,
        "dealt": f"{len(tables)} {method}",
        "layout": ";".join(",".join(map(str, table)) for table in tables),
        "swapped": bool(kept),
    }
    # What the organizer has not chosen goes on following the number of players.
    chosen = initial if kept else {"version": initial["version"], "method": method}
    if len(tables) != form.usual:
        chosen["split"] = len(tables)
    seated = {player for table in tables for player in table}
    return {
        "season": plan.season,
        "plan": plan,
        "form": SeatingForm(None, plan, initial=initial),
        "chosen": urlencode(chosen),
        "refusals": form.non_field_errors(),
        "tables": [
            DealtTable(label, dealer.people(table), dealer.stake(table))
            for table, label in zip(tables, plan.free_labels(), strict=False)
        ],
        "bench": dealer.people([player for player in plan.free if player not in seated]),
    }


@scorekeeper_page
def seat(request: HttpRequest, slug: str) -> HttpResponse:
    season = open_season(request, slug)
    if is_probe(request):
        return fingerprint(_version(plan_of(season)))
    is_poll = is_htmx(request) and request.method == "GET"
    form = SeatingForm(request.GET if is_poll else posted(request), plan_of(season))
    if is_poll and not form.is_outdated(form.plan):
        return HttpResponseNotModified()
    if "confirm" in request.POST or (form.has_lost_swaps() and not is_poll):
        tables = form.tables()
        with refusals_on(form), saving(request, form) as done:
            nights.open_round(season, tables, by=who(request))
            return done(gettext("The round is seated."), "tonight", slug)
    status = 422 if form.non_field_errors() else 200
    return page_or_part(request, "organize/seating.html", "deal", _dealt(form), status)


class SeatsForm(SavingForm):
    """A swap, a stand-in or, with neither, the rearrangement that was shown."""

    one = forms.IntegerField(required=False)
    other = forms.IntegerField(required=False)
    leaver = forms.IntegerField(required=False)
    stand_in = forms.IntegerField(required=False)

    def player(self, field: str) -> int:
        player: int | None = self.cleaned_data.get(field)
        if not player:
            raise Refused(gettext("Choose two players to swap."))
        return player


@scorekeeper_page
@require_POST
def change_seats(request: HttpRequest, slug: str) -> HttpResponse:
    season, form = open_season(request, slug), SeatsForm(request.POST)
    form.is_valid()
    version, by = form.cleaned_data.get("version", ""), who(request)
    with saving(request) as done:
        if "one" in request.POST:
            nights.swap(season, form.player("one"), form.player("other"), version, by=by)
        elif "leaver" in request.POST:
            leaver, stand_in = form.player("leaver"), form.player("stand_in")
            nights.seat_stand_in(season, leaver, stand_in, version, by=by)
        elif not nights.rearrange(season, version, by=by):
            done.warn(gettext("Nothing was changed: the seats no longer need it."))
            return done("", "tonight", slug)
        return done(gettext("The seats are changed."), "tonight", slug)
