"""Renders the league's own pages in a project that has no other app of ours. Run as a script."""

import sys

import django
from django.conf import settings

from tests import settings as usual

# The rest of the site, to which the league's pages only link.
LINKED = """home organize login logout manifest api:openapi-view career anonymize identity chat
    publish api_keys backups first_backups new_bracket tonight check_in season_results season_end
    season_settings season_screen""".split()
urlpatterns = []


def is_above(module):
    return module.split(".")[0] in ("brackets", "leaguenight")


def configure():
    values = {name: getattr(usual, name) for name in dir(usual) if name.isupper()}
    values["MIDDLEWARE"].insert(0, "django.contrib.sessions.middleware.SessionMiddleware")
    for listed in (
        values["INSTALLED_APPS"],
        values["MIDDLEWARE"],
        values["TEMPLATES"][0]["OPTIONS"]["context_processors"],
    ):
        listed[:] = [name for name in listed if not is_above(name)]
    for name in ("STORAGES", "MESSAGE_STORAGE", "CSRF_FAILURE_VIEW", "AXES_CLIENT_IP_CALLABLE"):
        del values[name]
    values["DATABASES"] = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
    settings.configure(**values | {"ROOT_URLCONF": __name__})
    django.setup()


def route():
    from django.contrib import admin
    from django.urls import include, path

    def link(name):
        return [path(f"elsewhere/{name}/{more}", print, name=name) for more in ("", "<it>/")]

    admin.autodiscover()
    urlpatterns.extend([path("", include("league.urls")), path("admin/", admin.site.urls)])
    urlpatterns.append(path("api/", include((link("openapi-view"), "api"))))
    urlpatterns.extend(one for name in LINKED if ":" not in name for one in link(name))


def visit():
    from uuid import uuid4

    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.test import Client
    from django.urls import reverse
    from django.utils import timezone

    from league import urls
    from league.actions import nights, players, seasons, tables
    from league.models import Season
    from league.tonight import plan_of

    call_command("migrate", verbosity=0)
    season = Season.objects.create(name="Spring", slug="spring", playoff_size=2)
    people = players.find_or_add("Ada Bram Cleo Dario Elif".split(), by="olive")
    ids = [person.pk for person in people]
    table = tables.enter(
        season, timezone.now(), dict(zip(ids, [1, 2, 2, 4], strict=False)), uuid4(), by="olive"
    )
    for person in people:
        nights.check_in(season, person, "here", by="olive")
    nights.open_round(season, [ids[:4]], by="olive")
    nights.swap(season, ids[0], ids[4], repr(plan_of(season).seated), by="olive")

    client = Client()
    organizer = User.objects.create_superuser("olive")
    client.force_login(organizer, "django.contrib.auth.backends.ModelBackend")
    values = {"night": table.night, "what": "results", "kind": "csv"}
    for entry in [*urls.public, *urls.in_the_room]:
        values["pk"] = ids[0] if entry.name == "player" else table.pk
        own = {name: values[name] for name in entry.pattern.regex.groupindex}
        answer = client.get(reverse(entry.name, kwargs={"slug": "spring", **own}))
        print(entry.name, answer.status_code, "Ada" in answer.text)
    for name in ["players", "add_players", "new_season", "history", "helpers", "import"]:
        answer = client.get(reverse(name))
        print(name, answer.status_code, "Ada" in answer.text)
    print("admin", client.get(f"/admin/league/season/{season.pk}/change/").status_code, False)
    tables.set_void(season.tables.last(), True, by="olive")
    seasons.set_closed(season, True, by="olive")


if __name__ == "__main__":
    for_the_settings = set(sys.modules)
    configure()
    route()
    visit()
    print("imported", *filter(is_above, set(sys.modules) - for_the_settings))
