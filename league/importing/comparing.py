"""Holds a file's tables against all that its sheet has brought to the season before.

Those that are the same are matched first. Whatever else the sheet brought is now missing, and is
put beside its likeliest new self. Likeness only suggests those pairs: the organizer decides.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from difflib import SequenceMatcher
from math import factorial, prod

from league.importing.tables import KEY_LENGTH, name_key
from league.importing.versions import Version, stored_in
from league.models import Import, Season
from league.models.moments import has_a_time
from league.rules import scoring

MOST_TRIED = 20  # For each table, so that very like games are not compared all with all.
LONG_ODDS = 500  # Two tables of four finish in 576 ways.
# A file that lacks so many of its sheet's first tables starts later, and has not deleted them.
STARTS_LATER = 5
Versions = list[Version]
Mark = Callable[[Version], Hashable]
Test = Callable[[Version, Version], bool]  # Of a table in the file, and a stored one.


def _by(mark: Mark, versions: Iterable[Version]) -> dict[Hashable, Versions]:
    found = defaultdict(list)
    for each in versions:
        found[mark(each)].append(each)
    return found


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
    is_other = other_scores or other_game or new.is_bye != old.is_bye
    return not (is_other or _is_at_another_time(new, old))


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

    def may_be_one(new: Version, old: Version) -> bool:
        is_apart = _differ(new.round, old.round) if is_dated else _is_numbered_apart(new, old)
        return is_one_sheet or not is_apart

    # A key outlasts edits, so a table that was corrected or voided here is still known.
    steps: list[tuple[Mark, Test]] = [
        (lambda each: (each.key, each.label, each.round, each.occasion.game), may_be_one),
        (lambda each: each.key, may_be_one),
        (lambda each: _key_with_its_ties(each) if each.table else each.key, may_be_one),
        (lambda each: (is_dated and each.night, each.result), _tells_the_same),
    ]
    for mark, test in steps:
        taken, waiting = set(same.values()), [new for new in news if new not in same]
        under = _by(mark, (old for old in olds if old not in taken)) if waiting else {}
        for new in waiting if under else ():
            free = under.get(mark(new) or None, [])
            if twins := [o for o in free[:MOST_TRIED] if test(new, o) and may_be_one(new, o)]:
                same[new] = free.pop(free.index(twins[0]))
    return same


def _share(new: Iterable[Hashable], old: Iterable[Hashable]) -> float:
    one, other = set(new), set(old)
    return len(one & other) / max(len(one), len(other), 1)


def _resembles(new: Version, old: Version, whatever_the_scores: bool = False) -> bool:
    """Of two on one night. A name that is nobody's yet may be a known one, spelled anew."""
    shared, strangers = len(new.seats.keys() & old.seats), sum(player < 0 for player in new.seats)
    has_most = 2 * shared > len(old.seats) or shared + strangers >= len(old.seats) > strangers
    values = ({score for _player, score in each.scores} for each in (new, old))
    are_unrelated = (
        new.scores and old.scores and not new.scores & old.scores and _share(*values) < 0.5
    )
    is_other_game = _differ(new.occasion.game, old.occasion.game) or _is_numbered_apart(new, old)
    return has_most and not is_other_game and (whatever_the_scores or not are_unrelated)


def _has_anything_of(new: Version, old: Version) -> bool:
    return new.night == old.night or _share(new.seats, old.seats) >= 0.5


def _may_be_entered(new: Version, old: Version) -> bool:
    if new.played_at:
        return new.night == old.night and _resembles(new, old)
    return not old.source and new.result == old.result and _tells_the_same(new, old)


def _is_an_earlier_copy(own: Versions, news: Versions, nights: dict[Hashable, Versions]) -> bool:
    """Of an import none of whose tables the file has: most are like its own, or run as they do."""
    if None in nights:  # Without dates, a table is known by where it stands.
        alike = max(sum(map(_resembles, run, own)) for run in (news[: len(own)], news[-len(own) :]))
    else:  # In a sheet of a game or two, every score may have been corrected.
        near = ((old, nights.get(old.night, [])[:MOST_TRIED]) for old in own)
        alike = sum(any(_resembles(new, old, len(own) < 3) for new in those) for old, those in near)
    stored, told = ([(each.result, each.scores) for each in versions] for versions in (own, news))
    start, _at, size = SequenceMatcher(None, stored, told, autojunk=False).find_longest_match()
    run = own[start : start + min(size, MOST_TRIED)]
    odds = prod(
        factorial(len({p for _who, p in old.result})) * 10 ** len(old.scores) for old in run
    )
    chances = (len(own) - size + 1) * (len(news) - size + 1)
    return 2 * alike >= len(own) or odds >= LONG_ODDS * chances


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


def _paired(news: Versions, olds: Versions, may_be: Test) -> dict[Version, Version]:
    """For each stored table, its likeliest new self. The likest pairs are made first."""
    marks: list[Mark] = [lambda each: each.night, lambda each: each.result, lambda each: None]
    offers = []
    for mark in marks if olds else ():
        theirs = _by(mark, news)
        for shared, own in _by(mark, olds).items():
            for turn, old in enumerate(own):
                start = max(turn - MOST_TRIED // 2, 0)
                tried = enumerate(theirs.get(shared, [])[start : start + MOST_TRIED], start)
                near = ((at, new) for at, new in tried if new.is_bye == old.is_bye)
                offers += [(abs(at - turn), old, new) for at, new in near if may_be(new, old)]
    offers.sort(key=lambda offer: (-_likeness(offer[2], offer[1]), offer[0]))
    pairs: dict[Version, Version] = {}
    taken = set()
    for _distance, old, new in offers:
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


class Comparison:
    """With `are_all_new`, likeness alone does not make an earlier import this sheet."""

    def __init__(
        self, seasons: list[Season], news: Versions, digest: str, are_all_new: bool
    ) -> None:
        self.homes = {old: each for each in seasons if news for old in stored_in(each)}
        self.news, self.olds = news, list(self.homes)
        self.is_dated = any(new.played_at for new in news)
        theirs = Import.objects.filter(season__in=seasons).only("digest", "earlier", "kept")
        imports = list(theirs) if self.olds else []
        # The tables that the organizer has said stay, though a file lacked them.
        self.kept = {table for each in imports for table in each.kept}
        # By the file's table, the stored one that it is.
        self.same = _matched(news, [old for old in self.olds if self.is_dated or old.source], False)
        self.imports = self._this_sheet(imports, digest, are_all_new)
        self.same = self.same if self.is_dated else {}
        brought = [old for old in self.olds if old.source in self.imports]
        self.same |= _matched(self._left(), self._unmatched(brought), True)

        free = [o for o in self._unmatched(self.olds) if o.may_change and o.id not in self.kept]
        missing = [old for old in free if old.source in self.imports]
        self.before_the_file = self._before_the_file(missing)
        missing = [old for old in missing if old not in self.before_the_file]
        pairs = _paired(self._left(), missing, _has_anything_of)
        # By the stored table that the file lacks, its likeliest new self.
        self.missing: dict[Version, Version | None] = {old: pairs.get(old) for old in missing}
        # A table may also have been entered here, or have come with another file.
        taken, others = set(pairs.values()), [o for o in free if o.source not in self.imports]
        self.missing |= _paired(
            [n for n in self._left() if n not in taken], others, _may_be_entered
        )

    def _left(self) -> Versions:
        return [new for new in self.news if new not in self.same]

    def _unmatched(self, olds: Versions) -> Versions:
        taken = set(self.same.values())
        return [old for old in olds if old not in taken]

    def _this_sheet(self, imports: list[Import], digest: str, are_all_new: bool) -> set[int]:
        """The imports that the file has tables of, and those that were one sheet with them."""
        brought, held = _by(lambda old: old.source, self.olds), set(self.same.values())
        left = self._left() if self.is_dated else self.news
        found, nights = set(), _by(lambda new: new.night, left) if imports else {}
        for each in imports:
            own = brought.get(each.pk, [])
            # Without dates, two weeks' files may well hold the same game.
            is_held = len(held.intersection(own)) > (0 if self.is_dated else len(own) / 2)
            may_be_a_copy = own and left and not are_all_new
            if (
                is_held
                or each.digest == digest
                or (may_be_a_copy and _is_an_earlier_copy(own, left, nights))
            ):
                found.add(each.pk)
        has_changed = self._left() or any(old.source in found for old in self._unmatched(self.olds))
        everyone, sheet = {player for new in self.news for player in new.seats}, set()
        for each in imports if found else ():
            if found.intersection(together := [each.pk, *(each.earlier or [])]):
                sheet.update(together)
            elif each.earlier is None and has_changed:  # Without that record, its players tell.
                players = {player for old in brought.get(each.pk, []) for player in old.seats}
                sheet.update(together if 2 * len(players & everyone) > len(players) else ())
        return sheet

    def _before_the_file(self, missing: Versions) -> set[Version]:
        oldest = (
            min(self.news, key=lambda new: new.played_at or missing[0].played_at)
            if missing
            else None
        )
        if not (start := oldest and self.same.get(oldest)):
            return set()
        before = {old for old in missing if (old.played_at, old.id) < (start.played_at, start.id)}
        return before if len(before) >= STARTS_LATER else set()
