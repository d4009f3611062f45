"""A griffe extension, with which `make lint` holds the code to what the last release promised.

A constant is promised by its name: griffe does not compare values.
"""

from fnmatch import fnmatchcase

import griffe

# These are promised through their routes, form fields and flags, and not by Python name.
NOT_BY_NAME = (
    "*.views",
    "*.urls",
    "*.admin",
    "*.management.commands",
    "*.migrations",
    "leaguenight.api",
    "leaguenight.demo",
    "leaguenight.settings",
    "leaguenight.wsgi",
)


class Promises(griffe.Extension):
    def on_module_instance(self, *, mod, **kwargs):
        if any(fnmatchcase(mod.path, pattern) for pattern in NOT_BY_NAME):
            mod.public = False

    def on_package(self, *, pkg, loader, **kwargs):
        """The other packages inherit from the league's classes, and may import what moved there."""
        if pkg.name != "league":
            loader.load("league")
