"""Cleans a script or a page that was copied from the web. One that could work is left alone."""

import re
from collections import Counter
from collections.abc import Callable
from html import unescape
from textwrap import dedent
from typing import NamedTuple

from evtui.source.strays import Junk, Scan

_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_BLANK = rf"(?:[^\S\n]|[{_INVISIBLE}])*+"
_FENCE = re.compile(rf"^{_BLANK}(?:`{{3,}}|~{{3,}}){_BLANK}([\w+#-]*)[^`\n;()]*$\n?", re.MULTILINE)
_LANGUAGES = "javascript|typescript|js|jsx|mjs|cjs|ts|node|nodejs|html|xml|vue"
_LABELS = (
    "复制代码|複製代碼|複製程式碼|复制|複製|コードをコピーする|コードをコピー|コピー|코드 복사|복사"
    "|copy code|copy to clipboard|copy|copiar código|copiar el código|copiar|copier le code|copier"
    "|code kopieren|kopieren|copia codice|копировать код|скопировать код|копировать"
)
_LAST_LABEL = re.compile(
    rf"(?:^|(?<=[;)}}>\uff09\uff1b])){_BLANK}({_LABELS})[\s{_INVISIBLE}]*\Z", re.I | re.MULTILINE
)
_FIRST_LABEL = re.compile(rf"\A\s*(?:(?:{_LANGUAGES})\s*)?({_LABELS})(?:\s*Edit)?{_BLANK}\n", re.I)
_LABEL_ROOM = 200
_NUMBER = re.compile(rf"{_BLANK}(\d{{1,5}})(?:[.:](?!\S)|\s*[|│](?!\|))?[ \t\xa0]?")
_LOOKS_LIKE_CODE = re.compile(r"[;{}]\s*$|\w\(.*\)\s*$| = |^\s*<", re.MULTILINE)
_PAGE = re.compile(rf"[\s{_INVISIBLE}]*<")
_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(?P<name>[a-z][\w-]*+)(?:\"[^\"]*\"|'[^']*'|[^<>\"'])*+>",
    re.I | re.DOTALL,
)
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#39|#x27);")
_RAW_TEXT = ("script", "style", "textarea", "title")
_ATTRIBUTE = re.compile(
    r"""(?<=\s)([\w:-]++)(\s*=\s*)("[^"]*"|'[^']*'|[“”][^“”"]*[“”]|[‘’][^‘’']*[‘’])"""
)
_DATA_TYPE = re.compile(r"\stype\s*=\s*+\W?+(?!module|\w+/(?:java|ecma)script)\w", re.I)


class Cleaned(NamedTuple):
    text: str
    changes: Counter[Junk]


def clean(text: str, is_valid: Callable[[str], bool]) -> Cleaned:
    """`is_valid` judges the syntax of a script or a module."""
    cleaner = _Cleaner(is_valid)
    return Cleaned(cleaner.clean(text), +cleaner.changes)


def first_numbered_line(lines: list[str]) -> int | None:
    """From which each has the next number, up to the end. It takes two to tell."""
    first, expected, count = None, None, 0
    for index in reversed(range(len(lines))):
        if not lines[index].strip():
            continue
        found = _NUMBER.match(lines[index])
        if not found or expected not in (None, int(found[1])):
            break
        first, expected, count = index, int(found[1]) - 1, count + 1
    return first if count > 1 else None


class _Cleaner:
    def __init__(self, is_valid: Callable[[str], bool]) -> None:
        self._is_valid = is_valid
        self.changes = Counter[Junk]()

    def clean(self, text: str) -> str:
        if not _PAGE.match(text):
            text = self._without_line_numbers(self._without_labels(self._without_fences(text)))
        if not _PAGE.match(text):
            return self._script(text)
        start = text.index("<")
        self.changes[Junk.INVISIBLE] += sum(map(text[:start].count, _INVISIBLE))
        text = self._page(re.sub(f"[{_INVISIBLE}]", "", text[:start]) + text[start:])
        # In a page a label is only text, so it is junk only in the company of other junk.
        return self._without_labels(text) if self.changes.total() else text

    def _without_fences(self, text: str) -> str:
        fences: list[re.Match[str]] = []
        for fence in _FENCE.finditer(text):
            before = text[fences[-1].end() if fences else 0 : fence.start()]
            if _PAGE.match(before) or Scan(before).ends_in_code:
                fences.append(fence)
        if not fences:
            return text
        # Backticks can be valid: three begin an empty template, which is then called as a tag.
        # That always throws, unless a function stands before it.
        token_before = Scan(text[: fences[0].start()]).last_token
        if token_before not in ("", ";", ":") and self._is_valid(text):
            return text
        self.changes[Junk.FENCE] += len(fences)
        ends = [*(fence.start() for fence in fences[1:]), len(text)]
        parts: list[tuple[str, str | None]] = [(text[: fences[0].start()], None)]
        for index, (fence, end) in enumerate(zip(fences, ends, strict=True)):
            parts.append((text[fence.end() : end], None if index % 2 else fence[1]))
        is_page = bool(_PAGE.match(parts[1][0]))
        if len(fences) == 1 and not parts[1][0].strip():  # Only the closing one was copied.
            return parts[0][0]
        return "".join(self._part(part, language, is_page) for part, language in parts)

    def _part(self, part: str, language: str | None, is_page: bool) -> str:
        """The language is None outside the fences. What is not code becomes a comment."""
        if language is None:
            part = self._without_labels(part)
            is_code = bool(_LOOKS_LIKE_CODE.search(part)) or _only_comments(part)
        else:
            is_code = not language or language.lower() in _LANGUAGES.split("|")
        if is_code:
            return self._without_line_numbers(self._without_labels(part))
        part, lines = re.subn(r"(?m)^.*\S.*", r"<!-- \g<0> -->" if is_page else r"// \g<0>", part)
        self.changes[Junk.PROSE] += lines
        return part

    def _without_labels(self, text: str) -> str:
        """A label can be a valid name. Used nowhere else, it could only throw a ReferenceError."""
        for pattern in _LAST_LABEL, _FIRST_LABEL:
            start = max(0, len(text) - _LABEL_ROOM) if pattern is _LAST_LABEL else 0
            if not (label := pattern.search(text, start)):
                continue
            before, rest = text[: label.start()], text[: label.start()] + text[label.end() :]
            if not _PAGE.match(rest):
                is_a_name = re.search(rf"(?<![\w$]){re.escape(label[1])}(?![\w$])", rest)
                is_needed = self._is_valid(text) and (is_a_name or not self._is_valid(rest))
                if is_needed or not Scan(before).ends_in_code:
                    continue
            self.changes[Junk.LABEL] += 1
            text = rest
        return text

    def _without_line_numbers(self, text: str) -> str:
        lines = text.split("\n")
        first = first_numbered_line(lines)
        if first is None or self._is_valid(text) or not self._is_valid("\n".join(lines[:first])):
            return text
        for index in range(first, len(lines)):
            if number := _NUMBER.match(lines[index]):
                lines[index] = lines[index][number.end() :]
                self.changes[Junk.LINE_NUMBER] += 1
        # The rest of the gap after the numbers would otherwise end up inside templates.
        return "\n".join([*lines[:first], dedent("\n".join(lines[first:]))])

    def _script(self, code: str) -> str:
        entities = len(_ENTITY.findall(code))
        if entities and not self._is_valid(code) and self._is_valid(plain := _unescaped(code)):
            self.changes[Junk.ENTITY] += entities
            return plain
        strays = [each for each in Scan(code).strays if each.meant is not None]
        if not strays or self._is_valid(code):
            return code
        characters = list(code)
        for offset, kind, meant in strays:
            characters[offset] = meant or ""
            self.changes[kind] += 1
        return "".join(characters)

    def _page(self, text: str) -> str:
        """Curly quotes are valid in a tag, so they stay unless the page is seen to be damaged."""
        pieces: list[str] = []
        tags, at = [], 0
        while found := _MARKUP.search(text, at):
            pieces += text[at : found.start()], found[0]
            name, at = (found["name"] or "").lower(), found.end()
            if name:
                tags.append(len(pieces) - 1)
                pieces[-1] = _ATTRIBUTE.sub(self._handler, found[0])
            if name in _RAW_TEXT:
                end = re.compile(rf"</{name}|\Z", re.I).search(text, at)
                assert end
                is_script = name == "script" and not _DATA_TYPE.search(found[0])
                inner, at = text[at : end.start()], end.start()
                pieces.append(self._script(inner) if is_script else inner)
        for index in tags if self.changes.total() else ():
            pieces[index] = _ATTRIBUTE.sub(self._straightened, pieces[index])
        return "".join(pieces) + text[at:]

    def _handler(self, attribute: re.Match[str]) -> str:
        name, equals, value = attribute.groups()
        if not name.lower().startswith("on"):
            return attribute[0]
        code = self._script(value[1:-1])
        if value[0] in "'\"":
            return name + equals + _quoted(code, value[0])
        self.changes[Junk.QUOTE] += 2  # As part of the handler's code, they are a syntax error.
        return name + equals + _quoted(code)

    def _straightened(self, attribute: re.Match[str]) -> str:
        name, equals, value = attribute.groups()
        if value[0] in "'\"":
            return attribute[0]
        self.changes[Junk.QUOTE] += 2
        return name + equals + _quoted(value[1:-1])


def _unescaped(code: str) -> str:
    return _ENTITY.sub(lambda found: unescape(found[0]), code)


def _quoted(value: str, quote: str = '"') -> str:
    return quote + value.replace(quote, f"&#{ord(quote)};") + quote


def _only_comments(code: str) -> bool:
    return not Scan(code).last_token
