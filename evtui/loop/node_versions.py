"""How the loops of Node's versions differ. `vm/js/version.js` has what programs see of it."""

from typing import NamedTuple


class Version(NamedTuple):
    timers_come_first: bool
    """Otherwise they run once before the loop, and then end each iteration."""
    pending_passes_after_poll: int
    drains_between_callbacks: bool
    """Otherwise only after a whole list of timers, or a whole batch of immediates."""
    has_es_modules: bool


VERSIONS = {"node": Version(False, 8, True, True), "node10": Version(True, 0, False, False)}
