"""Making a bracket, in any format: from names, a season's top, or tonight's check-in."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import sides, weekly
from brackets.actions import making
from brackets.actions.calls import name_stations
from brackets.actions.counting import require_can_count
from brackets.actions.making import cut_of, top_of
from brackets.engine import calls
from brackets.engine.opening import LARGEST_SWISS, Kind, Tiebreak, read_match_points
from brackets.engine.structure import Format
from brackets.models import Bracket
from brackets.views.seeding import SeedsForm, as_if_sent
from league.actions.conflicts import as_stored
from league.models import Player, Season
from league.models.reporting import Reporting
from league.rules import names
from league.tonight import SeatingPlan, plan_of
from league.web.access import organizer_page, who
from league.web.fields import QualifiersForm, free_slug
from league.web.forms import refusal_as_error, refusals_on
from league.web.responses import form_page, leagues_language
from league.web.saving import Gone, saving

BEST_OF = Bracket._meta.get_field("best_of")
FORMATS = {
    "double": (_("Double elimination"), Format()),
    "no-reset": (_("Double elimination, with one final only"), Format(reset=False)),
    "single": (_("Single elimination"), Format(single=True)),
    "third": (
        _("Single elimination, with a match for third place"),
        Format(single=True, third_place=True),
    ),
}
BEGINNINGS = [
    ("", _("Elimination"), _("Winners go on, until one is left.")),
    (Kind.ROUND_ROBIN.value, _("Pools"), _("Everyone in a pool plays everyone else.")),
    (Kind.SWISS.value, _("Swiss"), _("All play every round, against those level with them.")),
]
TIEBREAKS = [f"tiebreak_{number}" for number in range(1, 6)]
SETTINGS_OF = {
    "": set(),
    Kind.ROUND_ROBIN: {"pools", "advance", "match_points", *TIEBREAKS},
    Kind.SWISS: {"swiss_rounds", "swiss_advance", "match_points", *TIEBREAKS},
}
USUAL = {
    "format": "double",
    "pools": 2,
    "advance": 2,
    "swiss_rounds": 4,
    "match_points": "3,1,0",
}


def _going_on(label: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        required=False,
        min_value=0,
        max_value=LARGEST_SWISS,
        widget=forms.NumberInput(attrs={"placeholder": _("Nobody")}),
        help_text=_("Empty for no elimination."),
    )


def _tiebreaks(unchosen: Any) -> list[tuple[str, Any]]:
    return [("", unchosen), *((each.value, capfirst(each.label)) for each in Tiebreak)]


def as_entered(bracket: Bracket) -> dict[str, Any]:
    """What to enter, to play as that bracket did."""
    if bracket.single:
        entered: dict[str, Any] = {"format": "third" if bracket.third_place else "single"}
    else:
        entered = {"format": "double" if bracket.reset else "no-reset"}
    opening = bracket.opening
    if not opening:
        return entered
    if opening.is_swiss:
        entered |= {"swiss_rounds": opening.rounds, "swiss_advance": opening.advance or ""}
    else:
        entered |= {"pools": opening.pools, "advance": opening.advance or ""}
    entered |= {"opens_with": bracket.opens_with, "match_points": bracket.match_points}
    return entered | dict(zip(TIEBREAKS, map(str, opening.chosen_tiebreaks), strict=False))


class FormatForm(forms.Form):
    """The settings of a format that is not chosen are out of sight, and so are not read."""

    opens_with = forms.ChoiceField(
        label=_("Format"),
        required=False,
        choices=[(key, name) for key, name, _about in BEGINNINGS],
    )
    format = forms.ChoiceField(
        label=_("The elimination"),
        choices=[(key, label) for key, (label, _format) in FORMATS.items()],
    )
    pools = forms.IntegerField(label=_("Pools"), required=False, min_value=1, max_value=2048)
    advance = _going_on(_("Go on from each"))
    swiss_rounds = forms.IntegerField(
        label=_("Rounds"), required=False, min_value=1, max_value=LARGEST_SWISS
    )
    swiss_advance = _going_on(_("How many go on"))
    match_points = forms.CharField(
        label=_("Points for a win, a draw and a loss"),
        required=False,
        max_length=30,
        help_text=_("Such as 3,1,0 or 1,0.5,0."),
    )

    beginnings = BEGINNINGS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, *later = TIEBREAKS
        self.fields[first] = forms.ChoiceField(
            label=_("First tiebreak"), required=False, choices=_tiebreaks(_("The usual ones"))
        )
        for name in later:
            self.fields[name] = forms.ChoiceField(
                label=_("Then"), required=False, choices=_tiebreaks("—")
            )

    @property
    def tiebreak_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in TIEBREAKS]

    def clean_match_points(self) -> str:
        with refusal_as_error():
            points = read_match_points(self.cleaned_data["match_points"] or "3,1,0")
        return ",".join(map(str, points))

    def clean(self) -> None:
        super().clean()
        used = SETTINGS_OF[self.cleaned_data.get("opens_with", "")]
        for name in set().union(*SETTINGS_OF.values()) - used:
            self.errors.pop(name, None)
        for name in used & {"pools", "swiss_rounds"}:
            if name not in self.errors and not self.cleaned_data[name]:
                self.add_error(name, _("Say how many."))

    def format_settings(self) -> dict[str, Any]:
        """As a bracket's fields."""
        entered = self.cleaned_data
        _label, format = FORMATS[entered["format"]]
        settings = format._asdict()
        if not entered["opens_with"]:
            return settings
        if entered["opens_with"] == Kind.SWISS:
            settings["swiss_rounds"] = entered["swiss_rounds"]
            settings["advance"] = entered["swiss_advance"] or 0
        else:
            settings["pools"] = entered["pools"]
            settings["advance"] = entered["advance"] or 0
        tiebreaks = dict.fromkeys(entered[name] for name in TIEBREAKS if entered[name])
        return settings | {
            "opens_with": entered["opens_with"],
            "match_points": entered["match_points"],
            "tiebreaks": ",".join(tiebreaks),
        }


class NewBracketForm(SeedsForm, QualifiersForm, FormatForm):
    name = forms.CharField(label=_("Name"), max_length=100)
    best_of = forms.TypedChoiceField(
        label=_("Sets"),
        required=False,
        coerce=int,
        choices=BEST_OF.choices or [],
        initial=BEST_OF.default,
        empty_value=BEST_OF.default,
    )
    side_size = sides.side_size_field()
    stations = forms.CharField(
        label=_("Stations"),
        required=False,
        widget=forms.TextInput(attrs={"placeholder": _("None")}),
        help_text=_("How many, or their names with commas between."),
    )
    reporting = forms.ChoiceField(
        label=_("Players report results"), required=False, choices=Reporting.choices
    )
    counts_in = forms.ModelChoiceField(
        Season.objects.filter(is_closed=False),
        label=_("Counts in"),
        required=False,
        to_field_name="slug",
        empty_label=_("No season"),
        help_text=_("When it is over, its final ranks are a result in that season."),
        error_messages={"invalid_choice": _("That season has been closed or deleted.")},
    )
    season = forms.ModelChoiceField(
        Season.objects.all(),
        label=_("From a season"),
        required=False,
        to_field_name="slug",
        empty_label=_("No: I will list them"),
    )
    top = forms.IntegerField(
        label=_("How many qualify"),
        required=False,
        min_value=2,
        help_text=_("The best in its standings, in that order."),
    )
    publish = forms.BooleanField(
        label=_("Make the bracket public"),
        required=False,
        help_text=_("The season is private. A public bracket shows anyone its entrants."),
    )
    # What was last asked of a season, and then a line for each name that this added to the list.
    taken = forms.CharField(widget=forms.HiddenInput, required=False)

    def ask_about(self, season: Season | None, *others: Season | None) -> None:
        self.offer_choice(partial(cut_of, season) if season else None, self["top"].value())
        if all(each.is_public for each in (season, *others) if each):
            del self.fields["publish"]

    def clean_name(self) -> str:
        if names.is_blank(self.cleaned_data["name"]):
            raise forms.ValidationError(_("Give the bracket a name."))
        return names.tidy(self.cleaned_data["name"])

    def clean_stations(self) -> str:
        with refusal_as_error():
            calls.read_names(self.cleaned_data["stations"])
        return str(self.cleaned_data["stations"])

    def clean(self) -> None:
        super().clean()
        season = self.cleaned_data.get("season")
        if not season:
            self.errors.pop("top", None)  # It is out of sight.
        elif not self.cleaned_data.get("top"):
            self.add_error("top", _("Say how many go on."))
        if season and season == self.cleaned_data.get("counts_in"):
            self.add_error("counts_in", _("A season's playoff gives no points in that season."))

    def seeds(self) -> list[str]:
        """The season's top as it is first asked for, and then whoever was typed.

        After that, the list as it was arranged.
        """
        season, top = self.cleaned_data["season"], self.cleaned_data.get("top", 0)
        listed = self.typed_names()
        if not season:
            return listed
        chosen = self.cleaned_data.get("chosen")
        asked = f"{season.pk} {top} {chosen}"
        last_asked, *added = self.cleaned_data["taken"].splitlines() or [""]
        if asked == last_asked and listed:
            return listed

        best = top_of(season, top, chosen or [])
        known = Player.by_key()
        spelling = {key: player.name for key, player in known.items()}
        typed = [spelling.get(names.key(name), name) for name in listed if name not in added]
        self.must_be_shown = True
        self.data["taken"] = "\n".join([asked, *(name for name in best if name not in typed)])
        spelled = best + [name for name in typed if name not in best]
        self.write_list(spelled)
        return spelled

    def chosen_side_size(self) -> int:
        entered = self.cleaned_data
        return sides.size_for(entered["side_size"] or 1, [entered["season"], entered["counts_in"]])

    def bracket(self) -> Bracket:
        """Call under the write lock: its address must be free."""
        entered = self.cleaned_data
        return Bracket(
            name=entered["name"],
            slug=free_slug(Bracket, entered["name"]),
            best_of=entered["best_of"],
            side_size=self.chosen_side_size(),
            reporting=entered["reporting"] or Reporting.OFF,
            season=entered["season"] and as_stored(entered["season"]),
            counts_in=entered["counts_in"] and as_stored(entered["counts_in"]),
            **self.format_settings(),
        )


def _season(slug: str | None) -> Season | None:
    found: Season | None = Season.objects.filter(slug=names.tidy(slug)).first() if slug else None
    return found


def _from_the_check_in(plan: SeatingPlan, weeklies: weekly.Weeklies, language: str) -> QueryDict:
    season, seeds = plan.season, weekly.seeds(plan)
    if season.is_closed:
        message = _("%(season)s is closed, so no bracket can count in it.") % {"season": season}
        raise Gone(message, reverse("tonight", args=[season.slug]))
    if len(seeds) < 2:
        message = gettext("Check in at least 2 players for tonight's bracket.")
        if season.side_size > 1:
            message = gettext("Check in at least 2 sides as fixed partners for tonight's bracket.")
        raise Gone(message, reverse("check_in", args=[season.slug]))
    entered = USUAL | {
        "name": weekly.name_for(season, plan.date, len(weeklies.tonights), language),
        "counts_in": season.slug,
        "best_of": BEST_OF.default,
    }
    entered["reporting"] = season.reporting
    if season.side_size > 1:
        entered["side_size"] = season.side_size
    if last := weeklies.last:
        if last.reporting != Reporting.OFF:
            entered["reporting"] = last.reporting
        stations = calls.write_names([station.name for station in last.station_list()], ", ")
        entered |= as_entered(last) | {"best_of": last.best_of, "stations": stations}
    return as_if_sent(seeds, entered)


def _make(
    request: HttpRequest, form: NewBracketForm, spelled: list[str], tonight: Season | None
) -> HttpResponse:
    with saving(request, form) as done:
        bracket, public = form.bracket(), form.cleaned_data.get("publish") or None
        making.create(bracket, spelled, by=who(request), public=public, seeded_by=tonight)
        message = _("%(bracket)s is ready to play.")
        if not bracket.is_public:
            message = _("%(bracket)s is ready to play. It is private, like its season.")
        if calls.read_names(stations := form.cleaned_data["stations"]):
            name_stations(bracket, stations, by=who(request))
        return done(message % {"bracket": bracket}, "run_bracket", bracket.slug)


@organizer_page
def create(request: HttpRequest) -> HttpResponse:
    data = request.POST.copy() if request.method == "POST" else None
    context: dict[str, Any] = {"tonight": _season(request.GET.get("tonight"))}
    if context["tonight"] and data is None:
        weeklies = weekly.weeklies_of(plan := plan_of(context["tonight"]))
        data = _from_the_check_in(plan, weeklies, leagues_language(request))
        context["made_tonight"] = weeklies.tonights
        context["without_partners"] = weekly.without_partners(plan)
    initial = {name: request.GET.get(name) for name in ("name", "season", "top")}
    if playoff_of := _season(initial["season"]):
        initial["reporting"] = playoff_of.reporting
    context["form"] = form = NewBracketForm(data, initial=USUAL | initial)
    season = _season(form["season"].value())
    form.ask_about(season, _season(form["counts_in"].value()), context["tonight"])
    if form.is_valid():
        with refusals_on(form):
            spelled = form.seeds()
            unsaved = Bracket(side_size=form.chosen_side_size(), **form.format_settings())
            context |= form.arrange(spelled, unsaved)
            if counts_in := form.cleaned_data["counts_in"]:
                require_can_count(counts_in, len(spelled), unsaved.side_size)
            if season:
                context["tiebreak"] = cut_of(season, form.cleaned_data["top"]).tiebreak
            if form.is_confirmed:
                return _make(request, form, spelled, context["tonight"])
    response = form_page(request, "brackets/new.html", context)
    if request.method != "POST":  # Last week's pools may not fit tonight, and the page says so.
        response.status_code = 200
    return response
