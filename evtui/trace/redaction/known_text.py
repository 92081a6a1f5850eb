"""Answers whether a phrase stands in some text that the saved file holds anyway."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from evtui.text import plain_text

WORD = re.compile(r"[^\W_]+")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


class KnownText:
    """The texts are fetched and indexed on the first question, since most runs ask none."""

    def __init__(self, fetch: Callable[[], Iterable[str]]) -> None:
        self._fetch = fetch
        self._answers: dict[str, bool] = {}

    @cached_property
    def _text(self) -> str:
        return plain_text("\n".join(self._fetch()))

    @cached_property
    def _lines_by_word(self) -> dict[str, list[str]]:
        lines = set(self._text.split("\n"))
        # In source code, `'one\ntwo'` has the word "two".
        lines |= {_ESCAPED_SPACE.sub(" ", line) for line in lines if "\\" in line}
        index = defaultdict(list)
        for words in map(WORD.findall, lines):
            line = _spaced(words)
            for word in set(words):
                index[word].append(line)
        return index

    def has(self, phrase: str) -> bool:
        """Whether one line has all of its words, whole and in a row.

        What stands between the words may differ, as it does when a test runner escapes a line.
        """
        if phrase not in self._answers:
            self._answers[phrase] = self._search(plain_text(phrase).strip())
        return self._answers[phrase]

    def _search(self, phrase: str) -> bool:
        if not (words := WORD.findall(phrase)):
            return not phrase or phrase in self._text
        fewest_lines = min((self._lines_by_word.get(word, []) for word in words), key=len)
        wanted = _spaced(words)
        return any(wanted in line for line in fewest_lines)


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
