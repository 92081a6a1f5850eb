"""What a signal does to a live command that has no screen.

A signal is for the program, and evtui then reports on it or saves it. SIGTERM must still end evtui,
whatever the program does and however long the report takes.
"""

import os
import signal
import sys
import time
from threading import Thread

from evtui.errors import EXIT_SIGNAL
from evtui.signals import on_termination
from evtui.trace.feed import Feed

PROGRAM_S = 10
"""How long after SIGTERM the program may take over its own shutdown, before it is stopped."""
REPORT_S = 10
"""How long evtui may then take to report or to save."""
SAME_SIGNAL_S = 1
"""A signal to the whole group can end the program before evtui's own handler has run."""


class LiveSignals:
    def __init__(self, feed: Feed, is_saving: bool) -> None:
        """A command that is saving a trace is not interrupted by Ctrl+C, which would lose it."""
        self._feed, self._is_saving = feed, is_saving
        if feed.launch.host.has_page:
            on_termination(self._close_page, "SIGINT")
        else:
            from evtui.live.node.signals import SignalRelay

            SignalRelay(feed.send_signal, self._note)

    def _close_page(self, number: int, _: object) -> None:
        self._note(number)
        self._feed.send_signal(number)

    def _note(self, number: int) -> None:
        if self._feed.seconds_since_end() > SAME_SIGNAL_S and not self._is_saving:
            sys.exit(EXIT_SIGNAL + number)
        self._feed.note_signal(number)
        if number == signal.SIGTERM:
            Thread(target=self._end_in_time, daemon=True).start()

    def _end_in_time(self) -> None:
        time.sleep(PROGRAM_S)
        # Closing could itself be what is stuck, so it gets a thread of its own.
        Thread(target=self._feed.close, daemon=True).start()
        time.sleep(REPORT_S)
        os._exit(EXIT_SIGNAL + signal.SIGTERM)
