"""The hashes by which a page pins a script's exact text, so that probes would get it blocked."""

import hashlib
import json
import re
from base64 import b64encode
from contextlib import suppress
from email.message import Message

_HASH = re.compile(r"sha-?(256|384|512)-([\w+/-]+)", re.IGNORECASE)
_FROM_BASE64URL = str.maketrans("-_", "+/")


class Pins:
    """A script is matched by its content, so it does not matter by which URL the page names it.

    A script that a hash does not match is blocked with probes or without.
    """

    def __init__(self) -> None:
        self._digests: dict[str, set[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._digests)

    def add(self, text: str) -> None:
        """Takes an `integrity` value, a Content-Security-Policy, a Link header or an import map."""
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text))  # An import map may have escapes in its hashes.
        for bits, digest in _HASH.findall(text):
            self._digests.setdefault(f"sha{bits}", set()).add(digest.translate(_FROM_BASE64URL))

    def covers(self, script: bytes) -> bool:
        return any(
            b64encode(hashlib.new(name, script).digest()).decode().rstrip("=") in digests
            for name, digests in self._digests.items()
        )


def pins_its_body(headers: Message) -> bool:
    """The browser checks a body against this header, on which signed scripts also depend."""
    return "unencoded-digest" in headers
