from django.apps import AppConfig


class ClubConfig(AppConfig):
    name = "leaguenight.club"

    def ready(self) -> None:
        from leaguenight.club import events  # noqa: F401
