from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils import translation as catalogue
from django.utils.formats import get_format
from django.utils.translation import gettext_lazy as _

from league import translation


class LeagueConfig(AppConfig):
    name = "league"
    verbose_name = _("League")

    def ready(self) -> None:
        from league import events, signals  # noqa: F401
        from league.management.upgrade import complete_ledgers

        translation.use(catalogue, get_format)
        post_migrate.connect(complete_ledgers, sender=self)
