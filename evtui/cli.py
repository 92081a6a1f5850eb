"""The `evtui` command. Each path imports only what it needs, and only once the worker is off."""

import argparse
import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from evtui import arguments
from evtui.faults import fault
from evtui.feed import Feed, Stored
from evtui.launch import MILLION, Launch, Live
from evtui.recorder import start_recording
from evtui.signals import on_termination
from evtui.source.files import read_program, scenarios
from evtui.trace.events import EXIT_INTERRUPTED, EXIT_SIGNAL, RECORDING_SUFFIX, Ended, misuse

EXIT_PIPE_CLOSED = 141


def main() -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    args = arguments.parse(sys.argv[1:])
    on_termination(lambda number, _: sys.exit(EXIT_SIGNAL + number))
    try:
        status = _open(args)
        sys.stdout.flush()
    except Ended as ended:
        return _report(ended)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        _abandon(sys.stdout)
        return EXIT_PIPE_CLOSED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _report(misuse(f"cannot go on: {place}{error.strerror or error}"))
    except Exception as error:
        return _report(fault(error))
    return status


def _report(ended: Ended) -> int:
    from evtui.headless import report

    try:
        sys.stdout.flush()
    except OSError:
        _abandon(sys.stdout)
    try:
        report(ended.ending)
    except OSError:
        _abandon(sys.stderr)
    return ended.ending.exit_code


def _abandon(stream: TextIO) -> None:
    """Python flushes it again at exit, and would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _open(args: argparse.Namespace) -> int:
    if args.file is None and not (sys.stdin.isatty() and sys.stdout.isatty()):
        return _list_scenarios()
    if not (args.file or "").endswith(RECORDING_SUFFIX):
        return _carry_out(args, _launch(args), None)
    stored = _stored(args)
    return _carry_out(args, stored.launch, stored)


def _carry_out(args: argparse.Namespace, launch: Launch, stored: Stored | None) -> int:
    if args.command in ("explore", "compare"):
        from evtui import orders

        if launch.needs_the_model:
            raise misuse(f"`evtui {args.command}` {launch.needs_the_model}")
        if args.command == "compare":
            return orders.compare(launch)
        return orders.explore(launch, args.json)
    if args.command == "record":
        from evtui.trace.saving import check_output

        check_output(args.output)
    breaks = [arguments.breakpoint_at(text, launch.host) for text in getattr(args, "breaks", [])]
    with stored or start_recording(launch) as feed:
        if args.command is None:
            from evtui.ui.start import debug

            return debug(feed, args.host, breaks, args.theme, args.file is None, args.values)
        if launch.live:
            from evtui.live.signals import SignalRelay

            SignalRelay(feed.send_signal)
        return _run_headless(args, feed)


def _launch(args: argparse.Namespace) -> Launch:
    launch = read_program(args.file or str(scenarios()["classic"]), args.host, args.limits)
    launch = launch._replace(clicks=tuple(args.click), responses=tuple(args.respond))
    if args.schedule:
        launch = launch.with_schedule(args.schedule)
    if args.live:
        live = Live(
            args.node or "node",
            args.arguments,
            args.internals,
            passes_through=args.command in ("run", "record"),
            is_headless=args.command is not None,
            notes_values=args.command is None or args.values,
        )
        launch = launch._replace(live=live)
    return launch._replace(jitter=launch.schedule.jitter if launch.schedule else args.jitter)


def _stored(args: argparse.Namespace) -> Stored:
    from evtui.trace.recording import read_recording

    if args.host or args.schedule:
        raise misuse(f"{args.file} is a recording, so it cannot be run in another way")
    host, whole = read_recording(Path(args.file), args.limits.memory * MILLION)
    return Stored(Launch(whole.sources[0], args.file, host, args.limits, is_stored=True), whole)


def _run_headless(args: argparse.Namespace, feed: Feed) -> int:
    from evtui import headless
    from evtui.trace.replay import Replay

    replay = Replay(feed.launch.host)
    if args.command == "run":
        return headless.run(replay, feed)
    if args.command == "trace":
        return headless.trace(replay, feed, args.json)
    if args.command == "record":
        from evtui.saving import record

        return record(replay, feed, args.output, args.values)
    from evtui import explain

    if args.command == "check":
        return explain.check(replay, feed)
    texts = (os.fsencode(text).decode(errors="replace") for text in (args.text, args.other) if text)
    return explain.say_why(replay, feed, [*texts] or [""])


def _list_scenarios() -> int:
    print("Open a program with `evtui FILE`, or one of these scenarios with `evtui NAME`:\n")
    for name, path in scenarios().items():
        comment = path.read_text(encoding="utf-8").partition("\n")[0]
        title = comment.removeprefix("// ").removeprefix("<!-- ").removesuffix(" -->")
        print(f"  {name:<18} {title}")
    return 0
