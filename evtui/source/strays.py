"""Finds the characters that a web page or a keyboard put in code, where JavaScript has none.

The code is invalid, so no parser can say where its strings, comments, templates and regular
expressions are. A forgiving scanner does.
"""

import re
from enum import Enum, auto
from typing import NamedTuple
from unicodedata import category


class Junk(Enum):
    """What came along with code that was copied."""

    FENCE = auto()
    PROSE = auto()
    LINE_NUMBER = auto()
    LABEL = auto()
    ENTITY = auto()
    QUOTE = auto()
    PUNCTUATION = auto()
    INVISIBLE = auto()
    SPACE = auto()
    """An unusual one, which JavaScript allows."""


class Stray(NamedTuple):
    offset: int
    kind: Junk
    meant: str | None
    """What to put in its place. None if that is not known."""


_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}
_LOOK_ALIKES = {
    **_FULL_WIDTH,
    **dict(zip("。、【】〔〕《》〈〉\u037e×÷", ".,[][]<><>;*/", strict=True)),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    "…": "...",
}
_QUOTES = {"'": "'‘’‚‛′＇", '"': '"“”„‟″＂«»'}
_STRAIGHT = {quote: straight for straight, family in _QUOTES.items() for quote in family}
_BLANK_LOOKING = "\u2800\ufe0e\ufe0f\N{REPLACEMENT CHARACTER}"

_COMMENT = re.compile(r"(?://|\uff0f\uff0f|\A#!).*|/\*[\s\S]*?(?P<end>\*/|\Z)")
_STRING = re.compile(r"""(['"])(?:\\[\s\S]|(?!\1)[^\\\n])*+\1(?!(?!in\b|instanceof\b)\w)""")
_REGEX = re.compile(r"/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\[\n])++/")
_TEMPLATE_TEXT = re.compile(r"(?:\\[\s\S]?|\$(?!\{)|[^`\\$])*+(`|\$\{|)")
_ASCII_WORD = re.compile(r"[\w$]+", re.ASCII)
_AFTER_A_STRING = re.compile(r"\s*(?:$|[-+*/,;:.?=!<>&|)\]}\[]|(?:in|instanceof)\b)")
_AFTER_A_DECREMENT = re.compile(r"[ \t]*[);\uff09\uff1b]")
_BEFORE_A_VALUE = {
    *("await", "case", "delete", "do", "else", "in", "instanceof", "new", "of", "return"),
    *("throw", "typeof", "void", "yield"),
}
_BEFORE_A_CONDITION = {"if", "for", "while", "with"}
_VALUE = "0"
"""Stands for any token after which a slash divides."""


class Scan:
    def __init__(self, code: str) -> None:
        self._code = code
        self.strays: list[Stray] = []
        self.last_token = ""
        self.ends_in_code = True
        """And not within a string, a comment or a template."""
        self._open: list[str] = []
        """For each bracket that is open, the token before it, or `${`."""
        at = 0
        while at < len(code):
            at = self._token(at)

    def _token(self, at: int) -> int:
        """Returns where it ends, as the other methods do."""
        code, character = self._code, self._code[at]
        if character in " \t\n\r\v\f\u2028\u2029":
            return at + 1
        if comment := _COMMENT.match(code, at):
            if character in _FULL_WIDTH:
                self.strays += (Stray(at + each, Junk.PUNCTUATION, "/") for each in (0, 1))
            self.ends_in_code = comment.end() < len(code) or bool(comment["end"])
            return comment.end()
        if character in _STRAIGHT:
            return self._string(at)
        if character == "`" or (character == "}" and self._open[-1:] == ["${"]):
            return self._template(at)
        if character == "/" and self._expects_a_value() and (regex := _REGEX.match(code, at)):
            self.last_token = _VALUE
            return regex.end()
        if _ASCII_WORD.match(character) or character.isidentifier():
            return self._word(at)
        is_plain = character.isascii() and character.isprintable()
        self._punctuation(character if is_plain else self._stray(at), at)
        return at + 1

    def _expects_a_value(self) -> bool:
        token = self.last_token
        return token in _BEFORE_A_VALUE or not (token[-1:].isalnum() or token[-1:] in ("_", "$"))

    def _word(self, start: int) -> int:
        code, end = self._code, start + 1
        while end < len(code):
            if plain := _ASCII_WORD.match(code, end):
                end = plain.end()
            elif f"a{code[end]}".isidentifier() and category(code[end]) != "Cf":
                end += 1
            elif code[end] in "\u200c\u200d" and not code[end - 1].isascii():
                end += 1  # Some scripts spell with these joiners.
            else:
                break
        self.last_token = _VALUE if self.last_token == "." else code[start:end]
        return end

    def _punctuation(self, token: str, at: int) -> None:
        if token in ("(", "{"):
            self._open.append(self.last_token)
        elif token in (")", "}"):
            before = self._open.pop() if self._open else ""
            token = _VALUE if token == ")" and before not in _BEFORE_A_CONDITION else token
        elif token == "]" or (token in ("+", "-") and self._code[at - 1 : at] == token):
            token = _VALUE
        self.last_token = token.strip() or self.last_token

    def _stray(self, at: int) -> str:
        """Returns what it stands for."""
        character = self._code[at]
        kind, meant = Junk.PUNCTUATION, _LOOK_ALIKES.get(character)
        if category(character) == "Zs":
            kind, meant = Junk.SPACE, " "
        elif category(character) in ("Cf", "Cc") or character in _BLANK_LOOKING:
            kind, meant = Junk.INVISIBLE, ""
        elif meant == "-" and _AFTER_A_DECREMENT.match(self._code, at + 1):
            meant = "--"  # A blog's typography makes one dash of two hyphens.
        self.strays.append(Stray(at, kind, meant))
        return meant or ""

    def _template(self, at: int) -> int:
        if self._code[at] == "}":
            self._open.pop()
        text = _TEMPLATE_TEXT.match(self._code, at + 1)
        assert text
        if text[1] == "${":
            self._open.append("${")
        self.last_token, self.ends_in_code = "{" if text[1] == "${" else _VALUE, bool(text[1])
        return text.end()

    def _string(self, start: int) -> int:
        code, self.last_token = self._code, _VALUE
        if fine := _STRING.match(code, start):
            return fine.end()
        straight = _STRAIGHT[code[start]]
        line_end = found if (found := code.find("\n", start)) >= 0 else len(code)
        quotes = [
            start + each.start()
            for each in re.finditer(rf"\\.|([{_QUOTES[straight]}])", code[start:line_end])
            if each[1] and each.start()
        ]
        # An apostrophe is followed by more of the text.
        end = next((at for at in quotes if self._can_end_a_string(at, line_end)), None)
        if end is None:
            if code[start] != straight:
                self.strays.append(Stray(start, Junk.QUOTE, straight))
            self.ends_in_code = line_end < len(code)
            return line_end
        is_repaired = code[start] + code[end] != 2 * straight
        for at in start, *(each for each in quotes if each <= end):
            if at in (start, end) and code[at] != straight:
                self.strays.append(Stray(at, Junk.QUOTE, straight))
            elif start < at < end and code[at] == straight and is_repaired:
                self.strays.append(Stray(at, Junk.QUOTE, f"\\{straight}"))
        return end + 1

    def _can_end_a_string(self, at: int, line_end: int) -> bool:
        rest = self._code[at + 1 : min(at + 40, line_end)]
        plain = "".join(_LOOK_ALIKES.get(each, each) for each in rest if category(each) != "Cf")
        return _AFTER_A_STRING.match(plain) is not None
