"""The two permutations that a bracket is made of."""


def seed_order(p: int) -> list[int]:
    """The first round of a bracket of 2^p, top to bottom: 1, 8, 4, 5, 2, 7, 3, 6."""
    seeds = [1]
    for _ in range(p):
        size = 2 * len(seeds)
        seeds = [seed for kept in seeds for seed in (kept, size + 1 - kept)]
    return seeds


def drop(p: int, round: int, match: int) -> int:
    """The losers' match that takes the loser of a winners' match, in a bracket of 2^p.

    The order repeats every four rounds, to put off rematches. clux, the author of the duel
    library, worked it out from Challonge's brackets.
    """
    if not 2 <= round <= p:
        raise ValueError(f"Losers drop from winners' rounds 2 to {p}, and not from {round}.")
    matches = 1 << (p - round)
    if not 1 <= match <= matches:
        raise ValueError(f"Winners' round {round} has matches 1 to {matches}, and no {match}.")
    index = match - 1
    if round % 4 in (2, 3):
        index = matches - 1 - index
    if round % 4 in (3, 0):
        index = (index + matches // 2) % matches
    return index + 1
