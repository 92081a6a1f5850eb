"""The pieces that every sentence is made of."""

from evtui.trace.jobs import Job

LONGEST_QUOTE = 26


def name_of(job: Job) -> str:
    return f"{'the hidden job ' * job.is_hidden}{quoted(job.label)}"


def quoted(name: str) -> str:
    return "the main script" if name == "main script" else f"‘{shortened(name)}’"


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 1]}…"


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
