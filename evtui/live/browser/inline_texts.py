"""Sends an inline script's original text inside its probed text, as a comment.

`js/inline-texts.js` is the other half, which puts the original back in the element.
"""

import re

_UNSAFE = re.compile(r"[%*<\n]")
"""These could end the comment or the element, or move the lines that follow."""


def comment_that_keeps(code: str, site: int) -> str:
    """All that is not ASCII stays as it is, so the browser decodes it with the page's charset."""
    escaped = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02x}", code)
    return f"/*evtui-original {site} {escaped}*/"
