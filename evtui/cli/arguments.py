"""The command line's grammar."""

import argparse
import re
from pathlib import Path

from evtui import __version__
from evtui.errors import misuse
from evtui.hosts import BROWSER, HOSTS, NODE, Host
from evtui.launch import UNITS, Limits
from evtui.live.plans import DEFAULT_BOUND_MS
from evtui.model.schedules import DEFAULT_JITTER_MS
from evtui.trace.kinds import Mark, Stage

_COMMANDS = {
    "run": "Print what the program prints, and exit with its exit code.",
    "trace": "List the callbacks in the order in which they ran.",
    "why": "Say why a console line came when it did, or with --line why code never ran.",
    "check": "List what is probably wrong, and exit with 1 if anything is.",
    "explore": "List every order that timing allows, and exit with 1 if there are several.",
    "compare": "Show what each host prints, side by side; two or more --host choose which.",
    "record": "Run it, and save the whole trace in a file that evtui opens anywhere.",
}
_EXAMPLES = """
examples:
  evtui                                  choose a scenario, or paste a program
  evtui order.js --break poll            c stops at each entry to the poll phase
  evtui page.html --click '#buy'         a page, and a real click in it
  evtui why order.js tick then           the rule that ordered two console lines
  evtui why order.js --line 7            what kept line 7 from running
  evtui --live server.js -- --port 3000  on your own Node; its arguments follow --
  evtui --live -- npm test               any command, with each process that runs your files
  evtui --live http://localhost:5173     a page, in your own Chrome, Chromium or Edge
  evtui explore --live -- npm test       make a flaky test fail, and say why
  evtui record order.js -o bug.evtrace   save the run; `evtui bug.evtrace` opens it
"""
_ALIASES = {
    "idle": "idle-prepare",
    "checkpoint": "microtasks",
    "prepare": "idle-prepare",
    "nexttick": "ticks",
    "tasks": "task",
    "io": "pending",
}


def parse(words: list[str]) -> argparse.Namespace:
    command = words[0] if words and words[0] in _COMMANDS else None
    parser = _headless_parser(command) if command else _debugger_parser()
    parser.add_argument(
        "--host",
        action="append",
        default=[],
        choices=HOSTS,
        help="whose loop (default: browser for a page or a script that needs one, or else node)",
    )
    parser.add_argument(
        "--click",
        action="append",
        default=[],
        metavar="SELECTOR",
        help="click an element once the page has loaded and gone quiet",
    )
    parser.add_argument(
        "--respond",
        action="append",
        default=[],
        type=_response,
        metavar="URL=FILE",
        help="answer a page's requests for URL with FILE",
    )
    parser.add_argument("--schedule", metavar="ID", help="replay an order that explore listed")
    parser.add_argument(
        "--jitter",
        type=_jitter,
        metavar="MS",
        help="by how much timing may vary, in a search for other orders"
        f" (default: {DEFAULT_JITTER_MS}, or {DEFAULT_BOUND_MS} with --live)",
    )
    defaults = ", ".join(f"{name}={value}" for name, value in Limits()._asdict().items())
    parser.add_argument(
        "--limit",
        action="append",
        default=[],
        type=_limit,
        metavar="NAME=N",
        help=f"change a limit: {defaults}",
    )
    parser.add_argument(
        "--live",
        action="store_true",
        help="run it on your own Node or browser, with real effects",
    )
    parser.add_argument("--node", metavar="PATH", help="which Node --live uses")
    parser.add_argument("--browser", metavar="PATH", help="which Chrome, Chromium or Edge it uses")
    parser.add_argument(
        "--internals", action="store_true", help="with --live, show Node's and packages' callbacks"
    )
    parser.set_defaults(values=False, flow=None)
    if command in (None, "run", "trace", "why"):
        help = "follow only the requests, tests or async calls whose names hold TEXT"
        parser.add_argument("--flow", metavar="TEXT", help=help)
    if command in (None, "record"):
        help = "keep the program's values, passwords included, in what is saved"
        parser.add_argument("--values", action="store_true", help=help)
    end = words.index("--") if "--" in words else len(words)
    own = words[bool(command) : end]
    args = parser.parse_intermixed_args(own)
    if command == "why":
        _settle_texts(parser, args, is_command=args.live and end + 1 < len(words))
    args.command, args.limits = command, Limits(**dict(args.limit))
    args.arguments = tuple(words[end + 1 :])
    if command and not args.file and not (args.live and args.arguments):
        parser.error("give a FILE, or --live -- COMMAND")
    _settle_host(parser, args)
    if args.jitter is None:
        args.jitter = DEFAULT_BOUND_MS if args.live else DEFAULT_JITTER_MS
    if command == "explore" and (args.schedule if args.live else args.jobs > 1):
        parser.error("explore takes --jobs only with --live, and --schedule only without it")
    if args.flow is not None and args.live and command == "run":
        parser.error("a live program prints for itself; use --flow with trace, or on a recording")
    return args


def _settle_texts(
    parser: argparse.ArgumentParser, args: argparse.Namespace, is_command: bool
) -> None:
    """With words after `--`, the first is a text unless it names a file."""
    if args.line:
        if args.text is not None or args.flow is not None:
            parser.error("--line asks about the source, so it takes no TEXT and no --flow")
        return
    given = [each for each in (args.file, args.text, args.other) if each is not None]
    if is_command and len(given) < 3 and not (given[1:] and Path(given[0]).is_file()):
        given.insert(0, None)
    if len(given) < 2:
        parser.error("give a FILE, and the TEXT that a console line holds or --line N")
    args.file, args.text, args.other = [*given, None][:3]


def _settle_host(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    hosts = [HOSTS[name] for name in dict.fromkeys(args.host)]
    args.compared = hosts if len(hosts) > 1 else list(HOSTS.values())
    args.host = HOSTS[args.host[-1]] if hosts else None
    if args.command == "compare" and BROWSER in hosts and (args.click or args.respond):
        args.host = BROWSER
    args.is_url = bool(re.match(r"https?://", args.file or "")) and not Path(args.file).exists()
    if not args.live and (args.node or args.browser or args.internals or args.is_url):
        parser.error("--node, --browser, --internals and a URL need --live")
    if args.live and (args.host not in (None, NODE, BROWSER) or not (args.file or args.arguments)):
        parser.error("--live needs a file, a URL or `-- COMMAND`, and --host node or browser")
    needs_page = args.click or args.respond or args.browser or args.is_url
    if args.live and args.respond:
        parser.error("--respond is for the model; a live page makes real requests")
    args.host = args.host or (BROWSER if needs_page else NODE if args.node else None)
    if needs_page and not args.host.has_page:
        options = "--click, --respond, --browser and a URL"
        parser.error(f"{options} need the browser, not --host {args.host.name}")
    if args.live and args.host is BROWSER and (args.node or not args.file):
        parser.error("a live page needs a file or a URL, and takes no --node")


def _debugger_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "evtui",
        description="Step through the JavaScript event loop, forwards and backwards.",
        epilog="without a screen:\n"
        + "".join(f"  evtui {f'{name} FILE':<15} {text}\n" for name, text in _COMMANDS.items())
        + _EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a program, a recording, a scenario's name, or - for standard input",
    )
    parser.add_argument(
        "--break",
        dest="breaks",
        action="append",
        default=[],
        metavar="WHERE",
        help="[FILE:]LINE, 'LINE if CONDITION', a phase such as poll, PHASE:work (with work), "
        "ticks, microtasks, throw or rejection",
    )
    parser.add_argument("--theme", choices=["dark", "light"], default="dark")
    parser.add_argument("--version", action="version", version=f"evtui {__version__}")
    return parser


def _headless_parser(command: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"evtui {command}", description=_COMMANDS[command])
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a program, a scenario's name, or - for standard input",
    )
    if command == "record":
        help = "a name that ends in .evtrace; .html, .md or .svg to share; or .json for Perfetto"
        parser.add_argument("-o", dest="output", type=Path, required=True, metavar="OUT", help=help)
    if command == "why":
        parser.add_argument(
            "text", nargs="?", metavar="TEXT", help="what the first console line holds"
        )
        parser.add_argument("other", metavar="TEXT", nargs="?", help="what another line holds")
        help = "say whether that line of the source ran, and if not, what stopped it"
        parser.add_argument("--line", type=_line, metavar="[FILE:]N", help=help)
    if command == "explore":
        help = "with --live, how many runs may go on at once (default: 1)"
        parser.add_argument("--jobs", type=_jobs, default=1, metavar="N", help=help)
    if command in ("trace", "explore"):
        parser.add_argument("--json", action="store_true", help="write JSON")
    return parser


def _limit(text: str) -> tuple[str, int]:
    name, _, amount = text.partition("=")
    if name not in UNITS or not amount.isdecimal() or not 0 < int(amount) < 2**31:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not NAME=N, with a positive N and one of: {', '.join(UNITS)}"
        )
    return name, int(amount)


def _line(text: str) -> tuple[str, int]:
    file, _, line = text.rpartition(":")
    if not line.isdecimal() or len(line) > 9 or int(line) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not N or FILE:N, with a line from 1")
    return Path(file).as_posix() if file else "", int(line)


def _jitter(text: str) -> int:
    if not text.isdecimal() or int(text) > 60_000:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 60000")
    return int(text)


def _jobs(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 64:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 64")
    return int(text)


def _response(text: str) -> tuple[str, str]:
    url, _, file = text.rpartition("=")  # A URL's query has = in it.
    if not url or not Path(file).is_file():
        raise argparse.ArgumentTypeError(f"{text!r} is not URL=FILE, with a file that exists")
    return url, str(Path(file).resolve())


def breakpoint_at(text: str, host: Host) -> tuple[tuple[str, int] | Stage | Mark, str]:
    """A line with its condition, a stage with "work" if it must have some, or a mark."""
    place, _, condition = text.partition(" if ")
    file, _, line = place.rpartition(":")
    if line.isdecimal():
        if condition:
            from evtui.source.expressions import objection_to_condition

            if objection := objection_to_condition(condition):
                raise misuse(f"--break {text!r}: {objection}")
        return (Path(file).as_posix() if file else "", int(line)), condition
    stages: dict[str, Stage | Mark] = {stage.slug: stage for stage in host.stages}
    stages |= {"throw": Mark.THROW, "rejection": Mark.REJECTION}
    name = text.lower().removesuffix(":work")
    stage = stages.get(name) or stages.get(_ALIASES.get(name, ""))
    if stage is None:
        raise misuse(
            f"--break {text!r}: on {host.name}, give a line or one of: {', '.join(stages)}"
        )
    return stage, ("work" if name != text.lower() else "")
