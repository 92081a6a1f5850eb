"""The open program, its run, and the user's place in it. A screen only draws this."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from evtui.analysis.flows import flows_of
from evtui.debugger.after_trim import follow_trim, subject_after_trim
from evtui.debugger.background import Background, is_long
from evtui.debugger.cursor import Cursor
from evtui.debugger.document import Document
from evtui.debugger.drafts import Draft
from evtui.errors import Ended
from evtui.launch import Input, Launch
from evtui.recorders import open_recording, start_recorder
from evtui.source.files import scenario_name
from evtui.trace.feed import Feed
from evtui.trace.kinds import Queue
from evtui.trace.past import Past
from evtui.trace.replay import Replay
from evtui.trace.schema import Chunk, Dropped
from evtui.trace.store import Trace

if TYPE_CHECKING:  # The first screen does not wait for these to load.
    from evtui.analysis.exploration import Exploration
    from evtui.analysis.history import History
    from evtui.analysis.hunt import Hunt
    from evtui.analysis.races import Races
    from evtui.analysis.why import Subject
    from evtui.debugger.inspector import Inspector

SHORT_RUN = 100_000
"""A longer one is not run again unasked: that would take long, and need the memory."""
SEARCH_PROGRESS_EVERY_S = 0.4
UNFOLLOWED_EVERY_S = 0.1
_READERS = ThreadPoolExecutor(max_workers=256)
"""Each live process has a thread waiting on it."""


class Session:
    def __init__(self, feed: Feed, document: Document) -> None:
        """It waits for the first step, and raises `Ended` if the run has none."""
        self._feed, self.document, replay = feed, document, Replay(feed.launch.host)
        while not replay:
            _add(replay, feed.read())
        self.cursor = Cursor(replay)
        self.hidden: Cursor | None = None
        """While the future is hidden: where in the whole run the cursor's own replay stops."""
        self._processes = [(feed, replay)]
        """Those of a live run or a recording. The cursor is in one of them."""
        self.on_answer: Callable[[], object] = lambda: None
        """Called from another thread, when values or the results of conditions have come."""
        self.until_replaceable: Callable[[], Awaitable[object]] = lambda: asyncio.sleep(0)
        """Awaited just before a new run is taken, so that a screen can finish with a key."""
        self.marked: Subject | None = None
        self.exploration: Exploration | None = None
        self.races: Races | None = None
        """Once a search for other orders has ended."""
        self.background = Background()
        self.trace_lock = Lock()
        """Held while a trace grows, so that another thread can save it whole."""
        self._killed_earlier: list[str] = []
        self._hunt: Hunt | None = None
        self._past: Past | None = None
        self._inspector: Inspector | None = None
        self._history: History | None = None
        self._has_moved = asyncio.Event()

    @property
    def launch(self) -> Launch:
        return self._feed.launch

    @property
    def trace(self) -> Trace:
        return self.cursor.replay.trace

    @property
    def lesson(self) -> str | None:
        """The name of the one that is open, even if the user has edited it."""
        return scenario_name(Path(self.launch.path)) if self.launch.is_scenario else None

    @property
    def unchanged_lesson(self) -> str | None:
        return None if self.document.is_unsaved else self.lesson

    @property
    def whole(self) -> Replay:
        """The run that the cursor is in, with its future even if that is hidden."""
        return (self.hidden or self.cursor).replay

    @property
    def replays(self) -> list[Replay]:
        """One for each process or worker."""
        return [replay for _, replay in self._processes if replay]

    def switch_process(self, replay: Replay) -> None:
        self._forget_run()
        self.cursor.switch_to(replay, keeps_breakpoints=True)
        self.cursor.jump(0)

    def close(self) -> None:
        self._feed.close()  # Frees the thread that is waiting for a chunk.
        self._forget_run()
        self.document.close()

    # Hiding the future.

    def hide_after(self, step: int, past: Past | None = None) -> None:
        """The cursor moves to a copy of the run that stops there, so nothing can show more."""
        self.hidden = Cursor(self.whole)
        self.hidden.jump(step)
        past = past or self._past
        self._past = past if past and past.is_of(self.whole, step) else Past(self.whole, step)
        self._show_only(self._past)

    async def prepare_to_hide(self, step: int) -> None:
        """In a long run, so that `hide_after` has nothing left to work out."""
        whole = self.whole
        if is_long(whole) and not (self._past and self._past.is_of(whole, step)):
            self._past = await self.background.run(lambda: indexed_past(whole, step))

    def reveal(self) -> None:
        whole, self.hidden, self._past = self.whole, None, None
        dropped = whole.trace.dropped.steps - self.trace.dropped.steps
        self.cursor.jump(self.cursor.step - dropped)
        self._show_only(whole)

    def _show_only(self, replay: Replay) -> None:
        self._forget_run()
        self.cursor.switch_to(replay, keeps_breakpoints=True)
        self.test_conditions()
        self.note_move()

    # The run.

    async def record_ahead(self, on_progress: Callable[[bool], None]) -> None:
        """Until the run ends or is replaced. The argument says whether the user is waiting."""
        await self._read(*self._processes[0], on_progress)

    async def record_others(self, on_progress: Callable[[bool], None]) -> None:
        """The further processes of a live run or a recording, until it is cancelled."""
        feed, loop, others = self._feed, asyncio.get_running_loop(), asyncio.Queue[Feed]()

        def hear_of(other: Feed) -> None:
            with suppress(RuntimeError):  # The screen has closed.
                loop.call_soon_threadsafe(others.put_nowait, other)

        feed.watch_others(hear_of)
        async with asyncio.TaskGroup() as readers:
            readers.create_task(self._note_unfollowed(feed, on_progress))
            while not feed.launch.can_rerun:
                process = await others.get(), Replay(feed.launch.host)
                self._processes.append(process)
                readers.create_task(self._read(*process, on_progress))

    async def _note_unfollowed(self, feed: Feed, on_progress: Callable[[bool], None]) -> None:
        """A process can start without the recorder long after the first trace has ended."""
        is_running = bool(feed.launch.live)
        while is_running and feed is self._feed:
            is_running = feed.is_running  # Asked first, so that one more look follows the end.
            for process, replay in product(feed.unfollowed(), self.replays):
                if process not in replay.trace.unrecorded:
                    replay.trace.unrecorded.append(process)
                    on_progress(True)
            await asyncio.sleep(UNFOLLOWED_EVERY_S)

    async def _read(self, feed: Feed, replay: Replay, on_progress: Callable[[bool], None]) -> None:
        cursor, processes = self.cursor, self._processes
        while processes is self._processes and not replay.trace.ending:
            if replay is self.whole and not self.wants_more:
                on_progress(True)
                self._has_moved.clear()
                if not self.wants_more:
                    await self._has_moved.wait()
                continue
            chunk = await asyncio.get_running_loop().run_in_executor(_READERS, feed.read)
            await self.background.until_idle()
            dropped = replay.trace.dropped
            with self.trace_lock:
                replay.add(chunk)
            if replay is cursor.replay:
                if replay.trace.dropped != dropped:
                    self._follow_trim(dropped)
                self._take(chunk, on_progress)
            elif processes is self._processes:
                # A recording's processes come all at once, and only the last needs a redraw.
                on_progress(bool(chunk.sources) and all(each for _, each in reversed(processes)))

    @property
    def wants_more(self) -> bool:
        return (self.hidden or self.cursor).wants_more

    def _follow_trim(self, before: Dropped) -> None:
        self._history = None
        follow_trim(self.cursor, before)
        self.marked = self.marked and subject_after_trim(self.marked, self.history(), before)

    def _take(self, chunk: Chunk, on_progress: Callable[[bool], None]) -> None:
        cursor = self.cursor
        if chunk.sites:
            cursor.breakpoints.place_wanted()
        if chunk.rows.get("measurements"):  # The run that tests them did not know of it.
            cursor.breakpoints.forget_tests()
            self.test_conditions()
        was_seeking = cursor.is_seeking
        cursor.carry_on()
        has_arrived = was_seeking and not cursor.is_seeking
        on_progress(bool(has_arrived or chunk.ending or self.launch.live))

    def note_move(self) -> None:
        """The cursor may now want more to be recorded."""
        self._has_moved.set()

    async def replace_run(
        self, launch: Launch, step: int = 0, keeps_breakpoints: bool = True
    ) -> None:
        """The old run stays until the new one has reached the step, and if it raises `Ended`."""
        if launch.live:
            await self._stop_live_program()  # It may hold a port that the new run needs.
        await self._replace_feed(start_recorder(launch), step, keeps_breakpoints)

    async def _stop_live_program(self) -> None:
        """It may take seconds to clean up, and the screen goes on meanwhile."""
        if self.launch.live:
            await asyncio.to_thread(self._feed.close)

    async def _replace_feed(self, feed: Feed, step: int, keeps_breakpoints: bool) -> None:
        replay = Replay(feed.launch.host)
        with ExitStack() as unless_taken:
            unless_taken.enter_context(feed)
            while len(replay) <= step and not replay.trace.ending:
                _add(replay, await asyncio.to_thread(feed.read))
            await self._stop_live_program()
            await self.until_replaceable()
            unless_taken.pop_all()
        self._feed.close()
        self._killed_earlier = self.killed
        self._feed, self._processes = feed, [(feed, replay)]
        self._forget_run()
        self.cursor.switch_to(replay, keeps_breakpoints)
        self.cursor.jump(step)
        if self.hidden:
            self.hidden = None
            self.hide_after(self.cursor.step)
        self.note_move()

    async def send_input(self, sent: Input) -> None:
        """The run is recorded again, and is the same up to the input."""
        measured = self.trace.measured().before(sent.step + 1)
        launch = self.launch.with_input(sent)._replace(measurements=measured)
        await self.replace_run(launch, sent.step + 1)

    async def send_real_input(self, sent: Input) -> None:
        await self._feed.send_input(sent)

    async def load(self, document: Document) -> None:
        """The same one again, or another. Raises `Ended` if it cannot run."""
        is_same = document is self.document
        try:
            await self.replace_run(document.read(), keeps_breakpoints=is_same)
        except Ended:
            document.live = self.launch.live if is_same else None
            raise
        if not is_same:
            self.document.close()
            self.document = document

    async def load_rescued(self, rescued: Draft) -> None:
        """A trace that an earlier debugger saved as it ended. Raises `Ended` if it is damaged."""
        feed = await asyncio.to_thread(open_recording, str(rescued.path), self.launch.limits)
        await self._replace_feed(feed, 0, keeps_breakpoints=False)
        self.document.close()
        self.document = Document(feed.launch)
        self.document.draft, self.document.is_unsaved = rescued, True

    def has_a_file_changed(self) -> bool:
        """Since the last call."""
        return not self.launch.is_stored and self.document.has_changed(self.trace.sources)

    @property
    def offers_live(self) -> bool:
        ending = self.trace.ending
        is_unmodelled = ending is not None and ending.is_unmodelled
        return is_unmodelled and self.document.is_users_file and self.launch.can_rerun

    def signal_program(self, number: int) -> None:
        if self.launch.live:
            self._feed.send_signal(number)

    @property
    def killed(self) -> list[str]:
        """The names of the live processes, in all runs so far, that outlasted SIGTERM."""
        return self._killed_earlier + self._feed.killed()

    @property
    def is_running_live(self) -> bool:
        """One of a command's processes may have ended while the command goes on."""
        return self._feed.is_running

    def _forget_run(self) -> None:
        if self._inspector:
            self._inspector.close()
        if self.exploration:
            self.exploration.stop()
        if self._hunt:
            self._hunt.stop()
        self._inspector = self._history = self.marked = self.exploration = self.races = None

    # Questions about it.

    @property
    def is_short(self) -> bool:
        return self.trace.ending is not None and len(self.trace) < SHORT_RUN

    def history(self) -> "History":
        from evtui.analysis.history import History

        replay, known = self.cursor.replay, self._history
        if known is None or (known.replay, known.length) != (replay, len(replay)):
            known = self._history = History(replay)
        return known

    def inspector(self) -> "Inspector":
        from evtui.debugger.inspector import Inspector

        if self._inspector is None:
            self._inspector = Inspector(self.launch, self.whole.trace, lambda: self.on_answer())
        return self._inspector

    def test_conditions(self) -> None:
        breakpoints = self.cursor.breakpoints
        if not self.launch.can_rerun:
            breakpoints.conditions.clear()
        elif conditions := breakpoints.untested_conditions():
            self.inspector().test(conditions, breakpoints.take_hits)

    async def search(self, is_quick: bool, on_progress: Callable[["Exploration"], None]) -> bool:
        """For other orders. Returns False if the run or the search was replaced meanwhile."""
        from evtui.analysis.exploration import Exploration
        from evtui.analysis.races import Races

        if self.exploration:
            self.exploration.stop()
        exploration = self.exploration = Exploration(self.launch, is_quick, self.cursor.replay)

        history = self.history()

        def search() -> Races:
            exploration.run()
            races = Races(history, exploration)
            if self.exploration is exploration:
                races.findings  # noqa: B018 (worked out here, and not while a key waits)
            return races

        result = asyncio.ensure_future(asyncio.to_thread(search))
        while not (await asyncio.wait([result], timeout=SEARCH_PROGRESS_EVERY_S))[0]:
            on_progress(exploration)
        if self.exploration is exploration:
            self.races = result.result()
        return self.exploration is exploration

    async def hunt(self, on_progress: Callable[["Hunt"], None]) -> "Hunt":
        """For a race in a live run. Raises `Ended` if it cannot run."""
        from evtui.analysis.hunt import Hunt

        hunt = self._hunt = Hunt(self.launch)
        await self._stop_live_program()  # It may hold a port that the hunt's runs need.
        result = asyncio.ensure_future(asyncio.to_thread(hunt.run))
        try:
            while not (await asyncio.wait([result], timeout=SEARCH_PROGRESS_EVERY_S))[0]:
                on_progress(hunt)
        finally:
            hunt.stop()
        result.result()
        return hunt

    def first_hold(self) -> tuple[Replay, int] | None:
        """The process and the step at which a live run parts from a plain one."""
        held = ((each, step) for each in self.replays for step in each.trace.held_steps())
        return next(((replay, step) for replay, step in held if step < len(replay)), None)

    @property
    def missed_holds(self) -> int:
        return self._feed.missed_holds()

    def stop(self) -> None:
        """A move that is waiting for steps, and a search that the user asked for."""
        self.cursor.stop()
        if self._hunt:
            self._hunt.stop()
        if self.exploration and not self.exploration.is_quick:
            self.exploration.stop()


def indexed_past(whole: Replay, step: int) -> Past:
    """With all that the screen would otherwise work out as it drew it."""
    past = Past(whole, step)
    for queue in Queue:
        past.queue(queue)
    past.page()
    past.promises()
    flows_of(past)
    return past


def _add(replay: Replay, chunk: Chunk) -> None:
    replay.add(chunk)
    if chunk.ending and not replay:
        raise Ended(*chunk.ending)
