"""Probing a page's HTML as it arrives. No browser is needed."""

from email import message_from_string

import pytest

from evtui.launch import Live
from evtui.live.browser.page_text import PageText, may_be_a_page
from evtui.live.browser.probing import PageProbing
from evtui.live.probing import RUNTIME_NAME
from tests.support.model import launch

BEFORE = "\ufeff<!doctype html>\r\n<title><script>no()</script></title>é".encode() + b"\xff<script>"
BETWEEN = b"</script>\r\n<script type=application/json>[1]</script>\r\n<SCRIPT type=module>"
AFTER = b"</SCRIPT >\r\n<p>a &amp"
PAGE = BEFORE + "first('é')".encode() + BETWEEN + b"\r\nsecond()" + AFTER


def probed_in_parts(*parts, headers="Content-Type: text/html"):
    start = launch("", "browser")._replace(live=Live(url="http://localhost/"))
    probing = PageProbing(start, "http://localhost/", is_only_a_script=False)
    page = PageText(probing, message_from_string(headers))
    sent = [page.add(part, index == len(parts) - 1) for index, part in enumerate(parts)]
    return sent, probing


def test_wherever_a_page_is_split_only_its_scripts_change():
    (whole,), _ = probed_in_parts(PAGE)
    assert whole.startswith(BEFORE) and BETWEEN in whole and whole.endswith(AFTER)
    assert whole.count(f"{RUNTIME_NAME}.module(".encode()) == 2
    for split in range(1, len(PAGE)):
        sent, probing = probed_in_parts(PAGE[:split], PAGE[split:])
        assert (b"".join(sent), probing.unrecorded) == (whole, [])
        statements = [
            (at.line, probing.sources[at.source].text.split("\n")[at.line - 1][at.column :][:6])
            for at in probing.sites
            if not at.name
        ]
        assert statements == [(2, "first("), (5, "second")]


def test_only_an_unfinished_script_is_held_back():
    sent, _ = probed_in_parts(b"<p>shell<b", b"r><script>late(", b"")
    assert sent == [b"<p>shell<b", b"r><script>", b"late("]


def test_text_with_no_type_is_not_taken_for_html():
    text = b"Write <script>a()</script>"
    assert probed_in_parts(text, headers="")[0] == [text]


@pytest.mark.parametrize(
    ("status", "headers", "is_a_page"),
    [
        (404, "Content-Type: TEXT/HTML; charset=utf-8", True),
        (200, "Content-Type: text/html\nContent-Disposition: attachment", False),
        (200, "Content-Type: text/html\nUnencoded-Digest: sha-256=:a:", False),
        (200, "X-Content-Type-Options: nosniff", False),
        (302, "Content-Type: text/html", False),
    ],
)
def test_which_responses_may_get_probes(status, headers, is_a_page):
    assert may_be_a_page(status, message_from_string(headers)) == is_a_page
