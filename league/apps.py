from django.apps import AppConfig
from django.utils import translation as catalogue

from league import translation


class LeagueConfig(AppConfig):
    name = "league"

    def ready(self) -> None:
        from league import events, signals  # noqa: F401

        translation.use(catalogue)
