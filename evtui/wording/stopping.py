"""What evtui says when a live program failed, or did not end as it was asked to."""

from evtui.live.supervisor.settings import GRACE_S


def failure_sentence(exit_code: int, has_findings: bool) -> str:
    if has_findings:
        return f"The command failed, with exit code {exit_code}."
    return f"The command failed, with exit code {exit_code}. evtui found nothing that explains it."


def killed_sentence(names: list[str]) -> str:
    """The names are those of the processes that were sent SIGKILL."""
    programs = ", ".join(f"`{name}`" for name in dict.fromkeys(names))
    if len(names) == 1:
        return (
            f"A process ({programs}) was still running {GRACE_S} s after SIGTERM, and was killed."
            " It may not have cleaned up."
        )
    return (
        f"{len(names):,} processes ({programs}) were still running {GRACE_S} s after SIGTERM, and"
        " were killed. They may not have cleaned up."
    )
