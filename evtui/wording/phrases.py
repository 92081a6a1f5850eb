"""The pieces that every sentence is made of."""

from evtui.hosts import Host
from evtui.launch import Launch
from evtui.text import counted

LONGEST_QUOTE = 26

# Rules that both a step's sentence and an answer to "why" state.
TICKS_GO_FIRST = "drains before microtasks"
MODULE_IN_MICROTASK = (
    "an ES module runs inside a microtask, so that drain goes on ahead of the ticks"
)


def quoted(name: str) -> str:
    return f"‘{shortened(name)}’"


def shortened(text: str, longest: int = LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def needs_the_model(launch: Launch) -> str:
    """Why a run that `can_rerun` rules out is not possible."""
    kind = "live" if launch.live else "a recording, which runs no code"
    return f"needs the model, and this run is {kind}"


def missed_holds_clause(launch: Launch, missed: int) -> str:
    assert launch.live
    return (
        f"this run lacks {missed} of the {counted(len(launch.live.plan.holds), 'operation')} that"
        " --schedule delays, so it does not test that race; `evtui explore --live` searches again"
    )


def outsiders(host: Host) -> str:
    """Whoever runs code that has no steps."""
    return "the browser or a library" if host.has_page else "Node or a package"
