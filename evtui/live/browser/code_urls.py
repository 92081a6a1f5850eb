"""Names the user's code that runs from a `javascript:`, `data:` or `blob:` URL.

No server sends such code, so it gets no probes.
"""

from typing import Any
from urllib.parse import unquote, urlsplit

from evtui.live.browser.probing import PageProbing
from evtui.source.single_calls import is_at_most_one_call


def note_navigation(probing: PageProbing, url: str) -> None:
    """As with an attribute such as `onclick`, code that only makes one call hides nothing."""
    scheme, _, code = url.partition(":")
    if scheme == "javascript" and not is_at_most_one_call(unquote(code)):
        probing.omit_url()


def note_script(probing: PageProbing, url: str, initiator: dict[str, Any]) -> None:
    """The script is the user's if the user's markup or code asked for it, and not a library.

    https://chromedevtools.github.io/devtools-protocol/tot/Network/#type-Initiator
    """
    if not url.startswith(("data:", "blob:")):
        return
    places = [*initiator.get("stack", {}).get("callFrames", ()), initiator]
    # The recorder's own frames have no server.
    place = next((each for each in places if urlsplit(each.get("url", "")).netloc), None)
    if place and probing.is_the_page(place["url"]):
        probing.omit_url(int(place.get("lineNumber", -1)) + 1)
    elif place and probing.is_users(place["url"]):
        probing.omit_url()
