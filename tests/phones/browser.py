"""Phones in headless Chromium, which reach loopback under a made-up name."""

import shutil
from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect, sync_playwright

NAME = "laptop.test"
BUTTONS = {"A": "A wins", "X": "Draw", "B": "B wins", "?": "Missed", "<": "Undo"}
BETWEEN_TAPS_MS = 160  # The page takes a quicker second press for a slip.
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

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).tap()
        return self

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)
        return self

    def join(self, name):
        return self.fill("Group name", name).press("Join").shows("0 / ")

    def type(self, letters):
        """Log rounds with the keyboard, which is quicker than tapping."""
        self.page.keyboard.type(letters)
        return self

    def new_game(self):
        self.page.once("dialog", lambda dialog: dialog.accept())
        return self.press("Show as text", "Start a new game")

    def finish_early(self):
        self.page.once("dialog", lambda dialog: dialog.accept())
        return self.press("Finish")

    def lacks(self, text):
        expect(self.page.locator("body")).not_to_contain_text(text, use_inner_text=True)
        return self

    def tap(self, letters):
        for letter in letters:
            self.button(letter).tap()
            self.page.wait_for_timeout(BETWEEN_TAPS_MS)
        return self

    def shows(self, *texts):
        for text in texts:
            body = self.page.locator("body")
            expect(body).to_contain_text(text, use_inner_text=True, timeout=20_000)
        assert self.errors == []
        return self

    def line(self):
        self.page.get_by_role("button", name="Show as text").tap()
        line = self.page.get_by_label("Your game as one line").input_value()
        self.page.get_by_role("button", name="Close").tap()
        return line

    def enlarge_text(self, pixels):
        self.page.add_style_tag(content=f"html {{ font-size: {pixels}px }}")
        return self

    def cut_off(self):
        """List what passes the screen's edge, or its own. Only the name may be shortened."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("main, main *:not(svg *)")]
              .filter((part) => part.checkVisibility() && !part.matches("#spoken, #group, input"))
              .filter((part) => {
                const clips = getComputedStyle(part).overflowY !== "visible";
                return part.getBoundingClientRect().right > visualViewport.width + 1
                  || (part.clientWidth && part.scrollWidth > part.clientWidth + 3)
                  || (clips && part.scrollHeight > part.clientHeight + 1);
              })
              .map((part) => part.id || part.outerHTML.slice(0, 60))"""
        )

    def tell(self, who_was_free):
        self.page.get_by_role("radio", name=who_was_free).check()
        return self
