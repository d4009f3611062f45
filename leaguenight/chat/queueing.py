"""Turns events into the outbox's rows, in their transaction: a rolled-back write posts nothing."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from brackets import events as bracket_events
from brackets.actions.derived import matches_called
from brackets.engine.calls import Call
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket
from league.history import events, field_events, phrases
from league.history.phrases import Fact
from league.models import Change, Field, Season, Table
from league.models.history import subject_of
from league.models.moments import night_of, this_night
from leaguenight.chat.models import Chat, Host, Kind, Message, may_post
from leaguenight.play import events as play_events
from leaguenight.play.models import PhoneAccess

# An older night is being typed in or mended, and is no news.
NEWS_FOR = timedelta(days=2)
RECAP_AT = time(9)
# Leaves time to type in the rest of a night that is over.
RECAP_DELAY = timedelta(minutes=30)


class News(NamedTuple):
    host: Host | None
    messages: list[Message]


def _subject_id(change: Change) -> int:
    return int(change.subject.split()[1])


def _tables(fact: Fact | None) -> dict[int, Fact]:
    """A table's state, or those of a seating, by id."""
    return {table["id"]: table for table in fact.get("tables", [fact])} if fact else {}


def _seated(table: Fact) -> dict[int, str | None]:
    return {seat["player"]["id"]: seat.get("side") for seat in table["seats"]}


def _morning_recap(night: date) -> Message:
    morning = datetime.combine(night + timedelta(days=1), RECAP_AT, timezone.get_default_timezone())
    due_at = max(morning, timezone.now() + RECAP_DELAY)
    return Message(kind=Kind.RECAP, key=str(night), due_at=due_at)


def _of_table(before: Fact | None, after: Fact | None, is_restored: bool) -> Iterator[Message]:
    table = after or before
    assert table
    key, night = str(table["id"]), night_of(datetime.fromisoformat(table["when"]["at"]))
    if night < this_night() - NEWS_FOR:
        return
    if before and before["status"] == Table.Status.FINISHED:
        yield Message(kind=Kind.TABLE_RESULT, key=key, is_correction=True)
    elif after and after["status"] == Table.Status.FINISHED:
        yield Message(kind=Kind.TABLE_RESULT, key=key, is_correction=is_restored)
        yield _morning_recap(night)
    elif after and after["status"] == Table.Status.OPEN:
        has_other_players = not before or _seated(before) != _seated(after)
        if has_other_players:
            yield Message(kind=Kind.TABLE_SEATS, key=key, is_correction=bool(before))


def _of_tables(change: Change) -> News:
    before, after = _tables(change.facts["before"]), _tables(change.facts["after"])
    is_restored = change.kind == events.TABLE_RESTORED.kind
    messages: list[Message] = []
    for pk in before | after:
        messages += _of_table(before.get(pk), after.get(pk), is_restored)
    seasons = {table["season"]["id"] for table in (before | after).values()}
    return News(Season.objects.filter(pk__in=seasons).first(), messages)


def _of_field(change: Change) -> News:
    """Each table at which this tap seated someone."""
    field = Field.objects.select_related("season").get(pk=_subject_id(change))
    newest = field.taps.order_by("-number").values("number")[:1]
    tables = field.taps.filter(number=newest).values_list("table", flat=True)
    keys = [f"{field.pk} {number}" for number in sorted(set(filter(None, tables)))]
    return News(field.season, [Message(kind=Kind.FIELD_SEATS, key=key) for key in keys])


def _of_matches(change: Change) -> News:
    """The match that was reported, if any, and those whose results were cleared."""
    mention = change.facts["what"].get("bracket")
    bracket = Bracket.objects.filter(pk=mention["id"] if mention else _subject_id(change)).first()
    is_correction = change.kind != bracket_events.MATCH_REPORTED.kind
    messages = [
        Message(kind=Kind.MATCH_RESULT, key=str(match["number"]), is_correction=is_correction)
        for match in phrases.within(change.facts["after"], bracket_events.match_state)
    ]
    return News(bracket, messages)


def _of_result(change: Change) -> News:
    """Any result may be the last. The sender finds out, away from the lock."""
    news = _of_matches(change)
    news.messages.append(Message(kind=Kind.FINAL_RANKS))
    return news


def _of_pairings(change: Change) -> News:
    """A Swiss round is a seating. The first is paired as the bracket is made."""
    news = _of_matches(change)
    if isinstance(news.host, Bracket) and news.host.opens_with == "swiss":
        tournament = news.host.tournament()
        assert isinstance(tournament, StagedTournament)
        news.messages.extend(
            Message(kind=Kind.PAIRING, key=str(p.number)) for p in tournament.unplayed
        )
    return news


_READERS: dict[Callable[[Change], News], list[phrases.Phrase]] = {
    _of_tables: [
        events.TABLE_ENTERED,
        events.TABLE_REPORTED,
        events.TABLE_CORRECTED,
        events.TABLE_VOIDED,
        events.TABLE_RESTORED,
        events.TABLE_ADDED,
        events.TABLE_CHANGED,
        events.TABLE_DELETED,
        events.SEMI_FINAL_SEATED,
        events.FINAL_SEATED,
        events.ROUND_SEATED,
        events.SEATS_CHANGED,
        events.PLAYERS_SWAPPED,
        events.STOOD_IN,
        play_events.TABLE_STARTED,
    ],
    _of_field: [field_events.DRAWN, field_events.TAPPED],
    _of_result: [
        bracket_events.MATCH_REPORTED,
        bracket_events.MATCH_CORRECTED,
        bracket_events.WITHDREW,
    ],
    _of_matches: [
        bracket_events.REINSTATED,
        bracket_events.ELIMINATION_UNDONE,
    ],
    _of_pairings: [
        bracket_events.BRACKET_MADE,
        bracket_events.BRACKET_RESEEDED,
        bracket_events.ROUND_PAIRED,
    ],
}
READER_OF = {event.kind: reader for reader, kinds in _READERS.items() for event in kinds}


def _queue(chat: Chat, news: News) -> None:
    wanted = [message for message in news.messages if message.topic in chat.topics]
    if wanted and news.host and may_post(news.host):
        for message in wanted:
            message.host = subject_of(news.host)
        Message.objects.bulk_create(wanted)


def _hasten_recap(ended: PhoneAccess) -> None:
    """Only the one that waits for the morning, so that one that has gone is not posted again."""
    if ended.season:
        recaps = Message.objects.filter(kind=Kind.RECAP, host=subject_of(ended.season))
        recaps.filter(key=str(ended.night)).update(due_at=timezone.now())


@receiver(post_save, sender=Change)
def _event_logged(instance: Change, created: bool, **signal: Any) -> None:
    reader = READER_OF.get(instance.kind)
    if created and reader and (chat := Chat.current()):
        _queue(chat, reader(instance))
    elif created and instance.kind == play_events.NIGHT_ENDED.kind:
        _hasten_recap(PhoneAccess.objects.get(pk=_subject_id(instance)))


@receiver(matches_called)
def _matches_called(bracket: Bracket, calls: list[Call], **signal: Any) -> None:
    """Most calls follow by themselves from a result, and so have no event of their own."""
    if chat := Chat.current():
        keys = [f"{call.station} {call.first} {call.second}" for call in calls]
        _queue(chat, News(bracket, [Message(kind=Kind.CALL, key=key) for key in keys]))
