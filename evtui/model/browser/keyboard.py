"""What a key press tells a page, on a US keyboard."""

import string

_NAMED = {
    "Backspace": 8,
    "Enter": 13,
    "Escape": 27,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
_PRINTING = [
    *((c + c.upper(), f"Key{c.upper()}", ord(c.upper())) for c in string.ascii_lowercase),
    *((d + s, f"Digit{d}", ord(d)) for d, s in zip(string.digits, ")!@#$%^&*(", strict=True)),
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
]
"""Each key's characters without and with Shift, its code and its number."""

KEYS: dict[str, dict[str, object]] = {
    **{
        name: {
            "key": name,
            "code": name,
            "keyCode": number,
            "text": ("\r" if name == "Enter" else ""),
        }
        for name, number in _NAMED.items()
    },
    **{
        character: {"key": character, "code": code, "keyCode": number, "text": character}
        for characters, code, number in _PRINTING
        for character in characters
    },
}


def key_name(key: str) -> str:
    return "Space" if key == " " else key
