"""Static files are kept until they change: their addresses end in a hash of their content."""

import gzip
import hashlib
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.headers import Headers

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware

KEEP = f"max-age={365 * 24 * 3600}, public, immutable"


def content_hash(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()[:12]


def etag(version: str) -> str:
    # Weak from the start: gzip weakens a strong one, and WhiteNoise then never knows it again.
    return f'W/"{version}"'


@cache
def query_for(name: str) -> str:
    path = finders.find(name)
    return f"?v={content_hash(path)}" if path and Path(path).is_file() else ""


@cache
def _compressed(path: str, etag: str) -> bytes:
    """Once for each version, since a whole room asks for the same files as it arrives."""
    return gzip.compress(Path(path).read_bytes())


class HashedAddresses(StaticFilesStorage):
    """Django's own hashing storage would need a collectstatic step."""

    def url(self, name: str | None) -> str:
        # While debugging, files change under the running server.
        return super().url(name) + (query_for(name) if name and not settings.DEBUG else "")


class ServeAssets(WhiteNoiseMiddleware):  # type: ignore[misc]
    def add_cache_headers(self, headers: Headers, path: str, url: str) -> None:
        headers["Cache-Control"] = "no-cache"
        headers["ETag"] = etag(content_hash(path))

    def serve(self, static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response: FileResponse = super().serve(static_file, request)
        is_whole = response.status_code == 200 and request.method == "GET"
        if is_whole and "gzip" in request.headers.get("Accept-Encoding", ""):
            _accepts, path, _headers = static_file.alternatives[-1]
            body = _compressed(path, response["ETag"])
            response.streaming_content = [body]
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(body)
            patch_vary_headers(response, ["Accept-Encoding"])
        # During an upgrade, an old server may be asked for the new file. That must not be kept.
        if response.get("ETag") == etag(request.GET.get("v", "")):
            response["Cache-Control"] = KEEP
        return response
