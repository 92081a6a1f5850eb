"""The `evtui` command. Each path imports only what it needs, and only once the worker is off."""

import argparse
import os
import shlex
import sys
from contextlib import nullcontext
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO
from urllib.parse import urlsplit

from evtui.cli import arguments
from evtui.errors import EXIT_CANNOT_RUN, EXIT_INTERRUPTED, EXIT_SIGNAL, Ended, fault, misuse
from evtui.hosts import BROWSER
from evtui.launch import NODE_ON_PATH, Launch, Live
from evtui.live.plans import Plan, parse_page_trial, parse_plan
from evtui.recorders import open_recording, start_recorder
from evtui.signals import on_termination
from evtui.source.files import read_program, scenarios
from evtui.text import one_row
from evtui.trace.feed import Feed, Stored
from evtui.trace.kinds import RECORDING_SUFFIX
from evtui.trace.schema import Source
from evtui.ui.private_terminal import private_terminal

EXIT_PIPE_CLOSED = 141


def main() -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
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
    from evtui.cli.reporting import report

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
    if args.file is None and not args.live and not (sys.stdin.isatty() and sys.stdout.isatty()):
        from evtui.cli.lessons import list_lessons

        return list_lessons()
    if not (args.file or "").endswith(RECORDING_SUFFIX):
        return _carry_out(args, _launch(args), None)
    stored = _stored(args)
    return _carry_out(args, stored.launch, stored)


def _carry_out(args: argparse.Namespace, launch: Launch, stored: Stored | None) -> int:
    if args.command == "explore" and launch.live and launch.host.has_page:
        from evtui.cli.page_orders import try_page

        return try_page(launch, args.json)
    if args.command == "explore" and launch.live:
        from evtui.cli.hunt import hunt_races

        return hunt_races(launch, args.jobs, args.json)
    if args.command in ("explore", "compare") and not launch.can_rerun:
        from evtui.wording.phrases import needs_the_model

        raise misuse(f"`evtui {args.command}` {needs_the_model(launch)}")
    if args.command == "compare":
        from evtui.cli.compare import compare

        return compare(launch, args.compared)
    if args.command == "explore":
        from evtui.cli.explore import explore

        return explore(launch, args.json)
    if args.command == "record":
        from evtui.trace.saving import check_output

        check_output(args.output)
    breaks = [arguments.breakpoint_at(text, launch.host) for text in getattr(args, "breaks", [])]
    if launch.shares_the_terminal:
        from evtui.cli.shared_streams import share_streams

        share_streams()
    terminal = private_terminal() if args.command is None else nullcontext()
    with terminal, stored or start_recorder(launch) as feed:
        if args.command is None:
            from evtui.ui.start import debug

            return debug(
                feed,
                args.host,
                breaks,
                args.theme,
                args.file is None and not args.live,
                args.values,
                args.flow,
            )
        if launch.live:
            from evtui.cli.live_signals import LiveSignals

            LiveSignals(feed, is_saving=args.command == "record")
        try:
            status = _run_headless(args, feed)
        finally:
            feed.close()
            if killed := feed.killed():
                from evtui.wording.stopping import killed_sentence

                print(one_row(f"evtui: {killed_sentence(killed)}"), file=sys.stderr)
        if missed := feed.missed_holds():
            from evtui.wording.phrases import missed_holds_clause

            print(f"evtui: {missed_holds_clause(launch, missed)}", file=sys.stderr)
        return status or (EXIT_CANNOT_RUN if missed else 0)


def _launch(args: argparse.Namespace) -> Launch:
    is_command = args.live and args.file is None
    if is_command:
        command = Source(shlex.join(args.arguments), "")
        launch = Launch(command, str(Path.cwd() / "command"), limits=args.limits)
    elif args.is_url:
        parts = urlsplit(args.file)
        name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        launch = Launch(
            Source(name, ""), str(Path.cwd() / "$server" / "page"), BROWSER, args.limits
        )
    else:
        launch = read_program(args.file or str(scenarios()["classic"]), args.host, args.limits)
    launch = launch._replace(clicks=tuple(args.click), responses=tuple(args.respond))
    if args.arguments and launch.host.has_page:
        raise misuse("a page takes no arguments; those after -- need a host that is Node")
    launch = launch._replace(arguments=args.arguments)
    if args.schedule and not args.live:
        launch = launch.with_schedule(args.schedule)
    if args.live:
        live = Live(
            args.node or NODE_ON_PATH,
            args.internals,
            passes_through=args.command in ("run", "record"),
            is_headless=args.command is not None,
            # `check` must show a test's failure, and someone at a terminal must see a prompt.
            shows_output=args.command == "check" or sys.stdin.isatty(),
            notes_values=args.command is None or args.values,
            is_command=is_command,
            plan=Plan(args.jitter),
            browser=args.browser or "",
            url=args.file if args.is_url else "",
        )
        if args.schedule and launch.host.has_page:
            trial, bound = parse_page_trial(args.schedule)
            live = live._replace(trial=trial, plan=Plan(bound))
        elif args.schedule:
            live = live._replace(plan=parse_plan(args.schedule))
        return launch._replace(live=live)
    return launch._replace(jitter=launch.schedule.jitter if launch.schedule else args.jitter)


def _stored(args: argparse.Namespace) -> Stored:
    if args.host or args.schedule:
        raise misuse(f"{args.file} is a recording, so it cannot be run in another way")
    return open_recording(args.file, args.limits)


def _run_headless(args: argparse.Namespace, feed: Feed) -> int:
    from evtui.trace.replay import Replay

    replay = Replay(feed.launch.host)
    match args.command:
        case "run":
            from evtui.cli.processes import OtherProcesses
            from evtui.cli.run import run

            OtherProcesses(feed)  # A process would wait for its reader.
            return run(replay, feed, args.flow)
        case "trace":
            from evtui.cli.trace import list_callbacks

            return list_callbacks(replay, feed, args.json, args.flow)
        case "record":
            from evtui.cli.record import record

            return record(replay, feed, args.output, args.values)
        case "check":
            from evtui.cli.check import check

            return check(replay, feed)
        case "why" if args.line:
            from evtui.cli.why_not import say_why_not

            return say_why_not(replay, feed, *args.line)
    from evtui.cli.why import say_why

    texts = (os.fsencode(text).decode(errors="replace") for text in (args.text, args.other) if text)
    return say_why(replay, feed, [*texts] or [""], args.flow)
