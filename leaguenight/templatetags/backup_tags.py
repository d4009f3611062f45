from django import template

from leaguenight.backups import daily

register = template.Library()
register.simple_tag(daily.trouble, name="backup_trouble")
