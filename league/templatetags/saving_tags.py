from uuid import uuid4

from django import template
from django.utils.html import conditional_escape, format_html_join
from django.utils.safestring import mark_safe

register = template.Library()
register.simple_tag(lambda: uuid4(), name="new_token")


@register.simple_tag
def saving_fields(version: object = "") -> str:
    """The token and the version of a `SavingForm`, for a form that is only buttons."""
    fields = [("token", uuid4())] if version == "" else [("token", uuid4()), ("version", version)]
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields)


@register.filter
def with_fields(page: str, fields: str) -> str:
    """For the admin's delete pages, whose forms have no block to extend."""
    page, fields = conditional_escape(page), conditional_escape(fields)
    return mark_safe(page.replace("</form>", f"{fields}</form>"))
