"""A griffe extension, with which `make lint` holds the code to what the last release promised."""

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

    def on_attribute_instance(self, *, attr, **kwargs):
        """A constant is promised by its name, and not by its value."""
        attr.value = None
