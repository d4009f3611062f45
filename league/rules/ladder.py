"""The ranked players in order, kept so as they move, and packed small for each night."""

from bisect import bisect_left
from collections.abc import Mapping
from struct import Struct

# Lower is better. Players of equal merit share a rank.
Merit = tuple[int, ...]
RUNG = Struct("<i")


class Ladder:
    def __init__(self, merits: Mapping[int, Merit]) -> None:
        self._merits = dict(merits)
        self._rungs = sorted((merit, player) for player, merit in merits.items())
        self._packed = [self._pack(index) for index in range(len(self._rungs))]

    def _pack(self, index: int) -> bytes:
        """A player's id, negative if they are level with the player above."""
        merit, player = self._rungs[index]
        if index and self._rungs[index - 1][0] == merit:
            return RUNG.pack(-player)
        return RUNG.pack(player)

    def _repack(self, index: int) -> None:
        if index < len(self._rungs):
            self._packed[index] = self._pack(index)

    def move(self, player: int, merit: Merit | None) -> None:
        """A player without merit is unranked."""
        if player in self._merits:
            index = bisect_left(self._rungs, (self._merits.pop(player), player))
            del self._rungs[index], self._packed[index]
            self._repack(index)
        if merit is not None:
            self._merits[player] = merit
            index = bisect_left(self._rungs, (merit, player))
            self._rungs.insert(index, (merit, player))
            self._packed.insert(index, self._pack(index))
            self._repack(index + 1)

    @property
    def ranked(self) -> int:
        return len(self._rungs)

    def rank(self, player: int) -> int | None:
        if player not in self._merits:
            return None
        return bisect_left(self._rungs, (self._merits[player],)) + 1

    def packed(self) -> bytes:
        return b"".join(self._packed)


def _index_in(packed: bytes, rung: int) -> int | None:
    sought = RUNG.pack(rung)
    start = packed.find(sought)
    while start > 0 and start % RUNG.size:  # It matched across two rungs.
        start = packed.find(sought, start + 1)
    return start // RUNG.size if start >= 0 else None


def rank_in(packed: bytes, player: int) -> int | None:
    """One player's rank on a packed ladder, without unpacking the rest."""
    index = _index_in(packed, player)
    if index is None:
        index = _index_in(packed, -player)
    if index is None:
        return None
    while RUNG.unpack_from(packed, index * RUNG.size)[0] < 0:
        index -= 1
    return index + 1
