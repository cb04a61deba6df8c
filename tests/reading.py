"""Reads a finished page back, as a browser would."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self._pieces, self._in_style = html, [], [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._in_style = tag == "style"
        if tag not in ("b", "i", "bdi", "a", "code", "kbd"):
            self._pieces.append(" ")

    def handle_data(self, data):
        if not self._in_style:
            self._pieces.append(data)

    @property
    def text(self):
        return " ".join("".join(self._pieces).split())

    @property
    def svgs(self):
        sources = [
            attrs["src"]
            for tag, attrs in self.tags
            if tag == "img" and attrs.get("class") != "narrow"
        ]
        return [decoded(source) for source in sources]

    def sections(self, kind):
        pattern = rf'<section class="[^"]*\b{kind}\b.*?</section>'
        return [Page(html) for html in re.findall(pattern, self.html, re.DOTALL)]

    def rows(self):
        return [Page(html).text for html in re.findall(r"<tr\b.*?</tr>", self.html, re.DOTALL)]


def decoded(uri):
    return unquote(uri.removeprefix("data:image/svg+xml,"))


def labels(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()) for text in texts]


def assert_self_contained(page):
    for tag, attrs in page.tags:
        assert tag not in ("script", "link", "iframe", "object", "embed")
        assert not any(name.startswith("on") for name in attrs)
        assert attrs.get("src", "data:").startswith("data:")
        assert attrs.get("href", "#").startswith("#")
    assert "url(" not in page.html and "@import" not in page.html
    for svg in page.svgs:
        assert not re.search(r'<script|href="(?!#)|url\((?!#)|\bnan\b', svg)
