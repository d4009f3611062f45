"""What a message says, from the league as it is when it is posted. No words means no message."""

import re
from collections.abc import Callable
from datetime import date
from functools import cached_property

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from brackets import events as bracket_events
from brackets.engine.calls import Station
from brackets.engine.play import Pairing, State, Tournament
from brackets.models import Bracket
from brackets.sides import mention_of
from league.formats import signed
from league.history import phrases
from league.ledger import standings
from league.models import Player, Result, Season, Table, rounds
from league.models.rows import named_standings, table_rows
from league.rules import names
from league.views.nights import recap
from leaguenight.chat.models import Host, Kind, Message
from leaguenight.club.models import Club

MOST_SEATED = 30
MOST_PLACED = 10
MOST_RANKED = 8
GAP = "\u200b"  # A space without width.

_LOOKALIKES = dict(zip("@#*_~`|<>[]\\", "＠＃＊＿～｀｜＜＞［］＼", strict=True))
_MARKUP = re.compile(
    r"[@#*~`<>\[\]\\]"
    # Many gamers' tags have one of these alone, as in dark_lord or TSM | Ada, where it is harmless.
    r"|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])"
    r"|(?<=\|)\||\|(?=\|)"
)
_OPENERS = re.compile(
    r"[＠＃:&${](?=\S)"  # As in :smile: and &lt;. Some services take a wide ＠ for a plain one.
    r"|[./](?=[^\W\d])"  # As in example.com and /command.
)
_LISTS_AND_COMMANDS = re.compile(r"^(?=[-+=!/.|]|\d+[.)] )", re.MULTILINE)


def without_markup(text: str) -> str:
    """Text that no chat takes for a mention, a link or markup.

    Each service has an escape of its own, or none, and Apprise leaves many of them alone. So the
    signs themselves are swapped for ones that look the same, or parted from what follows them.
    """
    text = _MARKUP.sub(lambda found: _LOOKALIKES[found[0]], text)
    text = _OPENERS.sub(lambda found: found[0] + GAP, text)
    return _LISTS_AND_COMMANDS.sub(GAP, text)


def trial() -> str:
    return without_markup(
        _("This is a trial message from %(league)s.") % {"league": Club.current()}
    )


def _corrected(message: Message, words: str) -> str:
    return _("Correction: %(news)s") % {"news": words} if message.is_correction else words


def _paid(side: list[Result]) -> str:
    """Partners are paid alike, unless knockouts or rebuys count."""
    payouts = [seat.payout for seat in side]
    shown = payouts if len(set(payouts)) > 1 else payouts[:1]
    return f" ({names.together(map(signed, shown))})" if any(payouts) else ""


class Wording:
    """Words one season's or bracket's messages."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.wordings: dict[str, Callable[[Message], str]] = {}

    def says(self, message: Message) -> str:
        words = without_markup(self.wordings[message.kind](message))
        if words and message.topic == "recap" and settings.PUBLIC_URL and self.host.is_public:
            return f"{words}\n{settings.PUBLIC_URL}{self.page(message)}"
        return words

    def heading(self, message: Message) -> str:
        """Goes once above the messages that share it."""
        headings = {
            "seatings": _("%(host)s: who plays where"),
            "calls": _("%(host)s: now called"),
            "results": _("%(host)s: results"),
            "recap": "",  # It has its own.
        }
        return without_markup(headings[message.topic] % {"host": self.host})

    def page(self, message: Message) -> str:
        return self.host.get_absolute_url()


class SeasonWording(Wording):
    def __init__(self, season: Season) -> None:
        super().__init__(season)
        self.season = season
        self.wordings = {
            Kind.TABLE_SEATS: self._seats,
            Kind.FIELD_SEATS: self._field_seats,
            Kind.TABLE_RESULT: self._result,
            Kind.RECAP: self._recap,
        }

    def page(self, message: Message) -> str:
        return reverse("night", args=[self.season.slug, message.key])

    def _title(self, table: Table) -> str:
        number = rounds.numbers(self.season, [table.night]).get(table.played_at)
        if table.is_final or not number:
            return table.title
        if not (table.label or table.is_bye):
            return _("Round %(number)s") % {"number": number}
        return _("Round %(number)s, %(table)s") % {"number": number, "table": table.title}

    def _seats(self, message: Message) -> str:
        table = self.season.tables.filter(pk=message.key, status=Table.Status.OPEN).first()
        if not table or table.awaits_semi_finals:
            return ""
        sides = table.sides
        named = [names.together(seat.player for seat in side) for side in sides]
        seated = names.listed(named, MOST_SEATED)
        if len(sides) == 2 and len(sides[0]) > 1:
            seated = _("%(first)s v %(second)s") % {"first": named[0], "second": named[1]}
        return _corrected(message, f"{self._title(table)}: {seated}")

    def _field_seats(self, message: Message) -> str:
        pk, number = map(int, message.key.split())
        field = self.season.fields.filter(pk=pk).first()
        if not field or not field.is_running:
            return ""
        chairs = field.play().chairs
        here = sorted((chair.seat, who) for who, chair in chairs.items() if chair.table == number)
        if not here:
            return ""
        players = Player.objects.in_bulk(who for _seat, who in here)
        seated = names.listed((f"{players[who]} ({seat})" for seat, who in here), MOST_SEATED)
        table = _("Table %(number)s") % {"number": number}
        return f"{table}: {seated}"

    def _result(self, message: Message) -> str:
        table = self.season.tables.filter(pk=message.key).first()
        if table and table.status == Table.Status.FINISHED:
            placed = [table.side_words(side) + _paid(side) for side in table.sides]
            title = ", ".join(filter(None, [self._title(table), table.game]))
            return _corrected(message, f"{title}: {names.listed(placed, MOST_PLACED)}")
        if not message.is_correction:
            return ""
        if not table:
            return _corrected(message, _("A table's result has been deleted."))
        return _corrected(message, _("%(table)s no longer counts.") % {"table": self._title(table)})

    def _recap(self, message: Message) -> str:
        night = date.fromisoformat(message.key)
        tables = table_rows(self.season.tables.filter(night=night))
        outcome = standings.of_night(self.season, night)
        return recap(self.season, night, tables, named_standings(tables), outcome)


class BracketWording(Wording):
    def __init__(self, bracket: Bracket) -> None:
        super().__init__(bracket)
        self.bracket = bracket
        self.wordings = {
            Kind.PAIRING: self._pairing,
            Kind.CALL: self._call,
            Kind.MATCH_RESULT: self._result,
            Kind.FINAL_RANKS: self._final_ranks,
        }

    @cached_property
    def tournament(self) -> Tournament:
        return self.bracket.tournament()

    @cached_property
    def matches(self) -> dict[str, Pairing]:
        return {str(pairing.number): pairing for pairing in self.tournament.matches}

    def _state(self, pairing: Pairing) -> str:
        """As the history has it."""
        [state] = self.bracket.match_states([pairing])
        return phrases.read(state)

    def _pairing(self, message: Message) -> str:
        pairing = self.matches.get(message.key)
        return self._state(pairing) if pairing and pairing.state is State.OPEN else ""

    def _call(self, message: Message) -> str:
        station, first, second = map(int, message.key.split())
        call = self.bracket.calls.filter(station=station, first=first, second=second).first()
        if not call or not call.station:
            return ""
        members = self.bracket.members([first, second])
        one, other = (mention_of(members[entrant]) for entrant in (first, second))
        versus = phrases.read(bracket_events.versus(first=one, second=other))
        return f"{Station(station, call.station.name).title}: {versus}"

    def _result(self, message: Message) -> str:
        pairing = self.matches.get(message.key)
        if pairing and pairing.report:
            return _corrected(message, self._state(pairing))
        if not message.is_correction:
            return ""
        return _corrected(
            message, _("Match %(number)s has no result now.") % {"number": message.key}
        )

    def _final_ranks(self, message: Message) -> str:
        if not self.tournament.is_over:
            return ""
        ranked = sorted(self.tournament.ranks.items(), key=lambda item: item[1])[:MOST_RANKED]
        heading = _("%(host)s: the final ranks") % {"host": self.bracket}
        return "\n".join([heading, *(f"{rank}. {entrant.name}" for entrant, rank in ranked)])


def wording_of(host: Host) -> Wording:
    return SeasonWording(host) if isinstance(host, Season) else BracketWording(host)
