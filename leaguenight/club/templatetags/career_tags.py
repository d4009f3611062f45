from django import template

from leaguenight.club.careers import titles

register = template.Library()
register.simple_tag(titles.pages, name="history_pages")
