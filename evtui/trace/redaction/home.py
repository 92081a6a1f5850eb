"""Takes the path of the user's home folder out of text, since it usually holds their name."""

import os
import re
from pathlib import PurePath
from urllib.parse import quote


class Home:
    def __init__(self) -> None:
        given = os.path.expanduser("~")  # noqa: PTH111  # `Path.home` raises if there is none.
        homes = [PurePath(each) for each in (given, os.path.realpath(given)) if given != "~"]
        patterns = {_pattern(home) for home in homes if home.name}
        longest_first = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
        self._paths = re.compile(rf"(?:{longest_first})(?![\w-])")
        self._names = {form for home in homes for form in (home.name, quote(home.name))}

    def shortened(self, text: str) -> str:
        """With `~` in its place."""
        return self._paths.sub("~", text) if any(map(text.__contains__, self._names)) else text

    def overwritten(self, code: str) -> str:
        """With as many `~` as it has characters, so that every column stays where it was."""
        return self._paths.sub(lambda found: "~" * len(found[0]), code)


def _pattern(home: PurePath) -> str:
    """As a path, in a URL or in a string literal, and at the end of a way up such as `../..`."""
    forms = {str(home), home.as_posix(), quote(home.as_posix(), "/:")}
    forms.add(str(home).replace("\\", "\\\\"))
    # A path as short as `/root` is also the end of many others.
    start = r"(?<!\w)" if len(home.parts) <= 2 else ""
    return rf"{start}(?:(?:\.\./)*\.\.)?(?:{'|'.join(map(re.escape, sorted(forms)))})"
