"""`evtui record`."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from evtui import headless
from evtui.feed import Feed
from evtui.text import one_row
from evtui.trace.events import EXIT_INTERRUPTED, RECORDING_SUFFIX, Chunk, Ending, Reason, misuse
from evtui.trace.recording import write_recording
from evtui.trace.replay import Replay


def check_output(output: Path) -> None:
    """Before the program runs, since a live one cannot be run again for free."""
    if output.suffix not in (RECORDING_SUFFIX, ".json"):
        raise misuse(
            f"-o {output}: the name must end in {RECORDING_SUFFIX}, or in .json for Perfetto"
        )
    if output.is_dir() or not os.access(output.parent, os.W_OK):
        raise misuse(f"-o {output}: no file can be written there")


def record(replay: Replay, feed: Feed, output: Path) -> int:
    """With the program's output and exit code, as from `evtui run`. Ctrl+C keeps what there is."""
    try:
        status = headless.run(replay, feed)
    except KeyboardInterrupt:
        status = EXIT_INTERRUPTED
        replay.add(Chunk([], [], {}, b"", Ending(Reason.SIGNAL, status, "SIGINT")))
    if replay:
        _save(replay, output)
        print(one_row(f"evtui: saved {len(replay):,} steps in {output}"), file=sys.stderr)
    return status


def _save(replay: Replay, output: Path) -> None:
    try:
        with TemporaryDirectory(prefix=".evtui-", dir=output.parent) as folder:
            draft = Path(folder, output.name)
            with draft.open("wb") as file:
                if output.suffix == RECORDING_SUFFIX:
                    write_recording(replay.trace, file)
                else:
                    from evtui.trace.perfetto import write_events

                    write_events(replay, file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(output)
    except OSError as error:
        raise misuse(f"cannot write {output}: {error.strerror}") from None
