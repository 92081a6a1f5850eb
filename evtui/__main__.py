"""Starts the model's worker first, since it takes longer to get ready than the command does."""

import gc
import sys


def main() -> int:
    words = sys.argv[1:]
    if "--live" not in words and not any(word.endswith(".evtrace") for word in words[:2]):
        from evtui.model.worker_process import start_early

        start_early()
    from evtui.cli.main import main as run_command

    status = run_command()
    gc.freeze()  # Collecting on the way out takes longer than a puzzle does.
    return status


if __name__ == "__main__":
    sys.exit(main())
