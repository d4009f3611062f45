import time
from contextlib import contextmanager
from threading import Event

from django.core.signals import request_started
from playwright.sync_api import expect

expect.set_options(timeout=20_000)
DOUBLE_TAP_SECONDS = 0.5


class Phone:
    """A narrow touch screen, which notes console errors, CSP violations and other hosts."""

    def __init__(self, browser, url, **options):
        size = {"width": 360, "height": 740}
        options["reduced_motion"] = "reduce"
        context = browser.new_context(base_url=url, viewport=size, has_touch=True, **options)
        context.set_default_timeout(20_000)
        self.page, self.faults, self.taps = context.new_page(), [], 0
        self.pause, self.tapped_at = 0, 0
        self.page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on(
            "request",
            lambda asked: asked.url.startswith((url, "data:")) or self.faults.append(asked.url),
        )

    def take_a_persons_time(self):
        """A page ignores a tap that is soon after another and near it, as half of a double tap."""
        self.pause = DOUBLE_TAP_SECONDS

    def _touch(self, target):
        time.sleep(max(0, self.tapped_at + self.pause - time.monotonic()))
        target.tap()
        self.tapped_at = time.monotonic()
        self.taps += 1

    def tap(self, name, role="button", exact=False):
        self._touch(self.page.get_by_role(role, name=name, exact=exact).first)

    def follow(self, name):
        with self.page.expect_navigation():
            self.tap(name, "link")

    def send(self, name):
        with self.page.expect_navigation():
            self.tap(name)

    def type(self, name, text):
        """Taps the field first, unless the cursor is in it already."""
        field = self.page.locator(f"[name={name}]")
        # A page places its cursor as it is first painted.
        self.page.evaluate("new Promise(requestAnimationFrame)")
        if not field.evaluate("field => field === document.activeElement"):
            self._touch(field)
        self.page.keyboard.insert_text(text)

    def finish(self, *order):
        for name in order:
            self._touch(self.page.locator(".tap", has_text=name))

    def sees(self, text, within="body"):
        expect(self.page.locator(within)).to_contain_text(text, use_inner_text=True)

    def sees_the_points(self):
        """Of a result that is not saved yet: beside a seated table's names, or else in a list."""
        shown = self.page.locator("[data-points]:not(:empty), [data-paid]").filter(visible=True)
        expect(shown.first).to_be_visible()

    def poll(self):
        """Moves on to the next poll. The page's clock must have been installed."""
        self.page.clock.run_for(5000)

    @contextmanager
    def slow(self):
        """The live server answers htmx only when the block ends. Then waits for the last answer."""
        ended = Event()

        def hold(environ, **_):
            if "HTTP_HX_REQUEST" in environ:
                ended.wait()

        request_started.connect(hold)
        try:
            yield
        finally:
            request_started.disconnect(hold)
            ended.set()
        expect(self.page.locator(".htmx-request")).to_have_count(0)

    @contextmanager
    def offline(self):
        faults = list(self.faults)
        self.page.context.set_offline(True)
        yield
        self.page.context.set_offline(False)
        self.faults[:] = faults

    def survives_no_signal(self, name, role="button"):
        """The tap says so and leaves the page as it was. With a signal, the same tap works."""
        address = self.page.url
        with self.offline():
            self.tap(name, role)
            self.sees("The connection is lost", "#trouble")
            assert self.page.url == address
        with self.page.expect_navigation():
            self.tap(name, role)
