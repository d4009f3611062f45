"""Dealing the free players to tables, and seating them."""

import hashlib
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import nights, seasons
from league.errors import Refused
from league.rules import names, seating
from league.rules.seating import Seating
from league.tonight import Night
from league.views.organize.nights import open_season
from league.web.access import scorekeeper_page, who
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import is_htmx, page_or_part
from league.web.saving import saving

MOST_SPELLED_OUT = 6


class Person(NamedTuple):
    id: int
    name: str
    rank: int | None


class DealtTable(NamedTuple):
    label: str
    people: list[Person]
    stake: int | None


def _split_label(sizes: list[int]) -> str:
    if len(sizes) <= MOST_SPELLED_OUT:
        return "+".join(map(str, sizes))
    return names.listed(
        _("%(tables)s of %(seats)s") % {"tables": sizes.count(size), "seats": size}
        for size in dict.fromkeys(sizes)
    )


def _version(night: Night) -> str:
    """A deal holds for as long as the same players are free."""
    return hashlib.sha256(repr(sorted(night.free)).encode()).hexdigest()[:16]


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

    def __init__(self, data: Any, night: Night, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.night = night
        self.season = season = night.season
        usual = seasons.only_table_size(season) or seating.usual_size(
            season.rules, season.table_size
        )
        likeliest = seating.likeliest_splits(len(night.free), season.rules, usual)
        self.usual = len(likeliest[0]) if likeliest else 0
        self.splits = {len(sizes): sizes for sizes in sorted(likeliest, key=len)}
        methods = nights.METHODS if night.has_stakes else nights.METHODS_WITHOUT_STAKES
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
        free = {str(player): player for player in self.night.free}
        return [free[pick] for pick in self.data.getlist("pick") if pick in free]  # type: ignore[attr-defined]

    def is_as_dealt(self) -> bool:
        """False if another split or method was tapped, and its deal never arrived."""
        return self._entered("dealt") in ("", f"{self.data.get('split')} {self.data.get('method')}")

    def tables(self) -> Seating:
        """As they were drawn, with the swap that has been tapped since."""
        layout = self._entered("layout") or ""
        tables = [list(map(int, table.split(","))) for table in layout.split(";") if table]
        picked = self.picked()
        return seating.swapped(tables, *picked) if len(picked) == 2 else tables

    def is_outdated(self, night: Night) -> bool:
        return self._entered("version") not in (None, "", _version(night))

    def kept_tables(self) -> Seating:
        """A layout with swaps in it, mended for whoever has come or gone. Empty to deal anew."""
        has_swaps = self.is_bound and (
            len(self.picked()) >= 2 or (self._entered("swapped") and self.is_outdated(self.night))
        )
        if not (has_swaps and self.is_as_dealt() and self.tables()):
            return []
        free = set(self.night.free)
        staying = [[player for player in table if player in free] for table in self.tables()]
        seated = {player for table in staying for player in table}
        waiting = [player for player in self.night.free if player not in seated]
        tables = list(filter(None, seating.reseat(staying, waiting, self.season.rules)))
        return tables if len(tables) in self.splits else []

    def require_current(self) -> None:
        if not self.is_as_dealt():
            raise Refused(
                gettext("Your last choice had not been dealt. Here it is: look, then seat them.")
            )
        if self.has_lost_swaps():
            raise Refused(gettext("Your swaps were lost with the connection. Tap them again."))
        if self.is_outdated(Night(self.season)):
            raise Refused(
                gettext("Someone has come, gone or been seated. Look again, then seat them.")
            )

    def has_lost_swaps(self) -> bool:
        """Two taps are sent as they are made, so more than two means that a swap never arrived."""
        return self.is_bound and len(self.picked()) > 2


def _drawn(form: SeatingForm) -> dict[str, Any]:
    night, (count, method) = form.night, form.choices()
    kept = form.kept_tables()
    tables = kept or (night.propose(form.splits[count], method, Random()) if count else [])

    def people(ids: list[int]) -> list[Person]:
        return [Person(player, night.name_of[player], night.ranks.get(player)) for player in ids]

    initial = {
        "version": _version(night),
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
        "season": night.season,
        "night": night,
        "form": SeatingForm(None, night, initial=initial),
        "chosen": urlencode(chosen),
        "refusals": form.non_field_errors(),
        "tables": [
            DealtTable(label, people(table), night.stake(table))
            for table, label in zip(tables, night.free_labels(), strict=False)
        ],
        "bench": people([player for player in night.free if player not in seated]),
    }


@scorekeeper_page
def seat(request: HttpRequest, slug: str) -> HttpResponse:
    season = open_season(request, slug)
    is_poll = is_htmx(request) and request.method == "GET"
    form = SeatingForm(request.GET if is_poll else posted(request), Night(season))
    if is_poll and not form.is_outdated(form.night):
        return HttpResponseNotModified()
    if "confirm" in request.POST or (form.has_lost_swaps() and not is_poll):
        tables = form.tables()
        with refusals_on(form), saving(request, form) as done:
            nights.open_round(season, tables, by=who(request))
            return done(gettext("The round is seated."), "tonight", slug)
    status = 422 if form.non_field_errors() else 200
    return page_or_part(request, "organize/seating.html", "deal", _drawn(form), status)
