"""Says what was cleaned out of pasted text."""

from collections import Counter

from evtui.source.strays import Junk
from evtui.text import counted

_WORDS = {
    Junk.FENCE: ("removed", "code fence"),
    Junk.LINE_NUMBER: ("removed", "line number"),
    Junk.LABEL: ("removed", "‘copy code’ label"),
    Junk.ENTITY: ("decoded", "HTML escape"),
    Junk.INVISIBLE: ("removed", "invisible character"),
    Junk.QUOTE: ("replaced", "curly quote"),
    Junk.PUNCTUATION: ("replaced", "full-width or typographic mark"),
    Junk.SPACE: ("replaced", "unusual space"),
    Junk.PROSE: ("commented out", "non-code line"),
}


def cleaning_sentence(changes: Counter[Junk]) -> str:
    by_verb: dict[str, list[str]] = {}
    for junk, (verb, noun) in _WORDS.items():
        if changes[junk]:
            by_verb.setdefault(verb, []).append(counted(changes[junk], noun))
    deeds = "; ".join(f"{verb} {', '.join(nouns)}" for verb, nouns in by_verb.items())
    return f"Cleaned: {deeds}."
