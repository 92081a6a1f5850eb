"""Reads what the user asks to do over time. Each function raises ValueError with advice."""

import re

from evtui.model.browser.keyboard import KEYS

MOST_ACTS = 200
LONGEST_MS = 3_600_000
_SIZE = re.compile(r"([1-9][0-9]{1,3})[x×]([1-9][0-9]{1,3})")


def milliseconds_in(text: str) -> int:
    found = re.fullmatch(r"\s*([0-9]{1,7})\s*(?:ms\s*)?", text)
    if not (found and 1 <= int(found[1]) <= LONGEST_MS):
        raise ValueError(f"Give a whole number of milliseconds, from 1 to {LONGEST_MS:,}.")
    return int(found[1])


def keys_in(text: str) -> list[str]:
    if unknown := next((character for character in text if character not in KEYS), None):
        raise ValueError(f"A US keyboard has no key for ‘{unknown}’. An edit can set any value.")
    return _counted(list(text), "keys")


def positions_in(text: str) -> list[int]:
    words = _counted(text.replace(",", " ").split(), "positions")
    if not all(re.fullmatch(r"[0-9]{1,6}", word) for word in words):
        raise ValueError("A position is a whole number of pixels from the top, such as 300.")
    return [int(word) for word in words]


def sizes_in(text: str) -> list[tuple[int, int]]:
    sizes = []
    for word in _counted(text.lower().replace(",", " ").split(), "sizes"):
        if not (found := _SIZE.fullmatch(word)):
            raise ValueError("A size is written as 800x600, with sides from 10 to 9999.")
        sizes.append((int(found[1]), int(found[2])))
    return sizes


def _counted(words: list[str], noun: str) -> list[str]:
    if not 1 <= len(words) <= MOST_ACTS:
        raise ValueError(f"Give from 1 to {MOST_ACTS} {noun}.")
    return words
