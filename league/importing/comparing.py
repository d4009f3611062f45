"""Holds a file's tables against all that its sheet has brought to the season before.

Those that are the same are matched first. Whatever else the sheet brought is now missing, and is
put beside its likeliest new self. Likeness only suggests those pairs: the organizer decides.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import islice
from math import factorial, prod

from league.importing.tables import KEY_LENGTH, name_key
from league.importing.versions import Version, stored_in
from league.models import Season
from league.models.moments import has_a_time
from league.rules import scoring

MOST_TRIED = 20  # For each table, so that very like games are not compared all with all.
LONG_ODDS = 500  # Two tables of four finish in 576 ways.
# A file that lacks so many of its sheet's first tables starts later, and has not deleted them.
STARTS_LATER = 5
Versions = list[Version]


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and name_key(one) != name_key(other)


def _is_at_another_time(new: Version, old: Version) -> bool:
    both_are_timed = bool(new.played_at) and has_a_time(new.played_at) and has_a_time(old.played_at)
    return both_are_timed and new.played_at != old.played_at


def _is_numbered_apart(new: Version, old: Version) -> bool:
    """A table that was entered here has its own number, and the time of its entry."""
    by_files = _differ(new.label, old.label) or _is_at_another_time(new, old)
    return _differ(new.round, old.round) or (bool(old.key) and by_files)


def _tells_the_same(new: Version, old: Version) -> bool:
    """Of two with one result. What only one of them tells is no difference."""
    if new.scores and old.scores:
        other_scores = not (new.scores <= old.scores or old.scores <= new.scores)
    else:  # The first release kept the scores only in the key.
        other_scores = bool(new.scores) and _differ(new.key[KEY_LENGTH:], old.key[KEY_LENGTH:])
    other_game = _differ(new.occasion.game, old.occasion.game)
    return not (other_scores or other_game or _is_at_another_time(new, old))


def _key_with_its_ties(new: Version) -> str:
    """The first release's, for a table whose winner breaks a tie in scores: it left them tied."""
    table = new.table
    scores = [own.score for own in table.details]
    if None in scores or len(set(scores)) >= len(set(table.places)):
        return ""
    highest_wins = scores[table.places.index(1)] == max(scores)
    ranks = [-score for score in scores] if highest_wins else scores
    distinction = repr(sorted(map(float, ranks))) + table.distinction
    return str(replace(table, places=scoring.finishes(ranks), distinction=distinction).key)


def _matched(news: Versions, olds: Versions, is_one_sheet: bool) -> dict[Version, Version]:
    """The stored table that each of the file's is. Within one sheet, numbers may have moved."""
    same: dict[Version, Version] = {}
    is_dated = any(new.played_at for new in news)

    def match(
        mark: Callable[[Version], Hashable], test: Callable[[Version, Version], bool]
    ) -> None:
        taken, waiting = set(same.values()), [new for new in news if new not in same]
        under: dict[Hashable, deque[Version]] = defaultdict(deque)
        for old in olds if waiting else ():
            if old not in taken and (own := mark(old)):
                under[own].append(old)
        for new in waiting if under else ():
            queue = under.get(mark(new), deque())
            if twin := next((old for old in islice(queue, MOST_TRIED) if test(new, old)), None):
                queue.remove(twin)
                same[new] = twin

    def may_be_one(new: Version, old: Version) -> bool:
        is_apart = _differ(new.round, old.round) if is_dated else _is_numbered_apart(new, old)
        return is_one_sheet or not is_apart

    # A key outlasts edits, so a table that was corrected or voided here is still known.
    match(
        lambda each: (each.key, each.label, each.round, each.occasion.game), lambda new, old: True
    )
    match(lambda each: each.key, may_be_one)
    match(lambda each: _key_with_its_ties(each) if each.table else each.key, may_be_one)
    match(
        lambda each: (is_dated and each.night, each.result),
        lambda new, old: may_be_one(new, old) and _tells_the_same(new, old),
    )
    return same


def _share(new: Iterable[Hashable], old: Iterable[Hashable]) -> float:
    one, other = set(new), set(old)
    return len(one & other) / max(len(one), len(other), 1)


def _resembles(new: Version, old: Version, whatever_the_scores: bool = False) -> bool:
    """Of two on one night. A name that is nobody's yet may be a known one, spelled anew."""
    shared, strangers = (
        len(new.seats.keys() & old.seats.keys()),
        sum(player < 0 for player in new.seats),
    )
    has_most = 2 * shared > len(old.seats) or (shared > 0 and shared + strangers >= len(old.seats))
    values = ({score for _player, score in each.scores} for each in (new, old))
    are_related = (
        not (new.scores and old.scores) or new.scores & old.scores or _share(*values) >= 0.5
    )
    is_other_game = _differ(new.occasion.game, old.occasion.game) or _is_numbered_apart(new, old)
    return has_most and not is_other_game and bool(are_related or whatever_the_scores)


def _is_an_earlier_copy(own: Versions, news: Versions, nights: dict[Hashable, Versions]) -> bool:
    """Of an import none of whose tables the file has: most are like the file's, or they run alike."""
    if None in nights:  # Without dates, a table is known by where it stands.
        runs = (news[: len(own)], news[-len(own) :])
        alike = max(sum(map(_resembles, run, own)) for run in runs)
    else:
        alike = sum(
            any(
                _resembles(new, old, len(own) < 3) for new in nights.get(old.night, [])[:MOST_TRIED]
            )
            for old in own
        )
    told = ([(each.result, each.scores) for each in versions] for versions in (own, news))
    start, _at, size = SequenceMatcher(None, *told, autojunk=False).find_longest_match()
    run = own[start : start + min(size, MOST_TRIED)]
    odds = prod(
        factorial(len({own.place for own in old.seats.values()})) * 10 ** len(old.scores)
        for old in run
    )
    return 2 * alike >= len(own) or odds >= LONG_ODDS * (len(own) - size + 1) * (
        len(news) - size + 1
    )


def _likeness(new: Version, old: Version) -> float:
    """Scores say the most, and a number the least, since an inserted game moves those after it."""
    days = abs((new.played_at - old.played_at).days) if new.played_at else 0
    return (
        6 * _share(new.scores, old.scores)
        + 4 / (1 + days / 3)
        + 3 * _share(new.seats, old.seats)
        + 2 * _share(new.result, old.result)
        + 2 * (new.occasion.game == old.occasion.game)
        + 0.5 * (new.label == old.label)
    )


def _paired(
    olds: Versions, news: Versions, may_be: Callable[[Version, Version], object]
) -> dict[Version, Version]:
    """For each stored table, its likeliest new self. The likest pairs are made first."""
    marks: list[Callable[[Version], Hashable]] = [
        lambda v: v.night,
        lambda v: v.result,
        lambda v: None,
    ]
    offers = []
    for mark in marks:
        under, seen = defaultdict(list), defaultdict[Hashable, int](int)
        for new in news:
            under[mark(new)].append(new)
        for old in olds:
            turn = seen[own := mark(old)]
            seen[own] += 1
            start = max(turn - MOST_TRIED // 2, 0)
            for position, new in enumerate(under[own][start : start + MOST_TRIED], start):
                if may_be(new, old):
                    offers.append((-_likeness(new, old), abs(position - turn), old, new))
    pairs: dict[Version, Version] = {}
    taken = set()
    for _likeness_of_two, _distance, old, new in sorted(offers, key=lambda offer: offer[:2]):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


@dataclass
class Comparison:
    same: dict[Version, Version] = field(default_factory=dict)  # By the file's table.
    # By the stored table that the file lacks, its likeliest new self.
    missing: dict[Version, Version | None] = field(default_factory=dict)
    before_the_file: Versions = field(default_factory=list)
    imports: list[int] = field(default_factory=list)  # Those that were this sheet.
    kept: set[int] = field(default_factory=set)  # The tables that the organizer has said stay.


def _this_sheet(
    season: Season,
    news: Versions,
    olds: Versions,
    same: dict[Version, Version],
    digest: str,
    doubts: bool,
) -> set[int]:
    """The imports that the file has tables of, and those that were one sheet with them."""
    brought, held, nights = (
        defaultdict(list),
        set(same.values()),
        defaultdict[Hashable, Versions](list),
    )
    for old in olds:
        brought[old.source].append(old)
    left = [new for new in news if new not in same or not new.played_at]
    for new in left:
        nights[new.night].append(new)
    imports = list(season.imports.values_list("id", "digest", "earlier"))
    found = set()
    for pk, its_digest, _earlier in imports:
        own, count = brought[pk], len(held.intersection(brought[pk]))
        # Without dates, two weeks' files may well hold the same game.
        is_sure = its_digest == digest or (2 * count > len(own) if None in nights else count > 0)
        if is_sure or (doubts and own and left and _is_an_earlier_copy(own, left, nights)):
            found.add(pk)
    has_changed = len(same) < len(news) or any(
        old not in held for pk in found for old in brought[pk]
    )
    everyone = {player for new in news for player in new.seats}
    sheet = set()
    for pk, _digest, earlier in imports if found else ():
        if not found.isdisjoint([pk, *(earlier or [])]):
            sheet |= {pk, *(earlier or [])}
        elif earlier is None and has_changed:  # It is older than that record, so its players tell.
            players = {player for old in brought[pk] for player in old.seats}
            sheet |= {pk} if 2 * len(players & everyone) > len(players) else set()
    return sheet


def compare(season: Season, news: Versions, digest: str, are_all_new: bool) -> Comparison:
    if not (season.pk and news and (olds := stored_in(season))):
        return Comparison()
    is_dated = any(new.played_at for new in news)
    same = _matched(news, olds if is_dated else [old for old in olds if old.source], False)
    sheet = _this_sheet(season, news, olds, same, digest, doubts=not are_all_new)
    same = same if is_dated else {}
    taken = set(same.values())
    brought = [old for old in olds if old.source in sheet]
    same |= _matched(
        [new for new in news if new not in same], [old for old in brought if old not in taken], True
    )
    kept = {pk for ids in season.imports.values_list("kept", flat=True) for pk in ids}
    found, taken = Comparison(same, imports=sorted(sheet), kept=kept), set(same.values())

    free = {old for old in olds if old.may_change and old not in taken and old.id not in kept}
    missing = [old for old in brought if old in free]
    oldest = min(news, key=lambda new: new.played_at or olds[0].played_at)
    if start := same.get(oldest):
        before = [old for old in missing if (old.played_at, old.id) < (start.played_at, start.id)]
        if len(before) >= STARTS_LATER:
            found.before_the_file, missing = (
                before,
                [old for old in missing if old not in set(before)],
            )
    left = [new for new in news if new not in same]
    pairs = _paired(
        missing,
        left,
        lambda new, old: new.night == old.night or _share(new.seats, old.seats) >= 0.5,
    )
    found.missing = {old: pairs.get(old) for old in missing}

    def may_be_entered(new: Version, old: Version) -> bool:
        if is_dated:
            return new.night == old.night and _resembles(new, old)
        return not old.source and new.result == old.result and _tells_the_same(new, old)

    # A table may also have been entered here, or have come with another file.
    paired, nights = set(pairs.values()), {new.night for new in left}
    others = [
        old
        for old in olds
        if old in free and old.source not in sheet and (None in nights or old.night in nights)
    ]
    found.missing |= _paired(others, [new for new in left if new not in paired], may_be_entered)
    return found
