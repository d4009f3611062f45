from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401
from django.contrib.auth.models import Group, User

from league.admin import players, seasons, tables  # noqa: F401

admin.site.site_header = admin.site.site_title = "League Night"
admin.site.index_title = "The desk"
# Accounts are made on the helpers page, where there are two roles and no permissions to learn.
admin.site.unregister([User, Group])
