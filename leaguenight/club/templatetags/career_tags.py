from typing import Any

from django import template

from leaguenight.club.careers import titles

register = template.Library()
register.simple_tag(titles.pages, name="history_pages")


@register.inclusion_tag("club/parts/champions.html")
def latest_champions(most: int = 4) -> dict[str, Any]:
    """For a page that shows the stamp `CAREERS` or `ANY_WRITE`. Empty until someone has won."""
    won = titles.honours()
    return {"titles": (won.titles or won.weeklies)[:most]}
