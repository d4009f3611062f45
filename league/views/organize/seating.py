"""Dealing the free players to tables, seating them, and changing the seats afterwards."""

from itertools import chain
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.contrib.humanize.templatetags.humanize import ordinal
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.actions import dealing, nights
from league.errors import Refused
from league.formats import signed
from league.models.versions import digest
from league.rules import names, seating
from league.rules.seating import Seating
from league.tonight import SeatingPlan, plan_of
from league.web.access import open_season, scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import fingerprint, is_htmx, is_probe, page_or_part
from league.web.saving import saving

MOST_SPELLED_OUT = 6


class Dealt(NamedTuple):
    id: int
    name: str
    note: str  # Their rank, or their points tonight.
    seat: int | None


class DealtTable(NamedTuple):
    label: str
    people: list[Dealt]
    sides: list[list[Dealt]]  # Without partners, everyone is in one list.
    stake: int | None
    repeats: list[str]


def _split_label(sizes: list[int]) -> str:
    if len(sizes) <= MOST_SPELLED_OUT:
        return "+".join(map(str, sizes))
    return names.listed(
        _("%(tables)s of %(seats)s") % {"tables": sizes.count(size), "seats": size}
        for size in dict.fromkeys(sizes)
    )


def _version(plan: SeatingPlan) -> str:
    """A deal holds for as long as the same players are free, with the same partners."""
    return digest((sorted(plan.free), plan.partners))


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
        self.fixed, _loose = seating.fixed_and_loose(plan.free, plan.partners)
        likeliest = dealing.likeliest_splits(plan)
        self.usual = len(likeliest[0]) if likeliest else 0
        self.splits = {len(sizes): sizes for sizes in sorted(likeliest, key=len)}
        methods = dealing.methods_of(season)
        # The season's rules may have changed since, and no longer offer its last method.
        last = season.seating_method
        self.usual_method = last if last in methods else next(iter(methods))
        fields: Any = self.fields
        fields["split"].choices = [(n, _split_label(sizes)) for n, sizes in self.splits.items()]
        fields["method"].choices = [(key, gettext(name)) for key, name in methods.items()]

    def _entered(self, name: str) -> Any:
        """A split that is no longer possible does not spoil the other fields."""
        self.is_valid()
        return self.cleaned_data.get(name) if self.is_bound else None

    def choices(self) -> tuple[int, str]:
        return self._entered("split") or self.usual, self._entered("method") or self.usual_method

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
        if len(picked) != 2:
            return tables
        one, other = picked
        return seating.swapped_whole(tables, one, other, self.season.side_size, self.fixed)

    def is_outdated(self, plan: SeatingPlan) -> bool:
        return self._entered("version") not in (None, "", _version(plan))

    def kept_tables(self) -> Seating:
        """A layout with swaps in it, mended for whoever has come or gone. Empty to deal anew."""
        has_swaps = self.is_bound and (
            len(self.picked()) >= 2 or (self._entered("swapped") and self.is_outdated(self.plan))
        )
        if not (has_swaps and self.is_as_dealt() and self.tables()):
            return []
        plan, shown = self.plan, self.tables()
        seated = {player for table in shown for player in table}
        waiting = [player for player in plan.free if player not in seated]
        gone = seated - set(plan.free)
        mended = seating.reseat(shown, waiting, self.season.rules, gone, self.fixed)
        tables = list(filter(None, mended))
        is_whole = seating.keeps_together(tables, self.season.side_size, self.fixed)
        return tables if is_whole and len(tables) in self.splits else []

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


def _people(dealer: dealing.Dealer, players: list[int], method: str, numbered: bool) -> list[Dealt]:
    def note(player: int) -> str:
        if method == "swiss":
            line = dealer.tonights.get(player)
            return signed(line.hundredths) if line else ""
        return str(ordinal(dealer.ranks[player])) if player in dealer.ranks else ""

    return [
        Dealt(*dealer.plan.people[player], note(player), seat if numbered else None)
        for seat, player in enumerate(players, 1)
    ]


def _dealt(form: SeatingForm) -> dict[str, Any]:
    plan, (count, method) = form.plan, form.choices()
    dealer, kept = dealing.Dealer(plan), form.kept_tables()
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
    season = plan.season
    in_rounds = season.is_in_rounds_by(method)

    def shown(table: list[int], label: str) -> DealtTable:
        people = _people(dealer, table, method, numbered=in_rounds)
        count = len(table) // season.side_size if season.side_size > 1 else 1
        repeats = list(map(names.listed, dealer.repeats(table, method)))
        sides = [people[first::count] for first in range(count)]
        return DealtTable(label, people, sides, dealer.stake(table), repeats)

    dealt = list(map(shown, tables, plan.free_labels()))
    # Beside fixed partners, the other sides are made up first, and other sides might do better.
    is_best = not kept and (not form.fixed or seated.issubset(chain(*form.fixed)))
    bench = [player for player in plan.free if player not in seated]
    return {
        "season": season,
        "plan": plan,
        "form": SeatingForm(None, plan, initial=initial),
        "chosen": urlencode(chosen),
        "refusals": form.non_field_errors(),
        "tables": dealt,
        "method": method,
        "must_repeat": is_best and any(table.repeats for table in dealt),
        "bench": _people(dealer, bench, method, numbered=False),
        "gives_byes": in_rounds,
        "fewest_seats": seating.fewest_seats(season.rules),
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
            _split, method = form.choices()
            nights.open_round(season, tables, method, by=who(request))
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
