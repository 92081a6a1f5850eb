"""Gives a page the original text of each probed function, for `toString`.

The texts are sent ahead, because a page has no way to ask for one that its Content-Security-Policy
or its service worker could not see. `js/function-texts.js` is the other half.
"""

import json
import re
from collections.abc import Mapping
from itertools import pairwise

from evtui.live.probing import RUNTIME_NAME
from evtui.trace.schema import Site


def call_that_keeps(code: str, functions: Mapping[int, Site]) -> str:
    """A JavaScript expression in ASCII that is safe inside a script element.

    The code is cut wherever a function starts or ends, and a function is a range of those pieces.
    That sends nested functions only once.
    """
    line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", code))]
    spans = {
        index: (line_starts[at.line - 1] + at.column, line_starts[at.end_line - 1] + at.end_column)
        for index, at in functions.items()
    }
    cuts = sorted({offset for span in spans.values() for offset in span})
    numbers = {offset: number for number, offset in enumerate(cuts)}
    ranges = [(index, numbers[start], numbers[end]) for index, (start, end) in spans.items()]
    pieces = [code[start:end] for start, end in pairwise(cuts)]
    arguments = json.dumps([pieces, ranges], separators=(",", ":"))[1:-1].replace("<", r"\u003c")
    return f"{RUNTIME_NAME}.keepTexts({arguments})"
