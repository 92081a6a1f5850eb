"""What running a real page again and again has shown, and what it cannot."""

from evtui.analysis.page_trials import PageTrials
from evtui.live.plans import PageTrial
from evtui.text import counted

EFFECTS = (
    "This opens the page again and again in your own browser. Its effects are real, and repeat."
)
NEVER_COMPLETE = "a real browser can show a race, but never that there is none"


def trial_clause(trial: PageTrial, bound_ms: int) -> str:
    if trial.late_response:
        return f"the page's response number {trial.late_response} came {bound_ms} ms late"
    return f"the processor was {trial.slowdown} times slower" if trial.slowdown > 1 else "no delays"


def trials_summary(trials: PageTrials) -> str:
    found = f"{counted(len(trials.outcomes), 'outcome')} in {counted(trials.runs, 'run')}"
    tried = f"{trials.responses_tried} of {counted(trials.responses, 'response')} made late"
    unsteady = " Two runs with no delays differed, so the cause may be time or chance."
    return f"{found}, with {tried}; {NEVER_COMPLETE}.{unsteady if trials.is_unsteady else ''}"
