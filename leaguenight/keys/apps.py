from django.apps import AppConfig


class KeysConfig(AppConfig):
    name = "leaguenight.keys"

    def ready(self) -> None:
        from leaguenight.keys import events  # noqa: F401
