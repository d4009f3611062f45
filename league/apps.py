from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class LeagueConfig(AppConfig):
    name = "league"
    verbose_name = _("League")

    def ready(self) -> None:
        from league import signals  # noqa: F401
        from league.history import events, field_events  # noqa: F401
        from league.management.upgrade import complete_ledgers

        post_migrate.connect(complete_ledgers, sender=self)
