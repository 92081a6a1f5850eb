"""What HTML and SVG share: text that stays text, and the debugger's colours."""

import re
from html import escape
from typing import NamedTuple

from evtui.text import one_row
from evtui.ui.palette import style

MONOSPACE = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace"
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", one_row(text)))


class Look(NamedTuple):
    colour: str
    background: str
    font: str
    """As CSS declarations."""


def look(theme: str, roles: str) -> Look:
    found = style(theme, roles)
    assert found.color and found.bgcolor
    colours = found.color.name, found.bgcolor.name
    declarations = {
        "font-weight:700;": found.bold,
        "font-style:italic;": found.italic,
        "text-decoration:underline;": found.underline,
        "text-decoration:line-through;": found.strike,
    }
    colour, background = reversed(colours) if found.reverse else colours
    return Look(colour, background, "".join(text for text, is_on in declarations.items() if is_on))


def svg(width: float, height: float, title: str, css: str, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}"'
        f' viewBox="0 0 {width:g} {height:g}" role="img" xml:space="preserve">\n'
        f"<title>{escaped(title)}</title>\n"
        f"<style>text{{font-family:{MONOSPACE};white-space:pre}}{css}</style>\n{body}\n</svg>"
    )
