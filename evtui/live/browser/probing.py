"""Adds probes to the user's own code in one document, as the browser receives it."""

import os
import re
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from evtui.launch import Launch
from evtui.live.browser.markup import HASH_IN_A_POLICY, Code, Markup
from evtui.live.probing import Loading, Probing, as_read
from evtui.live.unprobing import ProbedFile
from evtui.trace.kinds import Omission
from evtui.trace.schema import Source, Unrecorded

_LIBRARY = re.compile(
    r"(^|/)(node_modules|bower_components|vendor)/|^@(?!fs/)|[.-]min\.[cm]?js$"
    r"|\.(css|scss|sass|less|json|svg|png|jpe?g|webp)$"
)
"""With what a development server adds, and what it turns into a script."""


class PageProbing(Probing):
    def __init__(self, launch: Launch, url: str, is_only_a_script: bool) -> None:
        """A script that the user gave alone has an empty page around it, which is not shown."""
        assert launch.live
        super().__init__(launch, launch.path if is_only_a_script else "")
        self.program.is_in_a_page = True
        self._url, self._folder = url, Path(launch.path).parent
        self._loading = Loading(is_served=bool(launch.live.url))
        self._pinned: set[str] = set()
        if is_only_a_script:
            self.index_of(launch.source)  # Now, for breakpoints.
            self.probed(launch.path, launch.source.text, self._loading)

    def is_users(self, url: str) -> bool:
        return urlsplit(url)[:2] == urlsplit(self._url)[:2] and not _LIBRARY.search(_name_in(url))

    def _path_of(self, url: str) -> str:
        return os.path.normpath(self._folder / _name_in(url))

    def script(self, url: str, body: bytes) -> str | None:
        """None leaves it as it is."""
        path = self._path_of(url)
        try:
            code = as_read(body.decode())
        except UnicodeDecodeError:
            return self._unless_omitted(Omission.UNREADABLE, path)
        if path in self._pinned:
            return self._unless_omitted(Omission.PINNED, path)
        return self._unless_omitted(self.probed(path, code, self._loading), path)

    def _unless_omitted(self, result: ProbedFile | Omission | None, path: str) -> str | None:
        if isinstance(result, Omission):
            self.omit_file(result, path)
        return result.code if isinstance(result, ProbedFile) else None

    def page(self, body: bytes, policy: str) -> str | None:
        """The policy is what its headers say of the scripts that may run."""
        name, text = _name_in(self._url), as_read(body.decode(errors="replace"))
        source = Source(name, text)
        if not source.is_page:
            source = Source(f"{name.rstrip('/') or 'index'}.html", text)
        self.index_of(source)
        markup, path = Markup(text), str(self._folder / source.name)
        self._pinned = {self._path_of(urljoin(self._url, each)) for each in markup.pinned_sources}
        # Probes would show in such an attribute, by which a page may look for its element.
        for line in markup.handler_lines[:1]:
            self.unrecorded.append(Unrecorded(Omission.ATTRIBUTE, source.name, line))
        if not markup.code:
            return None
        if markup.pins_inline_code or HASH_IN_A_POLICY.search(policy):
            return self._unless_omitted(Omission.PINNED, path)
        if "\ufffd" in text and "\ufffd".encode() not in body:
            return self._unless_omitted(Omission.UNREADABLE, path)
        pieces, done = list[str](), 0
        for code in markup.code:
            loading = Loading(page=source, title=code.title)
            if (probed := self._inline(markup, code, path, loading)) is not None:
                pieces += text[done : code.start], probed
                done = code.end
        return "".join(pieces) + text[done:]

    def _inline(self, markup: Markup, code: Code, path: str, loading: Loading) -> str | None:
        padding = markup.padding(code.start)
        probed = self._unless_omitted(self.probed(path, padding + code.text, loading), path)
        return probed and probed.removeprefix(padding)


def _name_in(url: str) -> str:
    return unquote(urlsplit(url).path).lstrip("/")
