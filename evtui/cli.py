"""The `evtui` command. Each path imports only what it needs, and only once the worker is off."""

import argparse
import os
import sys

from evtui import arguments
from evtui.recorder import Recorder
from evtui.source.files import read_program, scenarios
from evtui.trace.events import Ended, misuse

EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141


def main() -> int:
    args = arguments.parse(sys.argv[1:])
    try:
        if args.file is None and not (sys.stdin.isatty() and sys.stdout.isatty()):
            return _list_scenarios()
        return _open(args)
    except Ended as ended:
        from evtui.headless import report

        return report(ended.ending)
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return EXIT_PIPE_CLOSED


def _open(args: argparse.Namespace) -> int:
    host = args.host or ("browser" if args.click or args.respond else None)
    if host != "browser" and (args.click or args.respond):
        raise misuse(f"--click and --respond need the browser, not --host {host}")
    launch = read_program(args.file or str(scenarios()["classic"]), host, args.limits)
    launch = launch._replace(clicks=tuple(args.click), responses=tuple(args.respond))
    if args.schedule:
        launch = launch.with_schedule(args.schedule)
    launch = launch._replace(jitter=launch.schedule.jitter if launch.schedule else args.jitter)
    if args.command in ("explore", "compare"):
        from evtui import orders

        return (
            orders.explore(launch, args.json)
            if args.command == "explore"
            else orders.compare(launch)
        )
    breaks = [arguments.breakpoint_at(text, launch.host) for text in getattr(args, "breaks", [])]
    with Recorder(launch) as recorder:
        if args.command is None:
            from evtui.ui.start import debug

            return debug(recorder, host, breaks, args.theme, picks=args.file is None)

        return _run_headless(args, recorder)


def _run_headless(args: argparse.Namespace, recorder: Recorder) -> int:
    from evtui import headless
    from evtui.trace.replay import Replay

    replay = Replay(recorder.launch.host)
    if args.command == "run":
        return headless.run(replay, recorder)
    if args.command == "trace":
        return headless.trace(replay, recorder, args.json)
    from evtui import explain

    if args.command == "check":
        return explain.check(replay, recorder)
    return explain.say_why(replay, recorder, [args.text, *filter(None, [args.other])])


def _list_scenarios() -> int:
    print("Open a program with `evtui FILE`, or one of these scenarios with `evtui NAME`:\n")
    for name, path in scenarios().items():
        comment = path.read_text(encoding="utf-8").partition("\n")[0]
        title = comment.removeprefix("// ").removeprefix("<!-- ").removesuffix(" -->")
        print(f"  {name:<18} {title}")
    return 0
