"""What is public. Pages, the API, careers, the published copy and the chat all ask here.

A season and a bracket are each public or private, and all else follows the one that it is in.
What is made from something private starts private, and a season's brackets are hidden with it.
"""

from typing import Any

from django.db.models import Q, QuerySet

from league.models import Season, role_of


def in_public(through: str = "") -> Q:
    """For the rows of a public season or bracket. `through` leads to it, as `table__season`."""
    return Q(**{f"{through}__is_public" if through else "is_public": True})


def public(model: Any) -> QuerySet:
    """The seasons or brackets that anyone may read."""
    found: QuerySet = model.objects.filter(in_public())
    return found


def visible_to(user: Any, model: Any) -> QuerySet:
    """Whoever keeps score may read what is private."""
    return model.objects.all() if role_of(user).keeps_score else public(model)


def may_read(user: Any, row: Any) -> bool:
    """The same, for a season or a bracket that is at hand."""
    return bool(row.is_public) or role_of(user).keeps_score


def starts_public(*made_from: Season | None) -> bool:
    return all(season.is_public for season in made_from if season)
