"""Every kind of write, for test_never_stale.py. To add one, mark a function with @write.

A write is given the `Club`. It may `yield` to have the pages checked before it goes on. If the
league refuses it, or has nothing for it to change, it is tried again with other dice.
"""

from importlib import import_module
from pkgutil import iter_modules

from tests.leaguenight.writes.club import WRITES as WRITES
from tests.leaguenight.writes.club import Club as Club

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
