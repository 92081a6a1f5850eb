"""Starts the model's worker or a live run's supervisor first, to get ready beside the command."""

import gc
import os
import sys


def _open_closed_streams() -> None:
    """Leads a closed standard stream to the null device, as Node does."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # A new file takes the lowest descriptor that is free.
            stream = open(os.devnull, mode)  # noqa: PTH123, SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)


def main() -> int:
    _open_closed_streams()
    words = sys.argv[1:]
    if "--live" in words:
        from evtui.live.supervisor import starting

        starting.start_early()
    elif not any(word.endswith(".evtrace") for word in words[:2]):
        from evtui.model.worker_process import start_early

        start_early()
    from evtui.cli.main import main as run_command

    status = run_command()
    gc.freeze()  # Collecting on the way out takes longer than a puzzle does.
    return status


if __name__ == "__main__":
    sys.exit(main())
