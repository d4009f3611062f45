from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext_lazy as _

from league.admin import adjustments, players, seasons, tables  # noqa: F401

admin.site.site_header = admin.site.site_title = "League Night"
admin.site.index_title = _("Search and edit records")
# Accounts are made on the Accounts page, where there are named roles and no permissions to learn.
admin.site.unregister([User, Group])
