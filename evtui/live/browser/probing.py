"""Adds probes to the user's own code in one document, as the browser receives it."""

import codecs
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from evtui.launch import Launch
from evtui.live.browser.function_texts import call_that_keeps
from evtui.live.browser.hosts import is_loopback
from evtui.live.browser.inline_texts import comment_that_keeps
from evtui.live.browser.markup import Markup
from evtui.live.browser.pins import Pins
from evtui.live.probing import RUNTIME_NAME, Loading, Probing, as_read
from evtui.live.unprobing import ProbedFile
from evtui.trace.kinds import Omission
from evtui.trace.schema import Source, Unrecorded

_LIBRARY = re.compile(
    r"(^|/)(node_modules|bower_components|vendor)/|^@(?!fs/)|[.-]min\.[cm]?js$"
    r"|/@(vite/|id/|react-refresh)|\.(css|scss|sass|less|json|svg|png|jpe?g|webp)$"
)
"""With what a development server adds, and what it turns into a script."""


class ProbedScript(NamedTuple):
    body: bytes
    preparation: str
    """JavaScript to run in the page before it gets the body."""


class PageProbing(Probing):
    def __init__(self, launch: Launch, url: str, is_only_a_script: bool) -> None:
        """A script that the user gave alone has an empty page around it, which is not shown."""
        assert launch.live
        super().__init__(launch, launch.path if is_only_a_script else "")
        self.program.is_in_a_page = True
        self._url, self._folder = url, Path(launch.path).parent
        self.is_served = bool(launch.live.url)
        self.pins = Pins()
        self.why_unread: Omission | None = None if is_only_a_script else Omission.IN_TRANSIT
        """Why the page's markup reached the browser unread, if it did."""
        if is_only_a_script:
            self.index_of(launch.source)  # Now, for breakpoints.
            self.probed(launch.path, launch.source.text, Loading())

    def is_users(self, url: str) -> bool:
        """A development server such as Vite often has a port of its own, beside the page's."""
        host = urlsplit(url).hostname or ""
        is_own_host = host == urlsplit(self._url).hostname or is_loopback(host)
        return is_own_host and not _LIBRARY.search(_name_in(url))

    def is_the_page(self, url: str) -> bool:
        return urlsplit(url)[:3] == urlsplit(self._url)[:3]

    def is_from_a_server(self, url: str) -> bool:
        """False for a file in the folder of a local page, which evtui serves itself."""
        return self.is_served or urlsplit(url)[:2] != urlsplit(self._url)[:2]

    def page_name(self) -> str:
        name = _name_in(self._url)
        return name if Source(name, "").is_page else f"{name.rstrip('/') or 'index'}.html"

    def _path_of(self, url: str) -> str:
        return os.path.normpath(self._folder / _name_in(url))

    def omit_script(self, reason: Omission, url: str) -> None:
        self.omit_file(reason, self._path_of(url))

    def omit_page(self, reason: Omission) -> None:
        self.omit_file(reason, str(self._folder / self.page_name()))

    def omit_url(self, line: int = 0) -> None:
        """Names code in a URL, with the line of the page that loaded it if that is known."""
        self._note(Unrecorded(Omission.IN_A_URL, self.page_name() if line else "", line))

    def note_handlers(self, markup: Markup) -> None:
        """Probes would show in such an attribute, by which a page may look for its element."""
        if markup.handler_line:
            self._note(Unrecorded(Omission.ATTRIBUTE, self.page_name(), markup.handler_line))

    def read_untouched_page(self, text: str) -> None:
        """Takes the hashes from markup that the browser already has, and names its code."""
        assert self.why_unread
        markup = Markup(self.pins)
        if markup.read(text):
            self.omit_page(self.why_unread)
        self.note_handlers(markup)

    def script(self, url: str, body: bytes) -> ProbedScript | None:
        """None leaves it as it is."""
        try:
            code = body.decode("utf-8-sig")
        except UnicodeDecodeError:
            self.omit_script(Omission.ENCODING, url)
            return None
        loading = Loading(is_served=self.is_from_a_server(url))
        probed = self.probed(self._path_of(url), as_read(code), loading)
        if isinstance(probed, Omission):
            self.omit_script(probed, url)
        if not isinstance(probed, ProbedFile):
            return None
        # A byte order mark overrides the charset of the response and of the page.
        mark = codecs.BOM_UTF8 if body.startswith(codecs.BOM_UTF8) else b""
        return ProbedScript(mark + probed.code.encode(), self._keep_texts(probed, code))

    def inline_script(self, page: Source, title: str, padding: str, code: str) -> str | None:
        """The padding is white space that puts the code at its own line and column."""
        loading = Loading(page=page, title=title)
        probed = self.probed(str(self._folder / page.name), padding + code, loading)
        if isinstance(probed, Omission):
            self.omit_page(probed)
        if not isinstance(probed, ProbedFile):
            return None
        # The document may not exist yet, so the script's first probe brings the texts along.
        first_probe = f"{RUNTIME_NAME}.module({probed.site})"
        keep_texts = self._keep_texts(probed, padding + code)
        opening = comment_that_keeps(code, probed.site)
        opening += f"({keep_texts},{first_probe})" if keep_texts else first_probe
        return probed.code.removeprefix(padding).replace(first_probe, opening, 1)

    def _keep_texts(self, probed: ProbedFile, code: str) -> str:
        sites, functions = self.program.sites, {}
        for index in range(probed.site + 1, len(sites)):
            if sites[index].source != sites[probed.site].source:
                break
            if sites[index].function == index:
                functions[index] = sites[index]
        return call_that_keeps(code, functions) if functions else ""


def _name_in(url: str) -> str:
    return unquote(urlsplit(url).path).lstrip("/")
