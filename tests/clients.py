import re
from uuid import uuid4

from django.test import Client

VERSION = re.compile(r'name="version" value="([^"]*)"')


class Browser(Client):
    """A form that a test writes by hand is sent as if its page had just been opened."""

    def post(self, path, data=None, *args, **options):
        if isinstance(data or {}, dict) and not args and "content_type" not in options:
            data = {name: value for name, value in (data or {}).items() if value is not None}
            if not {"token", "version"} & data.keys():
                page = self.get(path).content.decode(errors="replace")
                data["version"] = next(iter(VERSION.findall(page)), "")
            data.setdefault("token", uuid4())
        return super().post(path, data, *args, **options)
