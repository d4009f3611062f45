"""A season's ranks and totals, kept in order as they move, and packed small for each night."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping
from struct import Struct

# Lower is better. Players with equal keys share a rank.
RankKey = tuple[int, ...]
RUNG = Struct("<i")


class Ladder:
    def __init__(self, keys: Mapping[int, RankKey]) -> None:
        self._keys = dict(keys)
        self._rungs = sorted((key, player) for player, key in keys.items())
        self._packed = [self._pack(index) for index in range(len(self._rungs))]

    def _pack(self, index: int) -> bytes:
        """A player's id, negative if they are level with the player above."""
        key, player = self._rungs[index]
        if index and self._rungs[index - 1][0] == key:
            return RUNG.pack(-player)
        return RUNG.pack(player)

    def _repack(self, index: int) -> None:
        if index < len(self._rungs):
            self._packed[index] = self._pack(index)

    def move(self, player: int, key: RankKey | None) -> None:
        """A player without a key is unranked."""
        if player in self._keys:
            index = bisect_left(self._rungs, (self._keys.pop(player), player))
            del self._rungs[index], self._packed[index]
            self._repack(index)
        if key is not None:
            self._keys[player] = key
            index = bisect_left(self._rungs, (key, player))
            self._rungs.insert(index, (key, player))
            self._packed.insert(index, self._pack(index))
            self._repack(index + 1)

    def rank(self, player: int) -> int | None:
        if player not in self._keys:
            return None
        return bisect_left(self._rungs, (self._keys[player],)) + 1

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


def ranks_in(packed: bytes) -> dict[int, int]:
    ranks, rank = {}, 0
    for position, (rung,) in enumerate(RUNG.iter_unpack(packed), start=1):
        if rung > 0:
            rank = position
        ranks[abs(rung)] = rank
    return ranks


class Totals:
    """The points of everyone who has any."""

    def __init__(self, packed: bytes | memoryview = b"") -> None:
        self._players, self._points = array("i"), array("q")
        count = len(packed) // (self._players.itemsize + self._points.itemsize)
        self._players.frombytes(packed[: count * self._players.itemsize])
        self._points.frombytes(packed[count * self._players.itemsize :])

    @classmethod
    def of(cls, points: Mapping[int, int]) -> "Totals":
        totals = cls()
        totals._players.extend(sorted(player for player in points if points[player]))
        totals._points.extend(points[player] for player in totals._players)
        return totals

    def _find(self, player: int) -> tuple[int, bool]:
        index = bisect_left(self._players, player)
        return index, index < len(self._players) and self._players[index] == player

    def __getitem__(self, player: int) -> int:
        index, is_there = self._find(player)
        return self._points[index] if is_there else 0

    def __setitem__(self, player: int, points: int) -> None:
        index, is_there = self._find(player)
        if is_there:
            del self._players[index], self._points[index]
        if points:
            self._players.insert(index, player)
            self._points.insert(index, points)

    def as_dict(self) -> dict[int, int]:
        return dict(zip(self._players, self._points, strict=True))

    def packed(self) -> bytes:
        return self._players.tobytes() + self._points.tobytes()
