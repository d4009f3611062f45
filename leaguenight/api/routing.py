"""Joins the reading and the writing routes into one API."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase
from ninja.operation import Operation

from leaguenight.api import errors, reading, writing
from leaguenight.api.bodies import JsonParser
from leaguenight.api.responses import ErrorOut

View = Callable[..., HttpResponse]


class OwnDocs(DocsBase):
    """Swagger UI and Redoc need a looser content policy than ours."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        return render(request, "api.html", {"schema": api.get_openapi_schema()})


def _one_address(views: list[View]) -> View:
    """Asks each view in turn, until one takes the method."""

    @csrf_exempt  # No cookie counts here.
    def answer(request: HttpRequest, **route: Any) -> HttpResponse:
        allowed: set[str] = set()
        for view in views:
            response = view(request, **route)
            if response.status_code != 405:
                return response
            allowed.update(response["Allow"].split(", "))
        return errors.wrong_method(sorted(allowed))

    return answer


def _for_programs(view: View) -> View:
    @csrf_exempt
    def answer(request: HttpRequest, **route: Any) -> HttpResponse:
        with translation.override("en"):
            try:
                return view(request, **route)
            except Exception as error:
                return errors.answer_to(request, error)

    return answer


class Api(NinjaAPI):
    @property
    def urls(self) -> Any:
        """Django Ninja would give an address that both routers have to the first alone."""
        patterns, app, namespace = cast(tuple[list[Any], str, str], super().urls)
        views = defaultdict(list)
        for pattern in patterns:
            if pattern.name != "api-root":  # It only says that there is no index, and there is.
                views[str(pattern.pattern)].append(pattern.callback)
        joined = []
        for pattern in patterns:
            view = _one_address(views[str(pattern.pattern)])
            is_page = pattern.name == "openapi-view"
            joined.append(
                path(
                    str(pattern.pattern),
                    view if is_page else _for_programs(view),
                    name=pattern.name,
                )
            )
        return joined, app, namespace

    def on_exception(self, request: HttpRequest, exc: Any) -> HttpResponse:
        return errors.answer_to(request, exc)

    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients are named by these, so they do not follow our modules."""
        return f"leaguenight_api_{operation.view_func.__name__}"

    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        error = ErrorOut.model_json_schema(ref_template="#/components/schemas/{model}")
        del error["$defs"]  # The routes have described those.
        schema["components"]["schemas"]["ErrorOut"] = error
        return schema


api = Api(
    title="League Night",
    version="1",
    urls_namespace="api",
    docs=OwnDocs(),
    docs_url="/docs",
    docs_decorator=require_safe,
    parser=JsonParser(),
)
api.add_router("", reading.router)
api.add_router("", writing.router)
