"""Taking a player's name out of everything that we store."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events, phrases, scrubbing
from league.models import Change, CheckIn, Player, Receipt, Stored, log, references, writing
from league.models.history import Words
from league.models.moments import this_night
from league.rules import names

RENAMED = "Changed a player"  # As release 1 logged a new name.
IDENTIFIERS = ("slug", "username")
LONGEST_SLUG = 50
SHORTEST = "…"  # Stands for the name in a text that has no room for more.


class Text(NamedTuple):
    """Something that a user typed, in one column of one row."""

    model: Any
    pk: int
    column: str
    text: str

    @property
    def most(self) -> int | None:
        length: int | None = self.model._meta.get_field(self.column).max_length
        return length

    @property
    def is_identifier(self) -> bool:
        """A short name in an address, or an account's name. Neither may have a space or a twin."""
        return self.column in IDENTIFIERS

    @property
    def where(self) -> str:
        if self.column == "slug":
            return _("The address “%(name)s”, which links lead to") % {"name": self.text}
        if self.column == "username":
            return _("The account “%(name)s”, to sign in with") % {"name": self.text}
        meta = self.model._meta
        return f"{meta.verbose_name}: {meta.get_field(self.column).verbose_name}"

    def cleaned(self, text: str) -> str:
        if not self.is_identifier:
            return text
        field = self.model._meta.get_field(self.column)
        try:
            field.clean(text, None)
        except ValidationError as error:
            raise Refused(f"{text}: {' '.join(error.messages)}") from None
        others = self.model.objects.exclude(pk=self.pk)
        if others.filter(**{f"{self.column}__iexact": text}).exists():
            raise Refused(_("“%(name)s” is already taken. Choose another.") % {"name": text})
        return text


class Leftover(NamedTuple):
    """A text that would still hold a part of the name."""

    text: str
    would_be: str
    where: str
    most: int | None


def _typed_texts() -> Iterator[Text]:
    for model in apps.get_models():
        if issubclass(model, Stored | User):
            columns = [field.name for field in model._meta.fields if field.name in IDENTIFIERS]
            if issubclass(model, Stored):
                columns += [*model.free_text, *model.long_text]
            for column in columns:
                for pk, text in model.objects.exclude(**{column: ""}).values_list("pk", column):
                    yield Text(model, pk, column, text)


def _guests() -> Iterator[Text]:
    for reference in references.moving():
        if column := reference.guest_column:
            for pk, name in reference.rows(None).values_list("pk", column):
                yield Text(reference.model, pk, column, name)


def _follow_account(old: str, new: str) -> None:
    """The history, links, keys and the log of sign-ins each hold an account's name as text."""
    for model in apps.get_models():
        for field in model._meta.fields:
            if field.name in ("who", "made_by", "username"):
                model._default_manager.filter(**{field.name: old}).update(**{field.name: new})


def _anonymous_name(player: Player) -> str:
    return player.name if player.is_anonymous else Player.free_name(f"Anonymous {player.pk}")


class Anonymizing:
    """What anonymizing one player would change. Nothing is written before `save`."""

    def __init__(self, player: Player) -> None:
        self.persons = [player, *player.aliases.all()]
        self.new_names = {person.pk: _anonymous_name(person) for person in self.persons}
        self.new_name = self.new_names[player.pk]
        others = Player.objects.exclude(pk__in=self.new_names)
        self.others = dict(others.values_list("pk", "name"))
        self.texts = list(dict.fromkeys([*_typed_texts(), *_guests()]))
        self.history = list(Change.objects.all())

        self.identifiers = {typed.text for typed in self.texts if typed.is_identifier}
        spellings = self._spellings()
        self.words = {
            word for name in spellings for word in re.findall(r"\w{4,}", names.bare(name))
        }
        # "May League" is hardly named after May, so the organizer decides.
        self.titles: set[str] = set()
        if any(map(scrubbing.is_month, spellings)):
            months = scrubbing.Scrubber(filter(scrubbing.is_month, spellings), [])
            titles = (t.text for t in self.texts if t.column == "name" or t.is_identifier)
            self.titles = set(filter(months.holds_a_part, titles))
        # A guest called Ada Lovelace is someone other than Ada.
        is_one_word = all(" " not in name for name in spellings)
        guests = {guest.text for guest in _guests() if is_one_word}
        longer = [text for text in self.titles | guests if " " in text]
        staying = [*self.others.values(), *self.new_names.values(), *phrases.wordings()]
        self.scrubber = scrubbing.Scrubber(spellings, [*staying, *longer])
        self.finder = scrubbing.Scrubber(spellings, staying)

    def _spellings(self) -> set[str]:
        """Every name that they have had."""
        found = {person.name for person in self.persons}
        for change in self.history:  # Newest first, so this follows a chain of renames back.
            if not change.kind and change.what == RENAMED and change.after in found:
                found.add(change.before)
            for fact in phrases.within(change.facts, phrases.person):
                if fact["id"] in self.new_names:
                    found.add(fact["name"])
        return found - set(self.new_names.values())

    def _scrubbed(self, text: str, most: int | None = None) -> str:
        if text in self.titles:
            return text
        if text in self.identifiers:
            return self.scrubber.scrub(text, slugify(self.new_name))[:LONGEST_SLUG]
        scrubbed = self.scrubber.scrub(text, self.new_name)
        return self.scrubber.scrub(text, SHORTEST) if most and len(scrubbed) > most else scrubbed

    def _prose_of(self, facts: phrases.Fact) -> Iterator[tuple[phrases.Fact, str]]:
        """Each fact that no player's id explains, with the key of its words."""
        for fact in phrases.within(facts, phrases.text):
            yield fact, "text"
        for fact in phrases.within(facts, phrases.person):
            if fact["id"] not in self.others and fact["id"] not in self.new_names:
                yield fact, "name"

    def _history_texts(self) -> Iterator[str]:
        for change in self.history:
            if change.kind:
                yield from (fact[key] for fact, key in self._prose_of(change.facts))
            else:
                yield from change.words

    def leftovers(self) -> list[Leftover]:
        """Each wording once, with those that the public may read first."""
        alike = defaultdict(list)
        for typed in self.texts:
            alike[typed.text].append(typed)
        found: dict[str, Leftover] = {}
        for text, places in alike.items():
            most = min(filter(None, (typed.most for typed in places)), default=None)
            found[text] = Leftover(text, self._scrubbed(text, most), places[-1].where, most)
        for text in self._history_texts():
            if text not in found:
                found[text] = Leftover(text, self._scrubbed(text), _("History"), None)
        # A changed address or account is listed too, since links and sign-ins depend on it.
        return [
            left
            for left in found.values()
            if self.finder.holds_a_part(left.would_be)
            or (left.text in self.identifiers and self._may_name_them(left))
        ]

    def _may_name_them(self, left: Leftover) -> bool:
        """An address or an account runs words together, as in alovelace2027."""
        return left.would_be != left.text or any(word in left.text.lower() for word in self.words)

    def save(self, edits: Mapping[str, str]) -> None:
        def edited(text: str) -> str:
            return (names.tidy_lines if "\n" in text else names.tidy)(edits[text])

        def rewritten(text: str, most: int | None = None) -> str:
            return self._scrubbed(edited(text) if text in edits else text, most)

        for person in self.persons:
            person.name, person.is_anonymous = self.new_names[person.pk], True
            person.save()
        CheckIn.objects.filter(player__in=self.persons, night__gte=this_night()).delete()
        # A receipt may hold the name. Its row stays, so that a retry still saves nothing.
        Receipt.objects.update(next_page="/organize/", link="/organize/", answer="")
        for typed in self.texts:
            if (text := rewritten(typed.text, typed.most)) != typed.text:
                rows = typed.model._default_manager.filter(pk=typed.pk)
                rows.update(**{typed.column: typed.cleaned(text)})
                if typed.model is User:
                    _follow_account(typed.text, text)
        for change in self.history:
            facts, words = deepcopy(change.facts), Words(change.what, change.before, change.after)
            for fact, key in self._prose_of(change.facts):
                fact[key] = rewritten(fact[key])
            for fact in phrases.within(change.facts, phrases.person):
                fact["name"] = self.new_names.get(fact["id"], fact["name"])
            if change.facts != facts:
                change.reword()
                change.save(update_fields=["facts", *Words._fields])
            elif not change.kind and (new := Words(*map(rewritten, words))) != words:
                change.what, change.before, change.after = new
                change.save(update_fields=Words._fields)


def anonymize(player: Player, *, by: str, edits: Mapping[str, str] | None = None) -> None:
    """No result changes, so no total does. `edits` has new words for some of the leftovers."""
    with writing():
        stored = as_stored(player)
        account = User.objects.filter(username=by).first()
        Anonymizing(stored).save(edits or {})
        if account:  # They may have anonymized themselves.
            by = User.objects.get(pk=account.pk).username
        log(by, events.PLAYER_ANONYMIZED(), stored, after=stored.state())
    player.refresh_from_db()
