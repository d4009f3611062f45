"""Moving names in a list of seeds."""

from collections.abc import Mapping, Sequence


def moved(seeded: Sequence[str], wanted: Mapping[str, int]) -> list[str]:
    """Puts each of `wanted` at that seed. The others keep their order, and close up."""
    order = [name for name in seeded if name not in wanted]
    movers = sorted((name for name in seeded if name in wanted), key=wanted.__getitem__)
    seed = 0
    for name in movers:
        seed = max(wanted[name], seed + 1)
        order.insert(seed - 1, name)
    return order
