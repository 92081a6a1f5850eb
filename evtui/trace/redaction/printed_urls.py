"""Masks the URLs that a browser puts in a page's errors, which the program never chose to print."""

import re
from collections.abc import Callable

_STACK_FRAME = re.compile(r" +at ")
_PLACE = re.compile(r"(?P<before>\(?)(?P<url>.*?)(?P<after>(:\d+){0,2}\)?,?)")
_WITHOUT_SPACES = re.compile(r"\S+")
_ORIGIN = re.compile(r"https?://[^\s/]+/")


def without_origins(text: str) -> str:
    """An error's message in the form that its report has, where the page's origin is left out."""
    return _ORIGIN.sub("", text)


def without_urls(text: str, is_report: bool, rename: Callable[[str], str]) -> str:
    """In each stack frame, and in the whole of a report of an uncaught error.

    The recorder takes the page's origin off a URL, so a slash or a line number marks one.
    """

    def masked(found: re.Match[str], is_in_frame: bool) -> str:
        place = _PLACE.fullmatch(found[0])
        assert place
        before, url, after = place.group("before", "url", "after")
        is_url = "/" in url or (is_in_frame and ":" in after and url != "<anonymous>")
        return f"{before}{rename(url)}{after}" if is_url else found[0]

    def masked_line(line: str) -> str:
        is_frame = bool(_STACK_FRAME.match(line))
        if not (is_frame or is_report):
            return line
        return _WITHOUT_SPACES.sub(lambda found: masked(found, is_frame), line)

    return "\n".join(map(masked_line, text.split("\n")))
