"""Encodings and URLs, for both hosts. Bytes travel as text with one character for each."""

import base64
import re


def encode(text: str, encoding: str) -> str:
    """Like Node, it makes what it can of bad input."""
    if encoding == "hex":
        digits = re.split(r"[^0-9a-fA-F]", text)[0]
        return bytes.fromhex(digits[: len(digits) // 2 * 2]).decode("latin-1")
    digits = re.sub(r"[^\w+/-]", "", text.partition("=")[0], flags=re.ASCII)
    digits = digits[: len(digits) - (len(digits) % 4 == 1)]
    return base64.b64decode(f"{digits}==", altchars=b"-_").decode("latin-1")


def decode(data: str, encoding: str) -> str:
    raw = data.encode("latin-1")
    if encoding == "hex":
        return raw.hex()
    if encoding == "base64":
        return base64.b64encode(raw).decode()
    if encoding == "base64url":
        return base64.urlsafe_b64encode(raw).decode().rstrip("=")
    return raw.decode(errors="replace")


def url(text: str, base: str | None, change: list[str] | None = None) -> dict[str, str] | None:
    """Its parts, after setting one if asked to. None if it is not valid."""
    import ada_url

    try:
        parsed = ada_url.URL(text, base)
        if change:
            setattr(parsed, change[0], change[1])
    except ValueError:
        return None
    names = "href origin protocol username password host hostname port pathname search hash"
    return {name: getattr(parsed, name) for name in names.split()}
