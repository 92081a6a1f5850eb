"""Recognises the statements that only count, or only print literals, counts and the time."""

import re
from typing import NamedTuple

_NAME = r"[A-Za-z_$][\w$]*"
_COUNTING = rf"(?:(?:\+\+|--){_NAME}|{_NAME}(?:\+\+|--| ?[-+]= ?\d+))"
_TIME = r"(?:Date\.now\(\)|new Date\(\)(?:\.to(?:ISO|Time|Locale|LocaleTime)String\(\))?)"
_VALUE = rf"(?:{_TIME}|{_COUNTING}|{_NAME}|\d+)"
_QUOTED = r"""'[^'\\]*'|"[^"\\]*\""""
_PART = rf"(?:{_QUOTED}|`(?:[^`\\$]|\$\{{{_VALUE}\}})*`|{_VALUE})"
_PRINTS = re.compile(
    rf"console\.(?:log|info|warn|error|debug)\( ?((?:{_PART}(?: ?, ?| \+ ))*{_PART}?),? ?\);?"
)
_COUNTS = re.compile(rf"({_COUNTING});?")
_REDEFINES = re.compile(
    r"\bwith\s*\(|defineProp|__define|PrototypeOf|__proto__|(?<!new )\bDate\b(?!\.now\(\))"
)
_TEXT = re.compile(rf"{_QUOTED}|[`}}](?:[^`$]*)(?:`|\$\{{)")


class IdleStatement(NamedTuple):
    prints: bool
    is_literal: bool
    names: set[str]
    counters: set[str]
    """Those of the names that it counts with, which leaves a number in each."""


def idle_statement(code: str) -> IdleStatement | None:
    """The code is on one line, with single spaces."""
    found = _PRINTS.fullmatch(code) or _COUNTS.fullmatch(code)
    if found is None:
        return None
    outside_text = _TEXT.sub(" ", found[1])
    values = re.sub(_TIME, " ", outside_text)
    counted = " ".join(re.findall(_COUNTING, values))
    names, counters = (set(re.findall(_NAME, each)) for each in (values, counted))
    return IdleStatement(found.re is _PRINTS, not re.search(_NAME, outside_text), names, counters)


def may_redefine_names(source: str) -> bool:
    """Whether a variable may be an accessor, or `Date` not the real one. Either can do anything."""
    return _REDEFINES.search(source) is not None
