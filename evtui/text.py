"""Makes a program's text safe to show, and numbers easy to read."""

import re
from unicodedata import category, east_asian_width

_CONTROL_PICTURES = 0x2400
_REORDERING = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_HARMLESS = {
    **{code: chr(_CONTROL_PICTURES + code) for code in range(0x20)},
    0x7F: "␡",
    **dict.fromkeys(
        [*range(0x80, 0xA0), 0x2028, 0x2029, *_REORDERING], "\N{REPLACEMENT CHARACTER}"
    ),
}
_IN_A_ROW = {**_HARMLESS, ord("\t"): "    "}
_IN_A_STREAM = {code: shown for code, shown in _HARMLESS.items() if chr(code) not in "\t\n"}


def one_row(text: str) -> str:
    """Nothing in the result moves the terminal's cursor."""
    return text if text.isprintable() else text.translate(_IN_A_ROW)


def without_escapes(text: str) -> str:
    return text.translate(_IN_A_STREAM)


def plain_text(text: str) -> str:
    """Without the escapes that colour it."""
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if category(c) in ("Mn", "Me", "Cf") else 2 if east_asian_width(c) in "WF" else 1
        for c in text
    )


def padded(text: str, width: int) -> str:
    """On one row, exactly so wide."""
    text = one_row(text[: 2 * width])
    if text_width(text) > width:
        while text_width(text) >= width:
            text = text[:-1]
        text += "…"
    return text + " " * (width - text_width(text))


def duration(milliseconds: float) -> str:
    """As a delay is usually written."""
    for unit, size in ("h", 3_600_000), ("min", 60_000):
        if milliseconds >= 2 * size:
            return f"{round(milliseconds / size, 1):g} {unit}"
    if milliseconds >= 10_000:
        return f"{round(milliseconds / 1000, 1):g} s"
    return f"{max(round(milliseconds), 1)} ms"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
