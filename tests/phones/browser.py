"""Phones in headless Chromium, which reach loopback under a made-up name."""

import shutil
from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect, sync_playwright

NAME = "laptop.test"
BUTTONS = {"A": "A wins", "X": "Draw", "B": "B wins", "?": "Missed", "<": "Undo"}
FLAGS = [
    f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND",
    *("--no-proxy-server", "--disable-gpu", "--disable-quic", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@contextmanager
def open_chromium():
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        stack.callback(browser.close)
        yield browser


def open_phone(browser, url, **options):
    """Open a tab on a phone of its own."""
    options = {"viewport": {"width": 320, "height": 568}} | options
    return Tab(browser.new_context(has_touch=True, is_mobile=True, **options), url)


class Tab:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.errors = []
        self.page.on("pageerror", self.errors.append)
        self.page.goto(url)

    def button(self, letter):
        return self.page.get_by_role("button", name=BUTTONS[letter], exact=True)

    def join(self, name):
        self.page.get_by_label("Group name").fill(name)
        self.page.get_by_role("button", name="Join", exact=True).tap()
        return self.shows("0 / ")

    def tap(self, letters):
        for letter in letters:
            self.button(letter).tap()
        return self

    def shows(self, *texts):
        for text in texts:
            body = self.page.locator("body")
            expect(body).to_contain_text(text, use_inner_text=True, timeout=30_000)
        assert self.errors == []
        return self

    def line(self):
        self.page.get_by_role("button", name="Show as text").tap()
        line = self.page.get_by_label("Your game as one line").input_value()
        self.page.get_by_role("button", name="Close").tap()
        return line
