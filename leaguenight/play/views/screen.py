"""The TV that has tonight's private link: the big screen, with the code that lets phones in."""

from django.http import HttpRequest, HttpResponse

from brackets.floor import floor_of
from brackets.views import screen as bracket_screen
from league.views import screen as season_screen
from league.web.responses import page_or_part
from leaguenight.play.models import OpenNight
from leaguenight.play.views.access import screen_page


@screen_page
def screen(request: HttpRequest, night: OpenNight) -> HttpResponse:
    context = {"open_night": night, "code_part": "play/parts/qr.html"}
    if bracket := night.bracket:
        draw = bracket.draw()
        shown = bracket_screen.on_screen(draw, floor_of(bracket, draw))
        shown |= {"bracket": bracket, "draw": draw}
        return page_or_part(request, "brackets/screen.html", "screen", shown | context)
    assert night.season
    shown = season_screen.on_screen(night.season)
    return page_or_part(request, "league/screen.html", "screen", shown | context)
