"""Adds probes to a page's inline scripts as its HTML arrives, and keeps every other byte."""

import codecs
import re
from email.message import Message

from evtui.live.browser.markup import Markup, Script
from evtui.live.browser.pins import pins_its_body
from evtui.live.browser.probing import PageProbing
from evtui.live.probing import as_read
from evtui.trace.kinds import Omission
from evtui.trace.schema import Source

_SNIFFED_AS_HTML = re.compile(
    rb"\s*<(!--|(!doctype html|html|head|script|iframe|h1|div|font|table|a|style|title|b|body|br|p)"
    rb"[ >])",
    re.IGNORECASE,
)
"""https://mimesniff.spec.whatwg.org/#identifying-a-resource-with-an-unknown-mime-type"""
_UNDECODED = re.compile("[\udc80-\udcff]")
"""What `surrogateescape` makes of a byte that is not UTF-8."""


def may_be_a_page(status: int, headers: Message) -> bool:
    """Whether the browser may show this response as HTML, and would accept it with probes."""
    if "content-type" in headers:
        is_html = headers.get_content_type() == "text/html"
    else:
        is_html = "x-content-type-options" not in headers
    is_shown = status not in (204, 205, 206) and not 300 <= status < 400
    is_download = headers.get_content_disposition() not in (None, "inline")
    return is_html and is_shown and not is_download and not pins_its_body(headers)


class PageText:
    def __init__(self, probing: PageProbing, headers: Message) -> None:
        self._probing, self._has_a_type = probing, "content-type" in headers
        self._markup = Markup(probing.pins)
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._is_first_part = True
        self._source_count = 0
        self.may_stream = probing.is_served
        """False for a local file, which is read whole so that it is always one source."""
        self._sent = 0
        """How much of the text has been passed on."""

    def add(self, part: bytes, is_last: bool) -> bytes:
        """Returns what to send now. Only a script that has not ended yet is held back."""
        probing, markup, is_first = self._probing, self._markup, self._is_first_part
        self._is_first_part = False
        if is_first and b"\0" in part[:4]:  # In UTF-16, even the markup is not ASCII.
            probing.why_unread = Omission.ENCODING
        elif is_first and (self._has_a_type or _SNIFFED_AS_HTML.match(part)):
            probing.why_unread = None
        if probing.why_unread:
            return part
        scripts = markup.read(self._decoder.decode(part, is_last))
        pieces = []
        if is_first or scripts:
            start = 0 if is_first else scripts[0].tag_start
            source = self._add_source(start)
            for script in scripts:
                if (probed := self._probed(script, source, start)) is not None:
                    pieces += [markup.text[self._sent : script.start], probed]
                    self._sent = script.end
        probing.note_handlers(markup)
        end = markup.open_script.start if markup.open_script and not is_last else len(markup.text)
        pieces.append(markup.text[self._sent : end])
        self._sent = max(self._sent, end)
        return "".join(pieces).encode(errors="surrogateescape")

    def _add_source(self, start: int) -> Source:
        """A source cannot grow, so each later part of a streamed page is a source of its own."""
        text = _UNDECODED.sub("\ufffd", self._on_its_lines(start, len(self._markup.text)))
        self._source_count += 1
        name = self._probing.page_name()
        if self._source_count > 1:
            stem, _, suffix = name.rpartition(".")
            name = f"{stem}.part{self._source_count}.{suffix}"
        source = Source(name, text)
        self._probing.index_of(source)
        return source

    def _on_its_lines(self, start: int, end: int) -> str:
        text = self._markup.text
        return "\n" * text.count("\n", 0, start) + as_read(text[start:end])

    def _probed(self, script: Script, source: Source, source_start: int) -> str | None:
        code = as_read(self._markup.text[script.start : script.end])
        if obstacle := self._obstacle(script, code):
            self._probing.omit_page(obstacle)
            return None
        before = self._on_its_lines(source_start, script.start)
        padding = "\n" * before.count("\n") + " " * len(before.rpartition("\n")[2])
        title = "module script" if script.type == "module" else "script"
        return self._probing.inline_script(source, title, padding, code)

    def _obstacle(self, script: Script, code: str) -> Omission | None:
        pins = self._probing.pins
        if _UNDECODED.search(code):
            return Omission.ENCODING
        if script.is_in_svg:
            return Omission.XML
        # The hash of a text that is not ASCII depends on the charset that the browser chooses.
        if pins.covers(code.encode()) or (pins and not code.isascii()):
            return Omission.PINNED
        # After these two, the browser does not end the script at the first end tag.
        if "<!--" in code and "<script" in code.rpartition("-->")[2].lower():
            return Omission.UNREADABLE
        return Omission.IN_TRANSIT if script.start < self._sent else None
