"""What `evtui why` says when a text does not pick out one console line."""

from evtui.wording.phrases import shortened


def ambiguous_text(text: str, lines: int, chosen: str, is_exact: bool) -> str:
    if is_exact:
        return (
            f"{text!r} is ambiguous: it was printed {lines:,} times. This answer is for the first."
        )
    return (
        f"{text!r} is ambiguous: {lines:,} console lines hold it. This answer is for"
        f" “{shortened(chosen)}”. Give more of a line to pick another."
    )


def no_line_holds(text: str) -> str:
    return f"no console line holds {text!r}"


def only_one_line(one: str, other: str) -> str:
    return f"{one!r} and {other!r} both pick the same console line"


def in_different_processes(one: str, other: str) -> str:
    return f"{one!r} and {other!r} were printed by different processes, which `why` cannot compare"
