"""Facts about a run: causes, rules, findings and verdicts. `wording/` puts them in words."""
