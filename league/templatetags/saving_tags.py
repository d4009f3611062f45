from uuid import uuid4

from django import template
from django.utils.html import conditional_escape
from django.utils.safestring import mark_safe

from league.web.forms import SavingForm

register = template.Library()
register.simple_tag(lambda: uuid4(), name="new_token")


@register.simple_tag
def saving_fields(version: object = "") -> str:
    """The token and the version, for a form that is only buttons."""
    form = SavingForm(initial={"version": str(version)}, auto_id=False)
    return mark_safe(f"{form['token']}{form['version']}")


@register.filter
def with_fields(page: str, fields: str) -> str:
    """For the admin's delete pages, whose forms have no block to extend."""
    page, fields = conditional_escape(page), conditional_escape(fields)
    return mark_safe(page.replace("</form>", f"{fields}</form>"))
