"""A chat service on loopback, which accepts, refuses, rate-limits or hangs as it is told."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "s3cret-t0ken"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        service.heard.append(payload)
        with suppress(OSError):
            if service.hangs:
                self._hang()
                return
            if service.status == 200:
                service.accepted.append(payload)
            # Services do quote the address in their errors.
            body = service.body or (b"ok" if service.status == 200 else self.path.encode())
            self.send_response(service.status)
            for name, value in {"Content-Length": len(body), **service.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def _hang(self):
        """With `drips`, it never quite falls silent, so no socket times out."""
        if self.server.drips:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not self.server.closing.wait(0.05):
            if self.server.drips:
                self.wfile.write(b".")

    def log_message(self, *words):
        pass


class StandIn(ThreadingHTTPServer):
    def __init__(self, hangs=False):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.headers, self.body = 200, {}, b""
        self.hangs, self.drips = hangs, False
        self.heard, self.accepted = [], []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.address = f"json://127.0.0.1:{self.server_port}/{SECRET}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def posts(self):
        return [payload["message"] for payload in self.accepted]

    def wait_until(self, is_so):
        deadline = time.monotonic() + 120
        while not is_so():
            assert time.monotonic() < deadline, self.heard
            time.sleep(0.05)
