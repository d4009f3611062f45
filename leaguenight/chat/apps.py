from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "leaguenight.chat"

    def ready(self) -> None:
        from leaguenight.chat import events, queueing  # noqa: F401
