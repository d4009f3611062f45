"""The form for one table's result. `organize/parts/result_form.html` shows it on any page."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.db.models import Max
from django.utils.timezone import now
from django.utils.translation import gettext_lazy as _

from league.models import Change, Player, Result, Season, Table, night_of
from league.models.moments import this_night
from league.models.table import Occasion
from league.rules import names, scores, scoring
from league.rules.scoring import DNF, NO_DETAILS, Details
from league.web import picking
from league.web.fields import MomentField, TypedNumberField
from league.web.picking import SearchesPlayers
from league.web.round_forms import ChoosesRound

BY_SCORE = "by-score"
# Up to this many, tapping everyone again is as quick as moving one name.
FEW_SEATS = 8
MOST_SUGGESTED = 50


class Row(NamedTuple):
    player: Player
    place: str
    seated: bool
    off: bool
    details: dict[str, str] = {}  # As typed, by their names in `Details`.


def _as_typed(seat: Result) -> str:
    return DID_NOT_FINISH if seat.did_not_finish else str(seat.place or "")


def _sides(details: dict[int, Details]) -> dict[int, int | None]:
    return {player: own.side for player, own in details.items()}


def _require(what: Any, lacking: list[Row]) -> None:
    if lacking:
        raise forms.ValidationError(what % {"names": names.listed(row.player for row in lacking)})


class ResultForm(ChoosesRound, SearchesPlayers):
    """A `place-ID` input for each player. A seated player needs a place, or to be in `off`.

    `score-ID`, `knockouts-ID`, `rebuys-ID` and `side-ID` go with it. What is not sent stays as it
    is stored. One place and one score are enough for a side.
    It cleans to `played_at`, `places`, `details` and `occasion`, as `tables.report` takes them.
    """

    played_at = MomentField(label=_("Played at"), help_text=_("Empty means right now."))
    multiplier = TypedNumberField(
        label=_("Multiplier"),
        required=False,
        help_text=_("2 for double points."),
        validators=Table._meta.get_field("multiplier").validators,
    )
    game = forms.CharField(label=_("Game"), required=False, max_length=80)
    venue = forms.CharField(label=_("Venue"), required=False, max_length=80)

    # The history's last event when the form was opened.
    since = forms.IntegerField(
        widget=forms.HiddenInput, required=False, min_value=0, max_value=2**62
    )

    replaceable = True
    # On a player's phone, it has only the places and details of those who are seated.
    is_a_players = False

    def __init__(
        self,
        data: Any,
        season: Season,
        table: Table | None,
        search: str = "",
        chosen: Iterable[str] = (),
    ) -> None:
        super().__init__(data, shows=table)
        self.season, self.table = season, table
        # A bye has no order to give. Its form only chooses whose it is, from everyone.
        self.is_bye = bool(table and table.is_bye)
        self.seats = table.seats if table and not self.is_bye else []
        self.stored = {seat.player_id: seat.details for seat in self.seats}
        self.search, self.chosen = search, chosen
        self.offer_rounds(season, table)
        self.occasion = table.occasion if table else Occasion()
        self.initial.update(self.occasion._asdict())
        usual = season.multiplier_on(table.night if table else this_night())
        self.fields["multiplier"].widget.attrs["placeholder"] = scores.written(usual)
        if not table or table.multiplier == usual:  # Left empty, it follows the table's night.
            self.initial["multiplier"] = None
        if not table:
            self.initial["since"] = Change.last_id
        for name in ("game", "venue"):
            self.fields[name].widget.attrs["list"] = f"earlier-{name}"
        if self.is_bound:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            for name in Occasion._fields:
                self.data.setdefault(name, self.fields[name].prepare_value(self.initial[name]))
        if table:
            self.fields["played_at"].initial = table.played_at
            self.fields["played_at"].help_text = ""

    @cached_property
    def picker(self) -> picking.Picker:  # type: ignore[override]
        picker = picking.beside_a_table if self.seats else picking.of_season
        return picker(self.season, self.search, self.chosen)

    def require_current(self) -> None:
        """`tables.report` does it, and lets two people with the same news through."""

    def _sent(self, prefix: str) -> dict[str, str]:
        sent = [name for name in self.data if name.startswith(prefix) and self.data[name]]
        return {name.removeprefix(prefix): self.data[name] for name in sent}

    def typed_places(self) -> dict[str, str]:
        """By player id, as they were sent or else as they are stored."""
        if not self.is_bound:
            seats = self.table.seats if self.table else []
            return {str(seat.player_id): _as_typed(seat) for seat in seats}
        return dict.fromkeys(self._sent("score-") | self._sent("side-"), "") | self._sent("place-")

    @cached_property
    def asked(self) -> list[str]:
        """The details that the season uses, or that this table has."""
        season = self.season
        uses = season.uses_scores, season.uses_knockouts, season.uses_rebuys, season.side_size > 1
        return [
            name
            for name, is_used in zip(DETAILS, uses, strict=True)
            if (is_used and not self.is_bye)
            or any(getattr(stored, name) is not None for stored in self.stored.values())
        ]

    @cached_property
    def has_sides(self) -> bool:
        return any(own.side for own in self.stored.values())

    def starts_pairing(self) -> bool:
        """Whether a tap gives a partner to someone who has none. Not where all played alone."""
        played_alone = not self.has_sides and any(seat.order for seat in self.seats)
        return self.season.side_size > 1 and not (played_alone or self.is_bye)

    def may_change_partners(self) -> bool:
        return bool(self.seats) and "side" in self.asked

    def _row(self, player: Player, place: str = "", off: bool = False) -> Row:
        stored = self.stored.get(player.pk, NO_DETAILS)._asdict()
        details = {
            name: self.data.get(f"{name}-{player.pk}", scores.written(stored[name]))
            for name in DETAILS
        }
        return Row(player, place, player.pk in self.stored, off, details)

    @cached_property
    def at_table(self) -> list[Row]:
        """Those who were seated or have a place or a score, which is all that saving needs."""
        places = self.typed_places()
        off = set(self.data.getlist("off") if self.is_bound else [])  # type: ignore[attr-defined]
        others = [pk for pk in picking.ids(places) if pk not in self.stored]
        guests = Player.listed().in_bulk(others[: scoring.MOST_SEATS + 1]).values()
        return [
            self._row(player, places.get(str(player.pk), ""), str(player.pk) in off)
            for player in [*(seat.player for seat in self.seats), *guests]
        ]

    @cached_property
    def rows(self) -> list[Row]:
        at_table = {row.player: row for row in self.at_table}
        offered = dict.fromkeys(self.picker.players)
        first = [
            row.player
            for row in self.at_table
            if row.seated or self.is_bye or row.player not in offered
        ]
        return [
            at_table.get(player) or self._row(player)
            for player in dict.fromkeys([*first, *offered])
        ]

    def has_guests(self) -> bool:
        """Whether someone has a place who was not seated."""
        return any(row.place and not row.seated for row in self.at_table)

    def moves_names(self) -> bool:
        return len(self.seats) > FEW_SEATS

    def table_total(self) -> str:
        return scores.written(self.season.table_total)

    def has_occasion(self) -> bool:
        is_set = self.initial["multiplier"] is not None or self.occasion.game or self.occasion.venue
        return bool(is_set) or any(name in self.errors for name in Occasion._fields)

    def asks_multiplier(self) -> bool:
        return self.season.point_system.multiplies and not (self.table and self.table.is_final)

    def suggestions(self) -> dict[str, Any]:
        """The season's earlier games and venues, the latest first."""
        return {
            name: self.season.tables.exclude(**{name: ""})
            .values(name)
            .annotate(last=Max("played_at"))
            .order_by("-last")
            .values_list(name, flat=True)[:MOST_SUGGESTED]
            for name in ("game", "venue")
        }

    def starts_by_score(self) -> bool:
        """Not for a stored order that its scores would change."""
        if self.is_bound:
            return "score" in self.asked and self.data.get("way") == BY_SCORE
        placed = [seat for seat in self.seats if seat.place and not seat.did_not_finish]
        stored = {seat.player_id: seat.place or 0 for seat in placed}
        scored = {seat.player_id: seat.score for seat in placed if seat.score is not None}
        following = scores.places(scored, self.season.lowest_score_wins, stored)
        agrees = list(following.values()) == scoring.finishes(list(stored.values()))
        return "score" in self.asked and self.season.uses_scores and agrees

    def _details(self, row: Row) -> Details:
        try:
            return Details(*(DETAILS[name].clean(row.details[name]) for name in Details._fields))
        except forms.ValidationError as error:
            words = {"player": row.player, "problem": " ".join(error.messages)}
            raise forms.ValidationError(_("%(player)s: %(problem)s") % words) from None

    def _everyones_details(self, rows: list[Row]) -> dict[int, Details]:
        details = {row.player.pk: self._details(row) for row in rows}
        scored = {player: own.score for player, own in details.items() if own.score is not None}
        scored = scoring.with_partners(scored, _sides(details))
        return {player: own._replace(score=scored.get(player)) for player, own in details.items()}

    def _places(self, rows: list[Row], details: dict[int, Details]) -> dict[int, int]:
        placed = [row for row in rows if row.place not in ("", UNPLACED)]
        typed = {row.player.pk: PLACE.clean(row.place) for row in placed}
        typed = scoring.with_partners(typed, _sides(details))
        finishers = [row for row in rows if typed.get(row.player.pk) != DNF]
        unplaced = [row for row in finishers if row.player.pk not in typed]
        scored = {
            row.player.pk: score
            for row in finishers
            if (score := details[row.player.pk].score) is not None
        }
        if self.data.get("way") != BY_SCORE or not (scored or unplaced):
            _require(_("Give a place to %(names)s."), unplaced)
            return typed
        unscored = [row for row in finishers if row.player.pk not in scored]
        _require(_("Give a score to %(names)s."), unscored)
        by_score = scores.places(scored, self.season.lowest_score_wins, typed)
        return typed | scoring.side_finishes(by_score, details)

    def clean(self) -> dict[str, Any]:
        self.apply_round(self.season, self.table)
        sent = self.typed_places()
        if len(sent) > scoring.MOST_SEATS and (problem := self.season.seats_problem(len(sent))):
            raise forms.ValidationError(problem)
        if sent.keys() - {str(row.player.pk) for row in self.at_table}:
            raise forms.ValidationError(
                _("One of these players has just been merged or deleted. Choose them again.")
            )
        if not (rows := [row for row in self.at_table if not row.off]):
            if self.is_bye:
                raise forms.ValidationError(_("Tap whoever had the bye."))
            raise forms.ValidationError(_("Tap the players, in the order that they finished."))
        details = self._everyones_details(rows)
        places = self._places(rows, details)
        entered = self.cleaned_data
        if (multiplier := entered.get("multiplier")) is None:
            multiplier = self.season.multiplier_on(night_of(entered.get("played_at") or now()))
        occasion = Occasion(multiplier, entered.get("game", ""), entered.get("venue", ""))
        return entered | {"places": places, "details": details, "occasion": occasion}


DID_NOT_FINISH = "DNF"
UNPLACED = "?"  # At the table, and waiting for a score.


class PlaceField(forms.IntegerField):
    def clean(self, value: Any) -> Any:
        is_dnf = value.strip().upper() in (DID_NOT_FINISH, "DQ", "DSQ")
        return scoring.DNF if is_dnf else super().clean(value)


def _errors(message: Any) -> dict[str, Any]:
    return dict.fromkeys(["invalid", "min_value", "max_value"], message)


def _count(label: Any, message: Any) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, required=False, min_value=0, max_value=9999, error_messages=_errors(message)
    )


PLACE = PlaceField(
    min_value=1,
    max_value=scoring.MOST_SEATS,
    error_messages=_errors(_("A place is a whole number from 1.")),
)
# By their names in `scoring.Details`.
DETAILS: dict[str, forms.Field] = {
    "score": TypedNumberField(label=_("Score"), required=False),
    "knockouts": _count(_("Knockouts"), _("Knockouts are a whole number from 0 to 9999.")),
    "rebuys": _count(_("Rebuys"), _("Rebuys are a whole number from 0 to 9999.")),
    "side": forms.IntegerField(
        required=False,
        min_value=1,
        max_value=scoring.MOST_SEATS,
        error_messages=_errors(_("A side is a whole number from 1.")),
    ),
}
