from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class BracketsConfig(AppConfig):
    name = "brackets"
    verbose_name = _("Brackets")

    def ready(self) -> None:
        from brackets import signals  # noqa: F401
