"""A list of entrants as it is typed, arranged and previewed, and changing it later."""

import random
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple
from uuid import uuid4

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from brackets import ratings, weekly
from brackets.actions import making, seeding
from brackets.actions.making import lineup_of
from brackets.actions.seeding import respellings, seeding_version
from brackets.engine import play
from brackets.engine.play import Tournament
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket, Entrant
from brackets.views import picture
from brackets.views.forms import ConfirmingForm, bracket_or_gone, header
from league.files import name_lists
from league.rules import names
from league.rules.rating import START
from league.tonight import plan_of
from league.web.access import organizer_page, who
from league.web.forms import refusals_on
from league.web.responses import form_page
from league.web.saving import saving

MOST_PREVIEWED = 256


def as_if_sent(spelled: list[str], entered: dict[str, Any]) -> QueryDict:
    """For a page that opens with its preview."""
    listed = "\n".join(spelled)
    data = QueryDict(mutable=True)
    data.update(entered | {"entrants": listed, "shown_list": listed, "token": str(uuid4())})
    return data


def moved(seeded: Sequence[str], wanted: Mapping[str, int]) -> list[str]:
    """Puts each of `wanted` at that seed. The others keep their order, and close up."""
    order = [name for name in seeded if name not in wanted]
    movers = sorted((name for name in seeded if name in wanted), key=wanted.__getitem__)
    seed = 0
    for name in movers:
        seed = max(wanted[name], seed + 1)
        order.insert(seed - 1, name)
    return order


def _strongest_first(spelled: list[str], rating: str, side_size: int) -> list[str]:
    """Guests and newcomers are at the starting rating. Those who are level keep their order."""
    rated = ratings.of_players(rating)
    strengths = [
        fmean(rated.get(member.player.pk, START) if member.player else START for member in side)
        for side in making.identify(spelled, side_size)
    ]
    ranked = sorted(zip(spelled, strengths, strict=True), key=lambda entrant: -entrant[1])
    return [name for name, _strength in ranked]


def _pictured(tournament: Tournament) -> dict[str, Any]:
    """The pools, a Swiss's first round, or the winners' side."""
    if not isinstance(tournament, StagedTournament):
        return {"panels": picture.panels(tournament)[:1]}
    if not tournament.opening.is_swiss:
        return {"pools": tournament.pools}
    return {"first_round": tournament.opening_matches, "byes": tournament.on_a_bye}


class SeedsForm(ConfirmingForm):
    """Bound to a copy of the post, because a preview rewrites its list."""

    data: Any
    entrants = forms.CharField(
        label=_("Entrants"),
        widget=forms.Textarea(attrs={"rows": 8}),
        required=False,
        help_text=_("A name a line, best seed first."),
    )
    # The list as we last showed it. Pasted text is tidied; our own lines are names exactly.
    shown_list = forms.CharField(widget=forms.HiddenInput, required=False)

    # Set when this post leads to a list that its sender has not seen yet.
    must_be_shown = False
    # The names can be shown and arranged even if the format does not fit them.
    is_listed = False
    seeded: Sequence[play.Entrant] = ()

    @property
    def is_confirmed(self) -> bool:
        return "confirm" in self.data and not self.must_be_shown

    @property
    def is_held_back(self) -> bool:
        return "confirm" in self.data and self.must_be_shown

    def typed_names(self) -> list[str]:
        """In the order of the lines, but for those who were given another seed."""
        text = self.cleaned_data["entrants"]
        lines = [names.tidy(line) for line in text.splitlines() if not names.is_blank(line)]
        shown = set(self.cleaned_data["shown_list"].splitlines())
        spelled = lines if shown.intersection(lines) else name_lists.from_text(text)
        if wanted := self._typed_seeds():
            self.must_be_shown = True
            return moved(spelled, wanted)
        return spelled

    def _typed_seeds(self) -> dict[str, int]:
        rows = zip(
            self.cleaned_data["shown_list"].splitlines(), self.data.getlist("seed"), strict=False
        )
        wanted = {}
        for seed, (name, typed) in enumerate(rows, 1):
            if typed.isdecimal() and len(typed) < 6 and int(typed) != seed:
                wanted[name] = int(typed)
        return wanted

    def write_list(self, spelled: list[str]) -> None:
        self.data["entrants"] = self.data["shown_list"] = "\n".join(spelled)

    def arrange(self, spelled: list[str], bracket: Bracket) -> dict[str, Any]:
        """Applies a tap on Shuffle, a rating or an arrow, and returns the preview's context."""
        if bracket.side_size > 1:
            self["entrants"].help_text = gettext("A side a line, best seed first.")
        if "shuffle" in self.data:
            random.shuffle(spelled)
        if rating := self.data.get("by_rating"):
            spelled[:] = _strongest_first(spelled, rating, bracket.side_size)
        for at in range(1, len(spelled)):
            if self.data.get("up") == str(at):
                spelled[at - 1], spelled[at] = spelled[at], spelled[at - 1]
        if self.must_be_shown:  # So that it is kept, even if a name is refused.
            self.write_list(spelled)
        lineup = lineup_of(spelled, bracket.side_size)
        self.write_list([entrant.name for entrant in lineup])
        self.is_listed, self.seeded = True, lineup if len(lineup) <= MOST_PREVIEWED else []
        tournament = making.preview(lineup, bracket.format, bracket.opening)
        return {"tournament": tournament} | (_pictured(tournament) if self.seeded else {})


class Question(NamedTuple):
    """Whether a new name is an old entrant's, respelled."""

    field: str
    entrant: Entrant
    was: str
    name: str
    is_same: bool


class ReseedForm(SeedsForm):
    version = forms.CharField(widget=forms.HiddenInput)

    def questions(self, bracket: Bracket, spelled: list[str]) -> list[Question]:
        """A guess that renames a player or undoes a withdrawal is shown before it is saved."""
        found = []
        for entrant, name, _line, looks_alike in respellings(bracket, spelled):
            field = f"same-{entrant.pk}-{names.key(name).encode().hex()}"
            if answer := self.data.get(field):
                is_same = answer == "yes"
            else:
                is_same = looks_alike and (entrant.withdrawn or not entrant.player)
                self.must_be_shown |= bool(entrant.player) if is_same else entrant.withdrawn
            found.append(Question(field, entrant, str(entrant), name, is_same))
        return found


def _as_seeded(tournament: Tournament, added: list[str]) -> QueryDict:
    spelled = [entrant.name for entrant in tournament.entrants]
    return as_if_sent(spelled + added, {"version": seeding_version(tournament)})


def _not_in(spelled: list[str], others: list[str]) -> list[str]:
    listed = set(map(names.key, spelled))
    return [name for name in others if names.key(name) not in listed]


def _as_it_stands(tournament: Tournament, asked: list[Question]) -> dict[str, Any]:
    """What a preview of the names alone does not know."""
    withdrawn = {entrant.name for entrant in tournament.entrants if entrant.withdrawn}
    withdrawn |= {each.name for each in asked if each.is_same and each.entrant.withdrawn}
    is_swiss = isinstance(tournament, StagedTournament) and tournament.opening.is_swiss
    return {"respellings": asked, "withdrawn": withdrawn, "is_paired": is_swiss}


@organizer_page
def reseed(request: HttpRequest, slug: str) -> HttpResponse:
    bracket = bracket_or_gone(slug)
    tournament, season = bracket.tournament(), bracket.counts_in
    late = weekly.latecomers(bracket, tournament, plan_of(season)) if season else []
    if request.method == "POST":
        form = ReseedForm(request.POST.copy())
    else:
        form = ReseedForm(_as_seeded(tournament, late if "late" in request.GET else []))
    context: dict[str, Any] = header(bracket) | {"form": form}
    if form.is_valid():
        with refusals_on(form):
            spelled = form.typed_names()
            spelled += _not_in(spelled, form.data.getlist("add"))
            context["latecomers"] = missing = _not_in(spelled, late)
            context["added"] = _not_in(missing, late)
            context |= form.arrange(spelled, bracket)
            asked = form.questions(bracket, spelled)
            context |= _as_it_stands(tournament, asked)
            if form.is_confirmed:
                with saving(request, form) as done:
                    seeding.reseed(
                        bracket,
                        spelled,
                        by=who(request),
                        version=form.cleaned_data["version"],
                        is_same={each.entrant.pk: each.is_same for each in asked},
                        confirm=form.confirmed,
                    )
                    return done(gettext("The seeds are saved."), "run_bracket", slug)
    return form_page(request, "brackets/seeding.html", context)
