from django.apps import AppConfig

from league import languages


class ClubConfig(AppConfig):
    name = "leaguenight.club"

    def ready(self) -> None:
        from leaguenight.club import events  # noqa: F401
        from leaguenight.club.models import Club

        languages.use(Club.stored_language)
