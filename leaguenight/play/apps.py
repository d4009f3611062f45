from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "leaguenight.play"

    def ready(self) -> None:
        from leaguenight.play import events, signals  # noqa: F401
