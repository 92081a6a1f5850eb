"""What each host has and does. JavaScript gets the same record, so no code compares names."""

from typing import NamedTuple

from evtui.trace.kinds import Stage

KIB = 1024


class Host(NamedTuple):
    """The defaults are Node 24's."""

    name: str
    title: str
    version: str = "24.0.0"

    # Its loop.
    first_stage: Stage = Stage.MAIN
    phases: tuple[Stage, ...] = (
        *(Stage.TIMERS, Stage.PENDING, Stage.IDLE_PREPARE),
        *(Stage.POLL, Stage.CHECK, Stage.CLOSE),
    )
    drains: tuple[Stage, ...] = (Stage.TICKS, Stage.MICROTASKS)
    has_page: bool = False
    """It runs HTML's event loop and has a DOM. Otherwise it runs libuv's, and has a process."""
    timers_come_first: bool = False
    """Otherwise they run once before the loop, and then end each iteration."""
    pending_passes_after_poll: int = 8
    drains_between_callbacks: bool = True
    """Otherwise only after a whole list of timers, or a whole batch of immediates."""
    drains_before_check: bool = True
    """It matters only for what an uncaught error has left in the queues."""
    intervals_survive_errors: bool = True
    loop_start_ms: float = 0.1
    """From the end of the main script. This and the next decide who usually wins a race."""
    pool_start_ms: float = 0.4

    # Its promises.
    await_wraps_promises: bool = False
    """It puts even a promise inside a new one, which takes two more jobs."""
    has_early_async_generators: bool = False
    promise_try_wraps: bool = True
    rejections_are_fatal: bool = True

    # Its modules. The turns are those of the microtask queue, measured on the real runtime.
    has_es_modules: bool = True
    runs_modules_at_once: bool = False
    """A main file that is declared a module, and awaits nothing, does not run in a microtask."""
    import_turns: int = 5
    """Until an imported module runs."""
    import_turns_per_level: int = 2
    import_resolve_turns: int = 5
    async_import_resolve_turns: int = 5
    cached_import_turns: int = 7
    main_failure_turns: int = 4

    # Its library.
    has_web_globals: bool = True
    has_newest_built_ins: bool = False
    """`Temporal`, base64 and hex for `Uint8Array`, and what `newest-built-ins.js` refuses."""
    has_early_streams: bool = False
    """Streams and sockets as they were before Node 14 reordered their events."""
    has_late_streams: bool = False
    """Bytes are read a chunk at a time and flow a chunk ahead. `pause()` skips the destroyed."""
    stream_buffer: int = 64 * KIB
    read_file_chunk: int = 512 * KIB
    promised_read_file_chunk: int = 512 * KIB
    promised_read_file_stats: bool = True
    """Otherwise it does not use the file's size, and reads until nothing comes."""
    can_flush_writes: bool = True
    has_one_trip_files: bool = False
    """`readFile` of up to one chunk, and `writeFile`, are each one job for the thread pool."""

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.phases + self.drains


NODE = Host("node", "Node 24")
NODE_10 = Host(
    "node10",
    "Node 10",
    "10.24.1",
    timers_come_first=True,
    pending_passes_after_poll=0,
    drains_between_callbacks=False,
    drains_before_check=False,
    intervals_survive_errors=False,
    loop_start_ms=0.6,
    pool_start_ms=0.9,
    await_wraps_promises=True,
    has_early_async_generators=True,
    rejections_are_fatal=False,
    has_es_modules=False,
    has_web_globals=False,
    has_early_streams=True,
    stream_buffer=16 * KIB,
    read_file_chunk=8 * KIB,
    promised_read_file_chunk=16 * KIB,
    promised_read_file_stats=False,
    can_flush_writes=False,
)
NODE_26 = Host(
    "node26",
    "Node 26",
    "26.15.1",
    drains_before_check=False,
    pool_start_ms=0,
    runs_modules_at_once=True,
    import_turns=1,
    import_turns_per_level=0,
    import_resolve_turns=4,
    cached_import_turns=5,
    main_failure_turns=3,
    has_newest_built_ins=True,
    has_late_streams=True,
    has_one_trip_files=True,
)
BROWSER = Host(
    "browser",
    "Browser",
    "",
    first_stage=Stage.SCRIPT,
    phases=(Stage.TASK, Stage.RENDER, Stage.IDLE),
    drains=(Stage.MICROTASKS,),
    has_page=True,
    promise_try_wraps=False,
)
HOSTS = {host.name: host for host in (NODE, NODE_10, BROWSER, NODE_26)}
