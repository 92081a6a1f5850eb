"""Parses JavaScript that V8 has accepted, steering tree-sitter round what it gets wrong."""

import re
from itertools import pairwise

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_GAP = rb"(?:\s|/\*(?:(?!\*/).)*\*/|//[^\n]*\n)*+"
_LINE_GAP = rb"(?=(?:[ \t]|/\*[^\n]*?\*/)*+(?:\n|//|/\*))" + _GAP
_WORD_START = rb"(?<![\w$#\x80-\xff])"

# Each mask is as long as what it hides. A match with a first group is left alone.
_MASKS = {
    # It reads `await (f)()` and `await [a].map(f)` as uses of a variable named await.
    rb"(\bfor%b)?%bawait(?=%b[(\[])" % (_GAP, _WORD_START, _GAP): b"void ",
    # It rejects these escapes, which templates allow.
    rb"(\\\\)|\\(?:\d|x(?![0-9a-fA-F]{2})|u(?![0-9a-fA-F]{4}|{[0-9a-fA-F]+}))": b"\\n",
    # It ends the statement at a `let` that ends its line.
    rb"(\.)?%blet(?=%b)" % (_WORD_START, _LINE_GAP): b"var",
    # At the start of a line, it takes a name such as `in_use` for the operator.
    rb"(\\)?%bin(?=(?:stanceof)?[_$\d\x80-\xff])" % _WORD_START: b"xn",
}
# It joins the next line to these, though it cannot continue them.
_OPEN_ENDS = (
    rb"(?:}|\b(?:return|yield|break|continue|debugger|(?:let|var)\s+[\w$]+(?:\s*,\s*[\w$]+)*))"
    rb"(?=%b[-+/(\[`])|(?:\+\+|--)(?=%b[(\[`])" % (_LINE_GAP, _LINE_GAP)
)

_MAY_BE_A_NAME = rb"(let(?=%b)|using(?=%b|\s*\[))" % (_LINE_GAP, _LINE_GAP)

# It does not know these, and code copied from a web page is full of no-break spaces.
_ODD_SPACES = re.compile(
    "|".join(map(chr, [0, 0xA0, 0x1680, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000])).encode()
)

_JAVASCRIPT = Language(tree_sitter_javascript.language())


def parse(source: bytes) -> tuple[bytes, Node]:
    """The source, with a semicolon at the end of any line that needed one, and its tree."""
    root = parse_masked(source)

    ends = [found.end() for found in re.finditer(_OPEN_ENDS, _plainly_spaced(source), re.DOTALL)]
    cuts = [0, *(end for end in ends if _ends_statement(root, end)), len(source)]
    repaired = b";".join(source[start:end] for start, end in pairwise(cuts))
    return repaired, root if repaired == source else parse_masked(repaired)


def misread_name(source: bytes, root: Node) -> Node | None:
    """A variable that is called `let` or `using`, where it has been taken for the keyword."""
    for found in re.finditer(_MAY_BE_A_NAME, source, re.DOTALL):
        word = root.descendant_for_byte_range(*found.span(1))
        statement = word and word.parent
        if not (statement and statement.parent and statement.type.endswith("_declaration")):
            continue
        is_body = statement in map(statement.parent.child_by_field_name, ("body", "consequence"))
        is_alone = statement.parent.type == "else_clause" or (
            is_body and not statement.parent.type.startswith("switch")
        )
        if found[1] == b"using" or is_alone:
            return word
    return None


def _plainly_spaced(source: bytes) -> bytes:
    return _ODD_SPACES.sub(lambda found: b" " * len(found[0]), source)


def _ends_statement(root: Node, offset: int) -> bool:
    last = root.descendant_for_byte_range(offset - 1, offset)
    if last is None or last.parent is None:
        return False
    if last.type == "}":
        before = last.parent.prev_sibling
        while before is not None and before.is_extra:
            before = before.prev_sibling
        return before is not None and before.type == "=>"
    if last.type in ("++", "--"):
        return last.prev_sibling is not None
    return last.type in ("identifier", "return", "yield", "break", "continue", "debugger")


def parse_masked(source: bytes, language: Language = _JAVASCRIPT) -> Node:
    parser = Parser(language)
    spaced = _plainly_spaced(source)
    masked = bytearray(spaced)
    for pattern, mask in _MASKS.items():
        for found in re.finditer(pattern, spaced, re.DOTALL):
            if found[1] is None:
                masked[found.start() : found.end()] = mask
    root = parser.parse(masked).root_node
    masked[:] = source  # Nodes read their text from here.
    if root.has_error and not (plain := parser.parse(source).root_node).has_error:
        return plain
    return root
